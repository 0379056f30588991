//! Row-major matrices, which is how HLSL's lie in SPIR-V. naga transposes only some loads, no stores,
//! and cannot lay out those that are not square.
//!
//! A buffer gets types that describe its bytes, with each such matrix transposed. Loads and stores convert.

use rspirv::spirv::{Decoration, Op, StorageClass};
use rustc_hash::{FxHashMap, FxHashSet};

use super::module::{Code, Instruction, Module};

/// A type as the shader's values have it, and as the buffer does.
#[derive(Clone, Copy, PartialEq)]
struct View {
    value: u32,
    stored: u32,
    /// Whether the member that it lies in is row-major.
    is_row_major: bool,
}

#[derive(Clone)]
struct Place {
    pointer: u32,

    view: View,
    /// A column of the matrix that `pointer` points to, which does not lie in one piece.
    column: Option<u32>,
}

/// For each struct, the members that are row-major.
type Marked = FxHashSet<[u32; 2]>;

pub(super) fn transpose(module: &mut Module) {
    let is_mark = |annotation: &Instruction| {
        annotation.op == Op::MemberDecorate && annotation.operands[2] == Decoration::RowMajor as u32
    };
    let marked: Marked = module
        .annotations
        .iter()
        .filter(|annotation| is_mark(annotation))
        .map(|mark| [mark.operands[0], mark.operands[1]])
        .collect();
    if marked.is_empty() {
        return;
    }
    module.annotations.retain(|annotation| !is_mark(annotation));
    let (mut stored_types, mut places) = (FxHashMap::default(), FxHashMap::default());
    for (variable, value) in module.variables() {
        let class = module.declaration_mut(variable).operands[2];
        if [StorageClass::Uniform, StorageClass::StorageBuffer, StorageClass::PushConstant]
            .iter()
            .any(|&buffer| buffer as u32 == class)
        {
            let stored = stored_type(module, &marked, &mut stored_types, value, false);
            module.declaration_mut(variable).operands[0] = module.ty(Op::TypePointer, &[class, stored]);
            places.insert(
                variable,
                Place { pointer: variable, view: View { value, stored, is_row_major: false }, column: None },
            );
        }
    }
    // Values have no layout, and an unused type goes if it has no name.
    let replaced: FxHashSet<_> = stored_types
        .iter()
        .filter(|&(&(value, _), &stored)| stored != value)
        .map(|(&(value, _), _)| value)
        .collect();
    let is_replaced = |id: u32| replaced.contains(&id);
    module.annotations.retain(|annotation| !is_replaced(annotation.operands[0]));
    module.names.retain(|name| name.op != Op::Name || !is_replaced(name.operands[0]));

    module.rewrite(|code, instruction| match (instruction.op, &instruction.operands[..]) {
        (Op::AccessChain | Op::InBoundsAccessChain | Op::CopyObject, &[_, id, base, ref indices @ ..])
            if let Some(base) = places.get(&base).cloned() =>
        {
            let place = indices.iter().fold(base, |place, &index| place.step(code, &marked, index));
            let ty = code.module.type_of(place.pointer);
            code.push(Op::CopyObject, &[ty, id, place.pointer]);
            places.insert(id, place);
        }
        (Op::Load, &[ty, id, from, ..])
            if let Some(place) =
                places.get(&from).filter(|place| place.needs_converting(code.module, &marked)) =>
        {
            let value = place.load(code, &marked, ty);
            code.push(Op::CopyObject, &[ty, id, value]);
        }
        (Op::Store, &[to, value, ..])
            if let Some(place) =
                places.get(&to).filter(|place| place.needs_converting(code.module, &marked)) =>
        {
            place.store(code, &marked, value)
        }
        _ => code.keep(instruction),
    });
}

/// A square matrix stays the type that it is.
fn stored_type(
    module: &mut Module,
    marked: &Marked,
    known: &mut FxHashMap<(u32, bool), u32>,
    ty: u32,
    is_row_major: bool,
) -> u32 {
    let Some(Instruction { op, mut operands, origin }) = module.declaration(ty).cloned() else { return ty };
    let is_row_major = is_row_major && op != Op::TypeStruct;
    if let Some(&stored) = known.get(&(ty, is_row_major)) {
        return stored;
    }
    let before = operands.clone();
    match op {
        Op::TypeMatrix if is_row_major => {
            let (scalar, rows) = module.components(operands[1]);
            let column = module.vector(scalar, operands[2]);
            return module.ty(Op::TypeMatrix, &[column, rows]);
        }
        Op::TypeArray | Op::TypeRuntimeArray => {
            operands[1] = stored_type(module, marked, known, operands[1], is_row_major)
        }
        Op::TypeStruct => {
            for (member, part) in (0..).zip(&mut operands[1..]) {
                *part = stored_type(module, marked, known, *part, marked.contains(&[ty, member]));
            }
        }
        _ => {}
    }
    let stored = if operands == before { ty } else { module.new_type(op, &operands[1..]) };
    if stored != ty {
        module.declaration_mut(stored).origin = origin;
        for section in [&mut module.names, &mut module.annotations] {
            section.copy(ty, stored, operands.len() as u32);
        }
    }
    known.insert((ty, is_row_major), stored);
    stored
}

