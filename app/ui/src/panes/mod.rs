//! One module for each pane. A pane draws, and returns what the user asked for as commands.

mod ast;
mod buffers;
mod changes;
mod cost;
pub(crate) mod files;
mod finding;
mod inputs;
mod interface;
mod legend;
mod listing;
mod memory;
mod options;
mod pipeline;
mod plot;
mod preview;
mod problems;
mod readings;
mod source;
mod source_tabs;
mod table;
mod translation;
mod tree;
mod uniformity;
mod values;

use std::collections::HashMap;

use egui::Ui;
use shaderscope_inspect::analysis::Table;
use shaderscope_inspect::{Diagnostic, Missing};

use crate::command::{Action, Command};
use crate::document::Document;
use crate::layout::Pane;
use crate::playback::{Demand, Playback};
use crate::reader::Cue;
use crate::transcript::Transcript;
use crate::widgets::Form;
use crate::workspace::Workspace;
use crate::{icons, widgets};

pub(crate) use values::first_pin;

/// What every pane may read, and where it leaves its wishes.
pub(crate) struct View<'a> {
    pub(crate) workspace: &'a Workspace,
    pub(crate) document: &'a Document,
    pub(crate) playback: &'a Playback,
    pub(crate) shows_raw_ids: bool,
    pub(crate) hides_unused: bool,
    pub(crate) shades_divergence: bool,
    pub(crate) shows_cost: bool,
    /// For the pane that is being drawn.
    pub(crate) cue: Cue,
    pub(crate) transcript: Option<Transcript>,
    pub(crate) demand: &'a mut Demand,
    pub(crate) commands: &'a mut Vec<Command>,
}

impl<'a> View<'a> {
    pub(crate) fn problems(&self) -> impl Iterator<Item = &'a Diagnostic> + use<'a> {
        self.document.problems(self.playback)
    }

    /// Every pane with text calls this, so that it can be searched, copied and exported.
    fn offer_text(&mut self, transcript: impl FnOnce() -> Transcript) {
        self.transcript = self.cue.wants_text.then(transcript);
    }

    /// Whether `pane` should scroll to the selection now. `seen` is its own memory of that.
    fn must_reveal(&self, pane: Pane, seen: &mut u64) -> bool {
        let reveal = self.document.reveal;
        std::mem::replace(seen, reveal.number) != reveal.number && reveal.except != Some(pane)
    }
}

#[derive(Default)]
pub(crate) struct Panes {
    source: source::SourcePane,
    tree: tree::TreePane,
    ast: ast::AstPane,
    translation: translation::TranslationPane,
    options: options::OptionsPane,
    listing: listing::ListingPane,
    tables: [table::TablePane; 4],
    pub(crate) preview: preview::PreviewPane,
    buffers: buffers::BuffersPane,
    memory: memory::MemoryPane,
    interface: interface::InterfacePane,
    cost: cost::CostPane,
    changes: changes::ChangesPane,
    values: values::ValuesPane,
    forms: HashMap<Pane, Form>,
}

fn table_of(pane: Pane) -> Option<Table> {
    match pane {
        Pane::Expressions => Some(Table::Expressions),
        Pane::Functions => Some(Table::Functions),
        Pane::Resources => Some(Table::Globals),
        Pane::Types => Some(Table::Types),
        _ => None,
    }
}

