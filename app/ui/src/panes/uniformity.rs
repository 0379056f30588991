//! Uniformity in other panes: the table's "why?", the source's shading, and the refusal to dispatch.

use egui::{RichText, Ui, WidgetInfo};
use shaderscope_inspect::ir::{ExprId, Ir, Node};
use shaderscope_inspect::{Code, Diagnostic, Inspection, Selection, TextRange, uniformity};

use super::{View, problems};
use crate::command::Command;
use crate::layout::Pane;
use crate::{theme, widgets};

const CHAIN_WIDTH: f32 = 520.0;

/// Follows the yes or no of the Uniform column. A yes has it only when selected, to keep the column quiet.
pub(super) fn why(ui: &mut Ui, view: &mut View, inspection: &Inspection, ir: &Ir, id: ExprId) {
    let node = Node::Expression(id);
    if ir.uniformity().is_uniform(ir, id) && view.document.selection.node != Some(node) {
        return;
    }
    ui.add_space(theme::GAP);
    let link = ui.link(RichText::new("why?").color(theme::palette(ui).weak));
    link.widget_info(|| {
        WidgetInfo::labeled(egui::Role::Link, true, format!("Why: {}", inspection.text(node)))
    });
    let select = |node| Command::Select(Selection::of_node(inspection, node), Some(Pane::Expressions));
    view.commands.extend(link.clicked().then(|| select(node)));
    let popup = egui::Popup::from_toggle_button_response(&link)
        .width(CHAIN_WIDTH)
        .close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside);
    popup.show(|ui| {
        ui.spacing_mut().item_spacing.y = 6.0;
        let reasons = uniformity::why(inspection, ir, id);
        let title = if reasons.is_empty() { "Uniform" } else { "Not uniform, because" };
        ui.label(RichText::new(title).font(theme::strong_font()));
        if reasons.is_empty() {
            ui.label("Nothing that varies between invocations reaches it, as a value or through a branch.");
        }
        egui::ScrollArea::vertical().max_height(320.0).show(ui, |ui| {
            for (number, reason) in (1..).zip(reasons) {
                let bullet = (&*format!("{number}"), theme::palette(ui).weak);
                let entry = problems::entry(ui, bullet, &reason.message, "", reason.location.as_ref());
                view.commands.extend(entry.clicked().then(|| select(reason.node)));
            }
        });
    });
}

/// The source's divergent stretches, found once a revision and only while they are shown.
#[derive(Default)]
pub(super) struct Shading {
    /// Tells inspections apart, also those of different documents.
    of: std::sync::Weak<Inspection>,
    ranges: Vec<TextRange>,
}

impl Shading {
    pub(super) fn update(&mut self, view: &View) {
        match view.document.shown.as_ref().filter(|_| view.shades_divergence) {
            Some(shown) if self.of.as_ptr() == std::sync::Arc::as_ptr(shown) => {}
            Some(shown) => {
                *self =
                    Self { of: std::sync::Arc::downgrade(shown), ranges: uniformity::divergent_ranges(shown) }
            }
            None => *self = Self::default(),
        }
    }

    pub(super) fn touches(&self, line: TextRange) -> bool {
        let next = self.ranges.partition_point(|range| range.end <= line.start);
        self.ranges.get(next).is_some_and(|range| range.start <= line.end)
    }
}

pub(super) fn refusal<'a>(view: &View<'a>) -> Option<&'a Diagnostic> {
    view.playback.error.as_ref().filter(|error| error.code == Code::Uniformity)
}

/// Takes the place of the preview and the buffers.
pub(super) fn show_refusal(ui: &mut Ui, view: &mut View, refusal: &Diagnostic) {
    // Or the next revision would not be tried.
    view.demand.buffers = true;
    let cause = refusal.message.lines().next().unwrap_or_default().replace('`', "");
    widgets::empty(ui, "Divergent barrier", &cause);
    ui.add_space(theme::GAP);
    ui.vertical_centered(|ui| {
        if ui.button("Show the barrier").clicked() {
            view.commands.push(Command::Show(Pane::Problems));
            view.commands.extend(refusal.location.clone().map(Command::GoTo));
        }
        let insist = ui.button("Dispatch anyway").on_hover_text("Holds for this shader until it is closed");
        if insist.clicked() {
            view.commands.push(Command::edit(|scene| scene.pipeline.allows_divergent_barriers = true));
        }
    });
}
