//! Random nested types go through `--set`, the GPU and back.

use proptest::prelude::*;
use serde_json::{Value, json};

use crate::support::Folder;

#[derive(Clone, Debug)]
enum Type {
    Scalar(&'static str),
    Vector(&'static str, usize),
    Matrix(usize, usize),
    Array(Box<Type>, usize),
    Struct(Vec<Type>),
}

fn any_type() -> impl Strategy<Value = Type> {
    let scalar = || prop::sample::select(&["f32", "i32", "u32"][..]);
    let leaf = prop_oneof![
        scalar().prop_map(Type::Scalar),
        (scalar(), 2..=4usize).prop_map(|(scalar, rows)| Type::Vector(scalar, rows)),
        (2..=4usize, 2..=4usize).prop_map(|(columns, rows)| Type::Matrix(columns, rows)),
    ];
    leaf.prop_recursive(3, 16, 4, |inner| {
        prop_oneof![
            (inner.clone(), 1..=3usize).prop_map(|(element, length)| Type::Array(Box::new(element), length)),
            prop::collection::vec(inner, 2..=4).prop_map(Type::Struct),
        ]
    })
}

/// Writes a shader that adds its ordinal to each number, so that the GPU's own layout is what is checked.
#[derive(Default)]
struct Writer {
    structs: String,
    statements: String,
    count: i64,
}

impl Writer {
    fn declare(&mut self, ty: &Type) -> String {
        match ty {
            Type::Scalar(scalar) => (*scalar).to_owned(),
            Type::Vector(scalar, rows) => format!("vec{rows}<{scalar}>"),
            Type::Matrix(columns, rows) => format!("mat{columns}x{rows}<f32>"),
            Type::Array(element, length) => format!("array<{}, {length}>", self.declare(element)),
            Type::Struct(members) => {
                let members: String = members
                    .iter()
                    .enumerate()
                    .map(|(index, member)| format!("m{index}: {}, ", self.declare(member)))
                    .collect();
                let name = format!("S{}", self.structs.len());
                self.structs += &format!("struct {name} {{ {members} }}\n");
                name
            }
        }
    }

    /// The value to set, and the value to expect.
    fn values(&mut self, ty: &Type, path: &str) -> (Value, Value) {
        let mut elements = |element: &Type, length| {
            let (given, expected): (Vec<_>, Vec<_>) =
                (0..length).map(|index| self.values(element, &format!("{path}[{index}]"))).unzip();
            (given.into(), expected.into())
        };
        match ty {
            Type::Vector(scalar, rows) => elements(&Type::Scalar(scalar), *rows),
            Type::Matrix(columns, rows) => elements(&Type::Vector("f32", *rows), *columns),
            Type::Array(element, length) => elements(element, *length),
            Type::Struct(members) => {
                let member = |(index, member)| {
                    let (given, expected) = self.values(member, &format!("{path}.m{index}"));
                    ((format!("m{index}"), given), (format!("m{index}"), expected))
                };
                let (given, expected) = members.iter().enumerate().map(member).unzip();
                (Value::Object(given), Value::Object(expected))
            }
            Type::Scalar(scalar) => {
                self.count += 1;
                let n = self.count;
                self.statements += &format!("out{path} = given{path} + {n};\n");
                match *scalar {
                    "f32" => (json!(n as f64 * -0.25), json!(n as f64 * 0.75)),
                    "i32" => (json!(-2_000_000_000 + n), json!(-2_000_000_000 + 2 * n)),
                    _ => (json!(4_000_000_000 + n), json!(4_000_000_000 + 2 * n)),
                }
            }
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn values_come_back_from_where_the_gpu_put_them(ty in any_type()) {
        let mut writer = Writer::default();
        let name = writer.declare(&ty);
        let (given, expected) = writer.values(&ty, "");
        let source = format!(
            "{}@group(0) @binding(0) var<storage> given: {name};
             @group(0) @binding(1) var<storage, read_write> out: {name};
             @compute @workgroup_size(1) fn main() {{ {} }}",
            writer.structs, writer.statements
        );
        prop_assert_eq!(&Folder::with(&source).run(&format!("--set given={given}"))["buffers"]["out"], &expected);
    }
}
