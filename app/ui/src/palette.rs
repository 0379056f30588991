//! Type a few letters, and choose a command, a file or a place in the shader.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use egui::{Align2, Key, Modifiers, Sense, Ui, WidgetInfo, vec2};
use shaderscope_inspect::Selection;
use shaderscope_live::{Finding, Place};

use crate::command::{Action, Command};
use crate::layout::Pane;
use crate::symbols::{Symbol, Target};
use crate::workspace::{self, Workspace};
use crate::{Example, action, findings, path_prompt, theme, widgets};

const ROW: f32 = 24.0;
const ROWS_SHOWN: usize = 14;
const MOST_ENTRIES: usize = 200;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Scope {
    Commands,
    Files,
    Symbols,
}

#[derive(Clone)]
enum Choice {
    Do(Action),
    Show(Pane),
    Open(PathBuf),
    Place(Place),
    Select(Target),
}

struct Entry {
    label: String,
    detail: String,
    choice: Choice,
}

/// Where the entries come from.
pub(crate) struct Stock<'a> {
    pub(crate) workspace: &'a Workspace,
    pub(crate) examples: &'a [Example],
}

pub(crate) struct Palette {
    scope: Scope,
    typed: String,
    symbols: Option<Arc<Finding<Vec<Symbol>, 1>>>,
    /// `None` when they are to be chosen again.
    entries: Option<Vec<Entry>>,
    chosen: usize,
}

/// Those whose lower-case text holds every word, the earliest match first and then the shortest text.
fn ranked<T>(typed: &str, items: impl IntoIterator<Item = T>, text: impl Fn(&T) -> &str) -> Vec<T> {
    let words: Vec<_> = typed.split_whitespace().map(str::to_lowercase).collect();
    let rank = |text: &str| {
        let starts: Option<usize> = words.iter().map(|word| text.find(word.as_str())).sum();
        Some((starts?, if words.is_empty() { 0 } else { text.len() }))
    };
    let mut found: Vec<_> = items.into_iter().filter_map(|item| Some((rank(text(&item))?, item))).collect();
    found.sort_by_key(|&(rank, _)| rank);
    found.into_iter().take(MOST_ENTRIES).map(|(_, item)| item).collect()
}

fn best(typed: &str, entries: impl Iterator<Item = Entry>) -> impl Iterator<Item = Entry> {
    let keyed = entries.map(|entry| (format!("{} {}", entry.label, entry.detail).to_lowercase(), entry));
    ranked(typed, keyed, |(key, _)| key).into_iter().map(|(_, entry)| entry)
}

impl Palette {
    pub(crate) fn new(scope: Scope) -> Self {
        Self { scope, typed: String::new(), symbols: None, entries: None, chosen: 0 }
    }

    fn commands(&self, context: &egui::Context) -> Vec<Entry> {
        let actions = Action::all().filter(|&action| action != Action::Palette).map(|action| Entry {
            label: action.label().to_owned(),
            detail: action.keys(context),
            choice: Choice::Do(action),
        });
        let panes = Pane::all().map(|pane| Entry {
            label: format!("Show {}", pane.title()),
            detail: action::spell(context, pane.shortcut()),
            choice: Choice::Show(pane),
        });
        best(&self.typed, actions.chain(panes)).collect()
    }

    fn files(&self, stock: &Stock) -> Vec<Entry> {
        let entry = |path: &Path, detail: String| Entry {
            label: workspace::name_of(path),
            detail,
            choice: Choice::Open(path.to_owned()),
        };
        let file = |path: &PathBuf| entry(path, path.parent().unwrap_or(path).display().to_string());
        let is_listed = |path: &Path| {
            stock.workspace.roots.iter().any(|root| workspace::absolute(root) == path && !root.is_dir())
        };
        let recent = stock.workspace.history.recent.iter().filter(|path| !is_listed(path));
        let examples = stock
            .examples
            .iter()
            .map(|example| entry(&workspace::path_of(example), format!("Example: {}", example.shows)));
        let typed = Some(path_prompt::typed_path(&self.typed)).filter(|path| path.exists());
        let typed = typed
            .map(|path| Entry { label: format!("Open {}", path.display()), ..entry(&path, String::new()) });
        let known = stock.workspace.listed.iter().chain(recent).map(file).chain(examples);
        best(&self.typed, known).chain(typed).collect()
    }

    fn places(&self, workspace: &Workspace) -> Vec<Entry> {
        let Some(shown) = workspace.current().and_then(|document| document.shown.as_ref()) else {
            return Vec::new();
        };
        let typed = self.typed.trim();
        let line = Place::parse_position(typed.trim_start_matches(':')).map(|(line, column)| Entry {
            label: format!("Line {}", typed.trim_start_matches(':')),
            detail: workspace::name_of(&shown.path),
            choice: Choice::Place(Place { path: shown.path.clone(), line, column }),
        });
        let id = typed.trim_start_matches('%').parse().ok().and_then(|id: u32| {
            let choice = Choice::Select(Target::Instruction(shown.listing().ok()?.definition(id)?));
            Some(Entry { label: format!("%{id}"), detail: "SPIR-V id".to_owned(), choice })
        });
        let symbols = self.symbols.iter().filter_map(|symbols| symbols.value.as_ref().ok()).flatten();
        let named = ranked(typed, symbols, |symbol| &symbol.key).into_iter().map(|symbol| Entry {
            label: symbol.name.clone(),
            detail: symbol.kind.clone(),
            choice: Choice::Select(symbol.target),
        });
        line.into_iter().chain(id).chain(named).collect()
    }