impl Panes {
    pub(crate) fn show(&mut self, pane: Pane, ui: &mut Ui, view: &mut View) {
        let Some(inspection) = &view.document.shown else {
            return widgets::empty(ui, "Compiling…", "");
        };
        let (findings, shader) = (&view.document.findings, std::array::from_ref(inspection));
        let spacing = std::mem::replace(&mut ui.spacing_mut().item_spacing.y, 0.0);
        // The preview lays its banner over the picture, since a change of size would restart a simulation.
        if view.document.is_stale
            && !matches!(
                pane,
                Pane::Source | Pane::Problems | Pane::Inputs | Pane::Pipeline | Pane::Options | Pane::Preview
            )
        {
            widgets::stale_banner(ui);
            ui.multiply_opacity(0.6);
        }
        ui.spacing_mut().item_spacing.y = spacing;
        ui.push_id((pane, &view.document.path), |ui| match pane {
            Pane::Source => self.source.show(ui, view, inspection),
            Pane::Ir => self.tree.show(ui, view, inspection),
            Pane::Ast => self.ast.show(ui, view, inspection),
            Pane::Translation => self.translation.show(ui, view),
            Pane::Options => {
                in_form(self.forms.entry(pane).or_default(), ui, view, |ui, view| self.options.show(ui, view))
            }
            Pane::Spirv => self.listing.show(ui, view, inspection),
            Pane::Preview | Pane::Buffers if let Some(refusal) = uniformity::refusal(view) => {
                uniformity::show_refusal(ui, view, refusal)
            }
            Pane::Preview
                if view.playback.probing.overlay.is_none()
                    && view.playback.shown.as_ref().is_some_and(|shown| shown.picture.is_none()) =>
            {
                self.preview.transport(ui, view);
                self.buffers.show(ui, view);
            }
            Pane::Preview => self.preview.show(ui, view),
            Pane::Buffers => self.buffers.show(ui, view),
            Pane::Memory => {
                finding::show(ui, view, &findings.memory, shader, "No layouts", |ui, view, layouts, [of]| {
                    self.memory.show(ui, view, layouts, of);
                })
            }
            Pane::Interface => finding::show(
                ui,
                view,
                &findings.interface,
                shader,
                "No interface",
                |ui, view, lines, [of]| {
                    self.interface.show(ui, view, lines, of);
                },
            ),
            Pane::Cost => {
                finding::show(ui, view, &findings.cost, shader, "No counts", |ui, view, cost, [of]| {
                    self.cost.show(ui, view, cost, of);
                })
            }
            Pane::Changes => self.changes.show(ui, view),
            Pane::Problems => in_form(self.forms.entry(pane).or_default(), ui, view, problems::show),
            Pane::Values => in_form(self.forms.entry(pane).or_default(), ui, view, |ui, view| {
                self.values.show(ui, view, inspection)
            }),
            Pane::Inputs => in_form(self.forms.entry(pane).or_default(), ui, view, inputs::show),
            Pane::Pipeline => in_form(self.forms.entry(pane).or_default(), ui, view, pipeline::show),
            Pane::Expressions | Pane::Functions | Pane::Resources | Pane::Types => {
                table_of(pane)
                    .into_iter()
                    .for_each(|table| self.tables[table as usize].show(ui, view, inspection, pane, table));
            }
        });
    }

    /// The buttons at the right of the pane's tab bar.
    pub(crate) fn show_tools(&mut self, pane: Pane, ui: &mut Ui, view: &mut View) {
        match (pane, table_of(pane)) {
            (_, Some(table)) => self.tables[table as usize].show_tools(ui),
            (Pane::Source, _) => {
                let tools = [
                    widgets::action_button(ui, icons::EDIT, Action::OpenInEditor),
                    widgets::action_toggle(
                        ui,
                        icons::BRANCH,
                        Action::ToggleDivergence,
                        view.shades_divergence,
                    ),
                    widgets::action_toggle(ui, icons::COUNTS, Action::ToggleCounts, view.shows_cost),
                ];
                view.commands.extend(tools.into_iter().flatten());
            }
            (Pane::Cost, _) => self.cost.show_tools(ui),
            (Pane::Changes, _) => changes::ChangesPane::show_tools(ui, view),
            (Pane::Translation, _) => view.commands.extend(self.translation.show_tools(ui)),
            (Pane::Ir, _) => self.tree.show_tools(ui, view),
            (Pane::Spirv, _) => self.listing.show_tools(ui, view),
            (Pane::Preview, _) => self.preview.show_tools(ui, view),
            (Pane::Inputs | Pane::Pipeline | Pane::Options, _) => {
                let save = ui.add_enabled_ui(view.document.has_unsaved_scene(), |ui| {
                    widgets::action_button(ui, icons::SAVE, Action::SaveScene)
                });
                view.commands.extend(save.inner);
            }
            _ => {}
        }
    }
}

fn in_form(form: &mut Form, ui: &mut Ui, view: &mut View, content: impl FnOnce(&mut Ui, &mut View)) {
    let copy = form.show(ui, &view.cue.clone(), |ui| content(ui, view));
    view.commands.extend(copy);
    view.offer_text(|| form.transcript());
}

fn explain_missing(ui: &mut Ui, title: &str, missing: &Missing) {
    let reason = missing.to_string();
    widgets::empty(ui, title, &widgets::sentence(reason.lines().next().unwrap_or_default()));
}
