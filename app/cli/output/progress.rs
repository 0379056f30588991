//! A bar over many files, and their total afterwards. Only a terminal gets either.

use std::io::{self, IsTerminal, Write};
use std::path::Path;

use indicatif::{ProgressBar, ProgressStyle};
use shaderscope_inspect::{Diagnostic, Severity};

use super::inert;

pub(crate) struct Progress {
    bar: ProgressBar,
    errors: usize,
    warnings: usize,
}

impl Progress {
    pub(crate) fn over(files: usize) -> anyhow::Result<Self> {
        let bar = if files > 1 { ProgressBar::new(files as u64) } else { ProgressBar::hidden() };
        let style = ProgressStyle::with_template("[{bar:30}] {pos}/{len} {wide_msg}")?.progress_chars("=> ");
        Ok(Self { bar: bar.with_style(style), errors: 0, warnings: 0 })
    }

    pub(crate) fn start(&self, file: &Path) {
        self.bar.set_message(inert(&file.to_string_lossy()).replace('\n', "?"));
    }

    /// Takes the bar away while `print` runs.
    pub(crate) fn above<T>(&self, print: impl FnOnce() -> T) -> T {
        self.bar.suspend(print)
    }

    pub(crate) fn count(&mut self, diagnostics: &[Diagnostic]) {
        let count = |severity| diagnostics.iter().filter(|found| found.severity == severity).count();
        self.errors += count(Severity::Error);
        self.warnings += count(Severity::Warning);
        self.bar.inc(1);
    }

    pub(crate) fn finish(self) {
        let counted = |count: usize, noun| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
        let files = counted(self.bar.position() as usize, "file");
        self.bar.finish_and_clear();
        if io::stderr().is_terminal() {
            let (errors, warnings) = (counted(self.errors, "error"), counted(self.warnings, "warning"));
            _ = writeln!(io::stderr(), "Checked {files}: {errors}, {warnings}");
        }
    }
}
