//! The links of an explanation, and the operations that need one.

use naga::{AddressSpace, Function, Handle, Statement};

use super::graph::{Scope, Vertex};
use crate::Severity;
use crate::ir::walk::Expr;
use crate::ir::{ExprId, FunctionId, Node};

#[derive(Clone, Copy, Debug)]
pub(super) enum Step {
    /// An entry point's argument.
    Input {
        argument: ExprId,
        has_uniform_member: bool,
    },
    /// A read of memory that invocations can write.
    Memory {
        read: Node,
        space: AddressSpace,
    },
    /// The result of a built-in function such as `dpdx` or `atomicAdd`.
    BuiltInResult(ExprId),
    Value(ExprId),
    Branch {
        statement: Node,
        kind: BranchKind,
        condition: ExprId,
    },
    Jump {
        statement: Node,
        kind: JumpKind,
    },
    NextIteration(Node),
    Assignment {
        statement: Node,
        pointer: ExprId,
    },
    Call {
        statement: Node,
        callee: Handle<Function>,
    },
    Argument {
        value: ExprId,
        statement: Node,
        callee: Handle<Function>,
        index: u32,
    },
    CallResult {
        statement: Node,
        callee: Handle<Function>,
    },
    WrittenByCall {
        statement: Node,
        callee: Handle<Function>,
        pointer: ExprId,
    },
    Returned {
        statement: Node,
        function: FunctionId,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum BranchKind {
    If,
    Switch,
    LoopCondition,
    BreakIf,
    ShortCircuit,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum JumpKind {
    Break,
    Continue,
    Return,
}

impl BranchKind {
    /// naga lowers `while`, `for`, `&&` and `||` to an `If`.
    pub(super) fn of_if(function: &Function, accept: &[Statement], reject: &[Statement]) -> Self {
        let is_temporary = |pointer: Expr| match function.expressions[pointer] {
            naga::Expression::LocalVariable(local) => function.local_variables[local].name.is_none(),
            _ => false,
        };
        match (accept.last(), reject) {
            (None, [Statement::Break]) => Self::LoopCondition,
            (Some(&Statement::Store { pointer, .. }), &[Statement::Store { pointer: other, .. }])
                if pointer == other && is_temporary(pointer) =>
            {
                Self::ShortCircuit
            }
            _ => Self::If,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Operation {
    Derivative,
    /// With a level of detail that comes from derivatives.
    Sample,
    Barrier,
    UniformLoad,
    Subgroup,
    SubgroupBarrier,
}

/// An operation that needs its control flow, or one of its operands, to be uniform.
#[derive(Clone, Copy)]
pub(super) struct Requirement {
    pub(super) node: Node,
    pub(super) operation: Operation,
    pub(super) operand: Option<ExprId>,
    pub(super) vertex: Vertex,
    pub(super) scope: Scope,
    pub(super) severity: Severity,
}
