//! Appends expressions and statements to a function.

use naga::{
    AddressSpace, Arena, BinaryOperator, Block, Expression, Function, GlobalVariable, Handle, Literal,
    LocalVariable, MathFunction, Module, ResourceBinding, Scalar, ScalarKind, Span, Statement, Type,
    TypeInner, UniqueArena, VectorSize,
};
use shaderscope_inspect::ir::rewrite::emit;
use shaderscope_inspect::ir::walk::Expr;

pub(super) const FOUR_WORDS: TypeInner = TypeInner::Vector { size: VectorSize::Quad, scalar: Scalar::U32 };

pub(super) fn declare_type(module: &mut Module, inner: TypeInner) -> Handle<Type> {
    module.types.insert(Type { name: None, inner }, Span::UNDEFINED)
}

pub(super) fn declare_global(
    module: &mut Module,
    space: AddressSpace,
    binding: Option<ResourceBinding>,
    ty: Handle<Type>,
) -> Handle<GlobalVariable> {
    let global =
        GlobalVariable { name: None, space, binding, ty, init: None, memory_decorations: Default::default() };
    module.global_variables.append(global, Span::UNDEFINED)
}

pub(super) struct Builder<'a> {
    pub(super) types: &'a mut UniqueArena<Type>,
    expressions: &'a mut Arena<Expression>,
    locals: &'a mut Arena<LocalVariable>,
    pub(super) block: Block,
}

impl<'a> Builder<'a> {
    pub(super) fn new(types: &'a mut UniqueArena<Type>, function: &'a mut Function) -> Self {
        Self {
            types,
            expressions: &mut function.expressions,
            locals: &mut function.local_variables,
            block: Block::new(),
        }
    }

    pub(super) fn ty(&mut self, inner: TypeInner) -> Handle<Type> {
        self.types.insert(Type { name: None, inner }, Span::UNDEFINED)
    }

    pub(super) fn add(&mut self, expression: Expression) -> Expr {
        emit(self.expressions, &mut self.block, expression, Span::UNDEFINED)
    }

    /// An expression to which a statement gives its value.
    pub(super) fn result(&mut self, expression: Expression) -> Expr {
        self.expressions.append(expression, Span::UNDEFINED)
    }

    pub(super) fn push(&mut self, statement: Statement) {
        self.block.push(statement, Span::UNDEFINED);
    }

    pub(super) fn literal(&mut self, literal: Literal) -> Expr {
        self.add(Expression::Literal(literal))
    }

    pub(super) fn number(&mut self, value: u32) -> Expr {
        self.literal(Literal::U32(value))
    }

    pub(super) fn global(&mut self, global: Handle<GlobalVariable>) -> Expr {
        self.add(Expression::GlobalVariable(global))
    }

    /// A pointer to a new `u32` variable, set to zero here.
    pub(super) fn counter(&mut self) -> Expr {
        let ty = self.ty(TypeInner::Scalar(Scalar::U32));
        let local = self.locals.append(LocalVariable { name: None, ty, init: None }, Span::UNDEFINED);
        let pointer = self.add(Expression::LocalVariable(local));
        self.store_number(pointer, 0);
        pointer
    }

    pub(super) fn part(&mut self, base: Expr, index: u32) -> Expr {
        self.add(Expression::AccessIndex { base, index })
    }

    pub(super) fn load(&mut self, pointer: Expr) -> Expr {
        self.add(Expression::Load { pointer })
    }

    pub(super) fn store(&mut self, pointer: Expr, value: Expr) {
        self.push(Statement::Store { pointer, value });
    }

    pub(super) fn store_number(&mut self, pointer: Expr, value: u32) {
        let value = self.number(value);
        self.store(pointer, value);
    }

    pub(super) fn copy(&mut self, from: Expr, to: Expr) {
        let value = self.load(from);
        self.store(to, value);
    }

    pub(super) fn binary(&mut self, left: Expr, op: BinaryOperator, right: Expr) -> Expr {
        self.add(Expression::Binary { op, left, right })
    }

    pub(super) fn with_number(&mut self, left: Expr, op: BinaryOperator, number: u32) -> Expr {
        let right = self.number(number);
        self.binary(left, op, right)
    }

    pub(super) fn select(&mut self, condition: Expr, accept: Expr, reject: Expr) -> Expr {
        self.add(Expression::Select { condition, accept, reject })
    }

    pub(super) fn math(&mut self, fun: MathFunction, arguments: &[Expr]) -> Expr {
        let [arg1, arg2, arg3] = [1, 2, 3].map(|index| arguments.get(index).copied());
        self.add(Expression::Math { fun, arg: arguments[0], arg1, arg2, arg3 })
    }

    pub(super) fn convert(&mut self, expr: Expr, to: Scalar) -> Expr {
        self.add(Expression::As { expr, kind: to.kind, convert: Some(to.width) })
    }

    pub(super) fn bitcast(&mut self, expr: Expr, kind: ScalarKind) -> Expr {
        self.add(Expression::As { expr, kind, convert: None })
    }

    pub(super) fn compose(&mut self, ty: TypeInner, components: &[Expr]) -> Expr {
        let ty = self.ty(ty);
        self.add(Expression::Compose { ty, components: components.to_vec() })
    }

    pub(super) fn get(&mut self, variable: Handle<GlobalVariable>) -> Expr {
        let pointer = self.global(variable);
        self.load(pointer)
    }

    pub(super) fn set(&mut self, variable: Handle<GlobalVariable>, value: Expr) {
        let pointer = self.global(variable);
        self.store(pointer, value);
    }

    /// Without a branch.
    pub(super) fn set_if(&mut self, condition: Expr, variable: Handle<GlobalVariable>, value: Expr) {
        let old = self.get(variable);
        let new = self.select(condition, value, old);
        self.set(variable, new);
    }

    pub(super) fn increase(&mut self, variable: Handle<GlobalVariable>, by: u32) {
        let old = self.get(variable);
        let new = self.with_number(old, BinaryOperator::Add, by);
        self.set(variable, new);
    }

    /// `*pointer op number`.
    pub(super) fn load_and(&mut self, pointer: Expr, op: BinaryOperator, number: u32) -> Expr {
        let left = self.load(pointer);
        self.with_number(left, op, number)
    }

    /// `*left op *right`.
    pub(super) fn load_both(&mut self, left: Expr, op: BinaryOperator, right: Expr) -> Expr {
        let (left, right) = (self.load(left), self.load(right));
        self.binary(left, op, right)
    }

    /// `*pointer op= 1`.
    pub(super) fn step(&mut self, pointer: Expr, op: BinaryOperator) {
        let value = self.load_and(pointer, op, 1);
        self.store(pointer, value);
    }

    pub(super) fn nested(&mut self, build: impl FnOnce(&mut Self)) -> Block {
        let outer = std::mem::take(&mut self.block);
        build(self);
        std::mem::replace(&mut self.block, outer)
    }

    pub(super) fn when(&mut self, condition: Expr, build: impl FnOnce(&mut Self)) {
        let accept = self.nested(build);
        self.push(Statement::If { condition, accept, reject: Block::new() });
    }
}
