//! `completions`: the script with which a shell asks us what a word may become.
//!
//! A fixed script would not do, since it cannot tell a file from a command in the first word.

use anyhow::Context;
use clap::CommandFactory;
use clap::builder::PossibleValuesParser;
use clap_complete::env::{CompleteEnv, Shells};

use crate::arguments::Arguments;
use crate::output::Outcome;

/// The script sets this to its shell's name when it calls back.
const VARIABLE: &str = "SHADERSCOPE_COMPLETE";
const PROGRAM: &str = env!("CARGO_BIN_NAME");

pub(crate) fn shells() -> PossibleValuesParser {
    PossibleValuesParser::new(Shells::builtins().names())
}

pub(super) fn completions(shell: &str) -> anyhow::Result<Outcome> {
    let shells = Shells::builtins();
    let shell = shells.completer(shell).context("there is no such shell")?;
    shell.write_registration(VARIABLE, PROGRAM, PROGRAM, PROGRAM, &mut std::io::stdout())?;
    Ok(Outcome::Done)
}

/// Ends the process if a shell is asking.
pub(crate) fn answer_the_shell() {
    CompleteEnv::with_factory(Arguments::command).var(VARIABLE).complete();
}
