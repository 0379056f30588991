//! The one list behind the menus, the palette and the keys.

use egui::{Key, KeyboardShortcut, Modifiers};

const PLAIN: Modifiers = Modifiers::NONE;
const SHIFT: Modifiers = Modifiers::SHIFT;
const ALT: Modifiers = Modifiers::ALT;
const CTRL: Modifiers = Modifiers::COMMAND;
const CTRL_SHIFT: Modifiers = CTRL.plus(SHIFT);

pub(crate) struct Menu {
    pub(crate) title: &'static str,
    pub(crate) groups: &'static [&'static [Action]],
}

macro_rules! menus {
    ($($title:literal $([$($action:ident $label:literal $($modifiers:ident + $key:ident)?,)*])*)*) => {
        /// The commands that need no argument, and so can have a menu entry and a key.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Action { $($($($action,)*)*)* }

        pub(crate) const MENUS: &[Menu] = &[$(Menu { title: $title, groups: &[$(&[$(Action::$action),*]),*] }),*];

        impl Action {
            pub(crate) fn label(self) -> &'static str {
                match self { $($($(Self::$action => $label,)*)*)* }
            }

            pub(crate) fn shortcut(self) -> Option<KeyboardShortcut> {
                match self {
                    $($($(Self::$action => None $(.or(Some(KeyboardShortcut::new($modifiers, Key::$key))))?,)*)*)*
                }
            }
        }
    };
}

menus! {
    "File" [
        Open "Open…" CTRL + O,
        GoToFile "Recent and open files…" CTRL + P,
        Welcome "Welcome and examples" PLAIN + F1,
        Close "Close" CTRL + W,
    ] [
        OpenInEditor "Open in editor" PLAIN + E,
        ChooseEditor "Choose the editor…",
    ] [
        SaveScene "Save scene" CTRL + S,
        RevertScene "Revert to the saved scene",
    ] [
        Export "Export picture…" CTRL + E,
        ExportPane "Export this pane…" CTRL_SHIFT + E,
        ExportBinary "Export SPIR-V binary…",
    ] [
        Quit "Quit" CTRL + Q,
    ]
    "Edit" [
        Copy "Copy" CTRL + C,
        CopyPane "Copy this whole pane",
        SelectAll "Select all" CTRL + A,
        Deselect "Select nothing" PLAIN + Escape,
    ] [
        Find "Find…" CTRL + F,
        FindNext "Find next" PLAIN + F3,
        FindPrevious "Find previous" SHIFT + F3,
    ]
    "Go" [
        Palette "All commands…" CTRL_SHIFT + P,
        GoToSymbol "Go to symbol, id or line…" CTRL + G,
    ] [
        Back "Back" ALT + ArrowLeft,
        Forward "Forward" ALT + ArrowRight,
        NextProblem "Next problem" PLAIN + F8,
    ] [
        NextPane "Next pane" PLAIN + F6,
        PreviousPane "Previous pane" SHIFT + F6,
    ]
    "View" [
        LayoutEverything "Layout: everything" ALT + Num1,
        LayoutPreview "Layout: preview" ALT + Num2,
        LayoutCompiler "Layout: compiler" ALT + Num3,
        LayoutDebugging "Layout: debugging" ALT + Num4,
        ToggleFiles "File list" CTRL + B,
        ToggleOnTop "Always on top" CTRL_SHIFT + T,
    ] [
        ToggleCounts "Instruction counts in the source",
        ToggleDivergence "Shade divergence",
        ToggleUnused "Hide what no entry point uses",
        ToggleRawIds "Show ids as numbers",
    ] [
        LargerText "Larger text" CTRL + Equals,
        SmallerText "Smaller text" CTRL + Minus,
        NormalText "Normal text size" CTRL + Num0,
    ] [
        SystemTheme "System theme",
        DarkTheme "Dark theme",
        LightTheme "Light theme",
    ]
    "Run" [
        PlayOrPause "Play or pause" PLAIN + Space,
        Step "Step one frame" PLAIN + Period,
        Rewind "Reset time and state" PLAIN + R,
    ] [
        Pin "Pin or unpin this revision" PLAIN + P,
        ToggleDifference "Difference between the pictures" PLAIN + D,
    ]
    "Debug"
        [
            DrawSelection "Draw the selected expression" PLAIN + V,
            FindFaults "Find the bad pixel" PLAIN + B,
            ToggleHeat "Heat map of the work" PLAIN + H,
        ]
        [
            TogglePin "Pin or unpin a pixel, vertex or invocation" PLAIN + X,
            NextStatement "Step forwards" PLAIN + F10,
            PreviousStatement "Step backwards" SHIFT + F10,
        ]
}

impl Action {
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        MENUS.iter().flat_map(|menu| menu.groups).flat_map(|group| group.iter().copied())
    }

    /// Whether a text field or a button that has the keyboard has its own use for the keys.
    pub(crate) fn yields_to_widgets(self) -> bool {
        let is_for_typing = |shortcut: KeyboardShortcut| {
            !shortcut.modifiers.command && !(Key::F1..=Key::F12).contains(&shortcut.logical_key)
        };
        matches!(self, Self::Copy | Self::SelectAll) || self.shortcut().is_some_and(is_for_typing)
    }

    pub(crate) fn keys(self, context: &egui::Context) -> String {
        spell(context, self.shortcut())
    }
}

pub(crate) fn spell(context: &egui::Context, shortcut: Option<KeyboardShortcut>) -> String {
    let names = shortcut.map(|shortcut| context.format_shortcut(&shortcut)).unwrap_or_default();
    [("Equals", "="), ("Minus", "−"), ("Period", "."), ("Escape", "Esc")]
        .iter()
        .fold(names, |text, (name, symbol)| text.replace(name, symbol))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::layout::Pane;

    #[test]
    fn no_two_commands_share_their_keys() {
        let panes = Pane::all().filter_map(Pane::shortcut);
        let all: Vec<_> = Action::all().filter_map(Action::shortcut).chain(panes).collect();
        for (index, shortcut) in all.iter().enumerate() {
            assert!(!all[..index].contains(shortcut), "{shortcut:?}");
        }
    }
}
