//! The memory layout of each struct and buffer, as the shader's own compiler placed it.

mod byte_map;
mod facts;
mod from_ir;
mod host;
mod rules;
mod shape;
mod stated_aligns;

use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::Serialize;

pub use byte_map::{LINE_BYTES, MapLine, Run};
pub use host::{HostLanguage, host_code};
pub use rules::Rules;
pub use shape::{Array, Matrix, Member, Part, Scalar, Shape, Struct};

use crate::spirv::{Blocks, Structure};
use crate::{Choice, Inspection, Language, Missing, Role, Row, choices};

choices! {
    Space { Uniform = "uniform", Storage = "storage", Immediate = "immediate", ShaderRecord = "shader record" }
}

#[derive(Clone, Serialize)]
pub struct Buffer {
    pub name: String,
    pub space: Space,
    pub group: Option<u32>,
    pub binding: Option<u32>,
}

pub struct Layout {
    pub shape: Arc<Struct>,
    pub rules: Rules,
    /// Those whose whole content it is.
    pub buffers: Vec<Buffer>,
    pub parts: Vec<Part>,
    pub map: Vec<MapLine>,
}

/// A type that has a layout whether or not another holds it.
pub(crate) struct Root<Id> {
    pub(crate) ty: Id,
    pub(crate) buffer: Option<Buffer>,
}

pub(crate) trait Types {
    type Id;

    fn roots(&self) -> Vec<Root<Self::Id>>;

    /// The same struct under the same rules is the same `Arc`.
    fn read(&mut self, root: &Root<Self::Id>, rules: Rules) -> Option<Arc<Struct>>;
}

/// Each buffer's, followed by those of the structs in it, and then those of any other structs.
pub fn layouts(inspection: &Inspection) -> Result<Vec<Layout>, Missing> {
    if let Some(listing) = inspection.given_listing() {
        return Ok(gather(inspection, Blocks::new(Structure::new(listing), inspection.ir.as_ref().ok())));
    }
    let ir = inspection.ir.as_ref().map_err(Missing::clone)?;
    Ok(gather(inspection, from_ir::IrTypes::new(inspection, ir)))
}

fn gather(inspection: &Inspection, mut types: impl Types) -> Vec<Layout> {
    let blocks = inspection.ast.as_ref().map(|ast| ast.linked_blocks()).unwrap_or_default();
    let mut roots = types.roots();
    roots.sort_by_key(|root| root.buffer.is_none());
    let (mut layouts, mut positions) = (Vec::new(), FxHashMap::default());
    for root in roots {
        use Rules::*;
        let is_uniform = root.buffer.as_ref().is_some_and(|buffer| buffer.space == Space::Uniform);
        let (candidates, fallback): (&[Rules], _) = match inspection.language {
            Language::Wgsl | Language::Wesl => (&[], Wgsl),
            Language::Hlsl if is_uniform => (&[], HlslPacking),
            Language::Glsl
                if let Some(declared) =
                    types.read(&root, Explicit).and_then(|read| declared_rules(&blocks, &root, &read)) =>
            {
                (&[], declared)
            }
            _ if is_uniform => (&[Std140, HlslPacking, Std430, Scalar], Explicit),
            _ => (&[Std430, Std140, RelaxedStd430, Scalar], Explicit),
        };
        let Some((rules, shape)) = Rules::choose(candidates, fallback, |rules| types.read(&root, rules))
        else {
            continue;
        };
        let position = add(&shape, rules, &mut layouts, &mut positions);
        layouts[position].buffers.extend(root.buffer);
    }
    layouts
}

fn add(
    shape: &Arc<Struct>,
    rules: Rules,
    layouts: &mut Vec<Layout>,
    positions: &mut FxHashMap<*const Struct, usize>,
) -> usize {
    let position = *positions.entry(Arc::as_ptr(shape)).or_insert(layouts.len());
    if position == layouts.len() {
        let (parts, map) = (shape.parts(), shape.map());
        layouts.push(Layout { shape: shape.clone(), rules, buffers: Vec::new(), parts, map });
        for member in &shape.members {
            if let Shape::Struct(inner) = member.shape.innermost() {
                add(inner, rules, layouts, positions);
            }
        }
    }
    position
}

