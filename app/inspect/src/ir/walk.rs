//! The one place that knows the operands and blocks of every naga variant.
//!
//! The matches are exhaustive, so a naga upgrade breaks the build here and not the output.

use naga::{
    AtomicFunction, Block, Expression as E, GatherMode, Handle, ImageQuery, RayPipelineFunction,
    RayQueryFunction, SampleLevel, Span, Statement as S,
};

pub type Expr = Handle<naga::Expression>;

/// Visits each named field; a field after `?` is an `Option`.
macro_rules! fields {
    ($visit:ident: $($field:ident)* $(? $($optional:ident)*)?) => {{
        $($visit(stringify!($field), $field);)*
        $($(if let Some(operand) = $optional { $visit(stringify!($optional), operand); })*)?
    }};
}

/// Writes the walkers once, for shared and for mutable references.
macro_rules! walkers {
    ($operands:ident, $statement_operands:ident, $result:ident, $blocks:ident $(, $mutable:tt)?) => {
        /// Visits an expression's operands, each with its field's name.
        pub fn $operands(expression: &$($mutable)? E, mut visit: impl FnMut(&'static str, &$($mutable)? Expr)) {
            match expression {
                E::Literal(_)
                | E::Constant(_)
                | E::Override(_)
                | E::ZeroValue(_)
                | E::FunctionArgument(_)
                | E::GlobalVariable(_)
                | E::LocalVariable(_)
                | E::CallResult(_)
                | E::AtomicResult { .. }
                | E::WorkGroupUniformLoadResult { .. }
                | E::RayQueryProceedResult
                | E::SubgroupBallotResult
                | E::SubgroupOperationResult { .. } => {}
                E::Compose { components, ty: _ } => {
                    for component in components {
                        fields!(visit: component);
                    }
                }
                E::Access { base, index } => fields!(visit: base index),
                E::AccessIndex { base, index: _ } => fields!(visit: base),
                E::Splat { value, size: _ } => fields!(visit: value),
                E::Swizzle { vector, .. } => fields!(visit: vector),
                E::Load { pointer } => fields!(visit: pointer),
                E::ImageSample { image, sampler, coordinate, array_index, offset, level, depth_ref, .. } => {
                    fields!(visit: image sampler coordinate ? array_index depth_ref);
                    match level {
                        SampleLevel::Auto | SampleLevel::Zero => {}
                        SampleLevel::Exact(level) => fields!(visit: level),
                        SampleLevel::Bias(bias) => fields!(visit: bias),
                        SampleLevel::Gradient { x: gradient_x, y: gradient_y } => fields!(visit: gradient_x gradient_y),
                    }
                    fields!(visit: ? offset);
                }
                E::ImageLoad { image, coordinate, array_index, sample, level } => {
                    fields!(visit: image coordinate ? array_index sample level)
                }
                E::ImageQuery { image, query } => match query {
                    ImageQuery::Size { level } => fields!(visit: image ? level),
                    ImageQuery::NumLevels | ImageQuery::NumLayers | ImageQuery::NumSamples => fields!(visit: image),
                },
                E::Unary { expr: value, op: _ } | E::Derivative { expr: value, .. } | E::As { expr: value, .. } => {
                    fields!(visit: value)
                }
                E::Binary { left, right, op: _ } => fields!(visit: left right),
                E::Select { condition, accept, reject } => fields!(visit: reject accept condition),
                E::Relational { argument, fun: _ } => fields!(visit: argument),
                E::Math { arg, arg1, arg2, arg3, fun: _ } => fields!(visit: arg ? arg1 arg2 arg3),
                E::ArrayLength(array) => fields!(visit: array),
                E::RayQueryVertexPositions { query, .. } | E::RayQueryGetIntersection { query, .. } => {
                    fields!(visit: query)
                }
                E::CooperativeLoad { data: naga::CooperativeData { pointer, stride, .. }, .. } => {
                    fields!(visit: pointer stride)
                }
                E::CooperativeMultiplyAdd { a, b, c } => fields!(visit: a b c),
            }
        }

        /// Visits the expressions that a statement reads. An `Emit` reads none.
        pub fn $statement_operands(statement: &$($mutable)? S, mut visit: impl FnMut(&'static str, &$($mutable)? Expr)) {
            match statement {
                S::Emit(_)
                | S::Block(_)
                | S::Break
                | S::Continue
                | S::Kill
                | S::ControlBarrier(_)
                | S::MemoryBarrier(_) => {}
                S::If { condition, .. } => fields!(visit: condition),
                S::Switch { selector, .. } => fields!(visit: selector),
                S::Loop { break_if, .. } => fields!(visit: ? break_if),
                S::Return { value } => fields!(visit: ? value),
                S::Store { pointer, value } => fields!(visit: pointer value),
                S::ImageStore { image, coordinate, array_index, value } => {
                    fields!(visit: image coordinate ? array_index);
                    fields!(visit: value);
                }
                S::Atomic { pointer, fun, value, result: _ } => {
                    fields!(visit: pointer);
                    if let AtomicFunction::Exchange { compare } = fun {
                        fields!(visit: ? compare);
                    }
                    fields!(visit: value);
                }
                S::ImageAtomic { image, coordinate, array_index, fun, value } => {
                    fields!(visit: image coordinate ? array_index);
                    if let AtomicFunction::Exchange { compare } = fun {
                        fields!(visit: ? compare);
                    }
                    fields!(visit: value);
                }
                S::WorkGroupUniformLoad { pointer, result: _ } => fields!(visit: pointer),
                S::Call { arguments, .. } => {
                    for argument in arguments {
                        fields!(visit: argument);
                    }
                }
                S::RayQuery { query, fun } => match fun {
                    RayQueryFunction::Initialize { acceleration_structure, descriptor } => {
                        fields!(visit: query acceleration_structure descriptor)
                    }
                    RayQueryFunction::GenerateIntersection { hit_t } => fields!(visit: query hit_t),
                    RayQueryFunction::Proceed { result: _ }
                    | RayQueryFunction::ConfirmIntersection
                    | RayQueryFunction::Terminate => fields!(visit: query),
                },
                S::RayPipelineFunction(RayPipelineFunction::TraceRay { acceleration_structure, descriptor, payload }) => {
                    fields!(visit: acceleration_structure descriptor payload)
                }
                S::SubgroupBallot { predicate, result: _ } => fields!(visit: ? predicate),
                S::SubgroupGather { mode, argument, result: _ } => match mode {
                    GatherMode::BroadcastFirst | GatherMode::QuadSwap(_) => fields!(visit: argument),
                    GatherMode::Broadcast(lane)
                    | GatherMode::Shuffle(lane)
                    | GatherMode::ShuffleDown(lane)
                    | GatherMode::ShuffleUp(lane)
                    | GatherMode::ShuffleXor(lane)
                    | GatherMode::QuadBroadcast(lane) => fields!(visit: argument lane),
                },
                S::SubgroupCollectiveOperation { argument, .. } => fields!(visit: argument),
                S::CooperativeStore { target, data: naga::CooperativeData { pointer, stride, .. } } => {
                    fields!(visit: target pointer stride)
                }
            }
        }

        /// The expression to which a statement gives its value.
        pub fn $result(statement: &$($mutable)? S) -> Option<&$($mutable)? Expr> {
            match statement {
                S::Call { result: Some(result), .. }
                | S::Atomic { result: Some(result), .. }
                | S::WorkGroupUniformLoad { result, .. }
                | S::RayQuery { fun: RayQueryFunction::Proceed { result }, .. }
                | S::SubgroupBallot { result, .. }
                | S::SubgroupGather { result, .. }
                | S::SubgroupCollectiveOperation { result, .. } => Some(result),
                _ => None,
            }
        }

        /// Visits the blocks directly inside a statement, in order.
        pub fn $blocks<'a>(statement: &'a $($mutable)? S, mut visit: impl FnMut(&'a $($mutable)? Block)) {
            match statement {
                S::Block(block) => visit(block),
                S::If { accept: first, reject: second, .. } | S::Loop { body: first, continuing: second, .. } => {
                    visit(first);
                    visit(second);
                }
                S::Switch { cases, .. } => {
                    for naga::SwitchCase { body, .. } in cases {
                        visit(body);
                    }
                }
                _ => {}
            }
        }
    };
}

walkers!(operands, statement_operands, result, blocks);
walkers!(operands_mut, statement_operands_mut, result_mut, blocks_mut, mut);

/// Visits every statement with its index and span, each before the statements inside it.
pub fn statements<'a>(block: &'a Block, visit: &mut impl FnMut(u32, &'a S, Span)) {
    fn descend<'a>(block: &'a Block, next: &mut u32, visit: &mut impl FnMut(u32, &'a S, Span)) {
        for (statement, span) in block.span_iter() {
            visit(*next, statement, *span);
            *next += 1;
            blocks(statement, |inner| descend(inner, next, visit));
        }
    }
    descend(block, &mut 0, visit);
}

/// Replaces each statement, innermost first, by whatever `replace` pushes.
pub fn rewrite_statements(block: &mut Block, replace: &mut impl FnMut(S, Span, &mut Block)) {
    let old = std::mem::replace(block, Block::with_capacity(block.len()));
    for (mut statement, span) in old.span_into_iter() {
        blocks_mut(&mut statement, |inner| rewrite_statements(inner, replace));
        replace(statement, span, block);
    }
}

/// What an expression takes a member or an element of, if it does.
pub fn access_base(expression: &E) -> Option<Expr> {
    match *expression {
        E::Access { base, .. } | E::AccessIndex { base, .. } => Some(base),
        _ => None,
    }
}

/// An expression, what it is a part of, and so on.
pub fn access_chain(expressions: &naga::Arena<E>, handle: Expr) -> impl Iterator<Item = Expr> {
    std::iter::successors(Some(handle), |&part| access_base(&expressions[part]))
}

/// The variable, argument or value that a chain of accesses starts from.
pub fn access_root(expressions: &naga::Arena<E>, handle: Expr) -> Expr {
    access_chain(expressions, handle).last().unwrap_or(handle)
}

/// What a statement stores, returns or tests.
pub fn subject(statement: &S) -> Option<Expr> {
    match *statement {
        S::Store { value, .. } | S::If { condition: value, .. } | S::Switch { selector: value, .. } => {
            Some(value)
        }
        S::Return { value } => value,
        _ => None,
    }
}