impl View {
    fn is_transposed(self, module: &Module) -> bool {
        self.is_row_major && module.as_type(self.value, Op::TypeMatrix).is_some()
    }

    /// `member` only matters for a struct.
    fn part(self, module: &Module, marked: &Marked, member: u32) -> Self {
        let is_struct = module.as_type(self.value, Op::TypeStruct).is_some();
        let of = |ty| {
            let place = 1 + if is_struct { member as usize } else { 0 };
            module.declaration(ty).and_then(|whole| whole.operands.get(place).copied()).unwrap_or(ty)
        };
        let is_row_major = if is_struct { marked.contains(&[self.value, member]) } else { self.is_row_major };
        Self { value: of(self.value), stored: of(self.stored), is_row_major }
    }

    fn holds_transposed(self, module: &Module, marked: &Marked) -> bool {
        let parts = match module.declaration(self.value) {
            Some(Instruction { op: Op::TypeStruct, operands, .. }) => operands.len() as u32 - 1,
            Some(Instruction { op: Op::TypeArray, .. }) => 1,
            _ => 0,
        };
        self.is_transposed(module)
            || (0..parts).any(|member| self.part(module, marked, member).holds_transposed(module, marked))
    }

    fn convert(self, code: &mut Code, marked: &Marked, from: u32, is_loaded: bool) -> u32 {
        let [source, result] = [is_loaded, !is_loaded]
            .map(|is_stored| move |view: Self| if is_stored { view.stored } else { view.value });
        if !self.holds_transposed(code.module, marked) {
            return from;
        } else if self.is_transposed(code.module) {
            return code.add(Op::Transpose, result(self), &[from]);
        }
        let count = code.module.parts(self.value).unwrap_or_default().len() as u32;
        let part = |member| {
            let view = self.part(code.module, marked, member);
            let part = code.add(Op::CompositeExtract, source(view), &[from, member]);
            view.convert(code, marked, part, is_loaded)
        };
        let parts: Vec<_> = (0..count).map(part).collect();
        code.add(Op::CompositeConstruct, result(self), &parts)
    }
}

impl Place {
    fn needs_converting(&self, module: &Module, marked: &Marked) -> bool {
        self.column.is_some() || self.view.holds_transposed(module, marked)
    }

    fn chain(&self, code: &mut Code, pointee: u32, indices: &[u32]) -> u32 {
        // naga takes the class from the variable, and allows only this one to point to any array.
        let ty = code.module.pointer(StorageClass::StorageBuffer, pointee);
        code.add(Op::AccessChain, ty, &[&[self.pointer], indices].concat())
    }

    /// The type of one number of the matrix, and how many rows the shader takes it to have.
    fn rows(&self, module: &Module) -> (u32, u32) {
        module.components(module.as_type(self.view.value, Op::TypeMatrix).map_or(0, |matrix| matrix[0]))
    }

    fn step(self, code: &mut Code, marked: &Marked, index: u32) -> Self {
        match self.column {
            None if self.view.is_transposed(code.module) => Self { column: Some(index), ..self },
            Some(column) => {
                let (scalar, _) = self.rows(code.module);
                let view = View { value: scalar, stored: scalar, is_row_major: false };
                Self { pointer: self.chain(code, scalar, &[index, column]), view, column: None }
            }
            None => {
                let member =
                    code.module.declaration(index).and_then(|constant| constant.operands.get(2).copied());
                let view = self.view.part(code.module, marked, member.unwrap_or(0));
                Self { pointer: self.chain(code, view.stored, &[index]), view, ..self }
            }
        }
    }

    fn numbers_of(&self, code: &mut Code, column: u32) -> Vec<u32> {
        let (scalar, rows) = self.rows(code.module);
        (0..rows)
            .map(|row| {
                let row = code.module.unsigned(row);
                self.chain(code, scalar, &[row, column])
            })
            .collect()
    }

    fn load(&self, code: &mut Code, marked: &Marked, ty: u32) -> u32 {
        let Some(column) = self.column else {
            let stored = code.add(Op::Load, self.view.stored, &[self.pointer]);
            return self.view.convert(code, marked, stored, true);
        };
        let (scalar, _) = self.rows(code.module);
        let numbers: Vec<_> = self
            .numbers_of(code, column)
            .into_iter()
            .map(|pointer| code.add(Op::Load, scalar, &[pointer]))
            .collect();
        code.add(Op::CompositeConstruct, ty, &numbers)
    }

    fn store(&self, code: &mut Code, marked: &Marked, value: u32) {
        let Some(column) = self.column else {
            let stored = self.view.convert(code, marked, value, false);
            return code.push(Op::Store, &[self.pointer, stored]);
        };
        let (scalar, _) = self.rows(code.module);
        for (row, pointer) in (0..).zip(self.numbers_of(code, column)) {
            let number = code.add(Op::CompositeExtract, scalar, &[value, row]);
            code.push(Op::Store, &[pointer, number]);
        }
    }
}
