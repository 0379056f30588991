//! Programs made from a seed are run here and on the GPU, and every value of every expression must agree.
//!
//! Floats stay multiples of a power of two and small, so that no GPU has anything to round.

use std::collections::BTreeMap;

use fastrand::Rng;
use serde_json::{Value, json};

use crate::support::Folder;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Integer,
    Float,
    Truth,
}

/// Every function has the variables `n0`, `n1`, `x0` and `x1`, which start from its two arguments.
type Variables = [f64; 4];
const NAMES: [&str; 4] = ["n0", "n1", "x0", "x1"];

/// In a template, `N` is an integer, `X` a float and `B` a truth. Any `i32` fits an `f64`.
type Rule = (&'static str, fn(&[f64]) -> f64);

const INTEGERS: &[Rule] = &[
    ("N + N", |v| f64::from((v[0] as i32).wrapping_add(v[1] as i32))),
    ("N * N", |v| f64::from((v[0] as i32).wrapping_mul(v[1] as i32))),
    ("N * 1103515245", |v| f64::from((v[0] as i32).wrapping_mul(1_103_515_245))),
    ("N ^ N", |v| f64::from(v[0] as i32 ^ v[1] as i32)),
    ("N >> 3u", |v| f64::from(v[0] as i32 >> 3)),
    ("N / 7", |v| f64::from(v[0] as i32 / 7)),
    ("max(N, N)", |v| v[0].max(v[1])),
    ("i32(X)", |v| v[0].trunc()),
    ("select(N, N, B)", |v| v[v[2] as usize]),
];
const FLOATS: &[Rule] = &[
    ("X + X", |v| v[0] + v[1]),
    ("X - X", |v| v[0] - v[1]),
    ("X * 1.5", |v| v[0] * 1.5),
    ("min(X, X)", |v| v[0].min(v[1])),
    ("abs(X)", |v| v[0].abs()),
    ("f32(N & 31)", |v| f64::from(v[0] as i32 & 31)),
    ("vec2f(X, X).y", |v| v[1]),
];
const TRUTHS: &[Rule] = &[
    ("N < N", |v| f64::from(v[0] < v[1])),
    ("X >= X", |v| f64::from(v[0] >= v[1])),
    ("(N & 4) == 0", |v| f64::from(v[0] as i32 & 4 == 0)),
];
const TAME: Rule =
    ("clamp(floor(X * 4.0) * 0.25, -64.0, 64.0)", |v| ((v[0] * 4.0).floor() * 0.25).clamp(-64.0, 64.0));

enum Operation {
    Read(usize),
    Apply(fn(&[f64]) -> f64),
    Call(usize),
    /// Its second operand runs only if the first is true.
    And,
}

struct Expression {
    /// Its line, and its first and last column.
    span: [usize; 3],
    kind: Kind,
    operation: Operation,
    operands: Vec<Expression>,
}

enum Statement {
    Assign(usize, Expression),
    If(Expression, [Vec<Statement>; 2]),
    Switch(Expression, [Vec<Statement>; 2]),
    Repeat(u32, Vec<Statement>),
    LeaveIf(Expression, Exit),
}

#[derive(Clone, Copy, PartialEq)]
enum Exit {
    Break,
    Continue,
    Return,
}

struct Writer {
    random: Rng,
    lines: Vec<String>,
    functions: Vec<Vec<Statement>>,
    /// For this function. A driver inlines them all, so their number multiplies.
    calls_left: u32,
}

impl Writer {
    fn put(&mut self, text: &str) -> usize {
        let line = self.lines.last_mut().unwrap();
        line.push_str(text);
        line.len() + 1
    }

    fn line(&mut self, text: &str) {
        self.lines.push(text.to_owned());
    }

    fn expression(&mut self, kind: Kind, depth: u32) -> Expression {
        let rules = match kind {
            Kind::Integer => INTEGERS,
            Kind::Float => FLOATS,
            Kind::Truth => TRUTHS,
        };
        let (template, operation) = match (kind, self.random.u32(..6)) {
            (Kind::Truth, 0) if depth > 0 => ("B && B".to_owned(), Operation::And),
            (Kind::Integer, 0) if depth > 0 && self.calls_left > 0 => {
                self.calls_left -= 1;
                let callee = self.random.usize(..self.functions.len());
                (format!("f{callee}(N, T)"), Operation::Call(callee))
            }
            (Kind::Integer | Kind::Float, choice) if depth == 0 || choice == 1 => {
                let variable = self.random.usize(..2) + if kind == Kind::Float { 2 } else { 0 };
                (NAMES[variable].to_owned(), Operation::Read(variable))
            }
            _ => self
                .random
                .choice(rules)
                .map(|&(template, apply)| (template.to_owned(), Operation::Apply(apply)))
                .unwrap(),
        };
        self.fill(&template, kind, operation, depth.saturating_sub(1))
    }

    /// `T` is a float that is cut back to a few bits.
    fn fill(&mut self, template: &str, kind: Kind, operation: Operation, depth: u32) -> Expression {
        let (start, mut operands) = (self.put("("), Vec::new());
        for letter in template.chars() {
            match letter {
                'N' => operands.push(self.expression(Kind::Integer, depth)),
                'X' => operands.push(self.expression(Kind::Float, depth)),
                'B' => operands.push(self.expression(Kind::Truth, depth)),
                'T' => operands.push(self.tame(depth)),
                _ => _ = self.put(&letter.to_string()),
            }
        }
        Expression { span: [self.lines.len(), start, self.put(")") - 1], kind, operation, operands }
    }

    fn tame(&mut self, depth: u32) -> Expression {
        self.fill(TAME.0, Kind::Float, Operation::Apply(TAME.1), depth)
    }

    fn block(&mut self, depth: u32, is_in_loop: bool) -> Vec<Statement> {
        self.put("{");
        let statements = (0..self.random.u32(2..4)).map(|_| self.statement(depth, is_in_loop)).collect();
        self.line("} ");
        statements
    }

    fn statement(&mut self, depth: u32, is_in_loop: bool) -> Statement {
        match self.random.u32(if depth == 0 { 4..8 } else { 0..8 }) {
            0 => {
                self.line("if ");
                let (condition, accept) =
                    (self.expression(Kind::Truth, 2), self.block(depth - 1, is_in_loop));
                self.put("else ");
                Statement::If(condition, [accept, self.block(depth - 1, is_in_loop)])
            }
            1 => {
                self.line("switch ");
                let selector =
                    self.fill("N & 3", Kind::Integer, Operation::Apply(|v| f64::from(v[0] as i32 & 3)), 1);
                self.put("{ case 1, 2 ");
                let cases = self.block(depth - 1, false);
                self.put("default ");
                let others = self.block(depth - 1, false);
                self.put("}");
                Statement::Switch(selector, [cases, others])
            }
            2 | 3 => {
                let count = self.random.u32(2..5);
                self.line(&format!("for (var i = 0; i < {count}; i++) "));
                Statement::Repeat(count, self.block(depth - 1, true))
            }
            4 => {
                let exits =
                    [(Exit::Return, "return n1"), (Exit::Break, "break"), (Exit::Continue, "continue")];
                let (exit, text) = exits[self.random.usize(if is_in_loop { 0..3 } else { 0..1 })];
                self.line("if ");
                let condition = self.fill("B && B", Kind::Truth, Operation::And, 1);
                self.put(&format!("{{ {text}; }}"));
                Statement::LeaveIf(condition, exit)
            }
            _ => {
                let variable = self.random.usize(..4);
                self.line(&format!("{} = ", NAMES[variable]));
                let value = if variable < 2 { self.expression(Kind::Integer, 3) } else { self.tame(2) };
                self.put(";");
                Statement::Assign(variable, value)
            }
        }
    }

    fn function(&mut self) {
        self.line(&format!(
            "fn f{}(n: i32, x: f32) -> i32 {{ var n0 = n; var n1 = 9 - n; var x0 = x; var x1 = -x; ",
            self.functions.len()
        ));
        let body = self.block(2, false);
        self.line("return n0; }");
        self.functions.push(body);
        self.calls_left = 2;
    }
}

struct Machine<'a> {
    functions: &'a [Vec<Statement>],
    seen: BTreeMap<[usize; 3], Vec<Value>>,
}

