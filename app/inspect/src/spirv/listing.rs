//! A binary as text, one instruction at a time and only when asked.

use std::borrow::Cow;
use std::fmt::Write;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::binary::Binary;
use super::friendly_names::friendly_names;
use super::grammar;
use super::lines;
use super::links::{self, InstructionLinks};
use super::normalise::Origins;
use super::operands::{Decoder, Operand};
use super::sections::{self, ListingItem};
use super::written_links::{self, Provenance};
use crate::helper::{self, Recipe};
use crate::ir::Ir;
use crate::{Code, Diagnostic, Link, Outline, Role, Row, Severity, Sources, TextRange};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum IdStyle {
    #[default]
    Friendly,
    Raw,
}

pub(super) enum Origin {
    /// By another compiler. `bytes` are those of its file, if it has one.
    Given {
        bytes: Option<Vec<u8>>,
        origins: Origins,
    },
    Written(Provenance),
}

pub struct Listing {
    pub(super) decoder: Decoder,
    pub(super) origin: Origin,
    /// The token or line that the compiler recorded for each instruction. Empty if it recorded none.
    pub(super) places: Vec<Option<TextRange>>,
    /// Each instruction's line, for assembly text.
    pub(super) assembly_lines: Vec<TextRange>,
    names: OnceLock<FxHashMap<u32, String>>,
    outline: OnceLock<Outline<ListingItem>>,
    links: OnceLock<InstructionLinks>,
}

impl Listing {
    pub(super) fn new(binary: Binary, origin: Origin) -> Self {
        let decoder = Decoder::new(binary);
        Self {
            decoder,
            origin,
            places: Vec::new(),
            assembly_lines: Vec::new(),
            names: OnceLock::new(),
            outline: OnceLock::new(),
            links: OnceLock::new(),
        }
    }

    pub fn instruction_count(&self) -> usize {
        self.decoder.binary.len()
    }

