//! A module that can be edited, and whose instructions remember where they came from.

use rspirv::spirv::{BuiltIn, Decoration, ExecutionModel, GlslStd450Op, Op, SourceLanguage, StorageClass};
use rustc_hash::{FxHashMap, FxHashSet};

use super::remarks::Remarks;
use super::{Origins, unsupported};
use crate::Diagnostic;
use crate::spirv::binary::{self, Binary, HEADER_WORDS};
use crate::spirv::grammar;

#[derive(Clone, Debug)]
pub(super) struct Instruction {
    pub(super) op: Op,
    pub(super) operands: Vec<u32>,
    pub(super) origin: Option<u32>,
}

impl Instruction {
    pub(super) fn new(op: Op, operands: &[u32]) -> Self {
        Self { op, operands: operands.to_vec(), origin: None }
    }

    pub(super) fn result(&self) -> Option<u32> {
        self.operands.get(grammar::result_position(self.op as u16)?).copied()
    }

    /// The result's id and its type's.
    fn typed_result(&self) -> Option<(u32, u32)> {
        (grammar::result_position(self.op as u16)? == 1).then(|| (self.operands[1], self.operands[0]))
    }

    /// Where an `OpEntryPoint`'s variables start.
    pub(super) fn interface_start(&self) -> usize {
        2 + binary::string(&self.operands[2..]).1
    }

    /// naga's reader takes these lists without moving the offset that its spans count.
    fn words_that_naga_skips(&self) -> usize {
        match self.op {
            Op::EntryPoint => self.operands.len() - self.interface_start(),
            Op::ExecutionMode | Op::TypeFunction => self.operands.len() - 2,
            _ => 0,
        }
    }

    pub(super) fn string(&self, index: usize) -> String {
        binary::string(&self.operands[index..]).0
    }
}

#[derive(Default)]
pub(super) struct Module {
    header: [u32; HEADER_WORDS],
    /// Capabilities, imports, entry points, execution modes and sources.
    pub(super) preamble: Vec<Instruction>,
    pub(super) names: Remarks,
    pub(super) annotations: Remarks,
    /// One is removed by making it `OpNop`. They are put in order when the module is written.
    pub(super) declarations: Vec<Instruction>,
    pub(super) functions: Vec<Vec<Instruction>>,
    declared_at: FxHashMap<u32, usize>,
    types: FxHashMap<u32, u32>,
    /// Where a search last found each content. Passes edit declarations, so it may have changed.
    found_at: FxHashMap<(Op, Vec<u32>), usize>,
}

impl Module {
    pub(super) fn new(binary: &Binary, origin: impl Fn(usize) -> Option<u32>) -> Result<Self, Diagnostic> {
        let mut module = Self::default();
        module.header.copy_from_slice(&binary.words[..HEADER_WORDS]);
        for (index, instruction) in binary.iter().enumerate() {
            let op = instruction
                .op()
                .ok_or_else(|| unsupported(format!("it does not know the opcode {}", instruction.opcode)))?;
            let instruction =
                Instruction { op, operands: instruction.operands.to_vec(), origin: origin(index) };
            module.types.extend(instruction.typed_result());
            match (op, module.functions.last_mut()) {
                (Op::Line | Op::NoLine | Op::Nop, _) => {}
                (Op::Function, _) => module.functions.push(vec![instruction]),
                (_, Some(function)) => function.push(instruction),
                (Op::Name | Op::MemberName, _) => module.names.push(instruction),
                _ if op.is_annotation() => module.annotations.push(instruction),
                (Op::ExtInstImport | Op::String, _) => module.preamble.push(instruction),
                _ if instruction.result().is_some() => module.add_declaration(instruction),
                _ => module.preamble.push(instruction),
            }
        }
        Ok(module)
    }

    pub(super) fn is_glslangs_hlsl(&self) -> bool {
        let is_hlsl = |instruction: &Instruction| {
            instruction.op == Op::Source && instruction.operands[0] == SourceLanguage::HLSL as u32
        };
        [8, 13].contains(&(self.header[2] >> 16)) && self.preamble.iter().any(is_hlsl)
    }

    pub(super) fn fresh_id(&mut self) -> u32 {
        self.header[3] += 1;
        self.header[3] - 1
    }

