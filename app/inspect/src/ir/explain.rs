//! naga's validation errors, with names in place of handle numbers.

use std::sync::Arc;

use naga::front::Typifier;
use naga::proc::ResolveContext;
use naga::valid::ValidationError;
use naga::{Arena, Handle, Module, WithSpan};

use super::{ExprId, FunctionId, Names, Node};
use crate::diagnostic::causes;
use crate::{Code, Diagnostic, Location, Source, SourceLinks, TextRange};

const LONGEST_QUOTE: usize = 60;

/// naga prints every handle as `[N]`. The words before one tell which arena it is from.
const BEFORE_A_TYPE: [&str; 14] = [
    "type ",
    "type (",
    "previous one ",
    "zero value of ",
    "instead of ",
    "can't be ",
    "Type ",
    "pointer target ",
    "like ",
    "found ",
    "base handle ",
    "met by ",
    "Handle(",
    "base: ",
];

struct Explainer<'a> {
    module: &'a Module,
    function: Option<FunctionId>,
    text: Option<(&'a Arc<Source>, &'a SourceLinks)>,
    /// The expressions named so far, outermost first.
    culprits: Vec<ExprId>,
}

pub(crate) fn explain(
    module: &Module,
    error: &WithSpan<ValidationError>,
    source: &Arc<Source>,
    links: &SourceLinks,
) -> Diagnostic {
    let mut explainer = Explainer::new(module, error.as_inner(), Some((source, links)));
    let mut diagnostic = Diagnostic::error(Code::Validation, explainer.message(error.as_inner()));
    let locate = |range| Location::new(source, range);

    let mut spans = error.spans().filter_map(|(span, _)| TextRange::from_span(*span));
    let whole_function = explainer.function.and_then(|id| links.range(Node::Function(id)));
    let innermost =
        spans.by_ref().last().filter(|&range| whole_function.is_none_or(|name| !range.covers(name)));
    let culprit = explainer.culprits.first().and_then(|&id| links.range(Node::Expression(id)));
    diagnostic.location = culprit.or(innermost).or(whole_function).map(locate);

    let mut described = Vec::new();
    let names_types = diagnostic.message.contains("(of type ");
    for &id in explainer.culprits.iter().filter(|_| !names_types) {
        let mut parts = vec![id];
        super::walk::operands(id.get(module), |_, &handle| parts.push(ExprId { handle, ..id }));
        let is_only_culprit = explainer.culprits.len() == 1 || Some(&id) == explainer.culprits.first();
        for part in parts.into_iter().take(if is_only_culprit { 5 } else { 1 }) {
            if let Some(ty) = explainer.type_of(part)
                && !described.contains(&part)
            {
                described.push(part);
                let message = format!("{} has type {ty}", explainer.quote(Node::Expression(part)));
                diagnostic = diagnostic.also(message, links.range(Node::Expression(part)).map(locate));
            }
        }
    }
    diagnostic
}

/// For a module that has no source text.
pub fn explain_briefly(module: &Module, error: &WithSpan<ValidationError>) -> String {
    Explainer::new(module, error.as_inner(), None).message(error.as_inner())
}

fn nth<T>(arena: &Arena<T>, index: usize) -> Option<Handle<T>> {
    arena.iter().nth(index).map(|(handle, _)| handle)
}

impl<'a> Explainer<'a> {
    fn new(
        module: &'a Module,
        error: &ValidationError,
        text: Option<(&'a Arc<Source>, &'a SourceLinks)>,
    ) -> Self {
        let function = match error {
            ValidationError::Function { handle, .. } => Some(FunctionId::Regular(*handle)),
            ValidationError::EntryPoint { stage, name, .. } => {
                let index =
                    module.entry_points.iter().position(|entry| entry.name == *name && entry.stage == *stage);
                index.map(|index| FunctionId::Entry(index as u32))
            }
            _ => None,
        };
        Self { module, function, text, culprits: Vec::new() }
    }

    /// The root cause, then what it was found in.
    fn message(&mut self, error: &ValidationError) -> String {
        let mut lines: Vec<_> =
            causes(error).iter().map(|line| self.name_handles(&plain_types(line))).collect();
        let mut cause = lines.pop().unwrap_or_default();
        if let Some(ty) =
            cause.strip_prefix("The `return` expression None does not match the declared return type ")
        {
            cause = format!("The function can end without returning its {ty}");
        }
        if let Some(function) = self.function.filter(|_| !lines.is_empty()) {
            lines[0] = format!("function `{}`", Names(self.module).function(function));
        }
        let context = lines.iter().rev().filter(|line| !line.starts_with("Expression ")).map(|line| {
            let subject = line.trim_end_matches(" is invalid").trim_end_matches(" are invalid");
            let mut letters = subject.chars();
            format!("\nin {}{}", letters.next().unwrap_or_default().to_ascii_lowercase(), letters.as_str())
        });
        std::iter::once(cause).chain(context).collect()
    }

