//! How long each runtime-sized array is.

use naga::ShaderStage;

use super::Context;
use super::library::BufferFile;
use super::values::Edit;
use crate::data::Shape;
use crate::guess::{Name, Source};
use crate::mesh::PULLED_VERTICES;
use crate::plan::{Kind, Plan, Resource};

const ELEMENTS_TO_COMPUTE: usize = 256;
/// A multiple of the 3, 4 and 6 vertices that a shader may pull for each thing it draws.
const ELEMENTS_TO_DRAW: usize = 12;
const LIGHTS: usize = 2;

/// The shape of each buffer. Arrays that the user gave no length take that of the longest one given.
pub(super) fn shapes(context: &Context, plan: &Plan, [width, height]: [u32; 2]) -> Vec<Option<Shape>> {
    let resources = &plan.resources.list;
    let wishes: Vec<_> = resources.iter().map(|resource| Wish::of(context, resource)).collect();
    let longest_given = wishes.iter().filter_map(|wish| wish.given).max();
    let knows_frame = resources.iter().any(|resource| {
        resource.fields.follows(|source| matches!(source, Source::Width | Source::Resolution))
    });

    let length = |index: usize, shape: &Shape| {
        let users = || {
            plan.stages().filter(move |stage| plan.resources.indices_used_by(stage).any(|used| used == index))
        };
        let holds_numbers = resources[index]
            .fields
            .0
            .last()
            .is_some_and(|field| field.path.ends_with("[]") && field.leaf.columns == 1);
        let is_small = shape.runtime_array().is_some_and(|(_, stride)| stride <= 64);
        let is_per_pixel = users().any(|stage| match stage.entry().stage {
            ShaderStage::Compute => stage.entry().workgroup_size[1] > 1 && is_small,
            ShaderStage::Fragment => knows_frame && holds_numbers,
            _ => false,
        });
        let made_up = match () {
            () if Name::new(&resources[index].root.name).matches("light") => LIGHTS,
            () if resources.iter().any(Resource::holds_a_mesh) => PULLED_VERTICES,
            () if is_per_pixel => width as usize * height as usize,
            () if holds_numbers || users().any(|stage| stage.is(ShaderStage::Compute)) => ELEMENTS_TO_COMPUTE,
            () => ELEMENTS_TO_DRAW,
        };
        wishes[index].given.or(longest_given).unwrap_or(made_up).max(wishes[index].needed)
    };
    let shape = |(index, resource): (usize, &Resource)| {
        let Kind::Buffer(shape) = &resource.kind else { return None };
        let mut sized = shape.clone();
        sized.set_runtime_length(length(index, shape));
        Some(sized)
    };
    resources.iter().enumerate().map(shape).collect()
}

/// What a count in `own` most likely counts: an array beside it, or else the shortest of the others.
pub(super) fn element_count(own: &Shape, all: &[Option<Shape>]) -> usize {
    let shortest = |is_runtime_sized: bool| {
        let shapes = all.iter().flatten().filter(|shape| shape.runtime_array().is_some() == is_runtime_sized);
        shapes.filter_map(Shape::longest_array).min()
    };
    let beside = own.longest_array().filter(|&length| length > 3);
    let counts = beside.into_iter().chain(shortest(true));
    counts.min().or_else(|| shortest(false)).unwrap_or(8)
}

struct Wish {
    given: Option<usize>,
    /// Enough to hold the elements that were set one by one.
    needed: usize,
}

impl Wish {
    fn of(context: &Context, resource: &Resource) -> Self {
        let Kind::Buffer(shape) = &resource.kind else { return Self { given: None, needed: 1 } };
        let edits = Edit::all(&resource.root, shape, context.scene, &mut Vec::new());
        let file = resource
            .entry_in(&context.scene.buffers)
            .and_then(|(_, path)| context.buffer_file(path, resource).ok());
        let from_file = file.zip(shape.runtime_array()).and_then(|(file, (offset, stride))| match &*file {
            BufferFile::Json(value) => shape.given_length(value),
            BufferFile::Raw(bytes) => Some(bytes.len().saturating_sub(offset) / stride),
        });
        Self {
            given: edits.iter().rev().find_map(Edit::given_length).or(from_file),
            needed: edits.iter().filter_map(Edit::needed_length).max().unwrap_or(1),
        }
    }
}
