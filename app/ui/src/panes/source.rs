//! The source, read-only, with each error under the line that it is about.

use std::path::PathBuf;
use std::sync::Arc;

use egui::Ui;
use shaderscope_inspect::cost::{CAVEAT, LineCost};
use shaderscope_inspect::{Code, Diagnostic, Inspection, Role, Selection, Severity, Source, TextRange};

use super::View;
use super::readings::Readings;
use crate::command::Command;
use crate::layout::Pane;
use crate::transcript::Transcript;
use crate::widgets::{self, BADGE_WIDTH, Badge, CodeView, Line, Mark, Target};
use crate::{findings, theme};

const MOST_MESSAGE_ROWS: usize = 12;

#[derive(Default)]
pub(super) struct SourcePane {
    code: CodeView,
    revealed: u64,
    tab: Option<PathBuf>,
    shading: super::uniformity::Shading,
}

/// A row of a diagnostic's text, put in after a line.
struct Message {
    line: usize,
    text: String,
    severity: Severity,
}

enum Content<'a> {
    Line(usize),
    Message(&'a Message),
}

fn content(messages: &[Message], index: usize) -> Content<'_> {
    // The `n`th message is `n` rows further down than its line alone would put it.
    let above = messages
        .iter()
        .enumerate()
        .take_while(|(earlier, message)| message.line + 1 + earlier < index)
        .count();
    match messages.get(above) {
        Some(message) if message.line + 1 + above == index => Content::Message(message),
        _ => Content::Line(index - above),
    }
}

fn messages(problems: &[&Diagnostic], source: &Source, width: usize) -> Vec<Message> {
    let mut messages = Vec::new();
    for problem in problems {
        let Some(location) = &problem.location else { continue };
        let mut text = widgets::sentence(&problem.message);
        if problem.code == Code::Uniformity {
            // Its chain is about other lines, so that is left to the problems pane.
            text = format!("{} (click for why)", text.lines().next().unwrap_or_default());
        } else {
            problem.related.iter().for_each(|related| text += &format!("\n{}", related.message));
        }
        let rows = text.lines().flat_map(|line| textwrap::wrap(line, width)).take(MOST_MESSAGE_ROWS);
        let line = source.line_index(location.range.start);
        messages.extend(rows.map(|text| Message {
            line,
            text: text.into_owned(),
            severity: problem.severity,
        }));
    }
    messages.sort_by_key(|message| message.line);
    messages
}