    fn name_handles(&mut self, line: &str) -> String {
        let mut named = String::new();
        let mut rest = line;
        while let Some((before, after)) = rest.split_once('[') {
            named += before;
            let handle =
                after.split_once(']').and_then(|(digits, after)| Some((digits.parse().ok()?, after)));
            let Some((name, mut after)) =
                handle.and_then(|(index, after)| Some((self.name(&named, index)?, after)))
            else {
                named.push('[');
                rest = after;
                continue;
            };
            for wrapper in ["Handle(", "Some("] {
                if named.ends_with(wrapper) {
                    named.truncate(named.len() - wrapper.len());
                    after = after.strip_prefix(')').unwrap_or(after);
                }
            }
            // naga follows some handles with the name that we have just written.
            let repeated = after.strip_prefix(" '").and_then(|quoted| quoted.split_once('\''));
            named += &name;
            rest = repeated.map_or(after, |(_, after)| after);
        }
        named + rest
    }

    fn name(&mut self, before: &str, index: usize) -> Option<String> {
        let module = self.module;
        let follows =
            |words: &[&str]| words.iter().any(|word| before.trim_end_matches("Some(").ends_with(word));
        let node = if follows(&BEFORE_A_TYPE) {
            Node::Type(module.types.iter().nth(index)?.0)
        } else if follows(&["Call to ", "Function "]) {
            Node::Function(FunctionId::Regular(nth(&module.functions, index)?))
        } else if follows(&["Global variable ", "global variable ", "Bindings for "]) {
            Node::Global(nth(&module.global_variables, index)?)
        } else if follows(&["Constant "]) {
            Node::Constant(nth(&module.constants, index)?)
        } else if follows(&["Override "]) {
            Node::Override(nth(&module.overrides, index)?)
        } else if let Some(function) = self.function {
            if follows(&["Local variable "]) {
                Node::Local(function, nth(&function.get(module).local_variables, index)?)
            } else {
                let id = ExprId { function, handle: nth(&function.get(module).expressions, index)? };
                self.culprits.push(id);
                Node::Expression(id)
            }
        } else {
            return Some(format!(
                "`{}`",
                Names(module).global_expression(nth(&module.global_expressions, index)?)
            ));
        };
        Some(self.quote(node))
    }

    fn quote(&self, node: Node) -> String {
        let written = self.text.and_then(|(source, links)| Some(source.slice(links.range(node)?)));
        match written.filter(|text| text.len() <= LONGEST_QUOTE && !text.contains('\n')) {
            Some(text) => format!("`{text}`"),
            None => format!("`{}`", Names(self.module).node(node)),
        }
    }

    fn type_of(&self, id: ExprId) -> Option<String> {
        let function = id.function.get(self.module);
        let context =
            ResolveContext::with_locals(self.module, &function.local_variables, &function.arguments);
        let mut typifier = Typifier::new();
        typifier.grow(id.handle, &function.expressions, &context).ok()?;
        Some(Names(self.module).resolved_type(&typifier[id.handle]))
    }
}

/// Respells the scalars, vectors and matrices that naga prints as Rust values.
fn plain_types(line: &str) -> String {
    use naga::common::wgsl::TryToWgsl;
    use naga::{Scalar, TypeInner, VectorSize};

    if !line.contains("Scalar {") {
        return line.to_owned();
    }
    let module = Module::default();
    let sizes = [VectorSize::Bi, VectorSize::Tri, VectorSize::Quad];
    let scalars = [
        Scalar::F16,
        Scalar::F32,
        Scalar::F64,
        Scalar::I32,
        Scalar::U32,
        Scalar::I64,
        Scalar::U64,
        Scalar::BOOL,
    ];
    let mut line = line.to_owned();
    for scalar in scalars {
        let vectors = sizes.map(|size| TypeInner::Vector { size, scalar });
        let matrices = sizes.map(|columns| sizes.map(|rows| TypeInner::Matrix { columns, rows, scalar }));
        for inner in matrices.into_iter().flatten().chain(vectors).chain([TypeInner::Scalar(scalar)]) {
            let name = Names(&module).type_inner(&inner);
            line = line.replace(&format!("Value({inner:?})"), &name).replace(&format!("{inner:?}"), &name);
        }
        line = line.replace(&format!("{scalar:?}"), &scalar.to_wgsl_for_diagnostics());
    }
    line
}
