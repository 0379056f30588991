//! Finds the text of binary operations. glslang places one at the last variable or call in it, so its text
//! is the innermost around that token which no earlier operation has taken.

use naga::BinaryOperator::{self, *};
use naga::{Expression, Function, TypeInner};
use rustc_hash::FxHashSet;

use super::{LONGEST_STATEMENT, Linker};
use crate::TextRange;
use crate::ir::{FunctionId, Node, walk};

/// From the loosest to the tightest.
const LEVELS: [&[(&str, BinaryOperator)]; 10] = [
    &[("||", LogicalOr)],
    &[("&&", LogicalAnd)],
    &[("|", InclusiveOr)],
    &[("^", ExclusiveOr)],
    &[("&", And)],
    &[("==", Equal), ("!=", NotEqual)],
    &[("<", Less), ("<=", LessEqual), (">", Greater), (">=", GreaterEqual)],
    &[("<<", ShiftLeft), (">>", ShiftRight)],
    &[("+", Add), ("-", Subtract)],
    &[("*", Multiply), ("/", Divide), ("%", Modulo)],
];

#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// A name, a number, a dot or a unary operator.
    Operand,
    /// With its partner.
    Bracket(usize),
    /// Each of its characters has this role.
    Binary {
        level: usize,
        op: BinaryOperator,
    },
    /// It ends an operand, and may lie within brackets.
    Separator,
    End,
}

/// The first and the last token.
type Extent = [usize; 2];

pub(super) struct Operators<'a> {
    roles: Vec<Role>,
    macros: FxHashSet<&'a str>,
}