    fn add_declaration(&mut self, instruction: Instruction) {
        self.types.extend(instruction.typed_result());
        self.declared_at.extend(instruction.result().map(|id| (id, self.declarations.len())));
        self.declarations.push(instruction);
    }

    pub(super) fn declaration(&self, id: u32) -> Option<&Instruction> {
        Some(&self.declarations[*self.declared_at.get(&id)?])
    }

    pub(super) fn declaration_mut(&mut self, id: u32) -> &mut Instruction {
        &mut self.declarations[self.declared_at[&id]]
    }

    /// The operands after the result of a type, if it is such a one.
    pub(super) fn as_type(&self, id: u32, op: Op) -> Option<&[u32]> {
        self.declaration(id)
            .filter(|declaration| declaration.op == op)
            .map(|declaration| &declaration.operands[1..])
    }

    pub(super) fn type_of(&self, id: u32) -> u32 {
        self.types.get(&id).copied().unwrap_or_default()
    }

    pub(super) fn pointee(&self, pointer_type: u32) -> Option<u32> {
        Some(self.as_type(pointer_type, Op::TypePointer)?[1])
    }

    /// The scalar type of a scalar or a vector, and how many components it has.
    pub(super) fn components(&self, ty: u32) -> (u32, u32) {
        self.as_type(ty, Op::TypeVector).map_or((ty, 1), |vector| (vector[0], vector[1]))
    }

    /// The types of the parts of a struct, array or matrix.
    pub(super) fn parts(&self, ty: u32) -> Option<Vec<u32>> {
        let Instruction { op, operands, .. } = self.declaration(ty)?;
        match op {
            Op::TypeStruct => Some(operands[1..].to_vec()),
            Op::TypeMatrix => Some(vec![operands[1]; operands[2].min(4) as usize]),
            Op::TypeArray => Some(vec![
                operands[1];
                (*self.declaration(operands[2])?.operands.get(2)?).min(1 << 16)
                    as usize
            ]),
            _ => None,
        }
    }

    pub(super) fn new_type(&mut self, op: Op, operands: &[u32]) -> u32 {
        let id = self.fresh_id();
        self.add_declaration(Instruction::new(op, &[&[id], operands].concat()));
        id
    }

    /// The declaration with these operands, apart from its result.
    fn find(&mut self, op: Op, content: &[u32]) -> Option<u32> {
        let result = grammar::result_position(op as u16)?;
        let is_it = |other: &Instruction| {
            other.op == op
                && other.operands[..result] == content[..result]
                && other.operands[result + 1..] == content[result..]
        };
        let key = (op, content.to_vec());
        let known = self.found_at.get(&key).copied().filter(|&place| is_it(&self.declarations[place]));
        let place = known.or_else(|| self.declarations.iter().position(is_it))?;
        self.found_at.insert(key, place);
        Some(self.declarations[place].operands[result])
    }

    pub(super) fn ty(&mut self, op: Op, operands: &[u32]) -> u32 {
        self.find(op, operands).unwrap_or_else(|| self.new_type(op, operands))
    }

    pub(super) fn vector(&mut self, scalar: u32, count: u32) -> u32 {
        if count == 1 { scalar } else { self.ty(Op::TypeVector, &[scalar, count]) }
    }

    pub(super) fn pointer(&mut self, class: StorageClass, pointee: u32) -> u32 {
        self.ty(Op::TypePointer, &[class as u32, pointee])
    }

    pub(super) fn declare(&mut self, op: Op, ty: u32, operands: &[u32]) -> u32 {
        let id = self.fresh_id();
        self.add_declaration(Instruction::new(op, &[&[ty, id], operands].concat()));
        id
    }

    pub(super) fn unsigned(&mut self, value: u32) -> u32 {
        let ty = self.ty(Op::TypeInt, &[32, 0]);
        self.find(Op::Constant, &[ty, value]).unwrap_or_else(|| self.declare(Op::Constant, ty, &[value]))
    }

    pub(super) fn float(&mut self, value: f32) -> u32 {
        let ty = self.ty(Op::TypeFloat, &[32]);
        self.declare(Op::Constant, ty, &[value.to_bits()])
    }