impl Machine<'_> {
    fn call(&mut self, function: usize, n: f64, x: f64) -> f64 {
        let mut variables = [n, f64::from(9i32.wrapping_sub(n as i32)), x, -x];
        let exit = self.block(&self.functions[function], &mut variables);
        variables[usize::from(exit.is_some())]
    }

    fn block(&mut self, statements: &[Statement], variables: &mut Variables) -> Option<Exit> {
        statements.iter().find_map(|statement| match statement {
            Statement::Assign(variable, value) => {
                variables[*variable] = self.value(value, variables);
                None
            }
            Statement::If(condition, blocks) => {
                let is_false = self.value(condition, variables) == 0.0;
                self.block(&blocks[usize::from(is_false)], variables)
            }
            Statement::Switch(selector, blocks) => {
                let is_default = !(1.0..=2.0).contains(&self.value(selector, variables));
                self.block(&blocks[usize::from(is_default)], variables)
            }
            Statement::Repeat(count, body) => {
                let exit = (0..*count)
                    .find_map(|_| self.block(body, variables).filter(|&exit| exit != Exit::Continue));
                exit.filter(|&exit| exit == Exit::Return)
            }
            Statement::LeaveIf(condition, exit) => (self.value(condition, variables) != 0.0).then_some(*exit),
        })
    }

    fn value(&mut self, expression: &Expression, variables: &Variables) -> f64 {
        let mut operands = expression.operands.iter().map(|operand| self.value(operand, variables));
        let value = match expression.operation {
            Operation::Read(variable) => variables[variable],
            Operation::And => f64::from(operands.all(|operand| operand != 0.0)),
            Operation::Apply(apply) => apply(&operands.collect::<Vec<_>>()),
            Operation::Call(function) => {
                let arguments: Vec<_> = operands.collect();
                self.call(function, arguments[0], arguments[1])
            }
        };
        self.seen.entry(expression.span).or_default().push(match expression.kind {
            Kind::Integer => json!(value as i32),
            Kind::Float => json!(value),
            Kind::Truth => json!(value != 0.0),
        });
        value
    }
}