    /// Returns whether it is done with.
    pub(crate) fn show(
        &mut self,
        context: &egui::Context,
        stock: &Stock,
        commands: &mut Vec<Command>,
    ) -> bool {
        let id = egui::Id::unique("palette");
        let area = egui::Modal::default_area(id).anchor(Align2::CENTER_TOP, vec2(0.0, 44.0));
        let modal = widgets::modal(context, id).area(area).show(context, |ui| self.content(ui, stock));
        let is_done = modal.should_close() || modal.inner.is_some();
        let shown = stock.workspace.current().and_then(|document| document.shown.as_deref());
        match (modal.inner, shown) {
            (Some(Choice::Do(action)), _) => commands.push(Command::Do(action)),
            (Some(Choice::Show(pane)), _) => commands.push(Command::Show(pane)),
            (Some(Choice::Open(path)), _) => commands.push(Command::Open(vec![path])),
            (Some(Choice::Place(place)), _) => commands.push(Command::Visit(place)),
            (Some(Choice::Select(Target::Node(node))), Some(shown)) => {
                commands.push(Command::Select(Selection::of_node(shown, node), None))
            }
            (Some(Choice::Select(Target::Instruction(index))), Some(shown)) => commands.extend([
                Command::Select(Selection::of_instruction(shown, index), None),
                Command::Show(Pane::Spirv),
            ]),
            (Some(Choice::Select(_)), None) | (None, _) => {}
        }
        is_done
    }

    fn content(&mut self, ui: &mut Ui, stock: &Stock) -> Option<Choice> {
        ui.set_width(widgets::dialog_width(ui));
        let pressed = |key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key)) as isize;
        let page = ROWS_SHOWN as isize * (pressed(Key::PageDown) - pressed(Key::PageUp));
        let (moves, is_entered) =
            (pressed(Key::ArrowDown) - pressed(Key::ArrowUp) + page, pressed(Key::Enter) > 0);
        let hint = match self.scope {
            Scope::Commands => "Type a command",
            Scope::Files => "Type a file's name or a path",
            Scope::Symbols => "Type a name, %id or line:column",
        };
        let field = egui::TextEdit::singleline(&mut self.typed).hint_text(hint).margin(vec2(8.0, 6.0));
        let field = ui.add(field.desired_width(f32::INFINITY));
        ui.ctx().accesskit_node_builder(field.id, |node| node.set_label(hint));
        if !field.has_focus() {
            field.request_focus();
        }
        // Entries name nodes of one revision, and must not outlive it.
        let document = stock.workspace.current().filter(|_| self.scope == Scope::Symbols);
        let symbols = document.and_then(|document| {
            findings::current(ui, &document.findings.symbols, &[document.shown.clone()?])
        });
        if field.changed() || symbols.as_ref().map(Arc::as_ptr) != self.symbols.as_ref().map(Arc::as_ptr) {
            (self.symbols, self.entries, self.chosen) = (symbols, None, 0);
        }
        let is_new = self.entries.is_none();
        let entries = self.entries.take().unwrap_or_else(|| match self.scope {
            Scope::Commands => self.commands(ui.ctx()),
            Scope::Files => self.files(stock),
            Scope::Symbols => self.places(stock.workspace),
        });
        let entries = self.entries.insert(entries);
        self.chosen = self.chosen.saturating_add_signed(moves).min(entries.len().saturating_sub(1));
        let mut picked = entries.get(self.chosen).filter(|_| is_entered);
        ui.add_space(2.0);
        ui.spacing_mut().item_spacing.y = 0.0;
        if entries.is_empty() {
            ui.add_sized(
                [ui.available_width(), ROW],
                egui::Label::new(egui::RichText::new("No match").weak()),
            );
        }
        let height = ROW * entries.len().min(ROWS_SHOWN) as f32;
        egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
            for (index, entry) in entries.iter().enumerate() {
                let response = row(ui, entry, index == self.chosen);
                if index == self.chosen {
                    ui.ctx().accesskit_node_builder(field.id, |node| {
                        node.set_active_descendant(response.id.accesskit_id())
                    });
                    (is_new || moves != 0).then(|| response.scroll_to_me(None));
                }
                picked = picked.or(response.clicked().then_some(entry));
            }
        });
        picked.map(|entry| entry.choice.clone())
    }
}

fn row(ui: &mut Ui, entry: &Entry, is_chosen: bool) -> egui::Response {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::CLICK);
    response.widget_info(|| WidgetInfo::selected(egui::Role::ListItem, true, is_chosen, &entry.label));
    if ui.is_rect_visible(rect) {
        let (palette, inner) = (theme::palette(ui), rect.shrink2(vec2(theme::GAP, 0.0)));
        if is_chosen || response.hovered() {
            ui.painter().rect_filled(rect, 4.0, if is_chosen { palette.selected } else { palette.control });
        }
        let label = widgets::one_line(ui, &entry.label, theme::text_font(), inner.width());
        let room = inner.width() - label.size().x - 2.0 * theme::GAP;
        let detail = widgets::one_line(ui, &entry.detail, theme::text_font(), room);
        let colours = if is_chosen { [palette.strong, palette.text] } else { [palette.text, palette.weak] };
        for ((galley, align), colour) in
            [(label, Align2::LEFT_CENTER), (detail, Align2::RIGHT_CENTER)].into_iter().zip(colours)
        {
            ui.painter().galley(align.align_size_within_rect(galley.size(), inner).min, galley, colour);
        }
    }
    response
}
