//! Refuses WGSL on which naga would overflow its stack, fill the memory or take minutes.

use std::sync::Arc;

use super::constants;
use crate::text::{Excess, Kind, Lexer, Syntax, check_nesting, check_size};
use crate::{Diagnostic, Source, limits};

pub(crate) fn check_limits(source: &Arc<Source>) -> Result<(), Diagnostic> {
    let text = source.text();
    check_size(text)?;
    check_nesting(text, Syntax::Wgsl, limits::CHAIN_LENGTH)
        .and_then(|()| check_declarations(text))
        .and_then(|()| constants::check(text))
        .map_err(|excess| excess.in_source(source))
}

/// naga's time is quadratic in the size of a function, and in the number of declarations.
fn check_declarations(text: &str) -> Result<(), Excess> {
    if text.len() <= limits::DECLARATIONS {
        return Ok(());
    }
    let (mut depth, mut declarations, mut tokens) = (0_usize, 0, 0);
    for token in Lexer::new(text, Syntax::Wgsl).code() {
        tokens += 1;
        match token.kind {
            Kind::Symbol(b'{') => depth += 1,
            Kind::Symbol(b'}') => depth = depth.saturating_sub(1),
            _ => {}
        }
        if depth == 0 && matches!(token.kind, Kind::Symbol(b'}' | b';')) {
            (declarations, tokens) = (declarations + 1, 0);
        }
        let message = if declarations > limits::DECLARATIONS {
            format!("there are more declarations than the limit of {}", limits::DECLARATIONS)
        } else if tokens > limits::DECLARATION_TOKENS {
            format!("this declaration is longer than the limit of {} tokens", limits::DECLARATION_TOKENS)
        } else {
            continue;
        };
        return Err(Excess { message, range: token.range });
    }
    Ok(())
}
