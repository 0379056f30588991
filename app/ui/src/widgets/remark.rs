//! Values at the end of a row of code, and the swatch that shows one as a colour.

use egui::{Color32, Rect, Sense, Ui, WidgetInfo, pos2, vec2};
use shaderscope_gpu::data::Value;

use crate::theme;

const SWATCH: f32 = 9.0;
const PADDING: f32 = 5.0;
/// How much of a narrow pane's width it may take from the code.
const LARGEST_COVER: f32 = 0.42;

pub(crate) struct Remark {
    /// The longest that fits is shown.
    pub(crate) wordings: [String; 2],
    pub(crate) swatch: Option<Color32>,
}

pub(crate) fn swatch_of(value: &Value, is_linear: bool) -> Option<Color32> {
    let [red, green, blue] = value.colour()?.map(|level| level.min(1.0));
    let byte = |level: f32| (level * 255.0).round() as u8;
    Some(if is_linear {
        egui::Rgba::from_rgb(red, green, blue).into()
    } else {
        Color32::from_rgb(byte(red), byte(green), byte(blue))
    })
}

fn paint_swatch(ui: &Ui, centre: egui::Pos2, colour: Color32) {
    let outline = (1.0, theme::palette(ui).weak.gamma_multiply(0.6));
    ui.painter().rect(
        Rect::from_center_size(centre, egui::Vec2::splat(SWATCH)),
        2.0,
        colour,
        outline,
        egui::StrokeKind::Outside,
    );
}

pub(crate) fn swatch(ui: &mut Ui, colour: Color32) {
    let (_, rect) = ui.allocate_space(vec2(SWATCH + 2.0, SWATCH));
    paint_swatch(ui, rect.center(), colour);
}

impl Remark {
    /// After the code, or over its end if the row is too short for both and the pointer is elsewhere.
    pub(super) fn show(&self, ui: &Ui, row: Rect, code_end: f32, is_hovered: bool, id: egui::Id) {
        let (palette, right) = (theme::palette(ui), row.right() - PADDING);
        let after = code_end.max(row.left()) + 2.0 * PADDING;
        let around = 2.0 * PADDING + self.swatch.map_or(0.0, |_| SWATCH + PADDING);
        let room = (right - after).max(if is_hovered { 0.0 } else { row.width() * LARGEST_COVER }) - around;
        let lay_out = |text: &str| super::one_line(ui, text, egui::FontId::monospace(11.0), room);
        let whole = lay_out(&self.wordings[0]);
        let galley = if whole.elided || whole.size().x + around > right - after {
            lay_out(&self.wordings[1])
        } else {
            whole
        };
        if room < 2.0 * SWATCH {
            return;
        }
        let width = galley.size().x + around;
        let left = after.min(right - width);
        let area = Rect::from_x_y_ranges(left..=left + width, row.y_range().shrink(1.5));
        if left < after {
            ui.painter().rect_filled(row.with_min_x(left - PADDING), 0.0, palette.panel);
        }
        ui.painter().rect_filled(area, 3.0, palette.tinted(palette.good));
        self.swatch
            .inspect(|&colour| paint_swatch(ui, pos2(left + PADDING + SWATCH / 2.0, row.center().y), colour));
        ui.painter().galley(
            area.right_center() - vec2(PADDING + galley.size().x, galley.size().y / 2.0),
            galley,
            palette.good,
        );
        ui.interact(area, id, Sense::empty())
            .widget_info(|| WidgetInfo::labeled(egui::Role::Label, true, &self.wordings[0]));
    }
}
