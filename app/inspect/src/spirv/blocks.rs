//! Reads memory layouts from a binary's own decorations.

use std::sync::Arc;

use naga::ScalarKind;
use rspirv::spirv::{Decoration, Op, StorageClass};
use rustc_hash::FxHashMap;

use super::Structure;
use super::binary::Instruction;
use crate::ir::{Ir, Node};
use crate::memory::{Array, Buffer, Matrix, Member, Root, Rules, Scalar, Shape, Space, Struct, Types};

/// SPIR-V's own limit on nested structs.
const DEEPEST: u32 = 255;

pub(crate) struct Blocks<'a> {
    structure: Structure<'a>,
    ir: Option<&'a Ir>,
    structs: FxHashMap<(u32, Rules), Option<Arc<Struct>>>,
}

impl<'a> Blocks<'a> {
    pub(crate) fn new(structure: Structure<'a>, ir: Option<&'a Ir>) -> Self {
        Self { structure, ir, structs: FxHashMap::default() }
    }

    fn definition(&self, id: u32) -> Option<Instruction<'a>> {
        self.structure.listing.decoder.definition(id)
    }

    /// As the other panes name it, if naga could read the module.
    fn name(&self, id: u32) -> Option<String> {
        let listing = self.structure.listing;
        let in_ir = || match listing.links(self.ir?).owner(listing.definition(id)? as usize)? {
            node @ (Node::Type(_) | Node::Global(_)) => Some(self.ir?.names().node(node)),
            _ => None,
        };
        in_ir().or_else(|| self.structure.name(id).map(str::to_owned))
    }

    fn root(&self, index: usize) -> Option<Root<u32>> {
        let (structure, declaration) = (&self.structure, self.structure.get(index));
        if declaration.is(Op::TypePointer)
            && declaration.operand(1) == StorageClass::PhysicalStorageBuffer as u32
        {
            return Some(Root { ty: declaration.operand(2), buffer: None });
        }
        let id = declaration.is(Op::Variable).then(|| declaration.operand(1))?;
        let pointee = self.definition(self.definition(declaration.operand(0))?.operand(2));
        let element = |ty: &Instruction<'a>| {
            self.definition(ty.operand(1)).filter(|_| ty.is(Op::TypeArray) || ty.is(Op::TypeRuntimeArray))
        };
        let ty = std::iter::successors(pointee, element).take(DEEPEST as usize).last()?.operand(0);
        let decoration = |id, decoration| structure.decoration(id, None, decoration);
        let space = match StorageClass::from_u32(declaration.operand(2))? {
            StorageClass::Uniform if decoration(ty, Decoration::BufferBlock).is_none() => Space::Uniform,
            StorageClass::Uniform | StorageClass::StorageBuffer => Space::Storage,
            StorageClass::PushConstant => Space::Immediate,
            StorageClass::ShaderRecordBufferKHR => Space::ShaderRecord,
            _ => return None,
        };
        let buffer = Buffer {
            name: self.name(id).or_else(|| self.name(ty)).unwrap_or_else(|| format!("%{id}")),
            space,
            group: decoration(id, Decoration::DescriptorSet),
            binding: decoration(id, Decoration::Binding),
        };
        Some(Root { ty, buffer: Some(buffer) })
    }

    fn scalar(&self, id: u32) -> Option<Scalar> {
        let ty = self.definition(id)?;
        let (kind, bits) = match ty.op()? {
            Op::TypeFloat => (ScalarKind::Float, ty.operand(1)),
            Op::TypeInt if ty.operand(2) == 0 => (ScalarKind::Uint, ty.operand(1)),
            Op::TypeInt => (ScalarKind::Sint, ty.operand(1)),
            Op::TypePointer => (ScalarKind::Uint, 64),
            _ => return None,
        };
        matches!(bits, 8 | 16 | 32 | 64).then_some(Scalar { kind, width: u64::from(bits / 8) })
    }

    fn vector(&self, id: u32) -> Option<(Scalar, u64)> {
        let ty = self.definition(id).filter(|ty| ty.is(Op::TypeVector))?;
        Some((self.scalar(ty.operand(1))?, ty.operand(2).into()))
    }

    /// A matrix's stride and order are decorations of the member that it is in.
    fn shape(&mut self, id: u32, member: (u32, u32), rules: Rules, depth: u32) -> Option<Shape> {
        let ty = self.definition(id).filter(|_| depth < DEEPEST)?;
        let of_member = |decoration| self.structure.decoration(member.0, Some(member.1), decoration);
        Some(match ty.op()? {
            Op::TypeVector => self.vector(id).map(|(scalar, length)| Shape::Vector(scalar, length))?,
            Op::TypeMatrix => {
                let (scalar, rows) = self.vector(ty.operand(1))?;
                Shape::Matrix(Matrix {
                    scalar,
                    columns: ty.operand(2).into(),
                    rows,
                    stride: of_member(Decoration::MatrixStride)?.into(),
                    is_row_major: of_member(Decoration::RowMajor).is_some(),
                })
            }
            Op::TypeArray | Op::TypeRuntimeArray => {
                let length = self.definition(ty.operand(2));
                let length = length.filter(|length| length.is(Op::Constant) || length.is(Op::SpecConstant));
                Shape::Array(Array {
                    length: length.map(|length| length.operand(2).into()),
                    stride: self.structure.decoration(id, None, Decoration::ArrayStride)?.into(),
                    element: Arc::new(self.shape(ty.operand(1), member, rules, depth + 1)?),
                })
            }
            Op::TypeStruct => Shape::Struct(self.nested(id, rules, depth + 1)?),
            _ => Shape::Scalar(self.scalar(id)?),
        })
    }

    fn nested(&mut self, id: u32, rules: Rules, depth: u32) -> Option<Arc<Struct>> {
        if let Some(known) = self.structs.get(&(id, rules)) {
            return known.clone();
        }
        // A malformed struct that holds itself finds this.
        self.structs.insert((id, rules), None);
        let types = self.definition(id).filter(|ty| ty.is(Op::TypeStruct))?.operands.get(1..)?;
        let member = |(index, &ty)| {
            Some(Member {
                name: self
                    .structure
                    .member_name(id, index)
                    .map_or_else(|| format!("member_{index}"), str::to_owned),
                offset: self.structure.decoration(id, Some(index), Decoration::Offset)?.into(),
                shape: self.shape(ty, (id, index), rules, depth)?,
            })
        };
        let members = (0..).zip(types).map(member).collect::<Option<_>>()?;
        let name = self.name(id).unwrap_or_else(|| format!("_struct_{id}"));
        let read = Some(Arc::new(rules.measure(name, members)));
        self.structs.insert((id, rules), read.clone());
        read
    }
}

impl Types for Blocks<'_> {
    type Id = u32;

    fn roots(&self) -> Vec<Root<u32>> {
        self.structure.declarations().filter_map(|index| self.root(index)).collect()
    }

    fn read(&mut self, root: &Root<u32>, rules: Rules) -> Option<Arc<Struct>> {
        self.nested(root.ty, rules, 0)
    }
}