impl SourcePane {
    pub(super) fn show(&mut self, ui: &mut Ui, view: &mut View, shown: &Inspection) {
        let (document, palette) = (view.document, theme::palette(ui));
        // After a bad save this is the one pane that shows the new text, which has no links.
        let latest = document.latest.as_deref().filter(|latest| document.is_stale && latest.source().is_ok());
        let (inspection, is_linked) = (latest.unwrap_or(shown), latest.is_none());
        let own = match inspection.source() {
            Ok(source) => source,
            Err(missing) => return super::explain_missing(ui, "No source", &missing),
        };
        let selection = Some(&document.selection).filter(|_| is_linked);
        let selected = || inspection.sources.locate(selection?.range?);
        let wanted = document
            .caret
            .clone()
            .or_else(selected)
            .filter(|_| view.must_reveal(Pane::Source, &mut self.revealed));
        self.tab = wanted.as_ref().map(|location| location.source.path.clone()).or(self.tab.take());
        let tabs: Vec<_> = inspection.sources.files().chain(&inspection.sources.expanded).collect();
        let source = tabs.iter().copied().find(|file| Some(&file.path) == self.tab.as_ref()).unwrap_or(own);
        if tabs.len() > 1 {
            self.tab = super::source_tabs::show(ui, inspection, &tabs, source).or(self.tab.take());
        }
        // The expanded text has no place among the files, and so no links.
        let start = inspection.sources.start_of(source).filter(|_| is_linked);
        let local = |range: TextRange| {
            Some(TextRange { start: range.start.checked_sub(start?)?, end: range.end - start? })
        };
        let is_here = |problem: &&Diagnostic| {
            problem.location.as_ref().is_some_and(|location| Arc::ptr_eq(&location.source, source))
        };
        let problems: Vec<_> =
            view.problems().filter(is_here).filter(|problem| problem.severity > Severity::Note).collect();
        if let Some(placeless) = document
            .latest
            .iter()
            .flat_map(|latest| &latest.diagnostics)
            .find(|problem| problem.location.is_none() && problem.code != Code::Unsupported)
        {
            widgets::problem_banner(ui, placeless);
        }

        self.shading.update(view);
        let digits = source.line_count().to_string().len().max(2);
        let readings = Readings::of(view).filter(|_| start.is_some());
        // While something is pinned, the gutter has its counts and not the static ones.
        let is_pinned = view.playback.probing.pin.is_some();
        let shows_cost = view.shows_cost && shown.listing().is_ok() && !is_pinned;
        self.code.has_badges = shows_cost || is_pinned;
        let counted = document.shown.clone().filter(|_| shows_cost && start.is_some());
        let counted = counted.and_then(|shown| findings::current(ui, &document.findings.cost, &[shown]));
        let cost = counted.as_ref().and_then(|counted| counted.value.as_ref().ok());
        let cost_of = |line| cost?.line(source.line_range(line).shifted(start?));
        let badges = if self.code.has_badges { BADGE_WIDTH } else { 0.0 };
        let width = ((ui.available_width() - badges) / CodeView::character_width(ui)) as usize;
        let messages = messages(&problems, source, width.saturating_sub(digits + 5).max(20));
        let row_of = |line: usize| line + messages.iter().filter(|message| message.line < line).count();
        if let Some(offset) = wanted.map(|location| location.range.start) {
            let position = source.position(offset.min(source.text().len() as u32));
            self.code.reveal(ui, row_of(position.line - 1), 0, position.column);
        }
        view.offer_text(|| Transcript::of_source(source.clone()).scrolled_to(self.code.top_row()));
        let cue = view.cue.with_found(|line| Some(row_of(line)));

        let text_at = |target: Target| match content(&messages, target.index) {
            Content::Line(line) if line < source.line_count() => {
                let start = start? + source.line_range(line).start + target.byte? as u32;
                Some(TextRange { start, end: start + 1 })
            }
            _ => None,
        };
        let hovered =
            self.code.hovered.and_then(text_at).and_then(|range| inspection.source_links().covering(range));
        readings
            .iter()
            .zip(hovered)
            .for_each(|(readings, (_, node))| readings.tooltip(ui, view, inspection, node));
        let mut in_view: Option<TextRange> = None;
        let id = ui.scope_id().with(&source.path);
        let ui = &mut ui.new_child(egui::UiBuilder::new().id_salt(id));
        let events = self.code.show(
            ui,
            &cue,
            "Source",
            source.line_count() + messages.len(),
            digits,
            |Line { index, row, decoration }| {
                let line = match content(&messages, index) {
                    Content::Line(line) => line,
                    Content::Message(message) => {
                        let (_, colour) = palette.severity(message.severity);
                        (decoration.colour, decoration.fill) = (Some(colour), Some(palette.tinted(colour)));
                        row.push(Role::Plain, &message.text);
                        return;
                    }
                };
                inspection
                    .highlighting(source)
                    .inspect(|highlighting| highlighting.write_line(source, line, row));
                decoration.number = Some(line + 1);
                decoration.badge = cost.zip(cost_of(line)).map(|(cost, LineCost { counts, .. })| Badge {
                    colour: palette.warning,
                    value: counts.total(),
                    share: counts.total() as f32 / cost.heaviest_line as f32,
                    description: format!("Line {}: {}\n{CAVEAT}", line + 1, counts.describe()),
                });
                let whole = source.line_range(line);
                if start.is_some_and(|start| self.shading.touches(whole.shifted(start))) {
                    (decoration.bar, decoration.fill) =
                        (Some(palette.divergent), Some(palette.tinted(palette.divergent)));
                }
                if let Some(start) = start {
                    in_view = Some(TextRange {
                        start: in_view.map_or(whole.start + start, |so_far| so_far.start),
                        end: whole.end + start,
                    });
                    readings.iter().for_each(|readings| {
                        readings.decorate(source.trimmed_line(line).shifted(start), palette, decoration)
                    });
                }
                let indent = (row.text.len() - row.text.trim_start().len()) as u32;
                let mut mark = |range: TextRange, mark| {
                    if range.start <= whole.end && (range.end > whole.start || range.start == whole.start) {
                        let start =
                            if range.start < whole.start { indent } else { range.start - whole.start };
                        decoration.marks.push((
                            start as usize..(range.end.min(whole.end) - whole.start).max(start) as usize,
                            mark,
                        ));
                    }
                };
                hovered.and_then(|(range, _)| local(range)).inspect(|&range| mark(range, Mark::Hovered));
                if let Some(selection) = selection {
                    selection
                        .mentions
                        .iter()
                        .filter_map(|&range| local(range))
                        .for_each(|range| mark(range, Mark::Related));
                    selection.range.and_then(local).inspect(|&range| mark(range, Mark::Selected));
                }
                for problem in &problems {
                    problem.location.iter().for_each(|location| {
                        mark(location.range, Mark::Underline(palette.severity(problem.severity).1))
                    });
                }
            },
        );
        view.demand.values.text = in_view;
        if let Some(Content::Line(line)) = events.badge_clicked.map(|index| content(&messages, index)) {
            let selection = cost_of(line).map(super::cost::select_line);
            view.commands.extend(selection.map(|selection| Command::Select(selection, Some(Pane::Source))));
        }
        if events
            .clicked
            .is_some_and(|target| matches!(content(&messages, target.index), Content::Message(_)))
        {
            view.commands.push(Command::Show(Pane::Problems));
        } else if let Some(target) = events.clicked.filter(|_| start.is_some()) {
            let selection = text_at(target).and_then(|range| Selection::of_text(inspection, range));
            view.commands.push(Command::Select(selection.unwrap_or_default(), Some(Pane::Source)));
        }
    }
}
