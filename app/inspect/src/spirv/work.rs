//! What kind of work an instruction does.

use rspirv::spirv::Op;

use super::{Structure, grammar};
use crate::cost::Kind;

/// These take a root, a power or an angle.
const TRANSCENDENTAL: [&str; 24] = [
    "Sin",
    "Cos",
    "Tan",
    "Asin",
    "Acos",
    "Atan",
    "Sinh",
    "Cosh",
    "Tanh",
    "Asinh",
    "Acosh",
    "Atanh",
    "Atan2",
    "Pow",
    "Exp",
    "Log",
    "Exp2",
    "Log2",
    "Sqrt",
    "InverseSqrt",
    "Length",
    "Distance",
    "Normalize",
    "Refract",
];

impl Structure<'_> {
    /// `None` for what only gives a function its shape: labels, merges, plain jumps and declarations.
    pub(crate) fn kind(&self, index: usize) -> Option<Kind> {
        let instruction = self.get(index);
        let Some(op) = instruction.op() else { return Some(Kind::Other) };
        let within = |first: Op, last: Op| (first as u32..=last as u32).contains(&(op as u32));
        let name = grammar::instruction(instruction.opcode).map_or("", |entry| entry.opname);
        Some(match op {
            _ if self.is_debug(index) => return None,
            Op::Nop | Op::Undef | Op::Function | Op::FunctionParameter | Op::FunctionEnd | Op::Variable => {
                return None;
            }
            Op::Label | Op::SelectionMerge | Op::LoopMerge | Op::Branch => return None,
            Op::Return | Op::ReturnValue | Op::Unreachable => return None,
            Op::BranchConditional | Op::Switch => Kind::Branch,
            Op::Kill | Op::TerminateInvocation | Op::DemoteToHelperInvocation => Kind::Branch,
            Op::ExtInst => self.extended_kind(index),
            Op::Load if self.is_handle(instruction.operand(0)) => Kind::Other,
            Op::Load | Op::Store | Op::CopyMemory | Op::CopyMemorySized => Kind::Memory,
            Op::CooperativeMatrixLoadKHR | Op::CooperativeMatrixStoreKHR => Kind::Memory,
            _ if name.starts_with("Atomic") => Kind::Memory,
            Op::Image | Op::ImageTexelPointer => Kind::Other,
            _ if name.starts_with("Image") => Kind::Texture,
            _ if within(Op::ConvertFToU, Op::QuantizeToF16)
                || within(Op::SNegate, Op::FwidthCoarse)
                || within(Op::SDot, Op::SUDotAccSat) =>
            {
                Kind::Arithmetic
            }
            Op::CooperativeMatrixMulAddKHR => Kind::Arithmetic,
            _ => Kind::Other,
        })
    }

    fn extended_kind(&self, index: usize) -> Kind {
        let instruction = self.get(index);
        let set = self.listing.decoder.instruction_set(instruction.operand(2));
        match grammar::extended_instruction(set, instruction.operand(3)).map(|entry| entry.opname) {
            _ if set != "GLSL.std.450" => Kind::Other,
            Some(name) if TRANSCENDENTAL.contains(&name) => Kind::Transcendental,
            _ => Kind::Arithmetic,
        }
    }

    /// Loading a texture or a sampler only names it.
    fn is_handle(&self, ty: u32) -> bool {
        matches!(
            self.listing.decoder.definition(ty).and_then(|ty| ty.op()),
            Some(Op::TypeImage | Op::TypeSampler | Op::TypeSampledImage | Op::TypeAccelerationStructureKHR)
        )
    }
}
