//! Every colour, font and size of the window, in a dark and a light version.

use std::sync::Arc;

use egui::{Color32, CornerRadius, FontData, FontFamily, FontId, Stroke, TextStyle, Theme, Ui, vec2};
use shaderscope_inspect::{Role, Severity};

use crate::{Assets, icons};

pub(crate) const CODE_ROW: f32 = 18.0;
pub(crate) const TABLE_ROW: f32 = 20.0;
pub(crate) const HEADER: f32 = 26.0;
pub(crate) const GAP: f32 = 8.0;

pub(crate) struct Palette {
    pub(crate) panel: Color32,
    pub(crate) header: Color32,
    pub(crate) control: Color32,
    pub(crate) hover: Color32,
    pub(crate) border: Color32,
    pub(crate) strong: Color32,
    pub(crate) text: Color32,
    pub(crate) weak: Color32,
    /// Means "selected", in every pane.
    pub(crate) accent: Color32,
    pub(crate) selected: Color32,
    /// Another mention of what is selected or hovered.
    pub(crate) related: Color32,
    /// What the find bar looks for.
    pub(crate) matching: Color32,
    pub(crate) error: Color32,
    pub(crate) warning: Color32,
    pub(crate) good: Color32,
    /// Control flow that only some invocations may reach.
    pub(crate) divergent: Color32,
    keyword: Color32,
    function: Color32,
    ty: Color32,
    number: Color32,
    string: Color32,
    attribute: Color32,
}

const fn rgb(hex: u32) -> Color32 {
    Color32::from_rgb((hex >> 16) as u8, (hex >> 8) as u8, hex as u8)
}

const DARK: Palette = Palette {
    panel: rgb(0x101216),
    header: rgb(0x1a1d23),
    control: rgb(0x22262e),
    hover: rgb(0x2c313b),
    border: rgb(0x2a2e36),
    strong: rgb(0xf2f4f7),
    text: rgb(0xc6cbd4),
    weak: rgb(0x808896),
    accent: rgb(0x5b9dff),
    selected: rgb(0x1d3a68),
    related: rgb(0x1b2638),
    matching: rgb(0x4d4018),
    error: rgb(0xff7a7a),
    warning: rgb(0xf0bd5e),
    good: rgb(0x63cf93),
    divergent: rgb(0xa98ae0),
    keyword: rgb(0xc79bf2),
    function: rgb(0x8fc1f7),
    ty: rgb(0x6fcfc0),
    number: rgb(0xf0b27a),
    string: rgb(0xa9d48a),
    attribute: rgb(0xd6c583),
};

const LIGHT: Palette = Palette {
    panel: rgb(0xffffff),
    header: rgb(0xf0f2f5),
    control: rgb(0xe6e9ee),
    hover: rgb(0xdadee5),
    border: rgb(0xd8dce3),
    strong: rgb(0x0e1116),
    text: rgb(0x2b313b),
    weak: rgb(0x687180),
    accent: rgb(0x1a66e0),
    selected: rgb(0xc9defe),
    related: rgb(0xe9f1fd),
    matching: rgb(0xfdeba6),
    error: rgb(0xc42b2b),
    warning: rgb(0x96610a),
    good: rgb(0x1a7f45),
    divergent: rgb(0x9468d6),
    keyword: rgb(0x8237c9),
    function: rgb(0x1a5bb8),
    ty: rgb(0x0a7568),
    number: rgb(0xa84e08),
    string: rgb(0x3a7515),
    attribute: rgb(0x7d6a0a),
};

pub(crate) fn palette(ui: &Ui) -> &'static Palette {
    if ui.visuals().dark_mode { &DARK } else { &LIGHT }
}

impl Palette {
    pub(crate) fn role(&self, role: Role) -> Color32 {
        match role {
            Role::Plain | Role::Name => self.text,
            Role::Heading => self.strong,
            Role::Keyword => self.keyword,
            Role::Operation | Role::Function => self.function,
            Role::Type => self.ty,
            Role::Number => self.number,
            Role::String => self.string,
            Role::Attribute => self.attribute,
            Role::Punctuation => self.text.lerp_to_gamma(self.weak, 0.6),
            Role::Comment => self.weak,
        }
    }

    pub(crate) fn severity(&self, severity: Severity) -> (&'static str, Color32) {
        match severity {
            Severity::Error => (icons::ERROR, self.error),
            Severity::Warning => (icons::WARNING, self.warning),
            Severity::Note => (icons::NOTE, self.weak),
        }
    }

