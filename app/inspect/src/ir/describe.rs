//! The text of each row of the IR tree.

use naga::common::wgsl::address_space_str;
use naga::{
    AtomicFunction, Expression as E, GatherMode, Handle, ImageQuery, RayQueryFunction, SampleLevel,
    Statement as S, SwitchValue, Type, TypeInner,
};

use super::names::{self, stage_name};
use super::{ExprId, FunctionId, Ir, Names, Node, TreeItem};
use crate::{Role, Row};

pub(super) fn item(ir: &Ir, item: &TreeItem, row: &mut Row) {
    match *item {
        TreeItem::Heading(title) => _ = row.push(Role::Heading, title),
        TreeItem::Declaration(node) => declaration(ir, node, row),
        TreeItem::Member(ty, index) => {
            if let TypeInner::Struct { members, .. } = &ir.module.types[ty].inner {
                let member = &members[index];
                row.push(Role::Name, &Names::member(member, index));
                declared_type(ir, member.ty, row);
                match &member.binding {
                    Some(binding) => row.space().push(Role::Attribute, &Names::binding(binding)),
                    None => row.push_display(Role::Comment, format_args!("  // offset {}", member.offset)),
                };
            }
        }
        TreeItem::Argument { function, index, .. } => {
            let function = function.get(&ir.module);
            row.push(Role::Keyword, "argument ").push(Role::Name, &Names::argument(function, index));
            declared_type(ir, function.arguments[index].ty, row);
            binding(&function.arguments[index].binding, row);
        }
        TreeItem::Expression { id, field, is_nested } => {
            field_label(field, row);
            if !is_nested {
                definition(ir, id, row);
            }
            row.push(Role::Operation, variant_name(id.get(&ir.module)));
            expression_detail(ir, id, row);
            expression_type(ir, id, row);
        }
        TreeItem::Reference { id, field } => {
            field_label(field, row);
            let (name, is_made_up) = value_name(ir, id);
            row.push_link(Role::Name, &name, Node::Expression(id));
            expression_type(ir, id, row);
            if is_made_up {
                row.push(Role::Comment, "  // ").push(Role::Comment, &ir.names().expression(id));
            }
        }
        TreeItem::Statement { ref text, .. } | TreeItem::Clause(ref text) => row.append(text),
    }
}

fn declaration(ir: &Ir, node: Node, row: &mut Row) {
    let (module, names) = (&ir.module, ir.names());
    let name = names.node(node);
    let variable = |row: &mut Row, keyword: &str, ty, init: Option<_>| {
        row.push(Role::Keyword, keyword).space().push(Role::Name, &name);
        declared_type(ir, ty, row);
        if let Some(init) = init {
            row.push(Role::Punctuation, " = ").push(Role::Number, &names.global_expression(init));
        }
    };
    match node {
        Node::Type(handle) => match &module.types[handle] {
            Type { inner: TypeInner::Struct { span, .. }, .. } => {
                row.push(Role::Keyword, "struct ").push(Role::Type, &name);
                row.push_display(Role::Comment, format_args!("  // {span} bytes"));
            }
            Type { name: Some(alias), .. } => {
                row.push(Role::Keyword, "alias ").push(Role::Type, alias);
                row.push(Role::Punctuation, " = ").push(Role::Type, &name);
            }
            Type { name: None, .. } => _ = row.push(Role::Type, &name),
        },
        Node::Constant(handle) => {
            variable(row, "const", module.constants[handle].ty, Some(module.constants[handle].init))
        }
        Node::Override(handle) => {
            let naga::Override { ty, init, id, .. } = module.overrides[handle];
            variable(row, "override", ty, init);
            id.inspect(|id| _ = row.push_display(Role::Attribute, format_args!(" @id({id})")));
        }
        Node::Global(handle) => {
            let global = &module.global_variables[handle];
            let keyword = match address_space_str(global.space) {
                (Some(space), Some(access)) => format!("var<{space}, {access}>"),
                (Some(space), None) => format!("var<{space}>"),
                (None, _) => "var".to_owned(),
            };
            variable(row, &keyword, global.ty, global.init);
            if let Some(naga::ResourceBinding { group, binding }) = global.binding {
                row.push_display(Role::Attribute, format_args!(" @group({group}) @binding({binding})"));
            }
        }
        Node::Local(function, handle) => {
            variable(row, "var", function.get(module).local_variables[handle].ty, None)
        }
        Node::Function(id) => {
            row.push(Role::Keyword, "fn ").push(Role::Function, &name);
            if let Some(entry) = id.entry_point(module) {
                row.push_display(Role::Attribute, format_args!(" @{}", stage_name(entry.stage)));
                if entry.workgroup_size != [0; 3] {
                    let overrides = entry.workgroup_size_overrides.unwrap_or_default();
                    let [x, y, z] = [0, 1, 2].map(|axis| match overrides[axis] {
                        Some(size) => names.global_expression(size),
                        None => entry.workgroup_size[axis].to_string(),
                    });
                    row.push_display(Role::Attribute, format_args!(" @workgroup_size({x}, {y}, {z})"));
                }
            }
            if let Some(result) = &id.get(module).result {
                row.push(Role::Punctuation, " -> ").push_link(
                    Role::Type,
                    &names.ty(result.ty),
                    Node::Type(result.ty),
                );
                binding(&result.binding, row);
            }
        }
        Node::Expression(_) | Node::Statement(_) => _ = row.push(Role::Plain, &name),
    }
}

