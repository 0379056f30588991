//! What the last save changed, or everything since a pinned revision: counts, GPU time and instructions.

use std::sync::Arc;

use egui::{Frame, Margin, RichText, Ui};
use shaderscope_inspect::diff::{DiffRow, Edit};
use shaderscope_inspect::spirv::IdStyle;
use shaderscope_inspect::{Code, Inspection, Selection};
use shaderscope_live::{Comparison, Timing};

use super::{View, finding};
use crate::command::{Action, Command};
use crate::findings::{self, Changes};
use crate::layout::Pane;
use crate::transcript::Transcript;
use crate::widgets::{self, CodeView, Line};
use crate::{icons, theme};

#[derive(Default)]
pub(super) struct ChangesPane {
    code: CodeView,
}

fn describe(Timing { median, frames, is_distinct }: Timing) -> String {
    let [old, new] = [median.old, median.new].map(|time| time.as_secs_f64() * 1e3);
    let ratio = if is_distinct && old > 0.0 {
        format!("{:+.0}%", (new / old - 1.0) * 100.0)
    } else {
        "within the noise".to_owned()
    };
    let plural = if frames == 1 { "" } else { "s" };
    format!("GPU time {old:.2} → {new:.2} ms ({ratio}), median of {frames} frame{plural}")
}

impl ChangesPane {
    pub(super) fn show_tools(ui: &mut Ui, view: &mut View) {
        view.commands.extend(widgets::action_toggle(
            ui,
            icons::PIN,
            Action::Pin,
            view.document.pinned.is_some(),
        ));
    }

    pub(super) fn show(&mut self, ui: &mut Ui, view: &mut View) {
        let document = view.document;
        let Some(revisions) = document.revisions_to_compare() else {
            return match document.pinned {
                Some(_) => widgets::empty(ui, "Pinned", "Every later save is compared with this revision."),
                None => {
                    widgets::empty(ui, "No earlier revision", "Save the shader to see what the edit changed.")
                }
            };
        };
        view.demand.timing = true;
        Frame::new().inner_margin(Margin::symmetric(10, 2)).show(ui, |ui| {
            ui.horizontal(|ui| {
                ui.weak(format!("Against the {} revision", document.baseline_name()));
                let time = match &view.playback.comparison {
                    Some(Ok(Comparison { timing: Some(timing), .. })) => Some(describe(*timing)),
                    Some(Ok(_)) if !view.playback.is_playing && view.playback.is_animated() => {
                        Some("Play to compare GPU time".to_owned())
                    }
                    Some(Err(cause)) if cause.code == Code::Uniformity && view.playback.error.is_none() => {
                        Some("No GPU time: that revision has a divergent barrier".to_owned())
                    }
                    Some(Err(cause)) => {
                        Some(format!("No GPU time: {}", cause.message.lines().next().unwrap_or_default()))
                    }
                    _ => None,
                };
                time.map(|time| ui.add(egui::Label::new(RichText::new(time).strong()).truncate()))
            });
        });
        let derived = &document.findings.changes;
        finding::show(
            ui,
            view,
            derived,
            &revisions,
            "No SPIR-V to compare",
            |ui, view, changes, revisions| {
                self.diff(ui, view, changes, revisions);
            },
        );
    }

    fn diff(
        &mut self,
        ui: &mut Ui,
        view: &mut View,
        changes: &Arc<Changes>,
        revisions: &[Arc<Inspection>; 2],
    ) {
        let (Changes { diff, rows }, palette) = (&**changes, theme::palette(ui));
        let Some(listings) = findings::listings(revisions).ok().filter(|_| !rows.is_empty()) else {
            return widgets::empty(
                ui,
                "No change in the SPIR-V",
                "Renumbered ids and moved lines do not count.",
            );
        };
        let style = if view.shows_raw_ids { IdStyle::Raw } else { IdStyle::Friendly };
        let (changes, shaders) = (changes.clone(), revisions.clone());
        view.offer_text(|| {
            Transcript::of_rows(rows.len(), move |index, row| {
                changes.diff.write_row(changes.rows[index], findings::listings(&shaders).ok()?, style, row);
                Some(0)
            })
        });
        let in_new = |which| match which {
            DiffRow::Edit(Edit::Kept(index) | Edit::Added(index)) => Some(index),
            _ => None,
        };
        let selected = &view.document.selection.instructions;
        let events =
            self.code.show(ui, &view.cue, "Changes", rows.len(), 0, |Line { index, row, decoration }| {
                diff.write_row(rows[index], listings, style, row);
                decoration.is_selected =
                    in_new(rows[index]).is_some_and(|index| selected.binary_search(&index).is_ok());
                decoration.is_faint = matches!(rows[index], DiffRow::Edit(Edit::Kept(_)));
                decoration.fill = match rows[index] {
                    DiffRow::Edit(Edit::Added(_)) => Some(palette.tinted(palette.good)),
                    DiffRow::Edit(Edit::Removed(_)) => Some(palette.tinted(palette.error)),
                    DiffRow::Function(_) | DiffRow::Declarations => Some(palette.header),
                    _ => None,
                };
            });
        let clicked = events.clicked.and_then(|target| in_new(rows[target.index]));
        let select =
            |index| Command::Select(Selection::of_instruction(&revisions[1], index), Some(Pane::Changes));
        view.commands.extend(clicked.map(select));
    }
}
