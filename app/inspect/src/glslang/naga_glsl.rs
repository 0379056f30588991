//! What wgpu's own GLSL front end makes of a file.

use naga::ShaderStage;
use naga::front::glsl::{Frontend, Options};

use super::includes::Joined;
use crate::front_end::{Input, Parts};
use crate::ir::{self, Ir};
use crate::text::{Expansion, Syntax, check_nesting};
use crate::{Choice, Code, Diagnostic, SourceLinks, Stage, TextRange, guard, limits};

pub(super) fn compile(
    input: &Input,
    joined: &Joined,
    stage: Stage,
    parts: &mut Parts,
) -> Result<(), Diagnostic> {
    let stage = match stage {
        Stage::Vertex => ShaderStage::Vertex,
        Stage::Fragment => ShaderStage::Fragment,
        Stage::Compute => ShaderStage::Compute,
        other => {
            return Err(Diagnostic::warning(
                Code::Unsupported,
                format!("naga's GLSL front end has no {} stage", other.name()),
            ));
        }
    };
    let mut expansion = Expansion::default();
    joined.version.iter().for_each(|(version, line)| expansion.push(&format!("#version {version}"), *line));
    expansion.supply("\n");
    joined.push_defines(input, &mut expansion);
    expansion.append(&joined.body);
    let source = expansion.to_source(input.path);
    check_nesting(source.text(), Syntax::C, limits::CHAIN_LENGTH)
        .and_then(|()| super::macros::check_growth(source.text()))
        .map_err(|excess| expansion.mapping.relocate(excess.in_source(&source), &parts.sources))?;

    let parsed = guard::catch("naga's GLSL front end", || {
        Frontend::default().parse(&Options::from(stage), source.text())
    })?;
    let mut module = parsed.map_err(|failure| {
        let locate = |span| parts.sources.locate(expansion.mapping.original(TextRange::from_span(span)?)?);
        let errors: Vec<_> = failure
            .errors
            .iter()
            .map(|error| Diagnostic::error(Code::Syntax, error.kind.to_string()).at(locate(error.meta)))
            .collect();
        parts.diagnostics.extend(errors);
        parts
            .diagnostics
            .first()
            .cloned()
            .unwrap_or_else(|| Diagnostic::error(Code::Syntax, failure.to_string()))
    })?;
    ir::check_bounds(&module)?;
    naga::compact::compact(&mut module, naga::compact::KeepUnused::Yes);
    let links = SourceLinks::from_spans(&module);
    let info = ir::validate(&module).map_err(|error| {
        expansion.mapping.relocate(ir::explain(&module, &error, &source, &links), &parts.sources)
    })?;
    parts.links = Some(links.mapped(&expansion.mapping));
    parts.ir = Some(Ir::new(module, info));
    Ok(())
}
