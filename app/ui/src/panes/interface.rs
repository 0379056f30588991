//! Each entry point's bindings, inputs, outputs and needs, and what nothing uses.

use std::sync::Arc;

use egui::Ui;
use shaderscope_inspect::interface::ReportLine;
use shaderscope_inspect::{Inspection, Link, Role, Selection};

use super::View;
use crate::command::Command;
use crate::layout::Pane;
use crate::transcript::Transcript;
use crate::widgets::{self, CodeView, Line};
use crate::{icons, theme};

#[derive(Default)]
pub(super) struct InterfacePane {
    code: CodeView,
}

impl InterfacePane {
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        view: &mut View,
        lines: &Arc<[ReportLine]>,
        inspection: &Inspection,
    ) {
        if lines.is_empty() {
            return widgets::empty(
                ui,
                "No entry points",
                "A library's interface is that of the shader that uses it.",
            );
        }
        let report = lines.clone();
        view.offer_text(|| {
            Transcript::of_lines(lines.len(), move |index| Some(report[index].row.text.clone()))
        });
        let (palette, selected) = (theme::palette(ui), view.document.selection.node);
        let events =
            self.code.show(ui, &view.cue, "Interface", lines.len(), 0, |Line { index, row, decoration }| {
                let line = &lines[index];
                row.append(&line.row);
                decoration.is_selected = line.node.is_some() && line.node == selected;
                decoration.icon = line.is_warning.then_some((icons::WARNING, palette.warning));
                decoration.fill =
                    row.tokens.first().filter(|first| first.role == Role::Heading).map(|_| palette.header);
            });
        let Some(target) = events.clicked else { return };
        let line = &lines[target.index];
        let node = match target.byte.and_then(|byte| line.row.token_at(byte)?.link) {
            Some(Link::Node(node)) => Some(node),
            _ => line.node,
        };
        let select =
            node.map(|node| Command::Select(Selection::of_node(inspection, node), Some(Pane::Interface)));
        view.commands.extend(select.or_else(|| line.location.clone().map(Command::GoTo)));
    }
}
