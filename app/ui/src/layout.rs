//! The panes, and how they dock.

use egui::{
    Align2, Color32, Key, KeyboardShortcut, Modifiers, Rect, Sense, Stroke, Ui, Visuals, WidgetInfo, vec2,
};
use egui_tiles::{
    Behavior, Container, SimplificationOptions, TabState, Tile, TileId, Tiles, Tree, UiResponse,
};
use serde::{Deserialize, Serialize};

use crate::command::Command;
use crate::panes::{Panes, View};
use crate::presets::GROUPS;
use crate::reader::Reader;
use crate::{icons, theme};

/// With less width than this, tabs move closer, and only the one in front keeps room for its cross.
const ROOMY: f32 = 1250.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Pane {
    Source,
    Ir,
    Spirv,
    Preview,
    Buffers,
    Expressions,
    Functions,
    Resources,
    Types,
    Problems,
    Inputs,
    Pipeline,
    Ast,
    Translation,
    Options,
    Memory,
    Interface,
    Cost,
    Changes,
    Values,
}

impl Pane {
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        GROUPS.into_iter().flatten().copied()
    }

    /// Shows it, and gives it the keyboard.
    pub(crate) fn shortcut(self) -> Option<KeyboardShortcut> {
        let key = match self {
            Self::Source => Key::Num1,
            Self::Ir => Key::Num2,
            Self::Spirv => Key::Num3,
            Self::Expressions => Key::Num4,
            Self::Preview => Key::Num5,
            Self::Inputs => Key::Num6,
            Self::Problems => Key::Num7,
            Self::Values => Key::Num8,
            _ => return None,
        };
        Some(KeyboardShortcut::new(Modifiers::COMMAND, key))
    }

    pub(crate) fn focus_id(self) -> egui::Id {
        egui::Id::unique(("pane", self))
    }

    /// Of the file that it is exported as.
    pub(crate) fn extension(self) -> &'static str {
        match self {
            Self::Expressions | Self::Functions | Self::Resources | Self::Types => "csv",
            Self::Cost | Self::Buffers | Self::Preview => "csv",
            _ => "txt",
        }
    }

    pub(crate) fn title(self) -> &'static str {
        match self {
            Self::Source => "Source",
            Self::Ir => "IR",
            Self::Spirv => "SPIR-V",
            Self::Preview => "Preview",
            Self::Buffers => "Buffers",
            Self::Expressions => "Expressions",
            Self::Functions => "Functions",
            Self::Resources => "Resources",
            Self::Types => "Types",
            Self::Problems => "Problems",
            Self::Inputs => "Inputs",
            Self::Pipeline => "Pipeline",
            Self::Ast => "AST",
            Self::Translation => "Translation",
            Self::Options => "Options",
            Self::Memory => "Memory",
            Self::Interface => "Interface",
            Self::Cost => "Cost",
            Self::Changes => "Changes",
            Self::Values => "Values",
        }
    }
}

/// Puts the panes that a stored layout is too old to have beside their kin.
pub(crate) fn add_newer_panes(tree: &mut Tree<Pane>) {
    for (pane, group) in GROUPS.into_iter().flat_map(|group| group.iter().map(move |&pane| (pane, group))) {
        if tree.tiles.find_pane(&pane).is_none()
            && let Some(kin) = group.iter().find_map(|kin| tree.tiles.find_pane(kin))
            && let Some(tabs) = tree.tiles.parent_of(kin)
        {
            let tile = tree.tiles.insert_pane(pane);
            tree.set_visible(tile, tree.is_visible(kin));
            if let Some(Tile::Container(container)) = tree.tiles.get_mut(tabs) {
                container.add_child(tile);
            }
        }
    }
}

pub(crate) fn is_open(tree: &Tree<Pane>, pane: Pane) -> bool {
    tree.tiles.find_pane(&pane).is_some_and(|tile| tree.is_visible(tile))
}

/// The panes that are in front of their tabs, in the order of [`Pane::all`].
pub(crate) fn on_show(tree: &Tree<Pane>) -> Vec<Pane> {
    let tiles = tree.active_tiles();
    Pane::all().filter(|pane| tree.tiles.find_pane(pane).is_some_and(|tile| tiles.contains(&tile))).collect()
}

/// A closed pane keeps its place, and comes back there.
pub(crate) fn set_open(tree: &mut Tree<Pane>, pane: Pane, is_open: bool) {
    let tile = tree.tiles.find_pane(&pane).unwrap_or_else(|| {
        let tile = tree.tiles.insert_pane(pane);
        tree.root.into_iter().for_each(|root| tree.move_tile_to_container(tile, root, usize::MAX, false));
        tile
    });
    tree.set_visible(tile, is_open);
    let ancestors: Vec<_> =
        std::iter::successors(tree.tiles.parent_of(tile), |&tile| tree.tiles.parent_of(tile)).collect();
    for ancestor in ancestors {
        let has_content = tree
            .tiles
            .get_container(ancestor)
            .is_some_and(|container: &Container| container.children().any(|&child| tree.is_visible(child)));
        tree.set_visible(ancestor, has_content);
    }
    if is_open {
        tree.make_active(|other, _| other == tile);
    }
}

