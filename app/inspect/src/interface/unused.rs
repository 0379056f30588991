//! Declarations that nothing uses.

use naga::{Expression, Function, GlobalVariable, Handle, Statement};
use rustc_hash::FxHashSet;
use serde::Serialize;

use super::Shader;
use super::bindings::{self, Resource};
use crate::ir::{self, FunctionId, Node, walk};
use crate::{Home, Location, choices};

choices! {
    Declaration { Binding = "binding", Function = "function", Variable = "variable" }
}

#[derive(Serialize)]
pub struct Unused {
    pub kind: Declaration,
    pub name: String,
    /// The function that a local variable is in. Such a variable may be written, and is never read.
    pub function: Option<String>,
    pub span: Option<Location>,
    #[serde(skip)]
    pub node: Option<Node>,
}

pub(super) fn find(shader: &Shader) -> Vec<Unused> {
    let Shader { inspection, ir, .. } = *shader;
    let (module, names) = (&ir.module, ir.names());
    let declared = |kind, name, node: Node| {
        let function = node.function().filter(|_| kind == Declaration::Variable).map(|id| names.function(id));
        Unused { kind, name, function, span: inspection.locate(node), node: Some(node) }
    };
    let mut unused = Vec::new();
    // In a library, everything is for another file to use.
    if !module.entry_points.is_empty() {
        let reached = shader.calls.reached((0..module.entry_points.len() as u32).map(FunctionId::Entry));
        let users = bindings::users(module, &reached);
        let globals = module.global_variables.iter().map(|(handle, _)| handle);
        for global in globals.filter(|global| !users.contains_key(global) && is_the_users(shader, *global)) {
            let kind =
                bindings::resource(module, global).map_or(Declaration::Variable, |_| Declaration::Binding);
            unused.push(declared(kind, names.global(global), Node::Global(global)));
        }
        let reached: FxHashSet<_> = reached.iter().map(|reached| reached.function).collect();
        for (id, _) in ir::functions(module).filter(|(id, _)| !reached.contains(id)) {
            unused.push(declared(Declaration::Function, names.function(id), Node::Function(id)));
        }
        unused.extend(dropped_functions(shader));
    }
    for (id, function) in ir::functions(module) {
        let unread = unread(id, function).into_iter();
        unused.extend(unread.map(|(name, node)| declared(Declaration::Variable, name, node)));
    }
    // What a compiler added for itself has no place in the source.
    let has_source = shader.binary.is_none() || inspection.ast.is_ok();
    unused.retain(|found| found.kind != Declaration::Variable || found.span.is_some() || !has_source);
    unused
}

/// Not what we or a compiler declared on the user's behalf.
fn is_the_users(shader: &Shader, global: Handle<GlobalVariable>) -> bool {
    let (module, name) = (&shader.ir.module, shader.ir.names().global(global));
    let declaration = &module.global_variables[global];
    let is_half_of = |(_, image): (_, &GlobalVariable)| {
        image.binding == declaration.binding && image.name.as_deref() == name.strip_suffix("_sampler")
    };
    match bindings::resource(module, global) {
        _ if shader.is_wgsl() => true,
        Some(Resource::Sampler) if module.global_variables.iter().any(is_half_of) => false,
        Some(_) => shader.inspection.hints.home != Home::Shadertoy,
        None => declaration.name.as_ref().is_some_and(|name| !name.is_empty() && !name.starts_with("gl_")),
    }
}

/// glslang writes no function that is never called.
fn dropped_functions(shader: &Shader) -> Vec<Unused> {
    let inspection = shader.inspection;
    let (Ok(ast), Some(binary)) = (&inspection.ast, &shader.binary) else { return Vec::new() };
    let written: FxHashSet<_> = binary.debug_names().collect();
    let dropped = ast.functions().filter_map(|(mangled, row)| {
        let name = mangled.split('(').next()?;
        let is_entry = inspection.other_entries.iter().any(|(other, _)| other == name);
        (!written.contains(mangled) && !written.contains(name) && !is_entry).then(|| Unused {
            kind: Declaration::Function,
            name: name.to_owned(),
            function: None,
            span: row.range.and_then(|range| inspection.sources.locate(range)),
            node: None,
        })
    });
    dropped.collect()
}

/// Variables that are at most stored to, and `let` values that nothing names again.
fn unread(id: FunctionId, function: &Function) -> Vec<(String, Node)> {
    let expressions = &function.expressions;
    let (mut is_used, mut is_read) =
        (vec![false; expressions.len()], vec![false; function.local_variables.len()]);
    let mut note = |operand: walk::Expr, reads: bool| {
        is_used[operand.index()] = true;
        if reads
            && let Expression::LocalVariable(local) = expressions[walk::access_root(expressions, operand)]
        {
            is_read[local.index()] = true;
        }
    };
    for (_, expression) in expressions.iter() {
        walk::operands(expression, |field, &operand| note(operand, field != "base"));
    }
    walk::statements(&function.body, &mut |_, statement, _| {
        let is_store = matches!(statement, Statement::Store { .. });
        walk::statement_operands(statement, |field, &operand| note(operand, !is_store || field != "pointer"));
    });
    function.local_variables.iter().filter_map(|(_, local)| local.init).for_each(|init| note(init, true));

    let variables = function.local_variables.iter().filter(|(handle, _)| !is_read[handle.index()]);
    let variables =
        variables.filter_map(|(handle, local)| Some((local.name.clone()?, Node::Local(id, handle))));
    let values = function.named_expressions.iter().filter(|&(&handle, name)| {
        !is_used[handle.index()]
            && name != "phony"
            && !matches!(expressions[handle], Expression::FunctionArgument(_))
    });
    let values = values.map(|(&handle, name)| (name.clone(), id.expression(handle)));
    variables.chain(values).filter(|(name, _)| !name.is_empty() && !name.starts_with('_')).collect()
}
