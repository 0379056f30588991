//! Finds the instructions that naga wrote for types and constants, by what they declare.

use naga::{Arena, ArraySize, Expression, Literal, Module, Scalar, ScalarKind, Type, TypeInner};
use rspirv::spirv::Op;
use rustc_hash::FxHashMap;

use super::binary::Binary;
use crate::ir::walk::Expr;

pub(super) struct Declarations<'a> {
    module: &'a Module,
    /// By opcode followed by the operands without the result.
    by_content: FxHashMap<Vec<u32>, u32>,
    structs_by_name: FxHashMap<String, u32>,
    pub(super) names: FxHashMap<u32, String>,
}

impl<'a> Declarations<'a> {
    pub(super) fn new(binary: &Binary, module: &'a Module) -> Self {
        let mut found = Self {
            module,
            by_content: FxHashMap::default(),
            structs_by_name: FxHashMap::default(),
            names: FxHashMap::default(),
        };
        for instruction in binary.module_scope() {
            let Some(op) = instruction.op() else { continue };
            if op == Op::Name {
                found.names.insert(instruction.operand(0), instruction.string(1));
            } else if let Some(id) = instruction.result().filter(|_| op.is_type() || op.is_constant()) {
                let (ty, rest) = instruction.operands.split_at(usize::from(op.is_constant()));
                found.by_content.entry([&[op as u32], ty, &rest[1..]].concat()).or_insert(id);
                if let (Op::TypeStruct, Some(name)) = (op, found.names.get(&id)) {
                    found.structs_by_name.entry(name.clone()).or_insert(id);
                }
            }
        }
        found
    }

    fn find(&self, op: Op, operands: &[u32]) -> Option<u32> {
        self.by_content.get(&[&[op as u32], operands].concat()).copied()
    }

    pub(super) fn ty(&self, ty: &Type) -> Option<u32> {
        match ty.inner {
            TypeInner::Struct { .. } => self.structs_by_name.get(ty.name.as_ref()?).copied(),
            ref inner => self.type_inner(inner),
        }
    }

    fn type_inner(&self, inner: &TypeInner) -> Option<u32> {
        match *inner {
            TypeInner::Scalar(scalar) | TypeInner::Atomic(scalar) => self.scalar(scalar),
            TypeInner::Vector { size, scalar } => {
                self.find(Op::TypeVector, &[self.scalar(scalar)?, size as u32])
            }
            TypeInner::Matrix { columns, rows, scalar } => self.find(
                Op::TypeMatrix,
                &[self.type_inner(&TypeInner::Vector { size: rows, scalar })?, columns as u32],
            ),
            TypeInner::Array { base, size: ArraySize::Constant(length), .. } => self.find(
                Op::TypeArray,
                &[self.ty(&self.module.types[base])?, self.literal(Literal::U32(length.get()))?],
            ),
            TypeInner::Array { base, .. } => {
                self.find(Op::TypeRuntimeArray, &[self.ty(&self.module.types[base])?])
            }
            TypeInner::Sampler { .. } => self.find(Op::TypeSampler, &[]),
            _ => None,
        }
    }

    fn scalar(&self, scalar: Scalar) -> Option<u32> {
        let bits = u32::from(scalar.width) * 8;
        match scalar.kind {
            ScalarKind::Sint => self.find(Op::TypeInt, &[bits, 1]),
            ScalarKind::Uint => self.find(Op::TypeInt, &[bits, 0]),
            ScalarKind::Float => self.find(Op::TypeFloat, &[bits]),
            ScalarKind::Bool => self.find(Op::TypeBool, &[]),
            ScalarKind::AbstractInt | ScalarKind::AbstractFloat => None,
        }
    }

    fn literal(&self, literal: Literal) -> Option<u32> {
        let ty = self.scalar(literal.scalar())?;
        let bits: u64 = match literal {
            Literal::Bool(value) => {
                return self.find(if value { Op::ConstantTrue } else { Op::ConstantFalse }, &[ty]);
            }
            Literal::F16(value) => value.to_bits().into(),
            Literal::F32(value) => value.to_bits().into(),
            Literal::F64(value) | Literal::AbstractFloat(value) => value.to_bits(),
            Literal::U16(value) => value.into(),
            Literal::U32(value) => value.into(),
            Literal::U64(value) => value,
            Literal::I16(value) => value as u64,
            Literal::I32(value) => value as u64,
            Literal::I64(value) | Literal::AbstractInt(value) => value as u64,
        };
        let words = [ty, bits as u32, (bits >> 32) as u32];
        self.find(Op::Constant, &words[..if literal.width() == 8 { 3 } else { 2 }])
    }

    /// The id of each expression that is written as a constant. `globals` is the same for the module's own arena.
    pub(super) fn constants(
        &self,
        arena: &Arena<Expression>,
        globals: Option<&[Option<u32>]>,
    ) -> Vec<Option<u32>> {
        let types = &self.module.types;
        let mut ids: Vec<Option<u32>> = Vec::with_capacity(arena.len());
        for (_, expression) in arena.iter() {
            let composite = |ty: Option<u32>, parts: &mut dyn Iterator<Item = Option<u32>>| {
                self.find(
                    Op::ConstantComposite,
                    &std::iter::once(ty).chain(parts).collect::<Option<Vec<_>>>()?,
                )
            };
            let known = |handle: Expr| ids[handle.index()];
            let id = match *expression {
                Expression::Literal(literal) => self.literal(literal),
                Expression::Constant(constant) => {
                    globals.unwrap_or(&ids)[self.module.constants[constant].init.index()]
                }
                Expression::ZeroValue(ty) => {
                    self.ty(&types[ty]).and_then(|ty| self.find(Op::ConstantNull, &[ty]))
                }
                Expression::Splat { size, value } => match arena[value] {
                    Expression::Literal(literal) => {
                        let ty = self.type_inner(&TypeInner::Vector { size, scalar: literal.scalar() });
                        composite(ty, &mut std::iter::repeat_n(known(value), size as usize))
                    }
                    _ => None,
                },
                Expression::Compose { ty, ref components }
                    if components.iter().all(|&part| known(part).is_some()) =>
                {
                    composite(
                        self.ty(&types[ty]),
                        &mut naga::proc::flatten_compose(ty, components, arena, types).map(known),
                    )
                }
                _ => None,
            };
            ids.push(id);
        }
        ids
    }
}