/// Returns how many values were compared.
fn compare(seed: u64) -> usize {
    let mut writer =
        Writer { random: Rng::with_seed(seed), lines: Vec::new(), functions: Vec::new(), calls_left: 0 };
    (0..3).for_each(|_| writer.function());
    let [x, y] = [writer.random.u32(..16), writer.random.u32(..4)];
    let pin = if seed.is_multiple_of(2) {
        writer.line("@fragment fn paint(@builtin(position) at: vec4f) -> @location(0) vec4i { return vec4i(f2(i32(at.x), floor(at.y))); }");
        format!("--size 16x4 --pixel {x},{y}")
    } else {
        writer.line("@group(0) @binding(0) var<storage, read_write> results: array<i32, 64>;");
        writer.line("@compute @workgroup_size(4, 2) fn work(@builtin(global_invocation_id) at: vec3u) { results[at.y * 16 + at.x] = f2(i32(at.x), f32(at.y)); }");
        format!("--dispatch 4,2 --invocation {x},{y},0")
    };
    let mut machine = Machine { functions: &writer.functions, seen: BTreeMap::new() };
    machine.call(2, x.into(), y.into());

    let source = writer.lines.join("\n");
    let report = Folder::with(&source).json(&format!("probe shader.wgsl {pin}"));
    let probed = report["values"].as_array().unwrap();
    let span = |entry: &Value| {
        ["line", "column", "end_column"].map(|field| entry["span"][field].as_u64().unwrap_or(0) as usize)
    };
    for (&wanted, values) in &machine.seen {
        let entry = probed.iter().rfind(|entry| span(entry) == wanted);
        let entry = entry.unwrap_or_else(|| panic!("seed {seed} has no expression at {wanted:?}:\n{source}"));
        assert_eq!(
            (&entry["hits"], &entry["values"]),
            (&json!(values.len()), &json!(values)),
            "seed {seed}, {}:\n{source}",
            entry["text"]
        );
    }
    machine.seen.values().map(Vec::len).sum()
}

#[test]
fn every_probed_value_is_the_one_that_the_program_computes() {
    let seeds = std::env::var("PROBE_SEEDS").map_or(10, |count| count.parse().unwrap());
    let compared: usize = (0..seeds).map(compare).sum();
    println!("{compared} values agree");
    assert!(compared > 500, "the programs computed only {compared} values");
}