fn declared_type(ir: &Ir, ty: Handle<Type>, row: &mut Row) {
    row.push(Role::Punctuation, ": ").push_link(Role::Type, &ir.names().ty(ty), Node::Type(ty));
}

fn expression_type(ir: &Ir, id: ExprId, row: &mut Row) {
    row.push(Role::Punctuation, " : ").push(Role::Type, &ir.expression_type(id));
}

fn binding(binding: &Option<naga::Binding>, row: &mut Row) {
    if let Some(binding) = binding {
        row.space().push(Role::Attribute, &Names::binding(binding));
    }
}

fn field_label(field: Option<&str>, row: &mut Row) {
    if let Some(field) = field {
        row.push(Role::Comment, field).push(Role::Comment, ": ");
    }
}

/// What other rows call an expression, and whether we had to make that name up.
fn value_name(ir: &Ir, id: ExprId) -> (String, bool) {
    let is_named = id.function.get(&ir.module).named_expressions.contains_key(&id.handle);
    if is_named || id.get(&ir.module).needs_pre_emit() {
        (ir.names().expression(id), false)
    } else {
        (format!("e{}", id.handle.index()), true)
    }
}

fn definition(ir: &Ir, id: ExprId, row: &mut Row) {
    match id.function.get(&ir.module).named_expressions.get(&id.handle) {
        Some(name) => row.push(Role::Keyword, "let ").push(Role::Name, name),
        None if id.get(&ir.module).needs_pre_emit() => return,
        None => row.push(Role::Name, &value_name(ir, id).0),
    };
    row.push(Role::Punctuation, " = ");
}

pub(crate) fn variant_name(expression: &E) -> &'static str {
    match expression {
        E::Literal(_) => "Literal",
        E::Constant(_) => "Constant",
        E::Override(_) => "Override",
        E::ZeroValue(_) => "ZeroValue",
        E::Compose { .. } => "Compose",
        E::Access { .. } => "Access",
        E::AccessIndex { .. } => "AccessIndex",
        E::Splat { .. } => "Splat",
        E::Swizzle { .. } => "Swizzle",
        E::FunctionArgument(_) => "FunctionArgument",
        E::GlobalVariable(_) => "GlobalVariable",
        E::LocalVariable(_) => "LocalVariable",
        E::Load { .. } => "Load",
        E::ImageSample { .. } => "ImageSample",
        E::ImageLoad { .. } => "ImageLoad",
        E::ImageQuery { .. } => "ImageQuery",
        E::Unary { .. } => "Unary",
        E::Binary { .. } => "Binary",
        E::Select { .. } => "Select",
        E::Derivative { .. } => "Derivative",
        E::Relational { .. } => "Relational",
        E::Math { .. } => "Math",
        E::As { .. } => "As",
        E::CallResult(_) => "CallResult",
        E::AtomicResult { .. } => "AtomicResult",
        E::WorkGroupUniformLoadResult { .. } => "WorkGroupUniformLoadResult",
        E::ArrayLength(_) => "ArrayLength",
        E::RayQueryVertexPositions { .. } => "RayQueryVertexPositions",
        E::RayQueryProceedResult => "RayQueryProceedResult",
        E::RayQueryGetIntersection { .. } => "RayQueryGetIntersection",
        E::SubgroupBallotResult => "SubgroupBallotResult",
        E::SubgroupOperationResult { .. } => "SubgroupOperationResult",
        E::CooperativeLoad { .. } => "CooperativeLoad",
        E::CooperativeMultiplyAdd { .. } => "CooperativeMultiplyAdd",
    }
}

