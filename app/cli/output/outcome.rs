//! The exit status.

use shaderscope_inspect::{Code, Diagnostic};

/// In order of gravity.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Outcome {
    Done,
    /// The shader has an error, or the result cannot be had from it.
    Failed,
    WrongCall,
}

impl Outcome {
    fn of_failure(cause: &Diagnostic) -> Self {
        if matches!(cause.code, Code::Unreadable | Code::Input) { Self::WrongCall } else { Self::Failed }
    }

    pub(crate) fn of_diagnostics(diagnostics: &[Diagnostic]) -> Self {
        let errors = diagnostics.iter().filter(|diagnostic| diagnostic.is_error());
        errors.map(Self::of_failure).fold(Self::Done, Self::max)
    }
}