    /// The id of GLSL's extended instructions, which are imported if need be.
    fn math_set(&mut self) -> u32 {
        const NAME: &str = "GLSL.std.450";
        let import =
            self.preamble.iter().find(|other| other.op == Op::ExtInstImport && other.string(1) == NAME);
        import.map(|import| import.operands[0]).unwrap_or_else(|| {
            let id = self.fresh_id();
            let at = self.preamble.partition_point(|other| other.op == Op::Capability);
            let operands = [vec![id], binary::string_words(NAME)].concat();
            self.preamble.insert(at, Instruction::new(Op::ExtInstImport, &operands));
            id
        })
    }

    pub(super) fn variable(&mut self, class: StorageClass, pointee: u32) -> u32 {
        let ty = self.pointer(class, pointee);
        self.declare(Op::Variable, ty, &[class as u32])
    }

    /// The variable of a built-in input, which is added if need be.
    pub(super) fn input(&mut self, built_in: BuiltIn, name: &str, ty: u32) -> u32 {
        let is_it = |&id: &u32| self.decoration(&[id], Decoration::BuiltIn) == Some(vec![built_in as u32]);
        let stage = (built_in == BuiltIn::FragCoord).then_some(ExecutionModel::Fragment);
        let found = self.variables().into_iter().map(|(id, _)| id).find(is_it);
        found.unwrap_or_else(|| self.add_built_in(built_in, name, StorageClass::Input, ty, stage))
    }

    pub(super) fn four_floats(&mut self) -> u32 {
        let float = self.ty(Op::TypeFloat, &[32]);
        self.vector(float, 4)
    }

    /// A new variable, in the interface of every entry point of one stage, or of all.
    pub(super) fn add_built_in(
        &mut self,
        built_in: BuiltIn,
        name: &str,
        class: StorageClass,
        ty: u32,
        stage: Option<ExecutionModel>,
    ) -> u32 {
        let variable = self.variable(class, ty);
        self.set_name(&[variable], name);
        self.decorate(&[variable], Decoration::BuiltIn, &[built_in as u32]);
        let entries = self.preamble.iter_mut().filter(|entry| {
            entry.op == Op::EntryPoint && stage.is_none_or(|stage| entry.operands[0] == stage as u32)
        });
        entries.for_each(|entry| entry.operands.push(variable));
        variable
    }

    /// Each global variable's id and the type that it holds.
    pub(super) fn variables(&self) -> Vec<(u32, u32)> {
        let variables = self.declarations.iter().filter(|declaration| declaration.op == Op::Variable);
        variables
            .filter_map(|variable| Some((variable.operands[1], self.pointee(variable.operands[0])?)))
            .collect()
    }

    /// `target` is an id, or an id and a member.
    pub(super) fn name(&self, target: &[u32]) -> String {
        self.names.about(target).next().map(|name| name.string(target.len())).unwrap_or_default()
    }

    pub(super) fn set_name(&mut self, target: &[u32], name: &str) {
        self.names.push(Instruction::new(
            if target.len() == 1 { Op::Name } else { Op::MemberName },
            &[target, &binary::string_words(name)].concat(),
        ));
    }

    /// The decoration's own operands.
    pub(super) fn decoration(&self, target: &[u32], decoration: Decoration) -> Option<Vec<u32>> {
        let (op, start) = (
            if target.len() == 1 { Op::Decorate } else { Op::MemberDecorate },
            [target, &[decoration as u32]].concat(),
        );
        self.annotations
            .about(target)
            .filter(|other| other.op == op)
            .find_map(|other| other.operands.strip_prefix(&*start))
            .map(<[_]>::to_vec)
    }

    pub(super) fn decorate(&mut self, target: &[u32], decoration: Decoration, operands: &[u32]) {
        let op = if target.len() == 1 { Op::Decorate } else { Op::MemberDecorate };
        self.annotations.push(Instruction::new(op, &[target, &[decoration as u32], operands].concat()));
    }

    pub(super) fn undecorate(&mut self, id: u32, decoration: Decoration) {
        self.annotations.remove_about(&[id], |other| {
            other.op == Op::Decorate && other.operands.starts_with(&[id, decoration as u32])
        });
    }

