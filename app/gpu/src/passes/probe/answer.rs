//! The probed entry point: it finds out which invocation it is, runs the user's, and hands over its record.

use naga::BinaryOperator::{Add, Equal, Less, LogicalAnd, Multiply, Subtract};
use naga::{
    Binding, BuiltIn, Expression, Interpolation, Sampling, Scalar, ScalarKind, ShaderStage, TypeInner,
    VectorSize,
};
use shaderscope_inspect::ir::walk::Expr;

use super::query::{OUTPUT, PATH, at};
use super::state::State;
use crate::data::{Leaf, Shape};
use crate::passes::builder::{Builder, FOUR_WORDS};
use crate::passes::wrapper::{Bound, Entry};

const THREE_WORDS: TypeInner = TypeInner::Vector { size: VectorSize::Tri, scalar: Scalar::U32 };
const FOUR_FLOATS: TypeInner = TypeInner::Vector { size: VectorSize::Quad, scalar: Scalar::F32 };

pub(super) struct Identity {
    place: [Expr; 3],
    /// Only a fragment has one.
    depth: Option<Expr>,
}

fn asked_three(builder: &mut Builder, state: &State, row: u32) -> [Expr; 3] {
    [0, 1, 2].map(|axis| state.asked(builder, [row, axis]))
}

pub(super) fn identify(
    builder: &mut Builder,
    entry: &mut Entry,
    state: &State,
    stage: ShaderStage,
    workgroup_size: [u32; 3],
) -> Identity {
    let zero = builder.number(0);
    match stage {
        ShaderStage::Fragment => {
            let position = *entry.built_in(builder, BuiltIn::Position { invariant: false }, FOUR_FLOATS);
            let [x, y, z] = [0, 1, 2].map(|axis| builder.part(position, axis));
            let [x, y] = [x, y].map(|centre| builder.convert(centre, Scalar::U32));
            Identity { place: [x, y, zero], depth: Some(builder.bitcast(z, ScalarKind::Uint)) }
        }
        ShaderStage::Vertex => {
            let [vertex, instance] = [BuiltIn::VertexIndex, BuiltIn::InstanceIndex]
                .map(|index| *entry.built_in(builder, index, TypeInner::Scalar(Scalar::U32)));
            Identity { place: [vertex, instance, zero], depth: None }
        }
        _ => {
            let first = asked_three(builder, state, at::FIRST_WORKGROUP);
            let mut shift = |built_in, scale: [u32; 3]| {
                let id = entry.built_in(builder, built_in, THREE_WORDS);
                let shifted = [0, 1, 2].map(|axis| {
                    let (own, offset) = (
                        builder.part(*id, axis as u32),
                        builder.with_number(first[axis], Multiply, scale[axis]),
                    );
                    builder.binary(own, Add, offset)
                });
                *id = builder.compose(THREE_WORDS, &shifted);
                shifted
            };
            shift(BuiltIn::WorkGroupId, [1; 3]);
            let place = shift(BuiltIn::GlobalInvocationId, workgroup_size);
            let workgroups = asked_three(builder, state, at::WORKGROUPS);
            *entry.built_in(builder, BuiltIn::NumWorkGroups, THREE_WORDS) =
                builder.compose(THREE_WORDS, &workgroups);
            Identity { place, depth: None }
        }
    }
}

/// Returns the record, as outputs to draw.
pub(super) fn answer(
    builder: &mut Builder,
    state: &State,
    identity: &Identity,
    stage: ShaderStage,
    outputs: &[Bound],
) -> Vec<Bound> {
    let site = state.asked(builder, at::SITE);
    let [wants_path, wants_output] = [PATH, OUTPUT].map(|special| builder.with_number(site, Equal, special));
    for (kept, variable) in state.kept.into_iter().zip([state.path, state.branches, state.is_discarded]) {
        let value = builder.get(variable);
        builder.set_if(wants_path, kept, value);
    }
    let is_first = |output: &&Bound| {
        matches!(output.binding, Binding::Location { location: 0, blend_src: None | Some(0), .. })
    };
    if let Some(output) = outputs.iter().find(is_first)
        && let Some(leaf) = Leaf::of(&builder.types[output.ty].inner)
    {
        state.keep(builder, wants_output, output.value, &Shape::Leaf(leaf));
    }

    let (kept, [count, operations, iterations]) =
        (state.kept.map(|kept| builder.get(kept)), state.totals(builder));
    let depth = identity.depth.unwrap_or_else(|| builder.number(0));
    let halves =
        [kept, [count, operations, iterations, depth]].map(|half| builder.compose(FOUR_WORDS, &half));
    store(builder, state, identity, halves);

    let [words, floats] = [FOUR_WORDS, FOUR_FLOATS].map(|ty| builder.ty(ty));
    let at = |location, interpolation, sampling| Binding::Location {
        location,
        interpolation: Some(interpolation),
        sampling,
        blend_src: None,
        per_primitive: false,
    };
    let flat = |location: u32| Bound {
        value: halves[location as usize],
        ty: words,
        binding: at(location, Interpolation::Flat, None),
    };
    match stage {
        ShaderStage::Fragment => vec![flat(0), flat(1)],
        ShaderStage::Vertex => vec![
            Bound {
                value: as_floats(builder, state, halves[0]),
                ty: floats,
                binding: at(0, Interpolation::Perspective, Some(Sampling::Center)),
            },
            flat(1),
        ],
        _ => Vec::new(),
    }
}

fn as_floats(builder: &mut Builder, state: &State, words: Expr) -> Expr {
    let conversion = state.asked(builder, at::CONVERSION);
    let (signed, mut floats) =
        (builder.bitcast(words, ScalarKind::Sint), builder.bitcast(words, ScalarKind::Float));
    for (number, integers) in [(1, signed), (2, words)] {
        let (is_it, converted) =
            (builder.with_number(conversion, Equal, number), builder.convert(integers, Scalar::F32));
        floats = builder.select(is_it, converted, floats);
    }
    floats
}

fn store(builder: &mut Builder, state: &State, identity: &Identity, halves: [Expr; 2]) {
    let [origin, extent] = [at::ORIGIN, at::EXTENT].map(|row| asked_three(builder, state, row));
    let mut is_asked = match identity.depth {
        Some(depth) => {
            let wanted = state.asked(builder, at::DEPTH);
            builder.binary(depth, Equal, wanted)
        }
        None => builder.literal(naga::Literal::Bool(true)),
    };
    let mut index = builder.number(0);
    for axis in [2, 1, 0] {
        let within = builder.binary(identity.place[axis], Subtract, origin[axis]);
        let (is_inside, rows) =
            (builder.binary(within, Less, extent[axis]), builder.binary(index, Multiply, extent[axis]));
        (is_asked, index) =
            (builder.binary(is_asked, LogicalAnd, is_inside), builder.binary(rows, Add, within));
    }
    builder.when(is_asked, |builder| {
        let first = state.asked(builder, at::FIRST_RECORD);
        let record = builder.binary(first, Add, index);
        let start = builder.with_number(record, Multiply, 2);
        for (half, value) in (0..).zip(halves) {
            let (base, index) = (builder.global(state.records), builder.with_number(start, Add, half));
            let pointer = builder.add(Expression::Access { base, index });
            builder.store(pointer, value);
        }
    });
}