/// Whatever an expression holds besides its operands and its type.
fn expression_detail(ir: &Ir, id: ExprId, row: &mut Row) {
    let names = ir.names();
    let mut link = |node| _ = row.space().push_link(Role::Name, &names.node(node), node);
    let (role, detail) = match *id.get(&ir.module) {
        E::Constant(handle) if ir.module.constants[handle].name.is_none() => {
            (Role::Number, names.expression(id))
        }
        E::Constant(handle) => return link(Node::Constant(handle)),
        E::Override(handle) => return link(Node::Override(handle)),
        E::GlobalVariable(handle) => return link(Node::Global(handle)),
        E::LocalVariable(handle) => return link(Node::Local(id.function, handle)),
        E::CallResult(handle) => return link(Node::Function(FunctionId::Regular(handle))),
        E::FunctionArgument(index) => {
            (Role::Name, Names::argument(id.function.get(&ir.module), index as usize))
        }
        E::Literal(value) => (Role::Number, names::literal(value)),
        E::AccessIndex { base, index } => {
            let base = ir.function_info(id.function)[base].ty.inner_with(&ir.module.types);
            (Role::Name, names.accessor(base, index))
        }
        E::Swizzle { size, pattern, .. } => {
            (Role::Name, format!(".{}", names::swizzle(&pattern[..size as usize])))
        }
        E::Unary { op, .. } => (Role::Plain, names::unary_symbol(op).to_owned()),
        E::Binary { op, .. } => (Role::Plain, names::binary_symbol(op).to_owned()),
        E::Math { fun, .. } => (Role::Function, names::wgsl_or_debug(fun)),
        E::Relational { fun, .. } => (Role::Function, format!("{fun:?}")),
        E::Derivative { axis, ctrl: naga::DerivativeControl::None, .. } => {
            (Role::Attribute, format!("{axis:?}"))
        }
        E::Derivative { axis, ctrl, .. } => (Role::Attribute, format!("{axis:?} {ctrl:?}")),
        E::As { convert, .. } => (Role::Attribute, convert.map_or("bitcast", |_| "convert").to_owned()),
        E::ImageSample { gather, level, clamp_to_edge, .. } => {
            let gather = gather.map(|component| format!("gather .{}", names::swizzle(&[component])));
            let level = (level == SampleLevel::Zero).then(|| "level 0".to_owned());
            let clamp = clamp_to_edge.then(|| "clamped to edge".to_owned());
            (Role::Attribute, [gather, level, clamp].into_iter().flatten().collect::<Vec<_>>().join(", "))
        }
        E::ImageQuery { query: ImageQuery::Size { .. }, .. } => (Role::Attribute, "Size".to_owned()),
        E::ImageQuery { query, .. } => (Role::Attribute, format!("{query:?}")),
        E::RayQueryVertexPositions { committed, .. } | E::RayQueryGetIntersection { committed, .. } => {
            (Role::Attribute, if committed { "committed" } else { "candidate" }.to_owned())
        }
        E::CooperativeLoad { data, .. } => (Role::Attribute, matrix_order(data).to_owned()),
        _ => return,
    };
    if !detail.is_empty() {
        row.space().push(role, &detail);
    }
}

fn matrix_order(data: naga::CooperativeData) -> &'static str {
    if data.row_major { "row-major" } else { "column-major" }
}

/// Operands get labels where their order does not say what they are.
pub(super) fn labels_operands(expression: &E) -> bool {
    matches!(
        expression,
        E::ImageSample { .. }
            | E::ImageLoad { .. }
            | E::ImageQuery { .. }
            | E::Select { .. }
            | E::CooperativeLoad { .. }
    )
}

pub(super) fn labels_statement_operands(statement: &S) -> bool {
    !matches!(
        statement,
        S::Store { .. } | S::Return { .. } | S::Call { .. } | S::If { .. } | S::Switch { .. }
    )
}

