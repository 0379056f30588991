//! The pinned invocation's values in other panes: beside the source, on hover and in the table.

use egui::{Label, RichText, Ui};
use shaderscope_gpu::data::Value;
use shaderscope_gpu::{Colour, Reading, valued};
use shaderscope_inspect::ir::Node;
use shaderscope_inspect::{Inspection, TextRange};
use shaderscope_live::Invocation;

use super::View;
use crate::theme::{self, Palette};
use crate::widgets::{self, Badge, Decoration, Remark};

/// Of a value's text, in a tooltip or a cell.
const LONGEST: usize = 600;

pub(super) struct Readings<'a> {
    pub(super) invocation: &'a Invocation,
    is_linear: bool,
}

fn cut(mut text: String) -> String {
    if text.len() > LONGEST {
        text.replace_range(text.floor_char_boundary(LONGEST).., "…");
    }
    text
}

pub(super) fn times(count: u32) -> String {
    match count {
        1 => "once".to_owned(),
        _ => format!("{count} times"),
    }
}

impl<'a> Readings<'a> {
    pub(super) fn of(view: &View<'a>) -> Option<Self> {
        let is_linear = view.playback.shown.as_ref()?.setup.colour == Colour::Linear;
        Some(Self { invocation: view.playback.probing.invocation()?, is_linear })
    }

    /// `line` has no space around it.
    pub(super) fn decorate(&self, line: TextRange, palette: &Palette, decoration: &mut Decoration) {
        let Invocation { lines, step, pin, .. } = self.invocation;
        if step.as_ref().is_some_and(|(step, trace)| trace.steps[*step].line == Some(line)) {
            (decoration.fill, decoration.bar) = (Some(palette.related), Some(palette.accent));
        }
        let Some(values) = lines.get(&line.start) else { return };
        decoration.is_faint = values.hits == 0;
        if values.hits > 1 {
            let description = format!("Ran {} for {pin}", times(values.hits));
            decoration.badge = Some(Badge {
                colour: palette.good,
                value: values.hits.into(),
                share: ((values.hits as f32).log2() / 10.0).min(1.0),
                description,
            });
        }
        let Some((_, last)) = values.values.last() else { return };
        let labelled = |(label, value): &(String, Value)| {
            if label.is_empty() { format!("{value:.4}") } else { format!("{label} = {value:.4}") }
        };
        let all = cut(values.values.iter().map(labelled).collect::<Vec<_>>().join("  "));
        let brief = if values.values.len() == 1 {
            cut(format!("{last:.3}").trim_matches(['(', ')']).to_owned())
        } else {
            all.clone()
        };
        let swatch = widgets::swatch_of(last, self.is_linear).filter(|_| values.values.len() == 1);
        decoration.remark = Some(Remark { wordings: [all, brief], swatch });
    }

    pub(super) fn value(&self, ui: &mut Ui, value: &Value, wrap: egui::TextWrapMode) {
        widgets::swatch_of(value, self.is_linear).inspect(|&colour| widgets::swatch(ui, colour));
        ui.add(
            Label::new(RichText::new(cut(value.to_string())).monospace().color(theme::palette(ui).good))
                .wrap_mode(wrap),
        );
    }

    /// Returns its text.
    pub(super) fn cell(&self, ui: &mut Ui, node: Node) -> String {
        ui.spacing_mut().item_spacing.x = 5.0;
        ui.add_space(theme::GAP);
        match self.invocation.readings.get(&node) {
            Some(Reading { hits, value: Some(value) }) => {
                (*hits > 1).then(|| ui.label(RichText::new(format!("×{hits}")).small().weak()));
                self.value(ui, value, egui::TextWrapMode::Truncate);
                cut(value.to_string())
            }
            Some(Reading { hits: 0, .. }) => {
                let text = if self.invocation.step.is_some() { "not yet" } else { "did not run" };
                ui.weak(text);
                text.to_owned()
            }
            _ => String::new(),
        }
    }

    /// For the node under the pointer, whose value is asked for here.
    pub(super) fn tooltip(&self, ui: &Ui, view: &mut View, shader: &Inspection, node: Node) {
        let Some(node) = shader.ir.as_ref().ok().and_then(|ir| valued(ir, node)) else { return };
        view.demand.values.expressions.push(node);
        let Some(Reading { hits, value: Some(value) }) = self.invocation.readings.get(&node) else { return };
        let id = ui.scope_id().with("value");
        egui::Tooltip::always_open(ui.ctx().clone(), ui.layer_id(), id, egui::PopupAnchor::Pointer)
            .gap(14.0)
            .show(|ui| {
                ui.set_max_width(460.0);
                ui.label(RichText::new(shader.short_text(node)).monospace().weak());
                ui.horizontal_wrapped(|ui| self.value(ui, value, egui::TextWrapMode::Wrap));
                (*hits > 1).then(|| ui.weak(format!("The last of {hits} values")));
            });
    }
}
