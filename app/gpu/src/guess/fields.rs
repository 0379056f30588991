//! A variable as a flat list of its scalars, vectors and matrices, each with its guess.

use naga::{AddressSpace, BinaryOperator, Expression, MathFunction, TypeInner, UnaryOperator, VectorSize};
use rustc_hash::FxHashSet;
use shaderscope_inspect::Hints;
use shaderscope_inspect::ir::{self, Ir, Names};

use super::{Guess, Name, Setting, Source, guess, matrix_column};
use crate::data::{Leaf, Shape};

/// What a shader does with its inputs, where a name leaves that open.
#[derive(Default)]
pub(crate) struct Habits {
    /// `-light.direction` shows that the direction is the light's own, and not the one towards it.
    negated: FxHashSet<String>,
    /// A colour probably multiplies a texture then, and a strong one would drown it.
    samples_textures: bool,
    wants_transposed: bool,
    defaults: Vec<(String, Vec<f32>)>,
}

impl Habits {
    pub(crate) fn of(ir: &Ir, hints: &Hints) -> Self {
        let mut negated = FxHashSet::default();
        for (id, function) in ir::functions(&ir.module) {
            for (_, expression) in function.expressions.iter() {
                let Expression::Unary { op: UnaryOperator::Negate, expr: mut operand } = *expression else {
                    continue;
                };
                while let Expression::Load { pointer: inner }
                | Expression::Swizzle { vector: inner, .. }
                | Expression::Math { fun: MathFunction::Normalize, arg: inner, .. } =
                    function.expressions[operand]
                {
                    operand = inner;
                }
                match function.expressions[operand] {
                    Expression::GlobalVariable(global) => _ = negated.insert(ir.names().global(global)),
                    Expression::AccessIndex { base, index } => {
                        let base = ir.function_info(id)[base].ty.inner_with(&ir.module.types);
                        let pointee = base.pointer_base_type();
                        if let TypeInner::Struct { members, .. } =
                            pointee.as_ref().map_or(base, |ty| ty.inner_with(&ir.module.types))
                        {
                            negated.insert(Names::member(&members[index as usize], index as usize));
                        }
                    }
                    _ => {}
                }
            }
        }
        let is_flat = |ty: &naga::Type| {
            matches!(
                ty.inner,
                TypeInner::Image {
                    dim: naga::ImageDimension::D2,
                    class: naga::ImageClass::Sampled { .. },
                    ..
                }
            )
        };
        let samples_textures = ir.module.types.iter().any(|(_, ty)| is_flat(ty));
        Self {
            negated,
            samples_textures,
            wants_transposed: wants_transposed(ir),
            defaults: hints.defaults.clone(),
        }
    }
}

