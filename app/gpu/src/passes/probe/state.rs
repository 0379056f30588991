//! The private variables that a probed invocation records into.
//!
//! Every update is a `select`, which adds no control flow and compiles many times faster than a store
//! to a buffer would.

use naga::BinaryOperator::{
    Add, Equal, Greater, GreaterEqual, InclusiveOr, Less, LogicalAnd, LogicalOr, NotEqual, ShiftLeft,
    Subtract,
};
use naga::{
    AddressSpace, ArraySize, GlobalVariable, Handle, Module, Scalar, Statement, StorageAccess, TypeInner,
};
use shaderscope_inspect::ir::walk::Expr;

use super::query::{self, NOTHING, Query, at};
use super::words::words;
use crate::data::Shape;
use crate::passes::builder::{Builder, FOUR_WORDS, declare_global, declare_type};

type Variable = Handle<GlobalVariable>;

#[derive(Clone, Copy)]
pub(super) struct State {
    query: Variable,
    pub(super) records: Variable,
    pub(super) site: Variable,
    nth: Variable,
    until: Variable,
    piece: Variable,
    pub(super) kept: [Variable; 4],
    /// Hits, or the check that failed first.
    pub(super) count: Variable,
    pub(super) operations: Variable,
    pub(super) iterations: Variable,
    pub(super) path: Variable,
    pub(super) branches: Variable,
    pub(super) is_discarded: Variable,
    /// `count`, `operations` and `iterations`, as they were at the discard.
    at_discard: [Variable; 3],
}

impl State {
    pub(super) fn declare(module: &mut Module) -> Self {
        let (word, base) =
            (declare_type(module, TypeInner::Scalar(Scalar::U32)), declare_type(module, FOUR_WORDS));
        let rows = ArraySize::Constant(std::num::NonZeroU32::MIN.saturating_add(Query::ROWS as u32 - 1));
        let [query, records] = [rows, ArraySize::Dynamic]
            .map(|size| declare_type(module, TypeInner::Array { base, size, stride: 16 }));
        // Lavapipe compiles a shader again for each value of a uniform that it branches on.
        let query = declare_global(
            module,
            AddressSpace::Storage { access: StorageAccess::LOAD },
            Some(query::QUERY),
            query,
        );
        let records = declare_global(
            module,
            AddressSpace::Storage { access: StorageAccess::LOAD | StorageAccess::STORE },
            Some(query::RECORDS),
            records,
        );
        let mut private = || declare_global(module, AddressSpace::Private, None, word);
        let [site, nth, until, piece, count, operations, iterations, path, branches, is_discarded] =
            std::array::from_fn(|_| private());
        let (kept, at_discard) = (std::array::from_fn(|_| private()), std::array::from_fn(|_| private()));
        Self {
            query,
            records,
            site,
            nth,
            until,
            piece,
            kept,
            count,
            operations,
            iterations,
            path,
            branches,
            is_discarded,
            at_discard,
        }
    }

    pub(super) fn asked(&self, builder: &mut Builder, [row, column]: [u32; 2]) -> Expr {
        let query = builder.global(self.query);
        let row = builder.part(query, row);
        let word = builder.part(row, column);
        builder.load(word)
    }

    pub(super) fn start(&self, builder: &mut Builder) {
        for (variable, field) in
            [(self.site, at::SITE), (self.nth, at::NTH), (self.until, at::UNTIL), (self.piece, at::PIECE)]
        {
            let value = self.asked(builder, field);
            builder.set(variable, value);
        }
    }

    /// The site to keep in the run that starts here, or nothing if its time is past.
    pub(super) fn arm(&self, builder: &mut Builder) -> Expr {
        let [site, count, nth, operations, until] =
            [self.site, self.count, self.nth, self.operations, self.until]
                .map(|variable| builder.get(variable));
        let (has_had_it, is_late) =
            (builder.binary(count, GreaterEqual, nth), builder.binary(operations, Greater, until));
        let (is_past, nothing) = (builder.binary(has_had_it, LogicalOr, is_late), builder.number(NOTHING));
        builder.select(is_past, nothing, site)
    }

    pub(super) fn keep(&self, builder: &mut Builder, is_wanted: Expr, value: Expr, shape: &Shape) {
        let pieces = shape.pieces();
        for (index, piece) in (0..).zip(&pieces) {
            let mut condition = is_wanted;
            if pieces.len() > 1 {
                let asked = builder.get(self.piece);
                let is_this = builder.with_number(asked, Equal, index);
                condition = builder.binary(is_wanted, LogicalAnd, is_this);
            }
            for (word, kept) in words(builder, value, piece).into_iter().zip(self.kept) {
                builder.set_if(condition, kept, word);
            }
        }
    }

    /// Counts a hit if the site is one of `ids`.
    pub(super) fn count_hit(&self, builder: &mut Builder, ids: std::ops::Range<u32>) {
        let site = builder.get(self.site);
        let place = builder.with_number(site, Subtract, ids.start);
        let is_here = builder.with_number(place, Less, ids.len() as u32);
        let (count, hit) = (builder.get(self.count), builder.convert(is_here, Scalar::U32));
        let count = builder.binary(count, Add, hit);
        builder.set(self.count, count);
    }

    pub(super) fn note_branch(&self, builder: &mut Builder, is_taken: Expr) {
        let [path, branches, nth] =
            [self.path, self.branches, self.nth].map(|variable| builder.get(variable));
        let (shifted, bit) =
            (builder.with_number(path, ShiftLeft, 1), builder.convert(is_taken, Scalar::U32));
        let (longer, is_asked_for) =
            (builder.binary(shifted, InclusiveOr, bit), builder.binary(branches, Less, nth));
        builder.set_if(is_asked_for, self.path, longer);
        builder.increase(self.branches, 1);
    }

    pub(super) fn is_faultless(&self, builder: &mut Builder) -> Expr {
        let count = builder.get(self.count);
        builder.with_number(count, Equal, 0)
    }

    /// Running on keeps the neighbours' derivatives right, as WGSL's own `discard` does.
    pub(super) fn discard(&self, builder: &mut Builder) {
        let discards = self.asked(builder, at::DISCARDS);
        let really = builder.with_number(discards, NotEqual, 0);
        builder.when(really, |builder| builder.push(Statement::Kill));
        let totals = self.totals(builder);
        self.at_discard.into_iter().zip(totals).for_each(|(variable, total)| builder.set(variable, total));
        let (nothing, yes) = (builder.number(NOTHING), builder.number(1));
        builder.set(self.site, nothing);
        builder.set(self.is_discarded, yes);
    }

    /// `count`, `operations` and `iterations`, without what came after a discard.
    pub(super) fn totals(&self, builder: &mut Builder) -> [Expr; 3] {
        let flag = builder.get(self.is_discarded);
        let is_discarded = builder.with_number(flag, NotEqual, 0);
        let running = [self.count, self.operations, self.iterations];
        std::array::from_fn(|index| {
            let (then, now) = (builder.get(self.at_discard[index]), builder.get(running[index]));
            builder.select(is_discarded, then, now)
        })
    }
}
