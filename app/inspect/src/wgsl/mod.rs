//! The WGSL front end: naga's, with our own token pass for links.

mod adapt;
mod bounds;
mod constants;
mod cursor;
mod filters;
mod gaps;
mod link;
mod repair;

use std::sync::Arc;

use naga::front::wgsl::ParseError;

pub(crate) use bounds::check_limits;
pub(crate) use filters::{Filters, Rule};
pub(crate) use link::link;

use crate::ir::{self, Ir};
use crate::uniformity::Rules;
use crate::{Code, Diagnostic, Location, Source, TextRange};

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
    ir::check_bounds(&module)?;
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
        Diagnostic::limit("this is nested more deeply than naga's parser allows")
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
