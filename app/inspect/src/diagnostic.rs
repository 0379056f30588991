//! What is wrong with a shader, or with our attempt to handle it.

use std::error::Error;

use serde::{Serialize, Serializer};

use crate::Location;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Note,
    Warning,
    Error,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Code {
    Syntax,
    Validation,
    /// An include or an import cannot be found.
    Import,
    /// A derivative, barrier or subgroup operation in non-uniform control flow.
    Uniformity,
    /// The shader may well be valid, but a step cannot handle it.
    Unsupported,
    Limit,
    /// A compiler crashed.
    Internal,
    LoopBudget,
    /// A NaN or an infinity arose while running.
    NonFinite,
    /// An operand was outside its function's domain while running.
    UndefinedResult,
    OutOfBounds,
    /// A file could not be read.
    Unreadable,
    /// A value, file or option given for the preview does not fit the shader.
    Input,
    /// The preview shows nothing, and this is why.
    BlankFrame,
}

impl Code {
    pub fn name(self) -> &'static str {
        match self {
            Self::Syntax => "syntax",
            Self::Validation => "validation",
            Self::Import => "import",
            Self::Unsupported => "unsupported",
            Self::Limit => "limit",
            Self::Uniformity => "uniformity",
            Self::NonFinite => "non-finite",
            Self::UndefinedResult => "undefined-result",
            Self::OutOfBounds => "out-of-bounds",
            Self::Internal => "internal",
            Self::LoopBudget => "loop-budget",
            Self::Unreadable => "unreadable",
            Self::Input => "input",
            Self::BlankFrame => "blank-frame",
        }
    }
}

impl Serialize for Code {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Related {
    pub message: String,
    #[serde(rename = "span")]
    pub location: Location,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, thiserror::Error)]
#[error("{message}")]
pub struct Diagnostic {
    pub severity: Severity,
    pub code: Code,
    pub message: String,
    #[serde(rename = "span")]
    pub location: Option<Location>,
    pub related: Vec<Related>,
    /// The instruction of the listing that it is about.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub instruction: Option<u32>,
    /// A file that would mend it, if it were prepended.
    #[serde(skip)]
    pub offer: Option<Box<std::path::Path>>,
}

impl Diagnostic {
    pub fn new(severity: Severity, code: Code, message: impl Into<String>) -> Self {
        Self {
            severity,
            code,
            message: message.into(),
            location: None,
            related: Vec::new(),
            instruction: None,
            offer: None,
        }
    }

    pub fn error(code: Code, message: impl Into<String>) -> Self {
        Self::new(Severity::Error, code, message)
    }

    pub fn warning(code: Code, message: impl Into<String>) -> Self {
        Self::new(Severity::Warning, code, message)
    }

    pub fn limit(message: impl Into<String>) -> Self {
        Self::error(Code::Limit, message)
    }

    pub fn unreadable(path: &std::path::Path, error: &std::io::Error) -> Self {
        let too_large = error.kind() == std::io::ErrorKind::FileTooLarge;
        let code = if too_large { Code::Limit } else { Code::Unreadable };
        Self::error(code, format!("cannot read {}: {error}", path.display()))
    }

    pub fn at(mut self, location: Option<Location>) -> Self {
        self.location = location;
        self
    }

    pub fn also(mut self, message: impl Into<String>, location: Option<Location>) -> Self {
        self.related.extend(location.map(|location| Related { message: message.into(), location }));
        self
    }

    /// The message's first line, which stands alone.
    pub fn headline(&self) -> &str {
        self.message.lines().next().unwrap_or_default()
    }

    /// What the headline has in backticks.
    pub(crate) fn quoted_names(&self) -> impl Iterator<Item = &str> {
        self.headline().split('`').skip(1).step_by(2)
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

/// The messages of an error and of its causes, outermost first.
pub(crate) fn causes(error: &dyn Error) -> Vec<String> {
    let mut messages = vec![error.to_string()];
    let mut cause = error.source();
    while let Some(error) = cause {
        messages.push(error.to_string());
        cause = error.source();
    }
    messages.dedup();
    messages
}