    /// Replaces each instruction of each function by whatever `replace` adds.
    pub(super) fn rewrite(&mut self, mut replace: impl FnMut(&mut Code, Instruction)) {
        for index in 0..self.functions.len() {
            let function = std::mem::take(&mut self.functions[index]);
            let (function_id, result_type) = (function[0].operands[1], function[0].operands[0]);
            let start = function.iter().position(|other| {
                !matches!(other.op, Op::Function | Op::FunctionParameter | Op::Label | Op::Variable)
            });
            let mut code = Code {
                written: Vec::with_capacity(function.len()),
                module: self,
                origin: None,
                function: function_id,
                result_type,
                is_at_start: false,
            };
            for (place, instruction) in function.into_iter().enumerate() {
                (code.origin, code.is_at_start) = (instruction.origin, Some(place) == start);
                replace(&mut code, instruction);
            }
            self.functions[index] = code.written;
        }
    }

    /// The declarations, each after those that it refers to.
    fn ordered_declarations(&self) -> Vec<&Instruction> {
        fn visit<'a>(
            module: &'a Module,
            declaration: &'a Instruction,
            seen: &mut FxHashSet<u32>,
            ordered: &mut Vec<&'a Instruction>,
        ) {
            if declaration.result().is_none_or(|id| !seen.insert(id)) {
                return;
            }
            let operands = &declaration.operands[..];
            let referred = match declaration.op {
                Op::TypeInt | Op::TypeFloat => Vec::new(),
                Op::TypeVector | Op::TypeMatrix | Op::TypeImage => vec![operands[1]],
                Op::TypePointer => vec![operands[2]],
                Op::Constant | Op::SpecConstant => vec![operands[0]],
                Op::Variable => [&operands[..1], &operands[3..]].concat(),
                _ => operands.to_vec(),
            };
            referred
                .iter()
                .filter_map(|&id| module.declaration(id))
                .for_each(|other| visit(module, other, seen, ordered));
            ordered.push(declaration);
        }

        let (mut seen, mut ordered) = (FxHashSet::default(), Vec::new());
        self.declarations.iter().for_each(|declaration| visit(self, declaration, &mut seen, &mut ordered));
        ordered
    }

    pub(super) fn into_words(self) -> (Vec<u32>, Origins) {
        let (mut words, mut origins, mut uncounted) = (self.header.to_vec(), Vec::new(), 0);
        let sections = self.preamble.iter().chain(self.names.iter()).chain(self.annotations.iter());
        for instruction in sections.chain(self.ordered_declarations()).chain(self.functions.iter().flatten())
        {
            origins.push(((words.len() - uncounted) as u32 * 4, instruction.origin));
            uncounted += instruction.words_that_naga_skips();
            binary::encode(instruction.op, &instruction.operands, &mut words);
        }
        (words, origins)
    }
}

/// A function that is being rewritten. What is added stands for the instruction at hand.
pub(super) struct Code<'a> {
    pub(super) module: &'a mut Module,
    pub(super) function: u32,
    pub(super) result_type: u32,
    /// Whether the instruction at hand is the first after the function's variables.
    pub(super) is_at_start: bool,
    written: Vec<Instruction>,
    origin: Option<u32>,
}

impl Code<'_> {
    pub(super) fn keep(&mut self, instruction: Instruction) {
        self.module.types.extend(instruction.typed_result());
        self.written.push(instruction);
    }

    pub(super) fn push(&mut self, op: Op, operands: &[u32]) {
        self.keep(Instruction { op, operands: operands.to_vec(), origin: self.origin });
    }

    /// Returns its new id.
    pub(super) fn add(&mut self, op: Op, ty: u32, operands: &[u32]) -> u32 {
        let id = self.module.fresh_id();
        self.push(op, &[&[ty, id], operands].concat());
        id
    }

    pub(super) fn math(&mut self, function: GlslStd450Op, ty: u32, arguments: &[u32]) -> u32 {
        let set = self.module.math_set();
        self.add(Op::ExtInst, ty, &[&[set, function as u32], arguments].concat())
    }

    /// Has what `write` adds stand for `origin` instead.
    pub(super) fn on_behalf_of(&mut self, origin: Option<u32>, write: impl FnOnce(&mut Self)) {
        let own = std::mem::replace(&mut self.origin, origin);
        write(self);
        self.origin = own;
    }
}
