//! Tells naga's limits from the user's mistakes, among the errors that naga gives.

use naga::front::wgsl::ParseError;
use naga::valid::{
    EntryPointError, ExpressionError, FunctionError, GlobalVariableError, ValidationError, VaryingError,
};
use naga::{AddressSpace, Expression, Module};

use crate::text::{Lexer, Syntax};
use crate::{Code, Diagnostic, Severity, TextRange};

/// Extensions that browsers have and naga has not heard of. Chromium's own start with `chromium_`.
const EXTENSIONS: [&str; 2] = ["atomic_vec2u_min_max", "subgroup_size_control"];

/// Turns an error into a statement of what naga lacks, at the same place.
pub(super) fn unsupported(error: Diagnostic, feature: &str) -> Diagnostic {
    let message = format!("naga does not support {feature}\nThe shader may well be valid WGSL.");
    Diagnostic { severity: Severity::Warning, code: Code::Unsupported, message, related: Vec::new(), ..error }
}

/// The tokens on both sides of an error, each nearest first.
struct Surroundings<'a> {
    before: Vec<&'a str>,
    after: Vec<&'a str>,
}

impl<'a> Surroundings<'a> {
    fn new(text: &'a str, offset: u32) -> Self {
        let mut tokens: Vec<_> = Lexer::new(text, Syntax::Wgsl).ranges().collect();
        let after = tokens.split_off(tokens.partition_point(|token| token.start < offset));
        let word = |token: &TextRange| &text[token.bytes()];
        Self { before: tokens.iter().rev().map(word).collect(), after: after.iter().map(word).collect() }
    }

    fn statement(&self) -> Vec<&'a str> {
        let is_inside = |word: &&&str| !matches!(**word, ";" | "{" | "}");
        let mut words: Vec<_> = self.before.iter().take_while(is_inside).copied().collect();
        words.reverse();
        words.extend(self.after.iter().take_while(is_inside));
        words
    }

    /// From the start of the innermost block to the error, if that is a `continuing` block.
    fn continuing_block(&self) -> Option<&[&'a str]> {
        let mut depth = 0;
        let opening = self.before.iter().position(|&word| {
            depth += i32::from(word == "}") - i32::from(word == "{");
            depth < 0
        })?;
        (self.before.get(opening + 1) == Some(&"continuing")).then(|| &self.before[..opening])
    }

    /// naga keeps the number of components, so the error is whatever the wrong type then causes.
    fn casts_half_floats(&self) -> bool {
        let is_half = |word: &&str| matches!(*word, "f16" | "vec2h" | "vec4h");
        self.statement().contains(&"bitcast") && self.before.iter().any(is_half)
    }
}

const HALF_CASTS: &str = "a `bitcast` between `f16` vectors and 32-bit types";

fn is_assignable_swizzle(letters: &str) -> bool {
    letters.char_indices().all(|(index, letter)| !letters[..index].contains(letter))
}

/// The feature behind a parse error, if the text may well be valid.
pub(super) fn behind_parse_error(text: &str, error: &ParseError) -> Option<String> {
    let says =
        |words: &str| error.message().contains(words) || error.notes().any(|note| note.contains(words));
    let place = error.labels().find_map(|(span, _)| TextRange::from_span(span))?;
    let around = Surroundings::new(text, place.start);
    let (written, statement) = (text.get(place.bytes())?, around.statement());
    let is_unknown = says("no definition in scope");
    let feature = match (written, around.before.as_slice()) {
        _ if says("unknown enable-extension")
            && (EXTENSIONS.contains(&written) || written.starts_with("chromium_")) =>
        {
            return Some(format!("the `{written}` extension"));
        }
        ("buffer", [":", ..] | [",", _, "<", "ptr", ..])
        | ("bufferView" | "bufferArrayView" | "bufferLength", _)
            if is_unknown =>
        {
            "buffer views"
        }
        ("global_invocation_index" | "workgroup_index", ["(", "builtin", ..]) => {
            return Some(format!("the `{written}` built-in value"));
        }
        ("less" | "greater", [",", "frag_depth", ..]) => "a depth mode on `frag_depth`",
        ("--", _)
            if around.after.get(2).is_some_and(|next| !matches!(*next, ";" | ")"))
                && statement.contains(&"=") =>
        {
            "`a--b` for `a - -b`"
        }
        _ if says("assignments to swizzles")
            && written.rsplit('.').next().is_some_and(is_assignable_swizzle) =>
        {
            "assigning to a swizzle"
        }
        _ if says("to a concrete type") && says("are not constant") => {
            "this built-in function on abstract constants"
        }
        _ if says("redefinition of")
            && around.continuing_block().is_some_and(|block| !declares(block, written)) =>
        {
            "a name in `continuing` that hides one of the loop's body"
        }
        _ if says("expected to be") && around.casts_half_floats() => HALF_CASTS,
        _ => return None,
    };
    Some(feature.to_owned())
}

/// Whether tokens, last first, declare `name` before the declaration that they end in.
fn declares(tokens: &[&str], name: &str) -> bool {
    tokens.windows(2).any(|pair| pair[0] == name && matches!(pair[1], "let" | "var" | "const"))
}

/// The feature behind a validation error at `offset`, if the text may well be valid.
pub(super) fn behind_validation_error(
    text: &str,
    offset: Option<u32>,
    module: &Module,
    error: &ValidationError,
) -> Option<&'static str> {
    let (function, cause) = match error {
        ValidationError::Function { handle, source, .. } => (&module.functions[*handle], source),
        ValidationError::EntryPoint { name, source: EntryPointError::Function(source), .. } => {
            (&module.entry_points.iter().find(|entry| entry.name == *name)?.function, source)
        }
        ValidationError::EntryPoint {
            source: EntryPointError::Argument(_, VaryingError::InvalidMultiDimensionalSubgroupBuiltIn),
            ..
        } => return Some("subgroup built-in values in a workgroup of several dimensions"),
        ValidationError::GlobalVariable {
            source:
                GlobalVariableError::InvalidImmediateType(naga::valid::ImmediateError::InvalidScalar(
                    naga::Scalar::F16,
                )),
            ..
        } => return Some("`f16` in immediates"),
        // Not every browser has it, so it counts as a mistake unless the shader asks for it.
        ValidationError::GlobalVariable {
            source: GlobalVariableError::Alignment(AddressSpace::Uniform, ..),
            ..
        } if text.contains("uniform_buffer_standard_layout") => {
            return Some("the layout of storage buffers in uniform buffers");
        }
        _ => return None,
    };
    match *cause {
        FunctionError::InvalidArgumentPointerSpace {
            space: AddressSpace::Storage { .. } | AddressSpace::Uniform | AddressSpace::WorkGroup,
            ..
        } => Some("pointers to storage, uniform or workgroup memory as parameters"),
        // naga sees through a `let`, which WGSL leaves to run time.
        FunctionError::Expression {
            handle,
            source: ExpressionError::DivideByZero | ExpressionError::ShiftAmountTooLarge { .. },
        } => match function.expressions[handle] {
            Expression::Binary { right, .. } if function.named_expressions.contains_key(&right) => {
                Some("dividing by a `let` that is zero, or shifting by one that is too large")
            }
            _ => None,
        },
        _ => Surroundings::new(text, offset?).casts_half_floats().then_some(HALF_CASTS),
    }
}
