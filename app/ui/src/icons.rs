//! Glyphs of the Phosphor icon font. The embedded file is a subset, so a new glyph must be added to it.

pub(crate) const BACK: &str = "\u{e058}";
pub(crate) const BRANCH: &str = "\u{e27e}";
pub(crate) const BUG: &str = "\u{e5f4}";
pub(crate) const BUSY: &str = "\u{e602}";
pub(crate) const CHECK: &str = "\u{e182}";
pub(crate) const CHIP: &str = "\u{e610}";
pub(crate) const CLOSE: &str = "\u{e4f6}";
pub(crate) const COPY: &str = "\u{e1ca}";
pub(crate) const COUNTS: &str = "\u{e152}";
pub(crate) const CROSSHAIR: &str = "\u{e1d6}";
pub(crate) const DIFFERENCE: &str = "\u{e462}";
pub(crate) const DOWN: &str = "\u{e136}";
pub(crate) const EDIT: &str = "\u{e3b4}";
pub(crate) const ERROR: &str = "\u{e4f8}";
pub(crate) const FIRE: &str = "\u{e242}";
pub(crate) const FIT: &str = "\u{e1d0}";
pub(crate) const FOLD: &str = "\u{e532}";
pub(crate) const FORWARD: &str = "\u{e06c}";
pub(crate) const HASH: &str = "\u{e2a2}";
pub(crate) const HIDE: &str = "\u{e224}";
pub(crate) const LEFT: &str = "\u{e138}";
pub(crate) const LIGHTNING: &str = "\u{e2de}";
pub(crate) const MENU: &str = "\u{e2f0}";
pub(crate) const NOTE: &str = "\u{e2ce}";
pub(crate) const OK: &str = "\u{e184}";
pub(crate) const PAUSE: &str = "\u{e39e}";
pub(crate) const PIN: &str = "\u{e3e2}";
pub(crate) const PLAY: &str = "\u{e3d0}";
pub(crate) const REWIND: &str = "\u{e5a4}";
pub(crate) const RIGHT: &str = "\u{e13a}";
pub(crate) const SAVE: &str = "\u{e248}";
pub(crate) const SEARCH: &str = "\u{e30c}";
pub(crate) const SLIDERS: &str = "\u{e434}";
pub(crate) const STALE: &str = "\u{e1a0}";
pub(crate) const STEP: &str = "\u{e5a6}";
pub(crate) const UNPIN: &str = "\u{e3e4}";
pub(crate) const UP: &str = "\u{e13c}";
pub(crate) const WARNING: &str = "\u{e4e0}";

pub(crate) fn is_icon(letter: char) -> bool {
    ('\u{e000}'..='\u{f8ff}').contains(&letter)
}
