//! One entry point, and its interface.

use std::sync::Arc;

use naga::valid::FunctionInfo;
use naga::{
    Binding, BuiltIn, EntryPoint, GlobalVariable, Handle, Interpolation, Sampling, ShaderStage, Type,
    TypeInner,
};
use shaderscope_inspect::ir::{self, FunctionId, Ir, Names, Node, walk};
use shaderscope_inspect::{Inspection, Location};

use crate::data::Leaf;

#[derive(Clone)]
pub(crate) struct Stage {
    pub(crate) shader: Arc<Inspection>,
    pub(crate) index: u32,
    /// We wrote it, to complete the user's pipeline.
    pub(crate) is_stand_in: bool,
}

impl PartialEq for Stage {
    fn eq(&self, other: &Self) -> bool {
        self.shares_file_with(other) && self.index == other.index
    }
}

/// An input or output with a location.
#[derive(Clone, Debug)]
pub(crate) struct Varying {
    pub(crate) name: String,
    /// The struct that holds it, if any.
    pub(crate) parent: String,
    pub(crate) location: u32,
    pub(crate) leaf: Leaf,
    pub(crate) interpolation: Option<Interpolation>,
    pub(crate) sampling: Option<Sampling>,
}

struct Bound<'a> {
    name: Option<&'a str>,
    parent: Option<&'a str>,
    ty: Handle<Type>,
    binding: &'a Binding,
}

impl Stage {
    pub(crate) fn all_in(shader: &Arc<Inspection>) -> impl Iterator<Item = Self> + use<> {
        let (shader, count) =
            (shader.clone(), shader.ir.as_ref().map_or(0, |ir| ir.module.entry_points.len()));
        (0..count as u32).map(move |index| Self { shader: shader.clone(), index, is_stand_in: false })
    }

    pub(crate) fn ir(&self) -> &Ir {
        self.shader.ir.as_ref().expect("stages are made only for shaders that have IR").aligned()
    }

    pub(crate) fn entry(&self) -> &EntryPoint {
        &self.ir().module.entry_points[self.index as usize]
    }

    pub(crate) fn info(&self) -> &FunctionInfo {
        self.ir().function_info(FunctionId::Entry(self.index))
    }

    pub(crate) fn name(&self) -> &str {
        &self.entry().name
    }

    pub(crate) fn is(&self, stage: ShaderStage) -> bool {
        self.entry().stage == stage
    }

    pub(crate) fn shares_file_with(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.shader, &other.shader)
    }

    pub(crate) fn location(&self) -> Option<Location> {
        self.shader.locate(Node::Function(FunctionId::Entry(self.index)))
    }

    pub(crate) fn used_globals(&self) -> impl Iterator<Item = (Handle<GlobalVariable>, &GlobalVariable)> {
        self.ir().module.global_variables.iter().filter(|&(handle, _)| !self.info()[handle].is_empty())
    }

    fn flatten<'a>(
        &'a self,
        name: Option<&'a str>,
        ty: Handle<Type>,
        binding: &'a Option<Binding>,
    ) -> Vec<Bound<'a>> {
        let Type { name: parent, inner } = &self.ir().module.types[ty];
        match (binding, inner) {
            (Some(binding), _) => vec![Bound { name, parent: None, ty, binding }],
            (None, TypeInner::Struct { members, .. }) => {
                let bound = members
                    .iter()
                    .flat_map(|member| self.flatten(member.name.as_deref(), member.ty, &member.binding));
                bound.map(|bound| Bound { parent: parent.as_deref(), ..bound }).collect()
            }
            (None, _) => Vec::new(),
        }
    }

    fn bound_inputs(&self) -> impl Iterator<Item = Bound<'_>> {
        let arguments = self.entry().function.arguments.iter();
        arguments.flat_map(|argument| self.flatten(argument.name.as_deref(), argument.ty, &argument.binding))
    }

    fn bound_outputs(&self) -> impl Iterator<Item = Bound<'_>> {
        self.entry().function.result.iter().flat_map(|result| self.flatten(None, result.ty, &result.binding))
    }

    fn varyings<'a>(&self, bound: impl Iterator<Item = Bound<'a>>) -> Vec<Varying> {
        let varying = |bound: Bound| match *bound.binding {
            Binding::Location { location, interpolation, sampling, blend_src: None | Some(0), .. } => {
                Some(Varying {
                    // HLSL compilers put the parameter's name before the member's.
                    name: bound
                        .name
                        .and_then(|name| name.rsplit('.').next())
                        .map_or_else(|| location.to_string(), str::to_owned),
                    parent: bound.parent.unwrap_or_default().to_owned(),
                    location,
                    leaf: Leaf::of(&self.ir().module.types[bound.ty].inner)?,
                    interpolation,
                    sampling,
                })
            }
            _ => None,
        };
        let mut varyings: Vec<_> = bound.filter_map(varying).collect();
        varyings.sort_by_key(|varying| varying.location);
        varyings
    }

    pub(crate) fn inputs(&self) -> Vec<Varying> {
        self.varyings(self.bound_inputs())
    }

    pub(crate) fn outputs(&self) -> Vec<Varying> {
        self.varyings(self.bound_outputs())
    }

    /// The output of `vertex` that one of this fragment shader's inputs reads.
    pub(crate) fn source_of(&self, input: &Varying, vertex: &Self) -> Option<Varying> {
        let by_name = !self.is_stand_in
            && !vertex.is_stand_in
            && (self.shader.hints.links_by_name || vertex.shader.hints.links_by_name);
        vertex.outputs().into_iter().find(|output| {
            if by_name { output.name == input.name } else { output.location == input.location }
        })
    }

    pub(crate) fn has_built_in(&self, wanted: BuiltIn) -> bool {
        self.bound_inputs()
            .chain(self.bound_outputs())
            .any(|bound| *bound.binding == Binding::BuiltIn(wanted))
    }

    /// naga's own `may_kill` leaves out a discard in uniform control flow.
    pub(crate) fn may_discard(&self) -> bool {
        let mut discards = false;
        for (_, function) in ir::functions(&self.ir().module) {
            walk::statements(&function.body, &mut |_, statement, _| {
                discards |= matches!(statement, naga::Statement::Kill)
            });
        }
        discards
    }

    pub(crate) fn names(&self) -> Names<'_> {
        self.ir().names()
    }
}

impl Varying {
    pub(crate) fn is_called(&self, name: &str) -> bool {
        self.name == name || name.parse() == Ok(self.location)
    }
}
