//! What can go wrong in an expression, and code that finds out whether it did.

use naga::BinaryOperator::{self, Equal, Greater, GreaterEqual, Less, LessEqual, LogicalAnd, LogicalOr};
use naga::valid::GlobalUse;
use naga::{
    AddressSpace, ArraySize, Expression, ImageQuery, Literal, MathFunction as M, Scalar, ScalarKind,
    Statement, TypeInner,
};
use shaderscope_inspect::ir::walk::{self, Expr};

use super::recorder::Original;
use super::words::components;
use crate::data::{Leaf, Shape};
use crate::passes::builder::Builder;

/// An `f32`'s bits without its sign. Anything above is NaN.
const INFINITY: u32 = 0x7f80_0000;
/// Larger values that come from outside are checked where their parts are used.
const MOST_PIECES_CHECKED: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fault {
    /// Completes "is undefined for …".
    Domain(&'static str),
    /// The result is infinite or NaN, and no operand was as bad.
    NonFinite,
    /// A NaN comes from a buffer, a texture or the stage before.
    NanInput,
    Index,
    Texel,
}

pub(super) struct Check {
    pub(super) fault: Fault,
    pub(super) fails: Expr,
    pub(super) length: Option<Expr>,
}

struct Checker<'a, 'b> {
    builder: &'a mut Builder<'b>,
    original: &'a Original<'a>,
    checks: Vec<Check>,
}

pub(super) fn of_statement(builder: &mut Builder, original: &Original, statement: &Statement) -> Vec<Check> {
    let mut checker = Checker { builder, original, checks: Vec::new() };
    if let Statement::ImageStore { image, coordinate, array_index, .. }
    | Statement::ImageAtomic { image, coordinate, array_index, .. } = *statement
    {
        checker.texel(image, coordinate, array_index, None);
    }
    checker.checks
}

/// The more telling check comes first.
pub(super) fn of_expression(builder: &mut Builder, original: &Original, handle: Expr) -> Vec<Check> {
    let mut checker = Checker { builder, original, checks: Vec::new() };
    match original.function.expressions[handle] {
        Expression::Access { base, index } => checker.index(base, Ok(index)),
        Expression::AccessIndex { base, index } => checker.index(base, Err(index)),
        Expression::ImageLoad { image, coordinate, array_index, level, .. } => {
            checker.texel(image, coordinate, array_index, level);
            checker.input(handle);
        }
        Expression::ImageSample { coordinate, .. } => {
            checker.grows_worse(handle, &[coordinate], Fault::NanInput)
        }
        Expression::Load { pointer } if checker.is_from_outside(pointer) => checker.input(handle),
        Expression::FunctionArgument(_) if original.is_entry => checker.input(handle),
        Expression::Binary { op, left, right } => {
            if matches!(op, BinaryOperator::Divide | BinaryOperator::Modulo)
                && !checker.is_constant_and_not_zero(right)
            {
                checker.domain("a divisor of zero", right, Equal, 0);
            }
            checker.grows_worse(handle, &[left, right], Fault::NonFinite);
        }
        Expression::Math { fun, arg, arg1, arg2, arg3 } => {
            checker.math(fun, arg, arg1, arg2);
            let only_chooses = matches!(
                fun,
                M::Abs
                    | M::Min
                    | M::Max
                    | M::Clamp
                    | M::Saturate
                    | M::Floor
                    | M::Ceil
                    | M::Round
                    | M::Trunc
                    | M::Sign
                    | M::Step
                    | M::Transpose
            );
            if !only_chooses {
                let operands: Vec<_> = [Some(arg), arg1, arg2, arg3].into_iter().flatten().collect();
                checker.grows_worse(handle, &operands, Fault::NonFinite);
            }
        }
        Expression::As { expr, convert: Some(2), .. } => {
            checker.grows_worse(handle, &[expr], Fault::NonFinite)
        }
        _ => {}
    }
    checker.checks
}

impl Checker<'_, '_> {
    fn inner(&self, handle: Expr) -> &TypeInner {
        self.original.info[handle].ty.inner_with(&self.original.module.types)
    }

    fn add(&mut self, fault: Fault, failures: Vec<Expr>) {
        let fails = failures.into_iter().reduce(|any, next| self.builder.binary(any, LogicalOr, next));
        self.checks.extend(fails.map(|fails| Check { fault, fails, length: None }));
    }

    fn scalars(&mut self, handle: Expr) -> Vec<Expr> {
        let pieces = self.original.shape(handle).as_ref().map(Shape::pieces).unwrap_or_default();
        pieces.iter().flat_map(|piece| components(self.builder, handle, piece)).collect()
    }

    /// Each component of `value`, against a small whole number.
    fn compare(&mut self, value: Expr, op: BinaryOperator, bound: u8) -> Vec<Expr> {
        let Some(bound) = self.inner(value).scalar().and_then(|scalar| Literal::new(bound, scalar)) else {
            return Vec::new();
        };
        let bound = self.builder.literal(bound);
        self.scalars(value).into_iter().map(|component| self.builder.binary(component, op, bound)).collect()
    }

    fn pairwise(&mut self, left: Vec<Expr>, op: BinaryOperator, right: Vec<Expr>) -> Vec<Expr> {
        left.into_iter().zip(right).map(|(left, right)| self.builder.binary(left, op, right)).collect()
    }

    fn domain(&mut self, outside: &'static str, value: Expr, op: BinaryOperator, bound: u8) {
        let failures = self.compare(value, op, bound);
        self.add(Fault::Domain(outside), failures);
    }

    fn is_constant_and_not_zero(&self, handle: Expr) -> bool {
        let numbers =
            super::sites::constant_numbers(self.original.module, &self.original.function.expressions, handle);
        numbers.is_some_and(|numbers| numbers.iter().all(|number| number.to_f64() != 0.0))
    }

    fn math(&mut self, function: M, first: Expr, second: Option<Expr>, third: Option<Expr>) {
        let (outside, failures) = match (function, second, third) {
            (M::Sqrt, ..) => ("a negative number", self.compare(first, Less, 0)),
            (M::InverseSqrt | M::Log | M::Log2, ..) => ("zero or less", self.compare(first, LessEqual, 0)),
            (M::Acosh, ..) => ("less than 1", self.compare(first, Less, 1)),
            (M::Asin | M::Acos | M::Atanh, ..) => {
                let Some(one) = self.inner(first).scalar().and_then(Literal::one) else { return };
                let one = self.builder.literal(one);
                let sizes: Vec<_> = self
                    .scalars(first)
                    .into_iter()
                    .map(|component| self.builder.math(M::Abs, &[component]))
                    .collect();
                (
                    "a number outside -1 to 1",
                    self.pairwise(
                        sizes,
                        if function == M::Atanh { GreaterEqual } else { Greater },
                        vec![one; 4],
                    ),
                )
            }
            (M::Normalize, ..) => {
                let zeros = self.compare(first, Equal, 0).into_iter();
                (
                    "a zero vector",
                    zeros
                        .reduce(|all, next| self.builder.binary(all, LogicalAnd, next))
                        .into_iter()
                        .collect(),
                )
            }
            (M::Pow, Some(exponent), _) => {
                self.domain("a negative base", first, Less, 0);
                let (zero, not_positive) =
                    (self.compare(first, Equal, 0), self.compare(exponent, LessEqual, 0));
                (
                    "a base of zero, unless the exponent is positive",
                    self.pairwise(zero, LogicalAnd, not_positive),
                )
            }
            (M::Atan2, Some(x), _) => {
                let (y, x) = (self.compare(first, Equal, 0), self.compare(x, Equal, 0));
                ("two zeros", self.pairwise(y, LogicalAnd, x))
            }
            (M::SmoothStep, Some(high), _) => {
                let (low, high) = (self.scalars(first), self.scalars(high));
                ("two equal edges", self.pairwise(low, Equal, high))
            }
            (M::Clamp, Some(low), Some(high)) if self.inner(low).scalar_kind() == Some(ScalarKind::Float) => {
                let (low, high) = (self.scalars(low), self.scalars(high));
                ("a lower bound above the upper", self.pairwise(low, Greater, high))
            }
            _ => return,
        };
        self.add(Fault::Domain(outside), failures);
    }

    /// The largest of the floats' bits. They are compared as integers, since a driver may assume that
    /// no float is NaN. A double that is only too large for an `f32` would count, so those are left out.
    fn worst(&mut self, values: &[Expr], least: u32) -> Option<Expr> {
        let mut worst = None;
        for &value in values {
            let pieces = self.original.shape(value).as_ref().map(Shape::pieces).unwrap_or_default();
            for piece in
                pieces.iter().filter(|piece| piece.leaf.is_float() && piece.leaf.scalar != Scalar::F64)
            {
                for word in super::words::words(self.builder, value, piece) {
                    let (size, so_far) = (
                        self.builder.with_number(word, BinaryOperator::And, u32::MAX >> 1),
                        worst.unwrap_or_else(|| self.builder.number(least)),
                    );
                    worst = Some(self.builder.math(M::Max, &[so_far, size]));
                }
            }
        }
        worst
    }

    /// From finite to infinite or NaN, or from infinite to NaN.
    fn grows_worse(&mut self, result: Expr, operands: &[Expr], fault: Fault) {
        let harmless = if fault == Fault::NanInput { INFINITY } else { INFINITY - 1 };
        let Some(after) = self.worst(&[result], 0) else { return };
        let any_nan = self.builder.number(INFINITY + 1);
        let after = self.builder.math(M::Min, &[after, any_nan]);
        let before = self.worst(operands, harmless).unwrap_or_else(|| self.builder.number(harmless));
        let fails = self.builder.binary(after, Greater, before);
        self.add(fault, vec![fails]);
    }

    /// An infinity may well be meant, as a far plane is.
    fn input(&mut self, value: Expr) {
        if self.original.shape(value).is_some_and(|shape| shape.piece_count() <= MOST_PIECES_CHECKED) {
            self.grows_worse(value, &[], Fault::NanInput);
        }
    }

    /// What the shader writes itself was checked where it was made.
    fn is_from_outside(&self, pointer: Expr) -> bool {
        let Original { module, function, entry_info, .. } = self.original;
        let Expression::GlobalVariable(global) =
            function.expressions[walk::access_root(&function.expressions, pointer)]
        else {
            return false;
        };
        module.global_variables[global].space != AddressSpace::WorkGroup
            && !entry_info[global].contains(GlobalUse::WRITE)
    }

    /// A constant index is `Err`. naga has checked those, except into a runtime-sized array.
    fn index(&mut self, base: Expr, index: Result<Expr, u32>) {
        let pointee = self.inner(base).pointer_base_type();
        let length = match *pointee
            .as_ref()
            .map_or(self.inner(base), |pointee| pointee.inner_with(&self.original.module.types))
        {
            TypeInner::Array { size: ArraySize::Dynamic, .. } => {
                self.builder.add(Expression::ArrayLength(base))
            }
            _ if index.is_err() => return,
            TypeInner::Array { size: ArraySize::Constant(length), .. }
            | TypeInner::BindingArray { size: ArraySize::Constant(length), .. } => {
                self.builder.number(length.get())
            }
            TypeInner::Vector { size, .. } | TypeInner::Matrix { columns: size, .. } => {
                self.builder.number(size as u32)
            }
            _ => return,
        };
        let index = match index {
            Ok(index) => self.builder.convert(index, Scalar::U32),
            Err(constant) => self.builder.number(constant),
        };
        let fails = self.builder.binary(index, GreaterEqual, length);
        self.checks.push(Check { fault: Fault::Index, fails, length: Some(length) });
    }

    fn texel(&mut self, image: Expr, coordinate: Expr, layer: Option<Expr>, level: Option<Expr>) {
        let mut query = |query| self.builder.add(Expression::ImageQuery { image, query });
        let size = query(ImageQuery::Size { level });
        let counted = [(layer, ImageQuery::NumLayers), (level, ImageQuery::NumLevels)];
        let mut pairs: Vec<_> =
            counted.into_iter().filter_map(|(index, count)| Some((index?, query(count)))).collect();
        let is_vector = Leaf::of(self.inner(coordinate)).is_some_and(|leaf| leaf.rows > 1);
        for (axis, index) in (0..).zip(self.scalars(coordinate)) {
            pairs.push((index, if is_vector { self.builder.part(size, axis) } else { size }));
        }
        let is_outside = |(index, count)| {
            let index = self.builder.convert(index, Scalar::U32);
            self.builder.binary(index, GreaterEqual, count)
        };
        let failures = pairs.into_iter().map(is_outside).collect();
        self.add(Fault::Texel, failures);
    }
}