    /// For SPIR-V input, the input untouched.
    pub fn bytes(&self) -> Cow<'_, [u8]> {
        match &self.origin {
            Origin::Given { bytes: Some(bytes), .. } => bytes.into(),
            _ => self.decoder.binary.words.iter().flat_map(|word| word.to_le_bytes()).collect(),
        }
    }

    pub fn outline(&self) -> &Outline<ListingItem> {
        self.outline.get_or_init(|| sections::outline(self))
    }

    pub fn links(&self, ir: &Ir) -> &InstructionLinks {
        self.links.get_or_init(|| match &self.origin {
            Origin::Given { origins, .. } => links::from_byte_spans(&self.decoder.binary, origins, ir),
            Origin::Written(provenance) => written_links::link(&self.decoder, provenance, ir),
        })
    }

    pub fn place(&self, index: usize) -> Option<TextRange> {
        *self.places.get(index)?
    }

    /// What SPIRV-Tools has against the module. It stops at the first fault.
    pub(crate) fn validate(&self, sources: &Sources) -> Option<Diagnostic> {
        let complaint = match helper::process(Recipe::Validate, self.decoder.binary.words.clone()) {
            Ok(verdict) => verdict.err()?,
            Err(crash) => return Some(Diagnostic { severity: Severity::Warning, ..crash }),
        };
        // A newer instruction than SPIRV-Tools knows need not be wrong.
        if self.decoder.binary.iter().any(|instruction| instruction.op().is_none()) {
            return None;
        }
        let index = complaint.index.checked_sub(1).filter(|&index| index < self.instruction_count());
        let range =
            index.and_then(|index| self.assembly_lines.get(index).copied().or_else(|| self.place(index)));
        let diagnostic = Diagnostic::error(Code::Validation, complaint.message)
            .at(range.and_then(|range| sources.locate(range)));
        Some(Diagnostic { instruction: index.map(|index| index as u32), ..diagnostic })
    }

    /// After spirv-opt's performance passes. An instruction keeps the links of the one that it came from.
    pub(crate) fn optimized(&self, ir: Option<&Ir>) -> Result<Self, Diagnostic> {
        let (binary, origins) = lines::process(&self.decoder.binary, Recipe::Optimize)?;
        let mut optimized = Self::new(binary, Origin::Given { bytes: None, origins: Vec::new() });
        optimized.places = origins.iter().map(|origin| self.place((*origin)? as usize)).collect();
        optimized.links = ir.map(|ir| self.links(ir).through(ir, &origins).into()).unwrap_or_default();
        Ok(optimized)
    }

    /// The index of the instruction that defines `id`.
    pub fn definition(&self, id: u32) -> Option<u32> {
        self.decoder.definition_index(id)
    }

    pub fn result(&self, index: usize) -> Option<u32> {
        self.decoder.binary.get(index).result()
    }

    /// The header's fields, and what we had to assume to write the module.
    pub fn header_comments(&self) -> Vec<String> {
        let header = &self.decoder.binary.words;
        let mut lines = vec![
            "; SPIR-V".to_owned(),
            format!("; Version: {}.{}", header[1] >> 16 & 0xff, header[1] >> 8 & 0xff),
            format!("; Generator: {}; {}", generator(header[2] >> 16), header[2] & 0xffff),
            format!("; Bound: {}", header[3]),
            format!("; Schema: {}", header[4]),
        ];
        if let Origin::Written(provenance) = &self.origin {
            lines.extend(provenance.assumptions.iter().map(|assumption| format!("; {assumption}")));
        }
        lines
    }

    pub(crate) fn friendly_names(&self) -> &FxHashMap<u32, String> {
        self.names.get_or_init(|| friendly_names(&self.decoder))
    }

    pub(super) fn name(&self, id: u32) -> Option<&str> {
        self.friendly_names().get(&id).map(String::as_str)
    }

    /// Writes an instruction without a comment, its opcode in column `indent` if the result fits before it.
    pub fn write_instruction(&self, index: usize, style: IdStyle, indent: usize, row: &mut Row) {
        let instruction = self.decoder.binary.get(index);
        let name = |id| if style == IdStyle::Friendly { self.name(id) } else { None };
        let push_id = |row: &mut Row, id: u32| {
            let is_type = self
                .decoder
                .definition(id)
                .and_then(|definition| definition.op())
                .is_some_and(|op| op.is_type());
            row.push_with(if is_type { Role::Type } else { Role::Name }, Some(Link::SpirvId(id)), |out| {
                out.push('%');
                match name(id) {
                    Some(name) => out.push_str(name),
                    None => _ = write!(out, "{id}"),
                }
            });
        };

        let digits = |id: u32| id.checked_ilog10().unwrap_or(0) as usize + 1;
        let result_width =
            instruction.result().map_or(0, |id| name(id).map_or(digits(id), str::len) + "% = ".len());
        row.push_with(Role::Plain, None, |out| {
            out.extend(std::iter::repeat_n(' ', indent.saturating_sub(result_width)))
        });
        if let Some(id) = instruction.result() {
            push_id(row, id);
            row.push(Role::Punctuation, " = ");
        }
        match grammar::instruction(instruction.opcode) {
            Some(entry) => row.push_with(Role::Operation, None, |out| out.extend(["Op", entry.opname])),
            None => {
                let words = instruction.operands.len() + 1;
                row.push_display(Role::Operation, format_args!("OpUnknown({}, {words})", instruction.opcode))
            }
        };
        self.decoder.operands(instruction, &mut |operand| match operand {
            Operand::Result => {}
            Operand::Id(id) => push_id(row.space(), id),
            Operand::Number(number) => _ = row.space().push_display(Role::Number, number),
            Operand::Operation(name) => _ = row.space().push(Role::Function, name),
            Operand::String(text) => {
                let escaped = text.replace('\\', "\\\\").replace('"', "\\\"");
                row.space().push_display(Role::String, format_args!("\"{escaped}\""));
            }
            Operand::Enumerant(kind, word) => match grammar::enumerant(kind, word) {
                Some(name) => _ = row.space().push(Role::Attribute, &name),
                None => _ = row.space().push_display(Role::Number, word),
            },
        });
    }

    /// Says so where an instruction starts something that the source did not ask for.
    pub fn write_remark(&self, index: usize, row: &mut Row) {
        if let Origin::Written(provenance) = &self.origin
            && let Some(remark) = provenance.remarks.get(&(index as u32))
        {
            row.push(Role::Comment, " ; ").push(Role::Comment, remark);
        }
    }
}

/// The makers that matter for shaders, from Khronos's registry.
fn generator(number: u32) -> String {
    let name = match number {
        0 => "Khronos",
        7 => "Khronos SPIR-V Tools Assembler",
        8 => "Khronos Glslang Reference Front End",
        13 => "Google Shaderc over Glslang",
        14 => "Google spiregg",
        15 => "Google rspirv",
        17 => "Khronos SPIR-V Tools Linker",
        23 => "Google Tint Compiler",
        27 => "Embark Studios Rust GPU Compiler Backend",
        28 => "gfx-rs community Naga",
        40 => "Khronos Slang Compiler",
        _ => return format!("Unknown({number})"),
    };
    name.to_owned()
}
