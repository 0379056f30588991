//! A plot of one column of numbers, which stays cheap at a million of them.

use egui::{Align2, Sense, Stroke, Ui, pos2, vec2};

use crate::theme;

const BUCKETS: usize = 512;
const HEIGHT: f32 = 88.0;
/// Above and below the line, so that it never crosses the numbers.
const LABEL_HEIGHT: f32 = 15.0;

/// The lowest and highest finite value in each stretch of elements.
pub(super) struct Plot {
    buckets: Vec<Option<[f64; 2]>>,
    count: usize,
}

fn widened(extremes: Option<[f64; 2]>, value: f64) -> Option<[f64; 2]> {
    let [low, high] = extremes.unwrap_or([value; 2]);
    if value.is_finite() { Some([low.min(value), high.max(value)]) } else { extremes }
}

impl Plot {
    pub(super) fn new(count: usize, value: impl Fn(usize) -> f64) -> Self {
        let stretches = count.min(BUCKETS);
        let bucket = |index: usize| {
            (index * count / stretches..(index + 1) * count / stretches).map(&value).fold(None, widened)
        };
        Self { buckets: (0..stretches).map(bucket).collect(), count }
    }

    /// Returns the element that was clicked.
    pub(super) fn show(&self, ui: &mut Ui) -> Option<usize> {
        let [low, high] = self
            .buckets
            .iter()
            .flatten()
            .flatten()
            .copied()
            .fold(None, widened)
            .filter(|_| self.count > 1)?;
        let (area, response) =
            ui.allocate_exact_size(vec2(ui.available_width(), HEIGHT), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| {
            egui::WidgetInfo::labeled(egui::Role::Image, true, format!("Plot from {low} to {high}"))
        });
        let (palette, inner) = (theme::palette(ui), area.shrink2(vec2(10.0, LABEL_HEIGHT)));
        let height = |value: f64| if high > low { ((value - low) / (high - low)) as f32 } else { 0.5 };
        let points = self.buckets.iter().enumerate().flat_map(|(index, bucket)| {
            let x = inner.left() + inner.width() * index as f32 / (self.buckets.len() - 1) as f32;
            bucket
                .iter()
                .flatten()
                .map(move |&value| pos2(x, inner.bottom() - inner.height() * height(value)))
        });
        let points: Vec<_> = points.collect();
        let stroke = Stroke::new(1.2, palette.role(shaderscope_inspect::Role::Type));
        points.windows(2).for_each(|pair| _ = ui.painter().line_segment([pair[0], pair[1]], stroke));
        for (corner, value) in [(Align2::LEFT_TOP, high), (Align2::LEFT_BOTTOM, low)] {
            ui.painter().text(
                corner.pos_in_rect(&area.shrink2(vec2(10.0, 1.0))),
                corner,
                value as f32,
                egui::FontId::monospace(10.0),
                palette.weak,
            );
        }
        let across = (response.interact_pointer_pos()?.x - inner.left()) / inner.width();
        Some(((across * self.count as f32) as usize).min(self.count - 1))
    }
}
