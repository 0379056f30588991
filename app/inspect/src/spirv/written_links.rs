//! Links the instructions that naga wrote to their nodes: by tag inside function bodies, and by
//! name or value for what naga hoists out of them.

use std::ops::Range;

use naga::{Expression, Function};
use rspirv::spirv::Op;
use rustc_hash::FxHashMap;

use super::InstructionLinks;
use super::binary::Binary;
use super::declarations::Declarations;
use super::operands::Decoder;
use crate::ir::{self, FunctionId, Ir, Node, walk};

/// What the instructions after an `OpLine` are written for.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Tag {
    pub(super) node: Option<Node>,
    /// The statement, where `node` is its result.
    pub(super) statement: Option<Node>,
    /// naga writes an access chain where it is used, and not where it is emitted.
    pub(super) pointer: Option<Node>,
}

struct WrittenFunction {
    instructions: Range<usize>,
    /// Where the first tag is. Absent for a helper that naga added.
    body: Option<usize>,
}

pub(super) struct Provenance {
    tags: Vec<Option<Tag>>,
    functions: Vec<WrittenFunction>,
    pub(super) remarks: FxHashMap<u32, &'static str>,
    pub(super) assumptions: Vec<String>,
}

impl Provenance {
    pub(super) fn new(binary: &Binary, tags: Vec<Option<Tag>>, assumptions: Vec<String>) -> Self {
        let mut functions = Vec::new();
        let mut remarks = FxHashMap::default();
        let mut helpers = Vec::new();
        let mut start = 0;
        for (index, instruction) in binary.iter().enumerate() {
            if instruction.is(Op::Function) {
                start = index;
            } else if instruction.is(Op::FunctionCall) && helpers.contains(&instruction.operand(2)) {
                remarks.insert(index as u32, "guard added by naga");
            } else if instruction.is(Op::FunctionEnd) {
                let body = (start..index).find(|&index| tags[index].is_some());
                if body.is_none() {
                    helpers.push(binary.get(start).operand(1));
                    remarks.insert(start as u32, "added by naga");
                }
                let zeroing =
                    (start..body.unwrap_or(start)).find(|&index| binary.get(index).is(Op::SelectionMerge));
                remarks.extend(zeroing.map(|index| (index as u32, "added by naga: zeroes workgroup memory")));
                functions.push(WrittenFunction { instructions: start..index + 1, body });
            }
        }
        Self { tags, functions, remarks, assumptions }
    }
}

struct Linker<'a> {
    decoder: &'a Decoder,
    ir: &'a Ir,
    declarations: Declarations<'a>,
    /// The id of each global variable.
    globals: Vec<Option<u32>>,
    owners: Vec<Option<Node>>,
    shared: Vec<(Node, u32)>,
}

pub(super) fn link(decoder: &Decoder, provenance: &Provenance, ir: &Ir) -> InstructionLinks {
    let declarations = Declarations::new(&decoder.binary, &ir.module);
    let owners = vec![None; decoder.binary.len()];
    let mut linker = Linker { decoder, ir, declarations, globals: Vec::new(), owners, shared: Vec::new() };
    let global_constants = linker.module_scope();
    for written in &provenance.functions {
        let Some(body) = written.body else { continue };
        let Some(id) = provenance.tags[body].and_then(|tag| tag.node?.function()) else { continue };
        linker.owners[written.instructions.clone()].fill(Some(Node::Function(id)));
        linker.body(&provenance.tags, body..written.instructions.end - 1);
        linker.prelude(id, written.instructions.start..body, &global_constants);
    }
    linker.share_access_chains();
    InstructionLinks::new(ir, linker.owners, &linker.shared)
}