    /// A panel with a hint of `colour`.
    pub(crate) fn tinted(&self, colour: Color32) -> Color32 {
        self.panel.lerp_to_gamma(colour, 0.13)
    }
}

pub(crate) fn code_font() -> FontId {
    FontId::monospace(12.0)
}

pub(crate) fn text_font() -> FontId {
    FontId::proportional(12.5)
}

pub(crate) fn strong_font() -> FontId {
    FontId::new(12.5, FontFamily::Name("strong".into()))
}

pub(crate) fn install(context: &egui::Context, assets: &Assets) {
    let mut fonts = egui::FontDefinitions::default();
    let embedded = [
        ("text", assets.text_font),
        ("strong", assets.strong_font),
        ("code", assets.code_font),
        ("icons", assets.icon_font),
    ];
    fonts
        .font_data
        .extend(embedded.map(|(name, bytes)| (name.to_owned(), Arc::new(FontData::from_static(bytes)))));
    let fallbacks = fonts.families[&FontFamily::Monospace].clone();
    for (family, first) in [
        (FontFamily::Proportional, "text"),
        (FontFamily::Monospace, "code"),
        (strong_font().family, "strong"),
    ] {
        fonts.families.insert(
            family,
            [first.to_owned(), "icons".to_owned()].into_iter().chain(fallbacks.clone()).collect(),
        );
    }
    context.set_fonts(fonts);
    for (theme, palette) in [(Theme::Dark, &DARK), (Theme::Light, &LIGHT)] {
        context.style_mut_of(theme, |style| apply(style, palette));
    }
}

fn apply(style: &mut egui::Style, palette: &Palette) {
    style.text_styles = [
        (TextStyle::Small, FontId::proportional(11.0)),
        (TextStyle::Body, text_font()),
        (TextStyle::Button, text_font()),
        (TextStyle::Heading, FontId { size: 14.0, ..strong_font() }),
        (TextStyle::Monospace, code_font()),
    ]
    .into();
    style.drag_value_text_style = TextStyle::Monospace;
    style.interaction.selectable_labels = false;
    style.animation_time = 0.0;
    style.scroll_animation = egui::style::ScrollAnimation::none();
    style.spacing.item_spacing = vec2(GAP, 4.0);
    style.spacing.button_padding = vec2(6.0, 2.0);
    style.spacing.interact_size = vec2(20.0, TABLE_ROW);
    style.spacing.indent = 14.0;
    style.spacing.slider_rail_height = 3.0;
    style.spacing.combo_height = 420.0;
    style.spacing.scroll.fade.strength = 0.0;

    let visuals = &mut style.visuals;
    visuals.panel_fill = palette.panel;
    visuals.window_fill = palette.header;
    visuals.window_stroke = Stroke::new(1.0, palette.border);
    visuals.extreme_bg_color = palette.control;
    visuals.faint_bg_color = palette.header;
    visuals.weak_text_color = Some(palette.weak);
    visuals.hyperlink_color = palette.accent;
    visuals.error_fg_color = palette.error;
    visuals.warn_fg_color = palette.warning;
    visuals.selection.bg_fill = palette.selected;
    visuals.selection.stroke = Stroke::new(1.0, palette.strong);
    visuals.popup_shadow.offset = [0, 3];
    visuals.popup_shadow.blur = 12;
    // A blinking caret would keep an idle window drawing.
    visuals.text_cursor.blink = false;
    visuals.text_cursor.stroke = Stroke::new(1.5, palette.strong);
    visuals.indent_has_left_vline = false;
    visuals.slider_trailing_fill = true;
    visuals.handle_shape = egui::style::HandleShape::Rect { aspect_ratio: 0.4 };
    let widgets = &mut visuals.widgets;
    for (widget, fill, text) in [
        (&mut widgets.noninteractive, palette.panel, palette.text),
        (&mut widgets.inactive, palette.control, palette.text),
        (&mut widgets.hovered, palette.hover, palette.strong),
        (&mut widgets.active, palette.hover, palette.strong),
        (&mut widgets.open, palette.hover, palette.strong),
    ] {
        (widget.bg_fill, widget.weak_bg_fill) = (fill, fill);
        (widget.bg_stroke, widget.fg_stroke) = (Stroke::NONE, Stroke::new(1.0, text));
        (widget.corner_radius, widget.expansion) = (CornerRadius::same(4), 0.0);
    }
    widgets.noninteractive.bg_stroke = Stroke::new(1.0, palette.border);
}
