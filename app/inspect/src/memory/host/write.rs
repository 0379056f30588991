//! Spells records in Rust and in C.

use naga::ScalarKind;

use super::HostLanguage;
use super::records::{Base, Field, HostType, Placing, Record};
use crate::memory::Scalar;

pub(super) fn write(records: &[Record], language: HostLanguage) -> String {
    let mut blocks = Vec::new();
    if language == HostLanguage::C {
        blocks.push("#include <assert.h>\n#include <stdint.h>\n".to_owned());
    }
    blocks.extend(records.iter().map(|record| Writer { records, language }.record(record)));
    blocks.join("\n")
}

struct Writer<'a> {
    records: &'a [Record],
    language: HostLanguage,
}

impl Writer<'_> {
    fn record(&self, Record { name, fields, size, is_packed }: &Record) -> String {
        if *size == 0 {
            return fields.iter().map(|field| self.field(field).trim_start().to_owned()).collect();
        }
        let body: String = fields.iter().map(|field| self.field(field)).collect();
        match self.language {
            HostLanguage::Rust => format!(
                "#[repr(C{})]\n#[derive(Clone, Copy, Debug)]\npub struct {name} {{\n{body}}}\n\
                 const _: () = assert!(size_of::<{name}>() == {size});\n",
                if *is_packed { ", packed" } else { "" }
            ),
            HostLanguage::C => {
                let (push, pop) =
                    if *is_packed { ("#pragma pack(push, 1)\n", "#pragma pack(pop)\n") } else { ("", "") };
                format!(
                    "{push}typedef struct {name} {{\n{body}}} {name};\n{pop}\
                     static_assert(sizeof({name}) == {size}, \"{name} differs from the shader's\");\n"
                )
            }
        }
    }

    fn field(&self, Field { name, offset, ty, note, placing }: &Field) -> String {
        let declaration = self.declaration(name, ty);
        // A struct's name may hold anything, and must not end the comment or continue it.
        let note = note.replace(|letter: char| !letter.is_alphanumeric() && !"<>,_. ".contains(letter), "_");
        let note = if note.is_empty() { note } else { format!(": {note}") };
        match (placing, self.language) {
            (Placing::Overlapping, _) => format!("    // At {offset}, on top of another: {declaration}\n"),
            (Placing::After { stride }, _) => {
                format!("    // From byte {offset} on, one every {stride} bytes: {declaration}\n")
            }
            (Placing::Inside, HostLanguage::Rust) => format!("    pub {declaration}, // at {offset}{note}\n"),
            (Placing::Inside, HostLanguage::C) => format!("    {declaration}; // at {offset}{note}\n"),
        }
    }

    fn declaration(&self, name: &str, ty: &HostType) -> String {
        let base = match ty.base {
            Base::Scalar(scalar) => self.scalar(scalar),
            Base::Record(index) => self.records[index].name.clone(),
        };
        match self.language {
            HostLanguage::Rust => {
                format!(
                    "{name}: {}",
                    ty.lengths.iter().fold(base, |inner, length| format!("[{inner}; {length}]"))
                )
            }
            HostLanguage::C => ty
                .lengths
                .iter()
                .rev()
                .fold(format!("{base} {name}"), |outer, length| format!("{outer}[{length}]")),
        }
    }

    /// Neither language has a stable float narrower than 32 bits, so those are their bits.
    fn scalar(&self, mut scalar: Scalar) -> String {
        if scalar.kind == ScalarKind::Float && scalar.width < 4 {
            scalar.kind = ScalarKind::Uint;
        }
        match (self.language, scalar.kind) {
            (HostLanguage::Rust, _) => scalar.to_string(),
            (HostLanguage::C, ScalarKind::Float) => {
                if scalar.width == 4 { "float" } else { "double" }.to_owned()
            }
            (HostLanguage::C, ScalarKind::Sint) => format!("int{}_t", scalar.width * 8),
            (HostLanguage::C, _) => format!("uint{}_t", scalar.width * 8),
        }
    }
}
