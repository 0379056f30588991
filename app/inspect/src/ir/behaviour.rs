//! The ways in which a statement can end, as in the "Behavior Analysis" of the WGSL specification.

use std::ops::BitOr;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Behaviour {
    pub(crate) goes_on: bool,
    pub(crate) breaks: bool,
    pub(crate) continues: bool,
    pub(crate) returns: bool,
}

impl Behaviour {
    pub(crate) const NEVER: Self = Self { goes_on: false, breaks: false, continues: false, returns: false };
    pub(crate) const NEXT: Self = Self { goes_on: true, ..Self::NEVER };

    /// Of a statement that holds no others. `discard` goes on, as a helper invocation.
    pub(crate) fn of_simple(statement: &naga::Statement) -> Self {
        match statement {
            naga::Statement::Break => Self { breaks: true, ..Self::NEVER },
            naga::Statement::Continue => Self { continues: true, ..Self::NEVER },
            naga::Statement::Return { .. } => Self { returns: true, ..Self::NEVER },
            _ => Self::NEXT,
        }
    }

    pub(crate) fn then(self, next: Self) -> Self {
        if self.goes_on { Self { goes_on: false, ..self } | next } else { self }
    }

    pub(crate) fn jumps(self) -> bool {
        self.breaks || self.continues || self.returns
    }

    /// Whether a loop with this body reaches its `continuing` block.
    pub(crate) fn iterates(self) -> bool {
        self.goes_on || self.continues
    }

    /// Of a loop with this body.
    pub(crate) fn of_loop(self, has_break_if: bool) -> Self {
        Self { goes_on: self.breaks || has_break_if && self.iterates(), returns: self.returns, ..Self::NEVER }
    }

    /// What a case with this body adds to its `switch`.
    pub(crate) fn of_case(self, falls_through: bool) -> Self {
        Self { goes_on: self.breaks || self.goes_on && !falls_through, breaks: false, ..self }
    }
}

impl BitOr for Behaviour {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self {
            goes_on: self.goes_on || other.goes_on,
            breaks: self.breaks || other.breaks,
            continues: self.continues || other.continues,
            returns: self.returns || other.returns,
        }
    }
}
