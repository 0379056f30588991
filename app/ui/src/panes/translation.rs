//! The shader as naga writes it in WGSL, GLSL, HLSL and MSL.

use std::sync::Arc;

use egui::Ui;
use shaderscope_inspect::{Choice, Highlighting, Source, Target, guard};

use super::View;
use crate::command::Command;
use crate::icons;
use crate::transcript::Transcript;
use crate::widgets::{self, CodeView, Line};

pub(super) struct TranslationPane {
    target: Target,
    code: CodeView,
    /// The revision and target that a thread was last started for.
    requested: Option<(u64, Target)>,
    /// Stays on show until the next one is ready, which keeps its scroll position.
    shown: Option<(Arc<Source>, Highlighting)>,
}

impl Default for TranslationPane {
    fn default() -> Self {
        Self { target: Target::Msl, code: CodeView::default(), requested: None, shown: None }
    }
}

impl TranslationPane {
    pub(super) fn show_tools(&self, ui: &mut Ui) -> Option<Command> {
        let (source, _) = self.shown.as_ref()?;
        widgets::icon_button(ui, icons::COPY, "Copy the translation").clicked().then(|| {
            ui.ctx().copy_text(source.text().to_owned());
            Command::Say("Copied the translation".to_owned())
        })
    }

    pub(super) fn show(&mut self, ui: &mut Ui, view: &mut View) {
        let Some(inspection) = &view.document.shown else { return };
        egui::Frame::new().inner_margin(egui::Margin::symmetric(6, 3)).show(ui, |ui| {
            ui.horizontal(|ui| {
                ui.spacing_mut().item_spacing.x = 2.0;
                Target::ALL.iter().for_each(|&target| {
                    _ = ui.selectable_value(&mut self.target, target, target.name().to_uppercase())
                });
            });
        });
        let wanted = (view.document.revision, self.target);
        if self.requested.replace(wanted) != Some(wanted) {
            let (inspection, context) = (inspection.clone(), ui.ctx().clone());
            _ = guard::compiler_thread("translation").spawn(move || {
                inspection.translation(wanted.1);
                context.request_repaint();
            });
        }
        match inspection.finished_translation(self.target) {
            Some(Err(missing)) => return super::explain_missing(ui, "No translation", missing),
            Some(Ok(source)) if self.shown.as_ref().is_none_or(|(shown, _)| !Arc::ptr_eq(shown, source)) => {
                self.shown = Some((source.clone(), Highlighting::of(source)));
            }
            _ => {}
        }
        let Some((source, highlighting)) = &self.shown else {
            return widgets::empty(ui, "Translating…", "");
        };
        view.offer_text(|| Transcript::of_source(source.clone()).scrolled_to(self.code.top_row()));
        let digits = source.line_count().to_string().len();
        self.code.show(
            ui,
            &view.cue,
            "Translation",
            source.line_count(),
            digits,
            |Line { index, row, decoration }| {
                highlighting.write_line(source, index, row);
                decoration.number = Some(index + 1);
            },
        );
    }
}
