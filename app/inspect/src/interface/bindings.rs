//! The bindings that an entry point reaches, and the calls that it reaches them through.

use naga::valid::GlobalUse;
use naga::{AddressSpace, Expression, GlobalVariable, Handle, ImageClass, Module, Statement, TypeInner};
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::Shader;
use crate::choices;
use crate::ir::{self, FunctionId, walk};

/// Every function of a long chain may use a binding, and their chains together would be quadratic.
const MOST_CHAINS: usize = 8;

choices! {
    Resource {
        Uniform = "uniform", Storage = "storage", Immediate = "immediate", Texture = "texture",
        StorageTexture = "storage texture", Sampler = "sampler", AccelerationStructure = "acceleration structure",
    }
}

#[derive(Serialize)]
pub struct BindingUse {
    pub name: String,
    pub kind: Resource,
    #[serde(rename = "type")]
    pub ty: String,
    pub group: Option<u32>,
    pub binding: Option<u32>,
    pub access: Vec<&'static str>,
    /// How many functions name it, the entry point included.
    pub users: usize,
    /// The shortest chain of calls to each of the nearest of those. The entry point's own is empty.
    pub through: Vec<Vec<Call>>,
    #[serde(skip)]
    pub global: Handle<GlobalVariable>,
}

#[derive(Serialize)]
#[serde(transparent)]
pub struct Call {
    pub name: String,
    #[serde(skip)]
    pub callee: FunctionId,
}

pub(super) struct CallGraph(FxHashMap<FunctionId, Vec<FunctionId>>);

/// A function, and the position of the one that first calls it.
pub(super) struct Reached {
    pub(super) function: FunctionId,
    caller: Option<usize>,
}

impl CallGraph {
    pub(super) fn new(module: &Module) -> Self {
        let callees = |function: &naga::Function| {
            let mut callees = Vec::new();
            walk::statements(&function.body, &mut |_, statement, _| {
                if let Statement::Call { function, .. } = statement {
                    callees.push(FunctionId::Regular(*function));
                }
            });
            callees
        };
        Self(ir::functions(module).map(|(id, function)| (id, callees(function))).collect())
    }

    /// Nearest first.
    pub(super) fn reached(&self, roots: impl IntoIterator<Item = FunctionId>) -> Vec<Reached> {
        let mut reached: Vec<_> =
            roots.into_iter().map(|function| Reached { function, caller: None }).collect();
        let mut seen = rustc_hash::FxHashSet::default();
        let mut next = 0;
        while let Some(caller) = reached.get(next) {
            let new = self.0[&caller.function].iter().filter(|&&callee| seen.insert(callee));
            reached.extend(new.map(|&function| Reached { function, caller: Some(next) }));
            next += 1;
        }
        reached
    }
}

/// The type of a global, or of each element of a binding array.
pub(super) fn element(module: &Module, global: Handle<GlobalVariable>) -> Handle<naga::Type> {
    let ty = module.global_variables[global].ty;
    if let TypeInner::BindingArray { base, .. } = module.types[ty].inner { base } else { ty }
}

pub(super) fn resource(module: &Module, global: Handle<GlobalVariable>) -> Option<Resource> {
    Some(match (module.global_variables[global].space, &module.types[element(module, global)].inner) {
        (AddressSpace::Uniform, _) => Resource::Uniform,
        (AddressSpace::Storage { .. }, _) => Resource::Storage,
        (AddressSpace::Immediate, _) => Resource::Immediate,
        (_, TypeInner::Image { class: ImageClass::Storage { .. }, .. }) => Resource::StorageTexture,
        (_, TypeInner::Image { .. }) => Resource::Texture,
        (_, TypeInner::Sampler { .. }) => Resource::Sampler,
        (_, TypeInner::AccelerationStructure { .. }) => Resource::AccelerationStructure,
        _ => return None,
    })
}

/// For each global that the functions name, the positions of those that do.
pub(super) fn users(module: &Module, reached: &[Reached]) -> FxHashMap<Handle<GlobalVariable>, Vec<usize>> {
    let mut users: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for (position, reached) in reached.iter().enumerate() {
        let function = reached.function.get(module);
        let mut name = |_, &operand: &walk::Expr| {
            if let Expression::GlobalVariable(global) = function.expressions[operand] {
                let known = users.entry(global).or_default();
                known.extend((known.last() != Some(&position)).then_some(position));
            }
        };
        function.expressions.iter().for_each(|(_, expression)| walk::operands(expression, &mut name));
        walk::statements(&function.body, &mut |_, statement, _| {
            walk::statement_operands(statement, &mut name)
        });
        // `_ = texture;` is a use, which puts the binding in the pipeline's layout.
        function.named_expressions.keys().for_each(|handle| name("", handle));
    }
    users
}

pub(super) fn used_by(shader: &Shader, entry: FunctionId) -> Vec<BindingUse> {
    let (module, names) = (&shader.ir.module, shader.ir.names());
    let reached = shader.calls.reached([entry]);
    let chain = |&user: &usize| {
        let steps = std::iter::successors(Some(&reached[user]), |step| Some(&reached[step.caller?]));
        // naga's SPIR-V reader calls the shader's own entry point from a wrapper.
        let is_wrapped = |step: &Reached| shader.binary.is_some() && step.caller == Some(0);
        let calls = steps.filter(|step| step.caller.is_some() && !is_wrapped(step));
        let mut calls: Vec<_> =
            calls.map(|step| Call { name: names.function(step.function), callee: step.function }).collect();
        calls.reverse();
        // glslang wraps an HLSL entry point once more.
        calls.drain(..usize::from(calls.first().is_some_and(|first| first.name == names.function(entry))));
        calls
    };
    let binding = |(global, users): (Handle<GlobalVariable>, Vec<usize>)| {
        let (declaration, uses) = (&module.global_variables[global], shader.ir.function_info(entry)[global]);
        let words = [(GlobalUse::READ, "read"), (GlobalUse::WRITE, "write"), (GlobalUse::ATOMIC, "atomic")];
        let access: Vec<_> =
            words.iter().filter(|(flag, _)| uses.contains(*flag)).map(|&(_, word)| word).collect();
        Some(BindingUse {
            kind: resource(module, global)?,
            name: names.global(global),
            ty: names.ty(declaration.ty),
            group: declaration.binding.map(|at| at.group),
            binding: declaration.binding.map(|at| at.binding),
            access: if access.is_empty() { vec!["query"] } else { access },
            users: users.len(),
            through: users.iter().take(MOST_CHAINS).map(chain).collect(),
            global,
        })
    };
    let mut bindings: Vec<_> = users(module, &reached).into_iter().filter_map(binding).collect();
    bindings.sort_by_key(|used| (used.group.is_none(), used.group, used.binding, used.global));
    bindings
}
