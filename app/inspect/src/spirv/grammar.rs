//! rspirv's grammar, indexed for lookup, and the names of enumerants.

use std::sync::LazyLock;

use rspirv::binary::Disassemble;
use rspirv::dr::Operand;
use rspirv::grammar::{self, ExtendedInstruction, Instruction, LogicalOperand, OperandKind};
use rspirv::spirv;

pub(super) fn instruction(opcode: u16) -> Option<&'static Instruction<'static>> {
    static BY_OPCODE: LazyLock<Vec<Option<&'static Instruction<'static>>>> = LazyLock::new(|| {
        let highest = grammar::INSTRUCTION_TABLE.iter().map(|entry| entry.opcode as usize).max();
        let mut table = vec![None; highest.unwrap_or_default() + 1];
        for entry in grammar::INSTRUCTION_TABLE.iter() {
            table[entry.opcode as usize].get_or_insert(entry);
        }
        table
    });
    *BY_OPCODE.get(usize::from(opcode))?
}

pub(super) fn result_position(opcode: u16) -> Option<usize> {
    instruction(opcode)?.operands.iter().take(2).position(|operand| operand.kind == OperandKind::IdResult)
}

pub(super) fn extended_instruction(set: &str, number: u32) -> Option<&'static ExtendedInstruction<'static>> {
    let unversioned = match set {
        _ if set.starts_with("NonSemantic.Shader.DebugInfo.") => "NonSemantic.Shader.DebugInfo.100",
        _ if set.starts_with("NonSemantic.ClspvReflection.") => "NonSemantic.ClspvReflection",
        _ if set.starts_with("NonSemantic.VkspReflection") => "NonSemantic.VkspReflection",
        _ => set,
    };
    grammar::ext_inst_table(unversioned)?.lookup_opcode(number)
}

/// The name of a value of an enumeration or a mask, if it is known.
pub(super) fn enumerant(kind: OperandKind, word: u32) -> Option<String> {
    macro_rules! names {
        (masks: $($mask:ident)*; enumerations: $($enumeration:ident)*) => {
            match kind {
                $(OperandKind::$mask => Some(spirv::$mask::from_bits(word)?.disassemble()),)*
                $(OperandKind::$enumeration => Some(format!("{:?}", spirv::$enumeration::from_u32(word)?)),)*
                OperandKind::Dim => Some(Operand::Dim(spirv::Dim::from_u32(word)?).to_string()),
                OperandKind::OpenclDebuginfo100(kind) => debug_info_enumerant(kind, word),
                _ => None,
            }
        };
    }
    names! {
        masks: ImageOperands FPFastMathMode SelectionControl LoopControl FunctionControl MemorySemantics MemoryAccess
            KernelProfilingInfo RayFlags FragmentShadingRate RawAccessChainOperands CooperativeMatrixOperands
            CooperativeMatrixReduce TensorAddressingOperands MatrixMultiplyAccumulateOperands TensorOperands;
        enumerations: SourceLanguage ExecutionModel AddressingModel MemoryModel ExecutionMode StorageClass
            SamplerAddressingMode SamplerFilterMode ImageFormat ImageChannelOrder ImageChannelDataType FPRoundingMode
            FPDenormMode QuantizationModes FPOperationMode OverflowModes LinkageType AccessQualifier
            HostAccessQualifier FunctionParameterAttribute Decoration BuiltIn Scope GroupOperation KernelEnqueueFlags
            Capability RayQueryIntersection RayQueryCommittedIntersectionType RayQueryCandidateIntersectionType
            PackedVectorFormat CooperativeMatrixLayout CooperativeMatrixUse TensorClampMode InitializationModeQualifier
            LoadCacheControl StoreCacheControl NamedMaximumNumberOfRegisters FPEncoding CooperativeVectorMatrixLayout
            ComponentType
    }
}

/// rspirv has no names for the enumerants of `OpenCL.DebugInfo.100`, which DXC writes.
fn debug_info_enumerant(kind: grammar::opencl_debuginfo_100::ExtOperandKind, word: u32) -> Option<String> {
    use grammar::opencl_debuginfo_100::ExtOperandKind as Kind;
    let names = match kind {
        Kind::DebugBaseTypeAttributeEncoding => {
            "Unspecified Address Boolean Float Signed SignedChar Unsigned UnsignedChar"
        }
        Kind::DebugCompositeType => "Class Structure Union",
        Kind::DebugTypeQualifier => "ConstType VolatileType RestrictType AtomicType",
        Kind::DebugOperation => "Deref Plus Minus PlusUconst BitPiece Swap Xderef StackValue Constu Fragment",
        Kind::DebugImportedEntity => "ImportedModule ImportedDeclaration",
        Kind::DebugInfoFlags if word == 0 => "None",
        Kind::DebugInfoFlags => {
            let flags = "IsProtected IsPrivate IsLocal IsDefinition FwdDecl Artificial Explicit Prototyped \
                ObjectPointer StaticMember IndirectVariable LValueReference RValueReference IsOptimized IsEnumClass \
                TypePassByValue TypePassByReference";
            let set = flags.split(' ').enumerate().filter(|(bit, _)| word >> bit & 1 == 1);
            return Some(set.map(|(_, flag)| format!("Flag{flag}")).collect::<Vec<_>>().join("|"));
        }
    };
    names.split(' ').nth(word as usize).map(str::to_owned)
}

/// The operands that follow an enumerant.
pub(super) fn parameters(kind: OperandKind, word: u32) -> Vec<LogicalOperand> {
    // A mask's parameters come in the order of its bits, which rspirv does not keep to.
    let bits = || (0..32).map(|bit| word & 1 << bit).filter(|&bit| bit != 0);
    macro_rules! of_mask {
        ($mask:ident) => {
            bits().filter_map(spirv::$mask::from_bits).map(Operand::$mask).collect()
        };
    }
    let values: Vec<Operand> = match kind {
        OperandKind::Decoration => {
            spirv::Decoration::from_u32(word).map(Operand::Decoration).into_iter().collect()
        }
        OperandKind::ExecutionMode => {
            spirv::ExecutionMode::from_u32(word).map(Operand::ExecutionMode).into_iter().collect()
        }
        OperandKind::ImageOperands => of_mask!(ImageOperands),
        OperandKind::LoopControl => of_mask!(LoopControl),
        OperandKind::MemoryAccess => of_mask!(MemoryAccess),
        OperandKind::TensorAddressingOperands => of_mask!(TensorAddressingOperands),
        OperandKind::TensorOperands => of_mask!(TensorOperands),
        _ => Vec::new(),
    };
    values.iter().flat_map(Operand::additional_operands).collect()
}
