//! What each entry of the menus does.

use egui::{Context, ThemePreference, ViewportCommand};
use shaderscope_gpu::Work;
use shaderscope_inspect::Selection;

use super::{App, Dialog};
use crate::command::{Action, Command};
use crate::document::Document;
use crate::editor::EditorPrompt;
use crate::find::Find;
use crate::layout;
use crate::palette::{Palette, Scope};
use crate::panes::first_pin;
use crate::path_prompt::Purpose;
use crate::presets::Preset;
use crate::probing::{Overlay, Probing};
use crate::reader::{Request, Use};
use crate::welcome::Welcome;

impl App {
    pub(super) fn act(&mut self, context: &Context, action: Action) {
        let settings = &mut self.settings;
        match action {
            Action::Open => self.execute(context, Command::Ask(Purpose::Open)),
            Action::GoToFile => self.dialog = Some(Dialog::Palette(Palette::new(Scope::Files))),
            Action::Welcome => {
                self.welcome = self.welcome.is_none().then(|| Welcome::new(context, self.examples))
            }
            Action::Close => {
                self.workspace.close_current();
                if self.workspace.roots.is_empty() {
                    self.show_examples(context);
                }
            }
            Action::OpenInEditor => self.open_in_editor(),
            Action::ChooseEditor => {
                self.dialog = Some(Dialog::Editor(EditorPrompt::new(settings.editor.as_deref(), false)))
            }
            Action::SaveScene => {
                let saved = self.workspace.save_scene();
                saved.is_ok().then(|| self.notices.say("Saved the scene"));
                self.report(saved);
            }
            Action::RevertScene => self.with_document(Document::revert_scene),
            Action::Export => self.execute(context, Command::Ask(Purpose::Export)),
            Action::ExportPane
                if self.reader.active == layout::Pane::Preview && self.playback.picture().is_some() =>
            {
                self.act(context, Action::Export)
            }
            Action::ExportPane => {
                _ = self
                    .export_name()
                    .map(|name| self.execute(context, Command::Ask(Purpose::ExportPane(name))))
            }
            Action::ExportBinary => {
                let name = self.workspace.current().map(|document| document.name() + ".spv");
                _ = name.map(|name| self.execute(context, Command::Ask(Purpose::ExportBinary(name))));
            }
            Action::Quit => context.send_viewport_cmd(ViewportCommand::Close),

            Action::Copy => self.reader.request = Some(Request::Copy),
            Action::CopyPane => self.reader.wanted = Some(Use::Copy(None)),
            Action::SelectAll => self.reader.request = Some(Request::SelectAll),
            Action::Deselect if self.reader.find.is_some() => self.execute(context, Command::StopFinding),
            Action::Deselect => self.execute(context, Command::Select(Selection::default(), None)),
            Action::FindNext | Action::FindPrevious if let Some(find) = &mut self.reader.find => {
                find.step(if action == Action::FindNext { 1 } else { -1 })
            }
            Action::Find | Action::FindNext | Action::FindPrevious => {
                self.reader.find = Some(Find::new(self.reader.active, self.reader.find.take()))
            }

            Action::Palette => self.dialog = Some(Dialog::Palette(Palette::new(Scope::Commands))),
            Action::GoToSymbol => self.dialog = Some(Dialog::Palette(Palette::new(Scope::Symbols))),
            Action::Back => self.with_document(Document::go_back),
            Action::Forward => self.with_document(Document::go_forward),
            Action::NextProblem => self.next_problem(context),
            Action::NextPane => self.step_through_panes(context, 1),
            Action::PreviousPane => self.step_through_panes(context, -1),

            Action::LayoutEverything => settings.arrange(Preset::Everything),
            Action::LayoutPreview => settings.arrange(Preset::Preview),
            Action::LayoutCompiler => settings.arrange(Preset::Compiler),
            Action::LayoutDebugging => settings.arrange(Preset::Debugging),
            Action::ToggleFiles => settings.shows_files ^= true,
            Action::ToggleOnTop => {
                settings.is_on_top ^= true;
                context.send_viewport_cmd(settings.window_level());
            }
            Action::ToggleCounts => settings.shows_cost ^= true,
            Action::ToggleDivergence => settings.shades_divergence ^= true,
            Action::ToggleUnused => settings.hides_unused ^= true,
            Action::ToggleRawIds => settings.shows_raw_ids ^= true,
            Action::LargerText => egui::gui_zoom::zoom_in(context),
            Action::SmallerText => egui::gui_zoom::zoom_out(context),
            Action::NormalText => context.set_zoom_factor(1.0),
            Action::SystemTheme => context.set_theme(ThemePreference::System),
            Action::DarkTheme => context.set_theme(ThemePreference::Dark),
            Action::LightTheme => context.set_theme(ThemePreference::Light),

            Action::PlayOrPause => self.playback.is_playing ^= true,
            Action::Step => self.playback.step(),
            Action::Rewind => self.playback.rewind(),
            Action::Pin => self.with_document(Document::toggle_pin),
            Action::ToggleDifference => {
                self.playback.shows_difference ^= true;
                self.playback.probing.overlay = None;
            }

            Action::DrawSelection => self.toggle_overlay(Overlay::Selection),
            Action::FindFaults => self.toggle_overlay(Overlay::Faults),
            Action::ToggleHeat => self.toggle_overlay(Overlay::Work(Work::Operations)),
            Action::TogglePin => {
                let pin = first_pin(&self.playback).filter(|_| self.playback.probing.pin.is_none());
                self.probe(|probing| probing.set_pin(pin));
            }
            Action::NextStatement | Action::PreviousStatement => {
                let pin = first_pin(&self.playback);
                self.probe(|probing| {
                    probing.pin = probing.pin.or(pin);
                    probing.step_by(if action == Action::NextStatement { 1 } else { -1 });
                });
            }
        }
    }

