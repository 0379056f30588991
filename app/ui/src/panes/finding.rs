//! What the panes that show a background analysis have in common.

use std::sync::Arc;

use egui::Ui;
use shaderscope_inspect::Inspection;
use shaderscope_live::Derived;

use super::View;
use crate::{findings, widgets};

/// Says why there is nothing to show, or else calls `content`. An outdated finding is faint and selects nothing.
pub(super) fn show<T: Send + Sync + 'static, const N: usize>(
    ui: &mut Ui,
    view: &mut View,
    derived: &Derived<T, N>,
    inputs: &[Arc<Inspection>; N],
    title_if_missing: &str,
    content: impl FnOnce(&mut Ui, &mut View, &T, &[Arc<Inspection>; N]),
) {
    let Some(finding) = findings::latest(ui, derived, inputs) else {
        return widgets::empty(ui, "Analysing…", "");
    };
    let (is_current, commands) = (finding.is_for(inputs), view.commands.len());
    if !is_current {
        ui.multiply_opacity(0.6);
    }
    match &finding.value {
        Ok(value) => content(ui, view, value, &finding.inputs),
        Err(missing) => super::explain_missing(ui, title_if_missing, missing),
    }
    if !is_current {
        view.commands.truncate(commands);
    }
}