/// The qualifier that glslang's tree gives the block. Many blocks come out the same under several.
fn declared_rules<Id>(blocks: &[&str], root: &Root<Id>, read: &Struct) -> Option<Rules> {
    let instance = format!("'{}'", root.buffer.as_ref()?.name);
    let member = &read.members.first()?.name;
    let is_it = |block: &&&str| {
        let declares = |end| block.contains(&format!(" {member}{end}"));
        block.starts_with(&instance) || block.starts_with("'anon@") && (declares(',') || declares('}'))
    };
    let (qualifiers, _) = blocks.iter().find(is_it)?.split_once("block{")?;
    let stated = |rules: &Rules| qualifiers.split([' ', ')']).any(|word| word == rules.name());
    [Rules::Std140, Rules::Std430, Rules::Scalar].into_iter().find(stated)
}

impl Layout {
    /// Its size, its rules and the buffers that hold it.
    pub fn summary(&self) -> String {
        let Struct { size, align, .. } = *self.shape;
        let padding =
            if self.shape.is_open_ended() { 0 } else { size.saturating_sub(self.shape.value_bytes) };
        let size = match self.shape.members.last().and_then(|last| last.shape.stride()) {
            Some(stride) if self.shape.is_open_ended() && size == 0 => format!("{stride} bytes an element"),
            Some(stride) if self.shape.is_open_ended() => format!("{size} bytes and {stride} an element"),
            _ if self.shape.is_open_ended() => format!("at least {size} bytes"),
            _ => format!("{size} bytes"),
        };
        let holes = if padding > 0 { format!(", {padding} of them padding") } else { String::new() };
        let mut text = format!("{size}{holes} · align {align} · {}", self.rules.name());
        for Buffer { name, space, group, binding } in &self.buffers {
            text += &format!(" · {} {name}", space.name());
            text.extend(binding.map(|binding| format!(" at {}:{binding}", group.unwrap_or(0))));
        }
        text
    }

    /// naga overlooks a struct's `@align` when it places that struct in another, and browsers do not.
    pub fn caution(&self) -> Option<String> {
        let is_struct = |member: &&Member| matches!(member.shape.innermost(), Shape::Struct(_));
        let members = self.shape.members.iter().filter(|_| self.rules == Rules::Wgsl).filter(is_struct);
        let mut aligns = members.map(|member| (member, self.rules.align(&member.shape)));
        let largest = aligns.clone().map(|(_, align)| align).max()?;
        let what = match aligns.find(|(member, align)| member.offset % align != 0) {
            Some((Member { name, offset, .. }, align)) => {
                format!("puts `{name}` at {}", offset.next_multiple_of(align))
            }
            None if self.shape.is_open_ended() || self.shape.size.is_multiple_of(largest) => return None,
            None => format!("makes it {} bytes", self.shape.size.next_multiple_of(largest)),
        };
        Some(format!("A browser {what}: this is naga's layout, which overlooks an inner struct's @align"))
    }

    /// Such as `bands: array<f32, 3>  stride 16`.
    pub fn write_part(&self, part: &Part, row: &mut Row) {
        let Some(Member { name, shape, .. }) = part.member.map(|index| &self.shape.members[index]) else {
            row.push(Role::Comment, "padding");
            return;
        };
        row.push(Role::Name, name).push(Role::Punctuation, ": ").push_display(Role::Type, shape);
        if let Some(stride) = shape.stride() {
            row.push_display(Role::Comment, format_args!("  stride {stride}"));
        }
        if let Some(Matrix { stride, is_row_major, .. }) = shape.matrix() {
            let order = if is_row_major { ", RowMajor" } else { "" };
            row.push_display(Role::Comment, format_args!("  matrix stride {stride}{order}"));
        }
    }

    /// Absent for an array of open length.
    pub fn size_of(&self, part: &Part) -> Option<u64> {
        let is_open = part.member.is_some_and(|index| self.shape.members[index].shape.is_open_ended());
        (!is_open).then_some(part.bytes.end - part.bytes.start)
    }
}