    /// Whether its menu entry is ticked, if it can be.
    pub(super) fn is_on(&self, context: &Context, action: Action) -> Option<bool> {
        let theme = context.options(|options| options.theme_preference);
        Some(match action {
            Action::Welcome => self.welcome.is_some(),
            Action::ToggleFiles => self.settings.shows_files,
            Action::ToggleOnTop => self.settings.is_on_top,
            Action::ToggleCounts => self.settings.shows_cost,
            Action::ToggleDivergence => self.settings.shades_divergence,
            Action::ToggleUnused => self.settings.hides_unused,
            Action::ToggleRawIds => self.settings.shows_raw_ids,
            Action::SystemTheme => theme == ThemePreference::System,
            Action::DarkTheme => theme == ThemePreference::Dark,
            Action::LightTheme => theme == ThemePreference::Light,
            Action::Pin => self.workspace.current().is_some_and(|document| document.pinned.is_some()),
            Action::ToggleDifference => self.playback.shows_difference,
            Action::DrawSelection | Action::FindFaults | Action::ToggleHeat => {
                self.playback.probing.overlay.map(Overlay::action) == Some(action)
            }
            Action::TogglePin => self.playback.probing.pin.is_some(),
            _ => return None,
        })
    }

    fn toggle_overlay(&mut self, overlay: Overlay) {
        self.probe(|probing| probing.toggle(overlay));
        if self.playback.probing.overlay.is_some() {
            self.playback.shows_difference = false;
            layout::set_open(self.settings.layout_mut(), layout::Pane::Preview, true);
        }
    }

    /// A first pin or a search for faults brings up the pane that has the results. Steps and faults
    /// belong to one frame, so they stop the clock.
    pub(super) fn probe(&mut self, change: impl FnOnce(&mut Probing)) {
        let state = |probing: &Probing| {
            [probing.pin.is_some(), probing.step.is_some(), probing.overlay == Some(Overlay::Faults)]
        };
        let before = state(&self.playback.probing);
        change(&mut self.playback.probing);
        let after = state(&self.playback.probing);
        let [pins, steps, searches] = [0, 1, 2].map(|index| after[index] && !before[index]);
        self.playback.is_playing &= !steps && !searches;
        if pins || steps || searches {
            layout::set_open(self.settings.layout_mut(), layout::Pane::Values, true);
        }
    }

    fn with_document(&mut self, change: fn(&mut Document)) {
        self.workspace.current_mut().into_iter().for_each(change);
    }

    fn next_problem(&mut self, context: &Context) {
        let Some(document) = self.workspace.current() else { return };
        let mut places: Vec<_> =
            document.problems(&self.playback).filter_map(|problem| problem.location.as_ref()).collect();
        places.dedup();
        let current = places.iter().position(|&place| Some(place) == document.caret.as_ref());
        match places.get(current.map_or(0, |current| (current + 1) % places.len())) {
            Some(&place) => self.execute(context, Command::GoTo(place.clone())),
            None => self.notices.say("No problem has a place in the source"),
        }
    }

    fn step_through_panes(&mut self, context: &Context, by: isize) {
        let panes = layout::on_show(self.settings.layout());
        if let Some(at) = panes.iter().position(|&pane| pane == self.reader.active) {
            self.execute(
                context,
                Command::Show(panes[(at as isize + by).rem_euclid(panes.len() as isize) as usize]),
            );
        }
    }
}