pub(crate) struct Docking<'a, 'v> {
    pub(crate) panes: &'a mut Panes,
    pub(crate) view: &'a mut View<'v>,
    pub(crate) reader: &'a mut Reader,
    /// Of all the panes together.
    pub(crate) width: f32,
    pub(crate) palette: &'static theme::Palette,
}

impl Behavior<Pane> for Docking<'_, '_> {
    fn pane_ui(&mut self, ui: &mut Ui, _: TileId, pane: &mut Pane) -> UiResponse {
        let (area, revision) = (ui.max_rect(), self.view.document.revision);
        self.view.cue = self.reader.cue(ui, *pane, revision);
        self.panes.show(*pane, ui, self.view);
        if self.view.cue.wants_text {
            let transcript = self.view.transcript.take();
            self.view.commands.extend(self.reader.take_transcript(ui.ctx(), *pane, revision, transcript));
        }
        self.reader.find_in(*pane).into_iter().for_each(|find| find.show(ui, area, self.view.commands));
        UiResponse::None
    }

    fn tab_title_for_pane(&mut self, pane: &Pane) -> egui::WidgetText {
        pane.title().into()
    }

    fn tab_ui(
        &mut self,
        tiles: &mut Tiles<Pane>,
        ui: &mut Ui,
        id: egui::Id,
        tile: TileId,
        state: &TabState,
    ) -> egui::Response {
        let palette = self.palette;
        let pane = tiles.get_pane(&tile).copied();
        let title = pane.map_or("Group", Pane::title);
        let problems = self.view.problems().filter(|_| pane == Some(Pane::Problems));
        let (count, worst) = problems
            .fold((0, None), |(count, worst), problem| (count + 1, worst.max(Some(problem.severity))));
        let mut text = egui::text::LayoutJob::default();
        let format = |color| egui::TextFormat::simple(theme::strong_font(), color);
        text.append(title, 0.0, format(if state.active { palette.strong } else { palette.weak }));
        worst.inspect(|&worst| text.append(&count.to_string(), 6.0, format(palette.severity(worst).1)));
        let galley = ui.painter().layout_job(text);

        let is_tight = self.width < ROOMY;
        let margin = if is_tight { 6.0 } else { 10.0 };
        let margins = margin + if is_tight && !state.active { margin } else { 16.0 };
        let (_, rect) = ui.allocate_space(vec2(galley.size().x + margins, ui.available_height()));
        let response = ui.interact(rect, id, Sense::click_and_drag());
        response.widget_info(|| WidgetInfo::selected(egui::Role::Tab, true, state.active, title));
        if state.is_being_dragged {
            return response;
        }
        if state.active {
            ui.painter().rect_filled(rect, 0.0, palette.panel);
        }
        if pane == Some(self.reader.active) {
            ui.painter().rect_filled(rect.with_max_y(rect.top() + 2.0), 0.0, palette.accent);
            std::mem::take(&mut self.reader.has_moved).then(|| response.scroll_to_me(None));
        }
        self.view.commands.extend(pane.filter(|_| response.clicked()).map(Command::Show));
        ui.painter().galley(rect.left_center() + vec2(margin, -galley.size().y / 2.0), galley, palette.text);
        if let Some(pane) = pane.filter(|_| state.active && ui.rect_contains_pointer(rect)) {
            let corner = Rect::from_center_size(rect.right_center() - vec2(9.0, 0.0), vec2(14.0, 14.0));
            let close = ui.interact(corner, id.with("close"), Sense::click());
            close.widget_info(|| WidgetInfo::labeled(egui::Role::Button, true, format!("Close {title}")));
            let colour = if close.hovered() { palette.strong } else { palette.weak };
            ui.painter().text(
                corner.center(),
                Align2::CENTER_CENTER,
                icons::CLOSE,
                egui::FontId::proportional(10.0),
                colour,
            );
            self.view.commands.extend(close.clicked().then_some(Command::Hide(pane)));
        }
        response
    }

    fn top_bar_right_ui(
        &mut self,
        tiles: &Tiles<Pane>,
        ui: &mut Ui,
        _: TileId,
        tabs: &egui_tiles::Tabs,
        _: &mut f32,
    ) {
        if let Some(Tile::Pane(pane)) = tabs.active.and_then(|active| tiles.get(active)) {
            ui.spacing_mut().item_spacing.x = 2.0;
            ui.add_space(4.0);
            self.panes.show_tools(*pane, ui, self.view);
        }
    }

    fn simplification_options(&self) -> SimplificationOptions {
        SimplificationOptions { all_panes_must_have_tabs: true, ..Default::default() }
    }

    fn tab_bar_height(&self, _: &egui::Style) -> f32 {
        theme::HEADER
    }

    fn tab_bar_color(&self, _: &Visuals) -> Color32 {
        self.palette.header
    }

    fn tab_bar_hline_stroke(&self, _: &Visuals) -> Stroke {
        Stroke::NONE
    }

    fn resize_stroke(&self, _: &egui::Style, state: egui_tiles::ResizeState) -> Stroke {
        Stroke::new(
            1.0,
            if state == egui_tiles::ResizeState::Idle { self.palette.border } else { self.palette.accent },
        )
    }

    fn min_size(&self) -> f32 {
        80.0
    }
}
