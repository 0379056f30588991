//! The find bar, and its search through a pane's transcript on another thread.

use egui::{Key, Rect, Sense, Ui, UiBuilder, vec2};
use shaderscope_live::Pending;

use crate::command::{Action, Command};
use crate::layout::Pane;
use crate::transcript::{Needle, Transcript};
use crate::wake::waker;
use crate::{icons, theme, widgets};

const WIDTH: f32 = 320.0;

pub(crate) struct Find {
    pub(crate) pane: Pane,
    typed: String,
    /// The rows that match, once they are known. Dropping this stops the search.
    matches: Option<Pending<Vec<usize>>>,
    /// The revision that `matches` is for.
    revision: u64,
    row: Option<usize>,
    /// How many matches to move on by, once they are known.
    steps: Option<isize>,
    wants_keyboard: bool,
}

impl Find {
    /// Keeps the words of the bar that it replaces.
    pub(crate) fn new(pane: Pane, earlier: Option<Self>) -> Self {
        let row = earlier.as_ref().filter(|earlier| earlier.pane == pane).and_then(|earlier| earlier.row);
        let typed = earlier.map(|earlier| earlier.typed).unwrap_or_default();
        Self { pane, typed, matches: None, revision: 0, row, steps: Some(0), wants_keyboard: true }
    }

    pub(crate) fn needle(&self) -> Option<Needle> {
        Needle::new(&self.typed)
    }

    /// The pane may have been sorted or may show another file by now, so this searches anew.
    pub(crate) fn step(&mut self, by: isize) {
        (self.steps, self.matches) = (Some(self.steps.unwrap_or(0) + by), None);
    }

    pub(crate) fn wants_text(&self, revision: u64) -> bool {
        !self.typed.is_empty() && (self.matches.is_none() || self.revision != revision)
    }

    pub(crate) fn search(&mut self, context: &egui::Context, revision: u64, transcript: Option<Transcript>) {
        self.row = self.row.or(transcript.as_ref().map(|transcript| transcript.top));
        let job = transcript.zip(self.needle());
        let search = move |is_wanted: &dyn Fn() -> bool| {
            job.map_or(Vec::new(), |(transcript, needle)| {
                let is_match = |&row: &usize| {
                    transcript.line(row).is_some_and(|line| !needle.places_in(&line).is_empty())
                };
                (0..transcript.count).take_while(|_| is_wanted()).filter(is_match).collect()
            })
        };
        (self.matches, self.revision) = (Some(Pending::start(search, waker(context))), revision);
    }

    /// The row to go to, once after each search that the user asked for.
    pub(crate) fn take_found(&mut self) -> Option<usize> {
        let rows = self.matches.as_ref()?.get()?;
        let steps = self.steps.take().filter(|_| !rows.is_empty())?;
        let from = match rows.binary_search(&self.row.unwrap_or(0)) {
            Ok(at) => at as isize,
            Err(next) => next as isize - isize::from(steps > 0),
        };
        self.row = Some(rows[(from + steps).rem_euclid(rows.len() as isize) as usize]);
        self.row
    }

    fn tally(&self) -> String {
        let Some(rows) = self.matches.as_ref().and_then(|matches| matches.get()) else {
            return String::new();
        };
        match self.row.and_then(|row| rows.binary_search(&row).ok()) {
            _ if rows.is_empty() => "No match".to_owned(),
            Some(at) => format!("{} of {}", at + 1, rows.len()),
            None => format!("{} found", rows.len()),
        }
    }

    /// Lies over the top right of `area`, so that nothing moves when it opens.
    pub(crate) fn show(&mut self, ui: &mut Ui, area: Rect, commands: &mut Vec<Command>) {
        let (palette, size) = (theme::palette(ui), vec2(WIDTH.min(area.width() - 8.0), 30.0));
        let bar = Rect::from_min_size(area.right_top() + vec2(-size.x - 4.0, 4.0), size);
        ui.interact(bar, ui.scope_id().with("find bar"), Sense::CLICK | Sense::DRAG);
        ui.painter().rect(bar, 6.0, palette.header, (1.0, palette.border), egui::StrokeKind::Inside);
        let layout = egui::Layout::right_to_left(egui::Align::Center);
        let ui = &mut ui.new_child(UiBuilder::new().id_salt("find").max_rect(bar.shrink(5.0)).layout(layout));
        ui.set_opacity(1.0);
        ui.spacing_mut().item_spacing.x = 2.0;
        commands.extend(
            widgets::icon_button(ui, icons::CLOSE, "Stop finding").clicked().then_some(Command::StopFinding),
        );
        commands.extend(widgets::action_button(ui, icons::DOWN, Action::FindNext));
        commands.extend(widgets::action_button(ui, icons::UP, Action::FindPrevious));
        ui.label(egui::RichText::new(self.tally()).small().weak());
        ui.add_space(4.0);

        let (id, label) = (egui::Id::unique("find field"), format!("Find in {}", self.pane.title()));
        if std::mem::take(&mut self.wants_keyboard) {
            widgets::focus_field(ui.ctx(), id, &self.typed);
        }
        let field = egui::TextEdit::singleline(&mut self.typed).id(id).hint_text(&label).return_key(None);
        let field = ui.add(field.desired_width(ui.available_width()));
        ui.ctx().accesskit_node_builder(id, |node| node.set_label(label));
        if field.changed() {
            self.step(0);
            ui.ctx().request_repaint();
        }
        if field.has_focus() && ui.input(|input| input.key_pressed(Key::Enter)) {
            let is_backwards = ui.input(|input| input.modifiers.shift);
            commands.push(Command::Do(if is_backwards { Action::FindPrevious } else { Action::FindNext }));
        }
    }
}