pub(super) fn statement(ir: &Ir, statement: &S, result: Option<ExprId>) -> Row {
    let atomic = |fun: &AtomicFunction| match fun {
        AtomicFunction::Exchange { compare: Some(_) } => "CompareExchange".to_owned(),
        AtomicFunction::Exchange { compare: None } => "Exchange".to_owned(),
        other => format!("{other:?}"),
    };
    let (variant, detail) = match statement {
        S::Emit(_) => ("Emit", String::new()),
        S::Block(_) => ("Block", String::new()),
        S::If { .. } => ("If", String::new()),
        S::Switch { .. } => ("Switch", String::new()),
        S::Loop { .. } => ("Loop", String::new()),
        S::Break => ("Break", String::new()),
        S::Continue => ("Continue", String::new()),
        S::Return { .. } => ("Return", String::new()),
        S::Kill => ("Kill", String::new()),
        S::Store { .. } => ("Store", String::new()),
        S::ImageStore { .. } => ("ImageStore", String::new()),
        S::Call { .. } => ("Call", String::new()),
        S::WorkGroupUniformLoad { .. } => ("WorkGroupUniformLoad", String::new()),
        S::SubgroupBallot { .. } => ("SubgroupBallot", String::new()),
        S::ControlBarrier(scope) => {
            ("ControlBarrier", crate::analysis::flag_names(scope.iter_names()).join(" | "))
        }
        S::MemoryBarrier(scope) => {
            ("MemoryBarrier", crate::analysis::flag_names(scope.iter_names()).join(" | "))
        }
        S::Atomic { fun, .. } => ("Atomic", atomic(fun)),
        S::ImageAtomic { fun, .. } => ("ImageAtomic", atomic(fun)),
        S::RayPipelineFunction(naga::RayPipelineFunction::TraceRay { .. }) => ("TraceRay", String::new()),
        S::RayQuery { fun, .. } => {
            let step = match fun {
                RayQueryFunction::Initialize { .. } => "Initialize",
                RayQueryFunction::Proceed { .. } => "Proceed",
                RayQueryFunction::GenerateIntersection { .. } => "GenerateIntersection",
                RayQueryFunction::ConfirmIntersection => "ConfirmIntersection",
                RayQueryFunction::Terminate => "Terminate",
            };
            ("RayQuery", step.to_owned())
        }
        S::SubgroupGather { mode, .. } => {
            let mode = match mode {
                GatherMode::BroadcastFirst => "BroadcastFirst".to_owned(),
                GatherMode::Broadcast(_) => "Broadcast".to_owned(),
                GatherMode::Shuffle(_) => "Shuffle".to_owned(),
                GatherMode::ShuffleDown(_) => "ShuffleDown".to_owned(),
                GatherMode::ShuffleUp(_) => "ShuffleUp".to_owned(),
                GatherMode::ShuffleXor(_) => "ShuffleXor".to_owned(),
                GatherMode::QuadBroadcast(_) => "QuadBroadcast".to_owned(),
                GatherMode::QuadSwap(direction) => format!("QuadSwap {direction:?}"),
            };
            ("SubgroupGather", mode)
        }
        S::SubgroupCollectiveOperation { op, collective_op, .. } => {
            ("SubgroupCollectiveOperation", format!("{collective_op:?} {op:?}"))
        }
        S::CooperativeStore { data, .. } => ("CooperativeStore", matrix_order(*data).to_owned()),
    };

    let mut row = Row::default();
    result.inspect(|&id| definition(ir, id, &mut row));
    row.push(Role::Keyword, variant);
    if !detail.is_empty() {
        row.space().push(Role::Attribute, &detail);
    }
    if let S::Call { function, .. } = *statement {
        let callee = Node::Function(FunctionId::Regular(function));
        row.space().push_link(Role::Function, &ir.names().node(callee), callee);
    }
    result.inspect(|&id| expression_type(ir, id, &mut row));
    row
}

/// The title of a statement's `index`th block, unless that block is simply the statement's content.
pub(super) fn clause(statement: &S, index: usize) -> Option<Row> {
    let mut row = Row::default();
    match statement {
        S::If { .. } => row.push(Role::Keyword, ["then", "else"][index]),
        S::Loop { .. } if index == 1 => row.push(Role::Keyword, "continuing"),
        S::Switch { cases, .. } => {
            match cases[index].value {
                SwitchValue::I32(value) => row.push(Role::Keyword, "case ").push_display(Role::Number, value),
                SwitchValue::U32(value) => row.push(Role::Keyword, "case ").push_display(Role::Number, value),
                SwitchValue::Default => row.push(Role::Keyword, "default"),
            };
            row.push(Role::Comment, if cases[index].fall_through { "  // falls through" } else { "" })
        }
        _ => return None,
    };
    Some(row)
}
