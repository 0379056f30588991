//! The WGSL front end: naga's, with our own token pass for links.

mod adapt;
mod cursor;
mod filters;
mod gaps;
mod link;
mod repair;

use std::sync::Arc;

use naga::front::wgsl::ParseError;

pub(crate) use filters::{Filters, Rule};
pub(crate) use link::link;

use crate::ir::{self, Ir};
use crate::text::{Kind, Lexer, Syntax};
use crate::uniformity::Rules;
use crate::{Code, Diagnostic, Location, Source, TextRange, limits};

pub(crate) fn compile(source: &Arc<Source>) -> Result<Ir, Diagnostic> {
    check_limits(source)?;
    let adapt::Adapted { text, filters, supplies_elect } = adapt::adapt(source.text());
    let mut module = naga::front::wgsl::parse_str(&text).map_err(|error| {
        let diagnostic = parse_error(source, &error);
        match gaps::behind_parse_error(&text, &error) {
            Some(feature) => gaps::unsupported(diagnostic, &feature),
            None => diagnostic,
        }
    })?;
    repair::repair(&mut module);
    let info = ir::validate(&module).map_err(|error| {
        let diagnostic = ir::explain(&module, &error, source, &link(source.text(), &module));
        let offset = diagnostic.location.as_ref().map(|location| location.range.start);
        match gaps::behind_validation_error(source.text(), offset, &module, error.as_inner()) {
            Some(feature) => gaps::unsupported(diagnostic, feature),
            None => diagnostic,
        }
    })?;
    let is_elect =
        |function: &naga::Function| supplies_elect && function.name.as_deref() == Some(adapt::ELECT);
    let mut ir = Ir::new(module, info);
    ir.supplied_elect = ir.module.functions.fetch_if(is_elect);
    ir.rules = Rules::Wgsl(filters);
    Ok(ir)
}

fn parse_error(source: &Arc<Source>, error: &ParseError) -> Diagnostic {
    let notes: Vec<_> = error.notes().collect();
    let says = |words: &str| error.message().contains(words) || notes.iter().any(|note| note.contains(words));
    let mut diagnostic = if says("recursion limit") || says("nesting limit") {
        Diagnostic::error(Code::Limit, "this is nested more deeply than naga's parser allows")
    } else if ["not yet supported", "not yet implemented", "in the current environment"].into_iter().any(says)
    {
        Diagnostic::warning(Code::Unsupported, format!("naga's WGSL front end: {}", error.message()))
    } else {
        let lines: Vec<_> = std::iter::once(error.message()).chain(notes.iter().copied()).collect();
        Diagnostic::error(Code::Syntax, lines.join("\n"))
    };
    for (span, label) in error.labels() {
        let location = TextRange::from_span(span).map(|range| Location::new(source, range));
        if diagnostic.location.is_none() {
            diagnostic.location.clone_from(&location);
        }
        if !label.is_empty() && !diagnostic.message.contains(label) {
            diagnostic = diagnostic.also(label, location);
        }
    }
    diagnostic
}

/// Refuses what would overflow naga's stack, since that cannot be caught.
pub(crate) fn check_limits(source: &Arc<Source>) -> Result<(), Diagnostic> {
    let text = source.text();
    if text.len() > limits::SOURCE_BYTES {
        let message = format!("the source is larger than the limit of {} MiB", limits::SOURCE_BYTES >> 20);
        return Err(Diagnostic::error(Code::Limit, message));
    }
    if text.len() <= limits::CHAIN_LENGTH {
        return Ok(());
    }

    // The length of the chain so far in each open bracket, counting those around it.
    let mut chains = vec![0];
    let mut tokens = Lexer::new(text, Syntax::Wgsl).code().peekable();
    while let Some(token) = tokens.next() {
        let depth = chains.len() - 1;
        let outer = depth.checked_sub(1).map_or(0, |outer| chains[outer]);
        match token.kind {
            Kind::Symbol(b'(' | b'{') => chains.push(chains[depth]),
            Kind::Symbol(b'[') => {
                chains[depth] += 1;
                chains.push(chains[depth]);
            }
            Kind::Symbol(closer @ (b')' | b']' | b'}')) if depth > 0 => {
                chains.pop();
                let continues = tokens.peek().is_some_and(|next| source.slice(next.range) == "else");
                if closer == b'}' {
                    let outer = depth.checked_sub(2).map_or(0, |outer| chains[outer]);
                    chains[depth - 1] = if continues { chains[depth - 1] + 1 } else { outer };
                }
            }
            Kind::Symbol(b',' | b';') => chains[depth] = outer,
            Kind::Symbol(b'+' | b'-' | b'*' | b'/' | b'%' | b'&' | b'|' | b'^' | b'.' | b'!' | b'~') => {
                chains[depth] += 1;
            }
            _ => {}
        }
        if chains.last().is_some_and(|&length| length > limits::CHAIN_LENGTH) {
            let message =
                format!("this chain is longer than the limit of {} operations", limits::CHAIN_LENGTH);
            return Err(Diagnostic::error(Code::Limit, message).at(Some(Location::new(source, token.range))));
        }
    }
    Ok(())
}