/// Whether positions are mostly row vectors, on the left of the matrices as they lie in memory.
fn wants_transposed(ir: &Ir) -> bool {
    let mut balance = 0i32;
    for (id, function) in ir::functions(&ir.module) {
        let expressions = &function.expressions;
        let inner = |handle: ir::walk::Expr| ir.function_info(id)[handle].ty.inner_with(&ir.module.types);
        for (_, expression) in expressions.iter() {
            let Expression::Binary { op: BinaryOperator::Multiply, left, right } = *expression else {
                continue;
            };
            let (mut matrix, mut vote) = match (inner(left), inner(right)) {
                (TypeInner::Vector { size: VectorSize::Quad, .. }, TypeInner::Matrix { .. }) => (right, 1),
                (TypeInner::Matrix { .. }, TypeInner::Vector { size: VectorSize::Quad, .. }) => (left, -1),
                _ => continue,
            };
            loop {
                match expressions[matrix] {
                    Expression::Math { fun: MathFunction::Transpose, arg, .. } => {
                        (matrix, vote) = (arg, -vote)
                    }
                    Expression::Binary { left, .. } => matrix = left,
                    Expression::Load { pointer } => matrix = pointer,
                    Expression::Access { base, .. } | Expression::AccessIndex { base, .. } => matrix = base,
                    Expression::GlobalVariable(global)
                        if ir.module.global_variables[global].space != AddressSpace::Private =>
                    {
                        break balance += vote;
                    }
                    _ => break,
                }
            }
        }
    }
    balance > 0
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Field {
    /// With `[]` for each array on the way.
    pub(crate) path: String,
    pub(crate) leaf: Leaf,
    pub(crate) guess: Guess,
    is_transposed: bool,
}

/// In the order of a walk over the shape that enters each array once.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Fields(pub(crate) Vec<Field>);

impl Fields {
    pub(crate) fn new(name: &str, shape: &Shape, habits: &Habits) -> Self {
        let mut fields = Self::default();
        fields.collect(name.to_owned(), &Name::new(name), shape, habits);
        fields
    }

    fn collect(&mut self, path: String, name: &Name, shape: &Shape, habits: &Habits) {
        match shape {
            Shape::Leaf(leaf) => {
                let guess = self.guess(&path, name, *leaf, habits);
                self.0.push(Field {
                    path,
                    leaf: *leaf,
                    guess,
                    is_transposed: habits.wants_transposed && leaf.columns > 1,
                });
            }
            Shape::Array { element, .. } => self.collect(path + "[]", name, element, habits),
            Shape::Struct { name: type_name, members, .. } => {
                for member in members {
                    let inner = name.member(&member.name).within(type_name);
                    self.collect(format!("{path}.{}", member.name), &inner, &member.shape, habits);
                }
            }
        }
    }

    fn guess(&self, path: &str, name: &Name, leaf: Leaf, habits: &Habits) -> Guess {
        let is_element = path.contains("[]");
        let is_plain_data = path.ends_with("[]") && leaf.columns == 1;
        let identifier = path.rsplit('.').next().unwrap_or_default();
        let earlier = self.0.iter().filter_map(|field| field.path.rsplit('.').next());
        match matrix_column(identifier, leaf, earlier).unwrap_or_else(|| guess(name, leaf, is_element)) {
            Guess::Follows(Source::Colour)
                if habits.samples_textures
                    && !is_element
                    && leaf.is_float()
                    && self.0.iter().all(|field| field.guess != Guess::PALE) =>
            {
                Guess::PALE
            }
            _ if leaf.is_atomic => Guess::ZERO,
            _ if let Some((_, values)) = habits.defaults.iter().find(|(name, values)| {
                name == identifier && leaf.columns == 1 && [1, leaf.rows].contains(&values.len())
            }) =>
            {
                Guess::Fixed(
                    Guess::INITIALISER,
                    std::array::from_fn(|index| values[index.min(values.len() - 1)]),
                )
            }
            _ if is_plain_data && !leaf.is_float() && name.matches("indices indexes") => {
                Guess::Follows(Source::Index)
            }
            Guess::Unknown if is_plain_data && leaf.is_float() => Guess::Follows(Source::Noise),
            Guess::Unknown if is_plain_data => Guess::Follows(Source::Index),
            Guess::Follows(Source::TowardsLight) if habits.negated.contains(identifier) => {
                Guess::Follows(Source::FromLight)
            }
            guess => guess,
        }
    }

    pub(crate) fn follows(&self, wanted: impl Fn(Source) -> bool) -> bool {
        self.0.iter().filter_map(|field| field.guess.source()).any(wanted)
    }

    /// Writes every field that `wanted` accepts, in every element of every array.
    pub(crate) fn fill(
        &self,
        shape: &Shape,
        bytes: &mut [u8],
        setting: &Setting,
        wanted: &impl Fn(Guess) -> bool,
    ) {
        Filler { fields: &self.0, setting, wanted }.fill(shape, 0, bytes, None);
    }
}

struct Filler<'a, F> {
    fields: &'a [Field],
    setting: &'a Setting,
    wanted: &'a F,
}

impl<F: Fn(Guess) -> bool> Filler<'_, F> {
    /// Returns the index of the field after the shape's own.
    fn fill(&self, shape: &Shape, first: usize, bytes: &mut [u8], element: Option<u32>) -> usize {
        match shape {
            Shape::Leaf(leaf) => {
                let guess = self.fields[first].guess;
                if (self.wanted)(guess) {
                    let element = guess.varied(element, self.fields[..first].iter().map(|field| field.guess));
                    let value = guess.value(self.setting, *leaf, element);
                    let transposed =
                        || glam::DMat4::from_cols_array_2d(&value).transpose().to_cols_array_2d();
                    leaf.write_columns(
                        bytes,
                        if self.fields[first].is_transposed { transposed() } else { value },
                    );
                }
                first + 1
            }
            Shape::Array { element: inner, stride, length, .. } => {
                let mut fill = |index: usize| {
                    let number = element.unwrap_or(0).wrapping_mul(*length as u32).wrapping_add(index as u32);
                    self.fill(inner, first, &mut bytes[index * stride..], Some(number))
                };
                let next = fill(0);
                if self.fields[first..next].iter().any(|field| (self.wanted)(field.guess)) {
                    (1..*length).for_each(|index| _ = fill(index));
                }
                next
            }
            Shape::Struct { members, .. } => members.iter().fold(first, |next, member| {
                self.fill(&member.shape, next, &mut bytes[member.offset..], element)
            }),
        }
    }
}