impl<'a> Operators<'a> {
    pub(super) fn new(tokens: &[(&'a str, TextRange)]) -> Self {
        let (mut roles, mut open) = (Vec::with_capacity(tokens.len()), Vec::new());
        let mut follows_operand = false;
        while let Some(&(word, range)) = tokens.get(roles.len()) {
            let at = roles.len();
            let next =
                tokens.get(at + 1).filter(|(_, next)| next.start == range.end).map_or("", |&(next, _)| next);
            let is_pair = matches!((word, next), ("+" | "-" | "&" | "|" | "<" | ">" | "^", _) if word == next)
                || next == "=" && "+-*/%&|^<>=!".contains(word);
            let is_spelled =
                |spelling: &str| spelling.strip_prefix(word) == Some(if is_pair { next } else { "" });
            let binary = || {
                let found = |(level, all): (usize, &&[(&str, BinaryOperator)])| {
                    all.iter()
                        .find(|(spelling, _)| is_spelled(spelling))
                        .map(|&(_, op)| Role::Binary { level, op })
                };
                LEVELS.iter().enumerate().find_map(found)
            };
            let role = match word {
                ";" | "{" | "}" | "#" | "return" | "else" | "do" | "case" => Role::End,
                "(" | "[" => {
                    open.push(at);
                    Role::End
                }
                ")" | "]" => match open.pop() {
                    Some(partner)
                        if !matches!(
                            tokens[partner.saturating_sub(1)].0,
                            "if" | "for" | "while" | "switch"
                        ) =>
                    {
                        roles[partner] = Role::Bracket(at);
                        Role::Bracket(partner)
                    }
                    _ => Role::End,
                },
                "+" | "-" if is_pair && word == next => Role::Operand,
                "+" | "-" | "!" | "~" if !is_pair && !follows_operand => Role::Operand,
                _ if word == "."
                    || !word.starts_with(|c: char| c.is_ascii_punctuation() && c != '_' && c != '.') =>
                {
                    Role::Operand
                }
                _ => binary().unwrap_or(Role::Separator),
            };
            follows_operand = match role {
                Role::Operand => !"+-!~".contains(word) || is_pair && follows_operand,
                other => matches!(other, Role::Bracket(_)),
            };
            roles.extend(std::iter::repeat_n(role, 1 + usize::from(is_pair)));
        }
        let macros = tokens.windows(2).filter(|pair| pair[0].0 == "define").map(|pair| pair[1].0).collect();
        Self { roles, macros }
    }

    fn role(&self, token: usize) -> Role {
        self.roles.get(token).copied().unwrap_or(Role::End)
    }

    /// The last token that is reached by `step`, over operands and over operators of at least this level.
    fn reach(&self, start: usize, step: isize, least: usize) -> Option<usize> {
        let mut last = start;
        for _ in 0..LONGEST_STATEMENT {
            let next = last.wrapping_add_signed(step);
            last = match self.role(next) {
                Role::Operand => next,
                Role::Binary { level, .. } if level >= least => next,
                Role::Bracket(partner) if (partner > next) == (step > 0) => partner,
                _ => return Some(last),
            };
        }
        None
    }

    /// The operation around an extent. It is not looked for outside a call unless `may_leave` that name's token.
    fn around(
        &self,
        [mut first, mut last]: Extent,
        may_leave: &dyn Fn(usize) -> bool,
    ) -> Option<(BinaryOperator, Extent)> {
        loop {
            [first, last] = [self.reach(first, -1, LEVELS.len())?, self.reach(last, 1, LEVELS.len())?];
            let [left, right] = [first.wrapping_sub(1), last + 1].map(|token| match self.role(token) {
                Role::Binary { level, op } => Some((level, op)),
                _ => None,
            });
            if let Some((level, op)) = left.filter(|left| right.is_none_or(|right| left.0 >= right.0)) {
                return Some((op, [self.reach(first, -1, level)?, last]));
            }
            if let Some((level, op)) = right {
                let operator_end = last + if self.role(last + 2) == self.role(last + 1) { 2 } else { 1 };
                return Some((op, [first, self.reach(operator_end, 1, level + 1)?]));
            }
            first = self.reach(first, -1, 0)?;
            while self.role(first.wrapping_sub(1)) == Role::Separator {
                first = self.reach(first - 1, -1, 0)?;
            }
            let Role::Bracket(close) = self.role(first.wrapping_sub(1)) else { return None };
            [first, last] = may_leave(first.checked_sub(2)?).then_some([first - 1, close])?;
        }
    }
}

impl Linker<'_> {
    /// `calls` are those whose text is known. Any other may have become operations of its own, as a macro may.
    pub(super) fn operations(
        &self,
        id: FunctionId,
        function: &Function,
        operators: &Operators,
        calls: &[(Node, TextRange)],
    ) -> Vec<(Node, TextRange)> {
        let inner =
            |handle: walk::Expr| self.ir.function_info(id)[handle].ty.inner_with(&self.ir.module.types);
        let is_matrix = |handle| matches!(inner(handle), TypeInner::Matrix { .. });
        // An operation on matrices becomes one for each column.
        let mut skipped: FxHashSet<_> = calls.iter().map(|&(node, _)| node).collect();
        for (_, expression) in function.expressions.iter().filter(|&(handle, _)| is_matrix(handle)) {
            walk::operands(expression, |_, &part| {
                skipped.extend((!is_matrix(part)).then(|| id.expression(part)))
            });
        }
        let known: FxHashSet<_> = calls.iter().map(|(_, range)| range.start).collect();
        let may_leave = |name: usize| {
            let word = self.word(name);
            let stem = word.trim_end_matches(['2', '3', '4']);
            let is_call =
                self.word(name + 1) == "(" && operators.role(name) == Role::Operand && !"+-!~".contains(word);
            !is_call
                || known.contains(&self.tokens[name].1.start)
                || ["float", "int", "uint", "half", "vec", "ivec", "uvec"].contains(&stem)
        };

        let mut claimed = FxHashSet::default();
        let find = |(handle, expression): (_, &Expression)| {
            let (&Expression::Binary { op, .. }, node) = (expression, id.expression(handle)) else {
                return None;
            };
            // GLSL's `==` on vectors goes on to compare all the components.
            let is_whole = !matches!(op, Equal | NotEqual) || matches!(inner(handle), TypeInner::Scalar(_));
            let token = self.token_of_result(node).filter(|_| is_whole && !skipped.contains(&node))?;
            let start = match operators.role(token) {
                Role::Operand
                    if !operators.macros.contains(self.word(token))
                        && (self.word(token + 1) != "(" || may_leave(token)) =>
                {
                    [token; 2]
                }
                Role::Bracket(open) if open < token && may_leave(open.checked_sub(1)?) => [open, token],
                _ => return None,
            };
            let mut outwards = std::iter::successors(operators.around(start, &may_leave), |&(_, extent)| {
                operators.around(extent, &may_leave)
            });
            let (_, extent @ [first, last]) = outwards
                .find(|(_, extent)| !claimed.contains(extent))
                .filter(|&(written, _)| written == op)?;
            claimed.insert(extent);
            Some((node, TextRange { start: self.tokens[first].1.start, end: self.tokens[last].1.end }))
        };
        function.expressions.iter().filter_map(find).collect()
    }
}
