//! The ready-made arrangements of the panes, for a wide window and for a narrow one.

use egui_tiles::{Linear, LinearDir, TileId, Tiles, Tree};

use crate::layout::Pane::{self, *};

const SOURCE: &[Pane] = &[Source];
const TREES: &[Pane] = &[Ir, Ast];
const OUTPUT: &[Pane] = &[Spirv, Translation];
const TABLES: &[Pane] =
    &[Expressions, Functions, Resources, Types, Memory, Interface, Cost, Changes, Problems];
const RESULTS: &[Pane] = &[Preview, Buffers];
const FORMS: &[Pane] = &[Inputs, Values, Pipeline, Options];

/// The panes that share a tab bar. One that a stored layout lacks joins the rest of its group.
pub(crate) const GROUPS: [&[Pane]; 6] = [SOURCE, TREES, OUTPUT, TABLES, RESULTS, FORMS];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Preset {
    Everything,
    Preview,
    Compiler,
    Debugging,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Width {
    #[default]
    Wide,
    /// About half a laptop's screen.
    Narrow,
}

impl Width {
    pub(crate) fn of(points: f32) -> Self {
        if points < 1000.0 { Self::Narrow } else { Self::Wide }
    }
}

/// Each part comes with its share of the room.
enum Part {
    Tabs(&'static [&'static [Pane]]),
    Across(&'static [(Part, f32)]),
    Down(&'static [(Part, f32)]),
}
use Part::{Across, Down, Tabs};

const CODE: Part = Across(&[(Tabs(&[SOURCE]), 1.25), (Tabs(&[TREES]), 0.8), (Tabs(&[OUTPUT]), 0.95)]);
const WIDE: Part = Across(&[
    (Down(&[(CODE, 1.4), (Tabs(&[TABLES]), 0.6)]), 1.49),
    (Down(&[(Tabs(&[RESULTS]), 1.05), (Tabs(&[FORMS]), 0.95)]), 0.51),
]);
const WIDE_PREVIEW: Part = Across(&[
    (Down(&[(CODE, 1.4), (Tabs(&[TABLES]), 0.6)]), 0.9),
    (Tabs(&[RESULTS]), 1.55),
    (Tabs(&[FORMS]), 0.55),
]);
const WIDE_DEBUGGING: Part = Across(&[
    (Down(&[(CODE, 1.4), (Tabs(&[TABLES]), 0.6)]), 1.4),
    (Down(&[(Tabs(&[RESULTS]), 1.0), (Tabs(&[FORMS]), 1.0)]), 0.6),
]);
const NARROW: Part = Down(&[
    (Across(&[(Tabs(&[RESULTS]), 1.1), (Tabs(&[FORMS]), 0.9)]), 1.0),
    (Tabs(&[SOURCE, TREES, OUTPUT]), 1.25),
    (Tabs(&[TABLES]), 0.75),
]);
const NARROW_PREVIEW: Part =
    Down(&[(Tabs(&[RESULTS]), 1.9), (Tabs(&[FORMS, SOURCE, TREES, OUTPUT]), 1.1), (Tabs(&[TABLES]), 0.75)]);
const NARROW_COMPILER: Part = Down(&[
    (Tabs(&[SOURCE, RESULTS, FORMS]), 1.0),
    (Across(&[(Tabs(&[TREES]), 0.9), (Tabs(&[OUTPUT]), 1.1)]), 1.25),
    (Tabs(&[TABLES]), 0.75),
]);

impl Part {
    fn insert(&self, tiles: &mut Tiles<Pane>) -> TileId {
        let (direction, parts) = match self {
            Tabs(groups) => {
                let children = groups.concat().into_iter().map(|pane| tiles.insert_pane(pane)).collect();
                return tiles.insert_tab_tile(children);
            }
            Across(parts) => (LinearDir::Horizontal, parts),
            Down(parts) => (LinearDir::Vertical, parts),
        };
        let mut linear = Linear::new(direction, Vec::new());
        for (part, share) in *parts {
            let tile = part.insert(tiles);
            linear.add_child(tile);
            linear.shares.set_share(tile, *share);
        }
        tiles.insert_container(linear)
    }
}

impl Preset {
    /// What it leaves out is closed, and so has a place to come back to.
    pub(crate) fn layout(self, width: Width) -> Tree<Pane> {
        let (whole, closed): (_, &[_]) = match (self, width) {
            (Self::Everything, Width::Wide) => (WIDE, &[]),
            (Self::Everything, Width::Narrow) => (NARROW, &[]),
            (Self::Preview, Width::Wide) => (WIDE_PREVIEW, &[TREES, OUTPUT, TABLES]),
            (Self::Preview, Width::Narrow) => (NARROW_PREVIEW, &[TREES, OUTPUT, TABLES]),
            (Self::Debugging, Width::Wide) => (WIDE_DEBUGGING, &[TREES, OUTPUT]),
            (Self::Debugging, Width::Narrow) => (NARROW, &[TREES, OUTPUT]),
            (Self::Compiler, Width::Wide) => (WIDE, &[RESULTS, FORMS]),
            (Self::Compiler, Width::Narrow) => (NARROW_COMPILER, &[RESULTS, FORMS]),
        };
        let mut tiles = Tiles::default();
        let root = whole.insert(&mut tiles);
        let mut tree = Tree::new(egui::Id::unique("panes"), root, tiles);
        closed.concat().into_iter().for_each(|pane| crate::layout::set_open(&mut tree, pane, false));
        tree
    }
}
