//! The analysis with names in place of handles. These are also the shapes of `analyze --json`.

use std::borrow::Cow;
use std::collections::BTreeMap;

use naga::valid::ShaderStages;
use naga::{Expression, GlobalVariable, Handle, Type, TypeInner};
use serde::Serialize;

use super::flag_names;
use crate::ir::{self, ExprId, FunctionId, Ir, Names, Node, stage_name, walk};
use crate::{Inspection, Location, uniformity};

#[derive(Serialize)]
pub struct ModuleFacts<'a> {
    pub types: Vec<TypeFacts>,
    pub globals: Vec<GlobalFacts>,
    pub functions: Vec<FunctionFacts<'a>>,
}

impl<'a> ModuleFacts<'a> {
    pub fn new(inspection: &'a Inspection, ir: &Ir) -> Self {
        let with_expressions = |(id, function): (FunctionId, &naga::Function)| {
            let ids = function.expressions.iter().map(|(handle, _)| ExprId { function: id, handle });
            let expressions = ids.map(|id| ExpressionFacts::new(inspection, ir, id)).collect();
            FunctionFacts { expressions, ..FunctionFacts::new(inspection, ir, id) }
        };
        Self {
            types: ir.module.types.iter().map(|(handle, _)| TypeFacts::new(ir, handle)).collect(),
            globals: ir
                .module
                .global_variables
                .iter()
                .map(|(handle, _)| GlobalFacts::new(ir, handle))
                .collect(),
            functions: ir::functions(&ir.module).map(with_expressions).collect(),
        }
    }
}

#[derive(Serialize)]
pub struct TypeFacts {
    pub name: String,
    pub flags: Vec<&'static str>,
    pub size: u32,
    pub align: u32,
    pub members: Vec<MemberFacts>,
}

#[derive(Serialize)]
pub struct MemberFacts {
    pub name: String,
    #[serde(rename = "type")]
    pub ty: String,
    pub offset: u32,
    pub size: u32,
}

impl TypeFacts {
    pub fn new(ir: &Ir, handle: Handle<Type>) -> Self {
        let layouts = &ir.layouts;
        let members = match &ir.module.types[handle].inner {
            TypeInner::Struct { members, .. } => members.as_slice(),
            _ => &[],
        };
        let member = |(index, member): (usize, &naga::StructMember)| MemberFacts {
            name: Names::member(member, index),
            ty: ir.names().ty(member.ty),
            offset: member.offset,
            size: layouts[member.ty].size,
        };
        Self {
            name: ir.names().ty(handle),
            flags: flag_names(ir.info[handle].iter_names()),
            size: layouts[handle].size,
            align: layouts[handle].alignment.round_up(1),
            members: members.iter().enumerate().map(member).collect(),
        }
    }
}

#[derive(Serialize)]
pub struct GlobalFacts {
    pub name: String,
    #[serde(rename = "type")]
    pub ty: String,
    pub space: &'static str,
    pub group: Option<u32>,
    pub binding: Option<u32>,
}

impl GlobalFacts {
    pub fn new(ir: &Ir, handle: Handle<GlobalVariable>) -> Self {
        let global = &ir.module.global_variables[handle];
        Self {
            name: ir.names().global(handle),
            ty: ir.names().ty(global.ty),
            space: Names::space(global.space),
            group: global.binding.map(|binding| binding.group),
            binding: global.binding.map(|binding| binding.binding),
        }
    }
}

#[derive(Serialize, PartialEq, Eq, PartialOrd, Ord)]
pub struct SamplingPair {
    pub image: String,
    pub sampler: String,
}

/// naga's own view, which is an approximation.
#[derive(Serialize)]
pub struct UniformityFacts<'a> {
    pub uniform: bool,
    /// The text of the expression that makes it vary.
    pub non_uniform_cause: Option<Cow<'a, str>>,
    pub requirements: Vec<&'static str>,
}

#[derive(Serialize)]
pub struct FunctionFacts<'a> {
    pub name: String,
    pub stage: Option<&'static str>,
    pub available_stages: Vec<String>,
    #[serde(flatten)]
    pub uniformity: UniformityFacts<'a>,
    pub may_kill: bool,
    pub dual_source_blending: bool,
    pub global_uses: BTreeMap<String, Vec<&'static str>>,
    pub sampling_set: Vec<SamplingPair>,
    pub expressions: Vec<ExpressionFacts<'a>>,
}

