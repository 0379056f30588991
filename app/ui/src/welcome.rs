//! The way in: open a shader, return to a recent one, or try an example.

use egui::{Align2, Rect, RichText, Sense, TextureHandle, Ui, WidgetInfo, vec2};

use crate::command::{Action, Command};
use crate::workspace::{self, Workspace};
use crate::{Example, icons, path_prompt, theme, widgets};

pub(crate) const WIDTH: f32 = 232.0;
const CARD: f32 = 48.0;
const RECENT_SHOWN: usize = 4;

pub(crate) struct Welcome {
    cards: Vec<(Example, Option<TextureHandle>)>,
    typed: String,
}

fn heading(ui: &mut Ui, title: &str) {
    ui.add_space(theme::GAP);
    ui.label(RichText::new(title).font(theme::strong_font()).weak());
}

impl Welcome {
    pub(crate) fn new(context: &egui::Context, examples: &[Example]) -> Self {
        let picture = |example: &Example| {
            let image = egui::ColorImage::from(eframe::icon_data::from_png_bytes(example.picture?).ok()?);
            Some(context.load_texture(example.name, image, egui::TextureOptions::LINEAR))
        };
        Self {
            cards: examples.iter().map(|example| (*example, picture(example))).collect(),
            typed: String::new(),
        }
    }

    pub(crate) fn show(&mut self, ui: &mut Ui, workspace: &Workspace, commands: &mut Vec<Command>) {
        let recent = &workspace.history.recent;
        widgets::side_header(ui, "Welcome", |ui| {
            let close = widgets::icon_button(ui, icons::CLOSE, "Close the welcome");
            commands.extend(close.clicked().then_some(Command::Do(Action::Welcome)));
        });
        widgets::form(ui, |ui| {
            ui.label("Click an expression, and every pane shows it. Save, and they all follow.");
            ui.add_space(4.0);
            self.opener(ui, commands);
            if !recent.is_empty() {
                heading(ui, "Recent");
            }
            for path in recent.iter().take(RECENT_SHOWN) {
                let button =
                    egui::Button::new(workspace::name_of(path)).frame_when_inactive(false).truncate();
                let is_clicked = ui.add(button).on_hover_text(path.to_string_lossy()).clicked();
                commands.extend(is_clicked.then(|| Command::Open(vec![path.clone()])));
            }
            heading(ui, "Examples");
            ui.spacing_mut().item_spacing.y = 0.0;
            for (example, picture) in &self.cards {
                let path = workspace::path_of(example);
                let is_current = workspace.current().is_some_and(|document| document.path == path);
                commands.extend(
                    card(ui, example, picture.as_ref(), is_current).then(|| Command::Open(vec![path])),
                );
            }
        });
    }

    fn opener(&mut self, ui: &mut Ui, commands: &mut Vec<Command>) {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            commands.extend(ui.button(Action::Open.label()).clicked().then_some(Command::Do(Action::Open)));
            let field = egui::TextEdit::singleline(&mut self.typed).hint_text("or type a path");
            let field = ui.add(field.desired_width(ui.available_width()));
            ui.ctx().accesskit_node_builder(field.id, |node| node.set_label("Path to open"));
            if field.lost_focus()
                && ui.input(|input| input.key_pressed(egui::Key::Enter))
                && !self.typed.is_empty()
            {
                commands.push(Command::Open(vec![path_prompt::typed_path(&self.typed)]));
            }
        });
    }
}

/// Returns whether it was clicked.
fn card(ui: &mut Ui, example: &Example, picture: Option<&TextureHandle>, is_current: bool) -> bool {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), CARD), Sense::click());
    let label = || format!("Example {}, {}", example.name, example.shows);
    response.widget_info(|| WidgetInfo::selected(egui::Role::Button, true, is_current, label()));
    response.gained_focus().then(|| response.scroll_to_me(None));
    let (palette, painter) = (theme::palette(ui), ui.painter());
    if is_current || response.hovered() {
        let fill = if is_current { palette.selected } else { palette.control };
        painter.rect_filled(rect.expand2(vec2(4.0, 0.0)), 6.0, fill);
    }
    let frame = Rect::from_min_size(rect.min + vec2(0.0, 4.0), vec2(56.0, CARD - 8.0));
    painter.rect_filled(frame, 4.0, palette.header);
    match picture {
        Some(picture) => egui::Image::new(picture).corner_radius(4).paint_at(ui, frame),
        None => {
            let font = egui::FontId::proportional(20.0);
            painter.text(frame.center(), Align2::CENTER_CENTER, icons::CHIP, font, palette.weak);
        }
    }
    let (left, small) = (frame.right() + theme::GAP, egui::TextStyle::Small.resolve(ui.style()));
    for (text, font, colour, top) in [
        (example.name, theme::strong_font(), palette.strong, 8.0),
        (example.shows, small, if is_current { palette.text } else { palette.weak }, 25.0),
    ] {
        painter.galley(
            egui::pos2(left, rect.top() + top),
            widgets::one_line(ui, text, font, rect.right() - left),
            colour,
        );
    }
    response.clicked()
}
