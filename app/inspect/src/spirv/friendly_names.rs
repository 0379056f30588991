//! The names that `spirv-dis` gives to ids.

use rspirv::grammar::OperandKind;
use rspirv::spirv::{Decoration, Op};
use rustc_hash::{FxHashMap, FxHashSet};

use super::binary::Instruction;
use super::float_text::FloatFormat;
use super::grammar;
use super::operands::{Decoder, float_format};

/// A type's name holds its element's, so a deep nest would otherwise take quadratic memory.
const LONGEST_NAME: usize = 4096;

/// Ids without an entry go by their number.
pub(super) fn friendly_names(decoder: &Decoder) -> FxHashMap<u32, String> {
    let mut namer = Namer {
        decoder,
        names: FxHashMap::default(),
        taken: FxHashSet::default(),
        next_suffix: FxHashMap::default(),
    };
    for instruction in decoder.binary.iter() {
        if let Some((id, name)) = namer.suggest(instruction) {
            namer.assign(id, &name);
        }
    }
    namer.names
}

struct Namer<'a> {
    decoder: &'a Decoder,
    names: FxHashMap<u32, String>,
    taken: FxHashSet<String>,
    next_suffix: FxHashMap<String, u32>,
}

impl Namer<'_> {
    fn assign(&mut self, id: u32, suggestion: &str) {
        if self.names.contains_key(&id) {
            return;
        }
        let letters = suggestion.bytes().take(LONGEST_NAME);
        let mut base: String =
            letters.map(|byte| if byte.is_ascii_alphanumeric() { byte as char } else { '_' }).collect();
        if base.is_empty() {
            base.push('_');
        }
        let mut name = base.clone();
        while !self.taken.insert(name.clone()) {
            let suffix = self.next_suffix.entry(base.clone()).or_default();
            name = format!("{base}_{suffix}");
            *suffix += 1;
        }
        self.names.insert(id, name);
    }

    fn suggest(&self, instruction: Instruction) -> Option<(u32, String)> {
        let operand = |index| instruction.operand(index);
        let name =
            |index| self.names.get(&operand(index)).cloned().unwrap_or_else(|| operand(index).to_string());
        let enumerant = |kind, index| grammar::enumerant(kind, operand(index));
        let suggestion = match instruction.op()? {
            Op::Name => return Some((operand(0), instruction.string(1))),
            Op::Decorate if operand(1) == Decoration::BuiltIn as u32 => {
                return Some((operand(0), built_in(&enumerant(OperandKind::BuiltIn, 2)?)?));
            }
            Op::TypeVoid => "void".to_owned(),
            Op::TypeBool => "bool".to_owned(),
            Op::TypeInt => match (operand(1), if operand(2) == 0 { "u" } else { "" }) {
                (8, sign) => format!("{sign}char"),
                (16, sign) => format!("{sign}short"),
                (32, sign) => format!("{sign}int"),
                (64, sign) => format!("{sign}long"),
                (width, "") => format!("i{width}"),
                (width, _) => format!("u{width}"),
            },
            Op::TypeFloat => match float_format(instruction) {
                FloatFormat::HALF => "half".to_owned(),
                FloatFormat::DOUBLE => "double".to_owned(),
                FloatFormat::BRAIN => "bfloat16".to_owned(),
                FloatFormat::E4M3 => "fp8e4m3".to_owned(),
                FloatFormat::E5M2 => "fp8e5m2".to_owned(),
                _ if operand(1) == 32 => "float".to_owned(),
                _ => format!("fp{}", operand(1)),
            },
            Op::TypeVector => format!("v{}{}", operand(2), name(1)),
            Op::TypeMatrix => format!("mat{}{}", operand(2), name(1)),
            Op::TypeArray => format!("_arr_{}_{}", name(1), name(2)),
            Op::TypeRuntimeArray => format!("_runtimearr_{}", name(1)),
            Op::TypeNodePayloadArrayAMDX => format!("_payloadarr_{}", name(1)),
            Op::TypePointer => format!("_ptr_{}_{}", enumerant(OperandKind::StorageClass, 1)?, name(2)),
            Op::TypeUntypedPointerKHR => format!("_ptr_{}", enumerant(OperandKind::StorageClass, 1)?),
            Op::TypePipe => format!("Pipe{}", enumerant(OperandKind::AccessQualifier, 1)?),
            Op::TypeOpaque => format!("Opaque_{}", instruction.string(1)),
            Op::TypeStruct => format!("_struct_{}", operand(0)),
            Op::TypeEvent
            | Op::TypeDeviceEvent
            | Op::TypeReserveId
            | Op::TypeQueue
            | Op::TypePipeStorage
            | Op::TypeNamedBarrier => {
                grammar::instruction(instruction.opcode)?.opname["Type".len()..].to_owned()
            }
            Op::ConstantTrue => "true".to_owned(),
            Op::ConstantFalse => "false".to_owned(),
            Op::Constant => {
                let (value, _) = self.decoder.number(operand(0), instruction.operands.get(2..)?);
                format!("{}_{}", name(0), value.to_string().replace('-', "n"))
            }
            _ => return None,
        };
        Some((instruction.result()?, suggestion))
    }
}

fn built_in(name: &str) -> Option<String> {
    const AS_IN_GLSL: &str = "Position PointSize ClipDistance CullDistance VertexID InstanceID PrimitiveID InvocationID \
        Layer ViewportIndex TessLevelOuter TessLevelInner TessCoord PatchVertices FragCoord PointCoord FrontFacing \
        SampleID SamplePosition SampleMask FragDepth HelperInvocation NumWorkGroups WorkGroupSize WorkGroupID \
        LocalInvocationID GlobalInvocationID LocalInvocationIndex VertexIndex InstanceIndex BaseInstance";
    const AS_IN_SPIRV: &str = "WorkDim GlobalSize EnqueuedWorkgroupSize GlobalOffset GlobalLinearId SubgroupSize \
        SubgroupMaxSize NumSubgroups NumEnqueuedSubgroups SubgroupId SubgroupLocalInvocationId";
    if let Some(glsl) = AS_IN_GLSL.split(' ').find(|glsl| glsl.eq_ignore_ascii_case(name)) {
        Some(format!("gl_{glsl}"))
    } else if name.starts_with("Subgroup") && name.ends_with("Mask") {
        Some(format!("{name}KHR"))
    } else {
        AS_IN_SPIRV.split(' ').any(|plain| plain == name).then(|| name.to_owned())
    }
}
