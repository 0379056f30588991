//! A binary's names, decorations and functions, gathered in one pass.

use std::ops::Range;

use rspirv::spirv::{Decoration, ExecutionModel, Op};
use rustc_hash::FxHashMap;

use super::Listing;
use super::binary::Instruction;
use super::listing::Origin;

/// An id, or one member of a struct.
type Target = (u32, Option<u32>);

pub(crate) struct Function {
    pub(crate) id: u32,
    /// Unique in the module.
    pub(crate) name: String,
    /// Otherwise the name is the id, which means nothing in another binary.
    pub(crate) is_named: bool,
    pub(crate) stage: Option<&'static str>,
    pub(crate) instructions: Range<usize>,
}

pub(crate) struct Structure<'a> {
    pub(crate) listing: &'a Listing,
    pub(crate) functions: Vec<Function>,
    names: FxHashMap<Target, String>,
    /// Each is the decoration's number, then its operands.
    decorations: FxHashMap<Target, Vec<&'a [u32]>>,
}

impl Listing {
    pub(crate) fn is_given(&self) -> bool {
        matches!(self.origin, Origin::Given { .. })
    }
}

impl<'a> Structure<'a> {
    pub(crate) fn new(listing: &'a Listing) -> Self {
        let binary = &listing.decoder.binary;
        let (names, decorations) = Default::default();
        let mut found = Self { listing, functions: Vec::new(), names, decorations };
        let mut entries = FxHashMap::default();
        for (index, instruction) in binary.iter().enumerate() {
            let [first, second] = [0, 1].map(|position| instruction.operand(position));
            let mut decorate = |target, skipped| {
                found.decorations.entry(target).or_default().extend(instruction.operands.get(skipped..));
            };
            match instruction.op() {
                Some(Op::Name) => _ = found.names.insert((first, None), instruction.string(1)),
                Some(Op::MemberName) => _ = found.names.insert((first, Some(second)), instruction.string(2)),
                Some(Op::Decorate) => decorate((first, None), 1),
                Some(Op::MemberDecorate) => decorate((first, Some(second)), 2),
                Some(Op::EntryPoint) => _ = entries.entry(second).or_insert((first, instruction.string(2))),
                Some(Op::Function) => {
                    let entry = entries.get(&second);
                    let name = entry.map(|(_, name)| name.as_str()).or(found.name(second));
                    let function = Function {
                        id: second,
                        name: name.map_or_else(|| format!("%{second}"), str::to_owned),
                        is_named: name.is_some(),
                        stage: entry.map(|&(model, _)| stage_name(model)),
                        instructions: index..binary.len(),
                    };
                    found.functions.last_mut().into_iter().for_each(|last| last.instructions.end = index);
                    found.functions.push(function);
                }
                _ => {}
            }
        }
        found.tell_namesakes_apart();
        found
    }

    /// glslang's `shade(vf3;` is `shade`, unless it is overloaded. naga's guards differ only in their types.
    fn tell_namesakes_apart(&mut self) {
        let bare = |name: &str| name.split('(').next().unwrap_or_default().to_owned();
        let mut counts: FxHashMap<String, u32> = FxHashMap::default();
        self.functions.iter().for_each(|function| *counts.entry(bare(&function.name)).or_default() += 1);
        let mut taken: FxHashMap<String, u32> = FxHashMap::default();
        for function in &mut self.functions {
            let name = bare(&function.name);
            let result = self.listing.decoder.binary.get(function.instructions.start).operand(0);
            function.name = match function.name.split_once('(') {
                _ if counts[&name] == 1 => name,
                Some((_, parameters)) => format!("{name}({})", parameters.trim_end_matches(';')),
                None => {
                    let kind = function.stage.or_else(|| self.listing.name(result));
                    format!("{name} ({})", kind.unwrap_or_default())
                }
            };
            let ordinal = taken.entry(function.name.clone()).or_default();
            *ordinal += 1;
            if *ordinal > 1 {
                function.name += &format!(" #{ordinal}");
            }
        }
    }

    /// The instructions before the first function.
    pub(crate) fn declarations(&self) -> Range<usize> {
        0..self.functions.first().map_or(self.listing.instruction_count(), |first| first.instructions.start)
    }

    pub(super) fn get(&self, index: usize) -> Instruction<'a> {
        self.listing.decoder.binary.get(index)
    }

    /// Of the functions, as their compiler wrote them.
    pub(crate) fn debug_names(&self) -> impl Iterator<Item = &str> {
        self.functions.iter().filter_map(|function| self.name(function.id))
    }

    pub(crate) fn callee(&self, index: usize) -> Option<u32> {
        Some(self.get(index)).filter(|call| call.is(Op::FunctionCall)).map(|call| call.operand(2))
    }

    pub(crate) fn capabilities(&self) -> impl Iterator<Item = rspirv::spirv::Capability> {
        let declared = self.declarations().map(|index| self.get(index)).filter(|it| it.is(Op::Capability));
        declared.filter_map(|capability| rspirv::spirv::Capability::from_u32(capability.operand(0)))
    }

    /// Whether an instruction only describes the source, so that the module means the same without it.
    pub(crate) fn is_debug(&self, index: usize) -> bool {
        let (instruction, decoder) = (self.get(index), &self.listing.decoder);
        let describes =
            |position| decoder.instruction_set(instruction.operand(position)).contains("DebugInfo");
        match instruction.op() {
            Some(Op::ExtInst | Op::ExtInstWithForwardRefsKHR) => describes(2),
            Some(Op::ExtInstImport) => describes(0),
            op => op.is_some_and(Op::is_debug),
        }
    }

    pub(super) fn name(&self, id: u32) -> Option<&str> {
        self.names.get(&(id, None)).map(String::as_str).filter(|name| !name.is_empty())
    }

    pub(super) fn member_name(&self, id: u32, member: u32) -> Option<&str> {
        self.names.get(&(id, Some(member))).map(String::as_str).filter(|name| !name.is_empty())
    }

    pub(super) fn decorations(&self, id: u32, member: Option<u32>) -> &[&'a [u32]] {
        self.decorations.get(&(id, member)).map_or(&[], Vec::as_slice)
    }

    /// The decoration's first operand, or 0 if it has none.
    pub(super) fn decoration(&self, id: u32, member: Option<u32>, decoration: Decoration) -> Option<u32> {
        let found =
            self.decorations(id, member).iter().find(|words| words.first() == Some(&(decoration as u32)));
        found.map(|words| words.get(1).copied().unwrap_or_default())
    }
}

fn stage_name(model: u32) -> &'static str {
    use ExecutionModel as Model;
    match Model::from_u32(model) {
        Some(Model::Vertex) => "vertex",
        Some(Model::TessellationControl) => "tessellation_control",
        Some(Model::TessellationEvaluation) => "tessellation_evaluation",
        Some(Model::Geometry) => "geometry",
        Some(Model::Fragment) => "fragment",
        Some(Model::GLCompute) => "compute",
        Some(Model::Kernel) => "kernel",
        Some(Model::TaskNV | Model::TaskEXT) => "task",
        Some(Model::MeshNV | Model::MeshEXT) => "mesh",
        Some(Model::RayGenerationKHR) => "ray_generation",
        Some(Model::IntersectionKHR) => "intersection",
        Some(Model::AnyHitKHR) => "any_hit",
        Some(Model::ClosestHitKHR) => "closest_hit",
        Some(Model::MissKHR) => "miss",
        Some(Model::CallableKHR) => "callable",
        None => "unknown",
    }
}
