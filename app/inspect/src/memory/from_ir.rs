//! Reads memory layouts from naga's IR, for the shaders that naga compiles itself.

use std::sync::Arc;

use naga::valid::TypeFlags;
use naga::{AddressSpace, ArraySize, Handle, Type, TypeInner};
use rustc_hash::FxHashMap;

use super::stated_aligns::stated_aligns;
use super::{Array, Buffer, Matrix, Member, Root, Rules, Scalar, Shape, Space, Struct, Types};
use crate::ir::{Ir, Names};
use crate::{Inspection, Language};

pub(super) struct IrTypes<'a> {
    ir: &'a Ir,
    /// WGSL gives every struct a layout. GLSL gives one only to those in a block.
    is_wgsl: bool,
    stated_aligns: FxHashMap<String, u64>,
    structs: FxHashMap<(Handle<Type>, Rules), Arc<Struct>>,
}

impl<'a> IrTypes<'a> {
    pub(super) fn new(inspection: &Inspection, ir: &'a Ir) -> Self {
        let is_wgsl = inspection.language != Language::Glsl;
        Self { ir, is_wgsl, stated_aligns: stated_aligns(&inspection.sources), structs: FxHashMap::default() }
    }

    fn shape(&mut self, handle: Handle<Type>, rules: Rules) -> Option<Shape> {
        let ir = self.ir;
        let convert = |scalar: naga::Scalar| Scalar { kind: scalar.kind, width: scalar.width.into() };
        Some(match ir.module.types[handle].inner {
            TypeInner::Scalar(scalar) | TypeInner::Atomic(scalar) => Shape::Scalar(convert(scalar)),
            TypeInner::Vector { size, scalar } => Shape::Vector(convert(scalar), size as u64),
            TypeInner::Matrix { columns, rows, scalar } => Shape::Matrix(Matrix {
                scalar: convert(scalar),
                columns: columns as u64,
                rows: rows as u64,
                stride: u64::from(ir.layouts[handle].size) / columns as u64,
                is_row_major: false,
            }),
            TypeInner::Array { base, size, stride } => Shape::Array(Array {
                element: Arc::new(self.shape(base, rules)?),
                length: if let ArraySize::Constant(length) = size { Some(length.get().into()) } else { None },
                stride: stride.into(),
            }),
            TypeInner::BindingArray { base, .. } => self.shape(base, rules)?,
            TypeInner::Struct { .. } if let Some(known) = self.structs.get(&(handle, rules)) => {
                Shape::Struct(known.clone())
            }
            TypeInner::Struct { ref members, span } => {
                let member = |(index, member): (usize, &naga::StructMember)| {
                    let (name, offset) = (Names::member(member, index), member.offset.into());
                    Some(Member { name, offset, shape: self.shape(member.ty, rules)? })
                };
                let members = members.iter().enumerate().map(member).collect::<Option<_>>()?;
                let mut read = rules.measure(ir.names().ty(handle), members);
                if self.is_wgsl && !read.is_open_ended() {
                    read.size = span.into();
                }
                // One that does not fit the size is in a branch that the preprocessor dropped.
                let stated = self
                    .stated_aligns
                    .get(&read.name)
                    .filter(|&&align| u64::from(span).is_multiple_of(align));
                read.align = read.align.max(stated.copied().unwrap_or(1));
                Shape::Struct(self.structs.entry((handle, rules)).or_insert(Arc::new(read)).clone())
            }
            _ => return None,
        })
    }

    /// Not a stage's inputs or outputs, nor the result of a built-in function.
    fn is_plain_struct(&self, handle: Handle<Type>) -> bool {
        let module = &self.ir.module;
        matches!(&module.types[handle].inner, TypeInner::Struct { members, .. }
            if members.iter().all(|member| member.binding.is_none()))
            && self.ir.info[handle].contains(TypeFlags::HOST_SHAREABLE)
            && module.types.get_span(handle).is_defined()
    }
}

impl Types for IrTypes<'_> {
    type Id = Handle<Type>;

    fn roots(&self) -> Vec<Root<Self::Id>> {
        let module = &self.ir.module;
        let buffers = module.global_variables.iter().filter_map(|(handle, global)| {
            let space = match global.space {
                AddressSpace::Uniform => Space::Uniform,
                AddressSpace::Storage { .. } => Space::Storage,
                AddressSpace::Immediate => Space::Immediate,
                _ => return None,
            };
            let (group, binding) = global.binding.map(|at| (at.group, at.binding)).unzip();
            let buffer = Buffer { name: self.ir.names().global(handle), space, group, binding };
            Some(Root { ty: global.ty, buffer: Some(buffer) })
        });
        let types = module.types.iter().map(|(handle, _)| handle);
        let loose = types.filter(|&handle| self.is_wgsl && self.is_plain_struct(handle));
        buffers.chain(loose.map(|ty| Root { ty, buffer: None })).collect()
    }

    /// A buffer that is no struct reads as one with a single member.
    fn read(&mut self, root: &Root<Self::Id>, rules: Rules) -> Option<Arc<Struct>> {
        match self.shape(root.ty, rules)? {
            Shape::Struct(read) => Some(read),
            shape => {
                let (name, size) = (root.buffer.as_ref()?.name.clone(), shape.size());
                let only = Member { name: name.clone(), offset: 0, shape };
                Some(Arc::new(Struct { size, ..rules.measure(name, vec![only]) }))
            }
        }
    }
}
