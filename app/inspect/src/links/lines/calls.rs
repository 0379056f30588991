//! Finds the text of calls. glslang places one at its name, at its closing bracket, or wherever its
//! last argument is. So the name has to fit too.

use naga::BinaryOperator::{Modulo, Multiply, Subtract};
use naga::{Expression, Function, MathFunction, TypeInner};
use rustc_hash::FxHashSet;

use super::{LONGEST_STATEMENT, Linker};
use crate::TextRange;
use crate::ir::{FunctionId, Node};

/// Its name's token, and its closing bracket's.
type Call = [usize; 2];

impl Linker<'_> {
    pub(super) fn calls(&self, id: FunctionId, function: &Function) -> Vec<(Node, TextRange)> {
        let mut claimed = FxHashSet::default();
        let find = |(handle, expression): (_, &Expression)| {
            let node = id.expression(handle);
            let token = self.token_of_result(node)?;
            // Arguments come first, so they have claimed their own calls.
            let own = self.call_at(token);
            let outer =
                std::iter::successors(self.call_around(own.map_or(token, |[name, _]| name)), |&[name, _]| {
                    self.call_around(name)
                });
            let outer = outer.take_while(|_| {
                !matches!(
                    expression,
                    Expression::Math { arg1: Some(_), .. }
                        | Expression::Compose { .. }
                        | Expression::Binary { .. }
                        | Expression::CallResult(_)
                )
            });
            // Nothing claims a query, and a sample around it must not.
            let is_query =
                |name| ["textureSize", "textureQuery"].iter().any(|stem| self.word(name).starts_with(stem));
            let [name, end] =
                own.into_iter().chain(outer).find(|call| !claimed.contains(call) && !is_query(call[0]))?;
            (self.word(name.wrapping_sub(1)) != "." && self.is_called(expression, self.word(name))).then(
                || {
                    claimed.insert([name, end]);
                    (node, TextRange { start: self.tokens[name].1.start, end: self.tokens[end].1.end })
                },
            )
        };
        let is_call = |(_, expression): &(_, &Expression)| {
            use Expression::*;
            matches!(
                expression,
                Math { .. }
                    | CallResult(_)
                    | Compose { .. }
                    | Binary { .. }
                    | Derivative { .. }
                    | ImageSample { .. }
                    | ImageLoad { .. }
            )
        };
        function.expressions.iter().filter(is_call).filter_map(find).collect()
    }

    fn call_opened_at(&self, open: usize) -> Option<Call> {
        let name = open.checked_sub(1).filter(|&name| {
            self.word(open) == "(" && self.word(name).starts_with(|c: char| c.is_alphabetic() || c == '_')
        })?;
        Some([name, self.partner(open.., ["(", ")"])?])
    }

    fn call_at(&self, token: usize) -> Option<Call> {
        self.call_opened_at(if self.word(token) == ")" {
            self.partner((0..=token).rev(), [")", "("])?
        } else {
            token + 1
        })
    }

    fn call_around(&self, token: usize) -> Option<Call> {
        let earlier = (0..token)
            .rev()
            .take(LONGEST_STATEMENT)
            .take_while(|&index| !matches!(self.word(index), ";" | "{" | "}"));
        earlier.filter_map(|open| self.call_opened_at(open)).find(|&[_, end]| end > token)
    }

    fn is_called(&self, expression: &Expression, word: &str) -> bool {
        let starts_with_any = |stems: &[&str]| stems.iter().any(|stem| word.starts_with(stem));
        match *expression {
            Expression::CallResult(callee) => self.ir.names().function(FunctionId::Regular(callee)) == word,
            Expression::Math { fun, .. } => match (fun, word) {
                (MathFunction::Mix, "lerp")
                | (MathFunction::Fract, "frac")
                | (MathFunction::InverseSqrt, "rsqrt") => true,
                (MathFunction::Clamp, "saturate") | (MathFunction::Atan2, "atan") => true,
                _ => format!("{fun:?}").eq_ignore_ascii_case(word),
            },
            Expression::Compose { ty, .. } => match self.ir.module.types[ty].inner {
                TypeInner::Vector { size, .. } => {
                    let stem = word.strip_suffix(char::from(b'0' + size as u8)).unwrap_or_default();
                    matches!(stem, "vec" | "ivec" | "uvec" | "float" | "int" | "uint" | "half")
                }
                _ => false,
            },
            Expression::Binary { op, .. } => {
                matches!((op, word), (Subtract, "mod") | (Modulo, "fmod") | (Multiply, "mul"))
            }
            Expression::Derivative { .. } => starts_with_any(&["dFd", "ddx", "ddy", "fwidth"]),
            _ => starts_with_any(&["texture", "texel", "imageLoad"]),
        }
    }
}
