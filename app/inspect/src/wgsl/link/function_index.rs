//! Finds a function's nodes by what naga does record of them.

use std::collections::VecDeque;

use naga::{Expression, Function, Statement};
use rustc_hash::FxHashMap;

use crate::TextRange;
use crate::ir::walk::{self, Expr};

pub(super) struct FunctionIndex<'a> {
    /// The outermost expression with each span, apart from loads and the splats that naga adds.
    by_span: FxHashMap<TextRange, Expr>,
    /// The loads of each pointer that no text has claimed yet, in order.
    loads: FxHashMap<Expr, VecDeque<Expr>>,
    /// The pointer to each local variable, by where its declaration starts.
    variables: FxHashMap<u32, Expr>,
    /// The `let` values of each name, in order.
    values: FxHashMap<&'a str, VecDeque<Expr>>,
    /// The statements that start at each offset.
    statements: FxHashMap<u32, Vec<(u32, &'a Statement, TextRange)>>,
}

impl<'a> FunctionIndex<'a> {
    pub(super) fn new(function: &'a Function) -> Self {
        let mut index = Self {
            by_span: FxHashMap::with_capacity_and_hasher(function.expressions.len(), Default::default()),
            loads: FxHashMap::default(),
            variables: FxHashMap::default(),
            values: FxHashMap::default(),
            statements: FxHashMap::default(),
        };
        let span = |handle| TextRange::from_span(function.expressions.get_span(handle));
        for (handle, expression) in function.expressions.iter() {
            match (expression, span(handle)) {
                (&Expression::Load { pointer }, _) => {
                    index.loads.entry(pointer).or_default().push_back(handle)
                }
                (&Expression::Splat { value, .. }, range) if span(value) == range => {}
                (&Expression::LocalVariable(local), None) => {
                    let declaration = TextRange::from_span(function.local_variables.get_span(local));
                    index.variables.extend(declaration.map(|range| (range.start, handle)));
                }
                (_, Some(range)) => _ = index.by_span.insert(range, handle),
                (_, None) => {}
            }
        }
        for (&handle, name) in &function.named_expressions {
            index.values.entry(name).or_default().push_back(handle);
        }
        walk::statements(&function.body, &mut |number, statement, span| {
            if let Some(range) = TextRange::from_span(span)
                && !matches!(statement, Statement::Emit(_))
            {
                index.statements.entry(range.start).or_default().push((number, statement, range));
            }
        });
        index
    }

    pub(super) fn spanning(&self, range: TextRange) -> Option<Expr> {
        self.by_span.get(&range).copied()
    }

    pub(super) fn next_load(&mut self, pointer: Expr) -> Option<Expr> {
        self.loads.get_mut(&pointer)?.pop_front()
    }

    pub(super) fn variable_declared_at(&self, offset: u32) -> Option<Expr> {
        self.variables.get(&offset).copied()
    }

    /// The value of the next `let` called `name`, given what its initialiser seemed to be.
    pub(super) fn next_value(&mut self, name: &str, seen: Option<Expr>, is_constant: bool) -> Option<Expr> {
        let values = self.values.get_mut(name)?;
        // A constant initialiser may have been converted, which makes a new expression.
        if is_constant || values.front() == seen.as_ref() { values.pop_front() } else { None }
    }

    pub(super) fn statements_at(&self, offset: u32) -> &[(u32, &'a Statement, TextRange)] {
        self.statements.get(&offset).map_or(&[], Vec::as_slice)
    }
}