impl<'a> FunctionFacts<'a> {
    /// Without its expressions.
    pub fn new(inspection: &'a Inspection, ir: &Ir, id: FunctionId) -> Self {
        let (info, names) = (ir.function_info(id), ir.names());
        let used = ir
            .module
            .global_variables
            .iter()
            .map(|(handle, _)| handle)
            .filter(|&handle| !info[handle].is_empty());
        let pairs = info.sampling_set.iter();
        let mut sampling_set: Vec<_> = pairs
            .map(|key| SamplingPair { image: names.global(key.image), sampler: names.global(key.sampler) })
            .collect();
        sampling_set.sort();
        let stages =
            ShaderStages::all().iter_names().filter(|&(_, stage)| info.available_stages.contains(stage));
        Self {
            name: names.function(id),
            stage: id.entry_point(&ir.module).map(|entry| stage_name(entry.stage)),
            available_stages: stages.map(|(name, _)| name.to_lowercase()).collect(),
            uniformity: UniformityFacts {
                uniform: info.uniformity.non_uniform_result.is_none(),
                non_uniform_cause: own_cause(ir, id).map(|cause| inspection.text(id.expression(cause))),
                requirements: flag_names(info.uniformity.requirements.iter_names()),
            },
            may_kill: info.may_kill,
            dual_source_blending: info.dual_source_blending,
            global_uses: used
                .map(|handle| (names.global(handle), flag_names(info[handle].iter_names())))
                .collect(),
            sampling_set,
            expressions: Vec::new(),
        }
    }
}

/// The function's own expression behind the cause that naga records, which may lie in a callee.
fn own_cause(ir: &Ir, id: FunctionId) -> Option<walk::Expr> {
    let info = ir.function_info(id);
    let recorded = Some(info.uniformity.non_uniform_result?);
    let mut handles = id.get(&ir.module).expressions.iter().map(|(handle, _)| handle);
    let handle = handles.find(|&handle| info[handle].uniformity.non_uniform_result == recorded)?;
    ir.non_uniform_cause(ExprId { function: id, handle })
}

#[derive(Serialize)]
pub struct ExpressionFacts<'a> {
    pub id: usize,
    pub text: Cow<'a, str>,
    pub span: Option<Location>,
    pub kind: &'static str,
    #[serde(rename = "type")]
    pub ty: String,
    pub uniform: bool,
    /// The text of the input, read or result that makes it vary.
    pub non_uniform_cause: Option<Cow<'a, str>>,
    pub naga_uniform: bool,
    pub naga_non_uniform_cause: Option<Cow<'a, str>>,
    pub requirements: Vec<&'static str>,
    pub ref_count: usize,
    pub assignable_global: Option<String>,
    pub instructions: &'a [u32],
}

impl<'a> ExpressionFacts<'a> {
    pub fn new(inspection: &'a Inspection, ir: &Ir, id: ExprId) -> Self {
        let (node, function) = (Node::Expression(id), id.function.get(&ir.module));
        let info = &ir.function_info(id.function)[id.handle];
        let assignable_global =
            match function.expressions[walk::access_root(&function.expressions, id.handle)] {
                Expression::GlobalVariable(global) => Some(ir.names().global(global)),
                _ => None,
            };
        Self {
            id: id.handle.index(),
            text: inspection.text(node),
            span: inspection.locate(node),
            kind: ir::variant_name(id.get(&ir.module)),
            ty: ir.expression_type(id),
            uniform: ir.uniformity().is_uniform(ir, id),
            non_uniform_cause: uniformity::varies_with(inspection, ir, id),
            naga_uniform: info.uniformity.non_uniform_result.is_none(),
            naga_non_uniform_cause: ir
                .non_uniform_cause(id)
                .map(|cause| inspection.text(id.function.expression(cause))),
            requirements: flag_names(info.uniformity.requirements.iter_names()),
            ref_count: info.ref_count,
            assignable_global,
            instructions: inspection.instructions(node),
        }
    }
}