impl Linker<'_> {
    fn share(&mut self, node: Node, id: Option<u32>) {
        self.shared.extend(id.and_then(|id| self.decoder.definition_index(id)).map(|index| (node, index)));
    }

    /// Returns the id of each global expression.
    fn module_scope(&mut self) -> Vec<Option<u32>> {
        let module = &self.ir.module;
        for (handle, ty) in module.types.iter() {
            self.share(Node::Type(handle), self.declarations.ty(ty));
        }
        let constants = self.declarations.constants(&module.global_expressions, None);
        for (handle, constant) in module.constants.iter() {
            self.share(Node::Constant(handle), constants[constant.init.index()]);
        }
        for (handle, declaration) in module.overrides.iter() {
            self.share(Node::Override(handle), declaration.init.and_then(|init| constants[init.index()]));
        }

        let mut variables = FxHashMap::default();
        for instruction in self.decoder.binary.module_scope() {
            if instruction.is(Op::Variable)
                && let Some(name) = self.declarations.names.get(&instruction.operand(1))
            {
                // An entry point's input may have a global's name, and comes later.
                variables.entry(name.clone()).or_insert(instruction.operand(1));
            }
        }
        for (handle, global) in module.global_variables.iter() {
            let id = global.name.as_ref().and_then(|name| variables.get(name)).copied();
            self.share(Node::Global(handle), id);
            self.globals.push(id);
        }
        constants
    }

    fn body(&mut self, tags: &[Option<Tag>], instructions: Range<usize>) {
        let mut tag = Tag::default();
        // A block belongs to whatever first refers to it.
        let mut labels = FxHashMap::default();
        for index in instructions {
            let instruction = self.decoder.binary.get(index);
            let targets = match instruction.op() {
                Some(Op::Branch | Op::SelectionMerge) => &instruction.operands[..1],
                Some(Op::LoopMerge) => &instruction.operands[..2],
                Some(Op::BranchConditional | Op::Switch) => &instruction.operands[1..],
                _ => &[],
            };
            let opening =
                if instruction.is(Op::Label) { labels.get(&instruction.operand(0)).copied() } else { None };
            tag = tags[index].or(opening).unwrap_or(tag);
            let step = if instruction.is(Op::Switch) { 2 } else { 1 };
            targets.iter().step_by(step).for_each(|&target| _ = labels.entry(target).or_insert(tag));

            self.owners[index] = tag.pointer.filter(|_| instruction.is(Op::AccessChain)).or(tag.node);
            self.shared.extend(tag.statement.map(|statement| (statement, index as u32)));
        }
    }

    fn prelude(&mut self, id: FunctionId, instructions: Range<usize>, global_constants: &[Option<u32>]) {
        let function = id.get(&self.ir.module);
        let binary = &self.decoder.binary;
        let arguments = self.arguments(id, function, instructions.clone());
        let locals = self.locals(id, function, instructions.clone());
        // naga loads each handle, and unwraps each wrapped buffer, once at the top.
        let is_access =
            |&index: &usize| binary.get(index).is(Op::Load) || binary.get(index).is(Op::AccessChain);
        let accesses: FxHashMap<_, _> =
            instructions.filter(is_access).map(|index| (binary.get(index).operand(2), index)).collect();

        let constants = self.declarations.constants(&function.expressions, Some(global_constants));
        for (handle, expression) in function.expressions.iter() {
            let node = id.expression(handle);
            let mut claim = |index: usize| match self.owners[index] {
                Some(Node::Function(_)) => self.owners[index] = Some(node),
                _ => self.shared.push((node, index as u32)),
            };
            match *expression {
                Expression::FunctionArgument(argument) => {
                    arguments[argument as usize].clone().for_each(claim)
                }
                Expression::LocalVariable(local) => locals[local.index()].into_iter().for_each(claim),
                Expression::GlobalVariable(global) => {
                    let variable = self.globals[global.index()];
                    match variable.and_then(|variable| accesses.get(&variable)) {
                        Some(&index) => claim(index),
                        None => self.share(node, variable),
                    }
                }
                Expression::Override(handle) => {
                    let init = self.ir.module.overrides[handle].init;
                    self.share(node, init.and_then(|init| global_constants[init.index()]));
                }
                _ => self.share(node, constants[handle.index()]),
            }
        }
    }

    /// The instructions that make each argument: a parameter, or an entry point's loads of its inputs.
    fn arguments(&self, id: FunctionId, function: &Function, mut prelude: Range<usize>) -> Vec<Range<usize>> {
        let mut next = |op| prelude.find(|&index| self.decoder.binary.get(index).is(op));
        let instructions = |argument: &naga::FunctionArgument| {
            let first =
                next(if matches!(id, FunctionId::Regular(_)) { Op::FunctionParameter } else { Op::Load })?;
            let is_struct = matches!(id, FunctionId::Entry(_)) && argument.binding.is_none();
            Some(first..if is_struct { next(Op::CompositeConstruct)? } else { first } + 1)
        };
        function.arguments.iter().map(instructions).map(Option::unwrap_or_default).collect()
    }

    /// The instruction that declares each local variable. Their ids, unlike their places, are in order.
    fn locals(&mut self, id: FunctionId, function: &Function, prelude: Range<usize>) -> Vec<Option<usize>> {
        let binary = &self.decoder.binary;
        let declared = prelude.filter(|&index| binary.get(index).is(Op::Variable));
        let mut variables: Vec<_> = declared.map(|index| (binary.get(index).operand(1), index)).collect();
        variables.sort_unstable();
        let mut variables = variables.into_iter();
        let mut locals = Vec::new();
        for (handle, local) in function.local_variables.iter() {
            let found =
                variables.find(|(variable, _)| self.declarations.names.get(variable) == local.name.as_ref());
            self.shared.extend(found.map(|(_, index)| (Node::Local(id, handle), index as u32)));
            locals.push(found.map(|(_, index)| index));
        }
        locals
    }

    /// One `OpAccessChain` does all of `a.b[i].c`, so the inner accesses share the outermost one's.
    fn share_access_chains(&mut self) {
        let mut chains: FxHashMap<Node, Vec<u32>> = FxHashMap::default();
        for (index, owner) in (0..).zip(&self.owners) {
            if let Some(owner) = owner.filter(|_| self.decoder.binary.get(index as usize).is(Op::AccessChain))
            {
                chains.entry(owner).or_default().push(index);
            }
        }
        for (id, function) in ir::functions(&self.ir.module) {
            let is_access = |&inner: &walk::Expr| walk::access_base(&function.expressions[inner]).is_some();
            for (handle, _) in function.expressions.iter() {
                let Some(chain) = chains.get(&id.expression(handle)) else { continue };
                for inner in walk::access_chain(&function.expressions, handle).skip(1).filter(is_access) {
                    self.shared.extend(chain.iter().map(|&index| (id.expression(inner), index)));
                }
            }
        }
    }
}
