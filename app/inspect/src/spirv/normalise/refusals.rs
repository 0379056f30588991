//! Names what naga's reader has no IR for. Its own errors give only numbers.

use naga::front::spv::Error;
use rspirv::spirv::{BuiltIn, Dim, ExecutionModel, GlslStd450Op, ImageFormat, Op, StorageClass};

use super::unsupported;
use crate::spirv::binary::Binary;
use crate::{Code, Diagnostic};

pub(super) fn has_ir(model: u32) -> bool {
    [ExecutionModel::Vertex, ExecutionModel::Fragment, ExecutionModel::GLCompute]
        .iter()
        .any(|&known| known as u32 == model)
}

pub(super) fn check_stages(binary: &Binary) -> Result<(), Diagnostic> {
    let models: Vec<_> = binary
        .iter()
        .filter(|instruction| instruction.is(Op::EntryPoint))
        .map(|entry| entry.operand(0))
        .collect();
    match models.first().and_then(|&model| ExecutionModel::from_u32(model)) {
        Some(model) if !models.iter().copied().any(has_ir) => {
            let message = format!(
                "naga's SPIR-V reader has no {model:?} stage, so there is no IR, analysis or preview"
            );
            Err(Diagnostic::warning(Code::Unsupported, message))
        }
        _ => Ok(()),
    }
}

pub(super) fn explain(error: Error) -> Diagnostic {
    let feature = match error {
        Error::UnsupportedStorageClass(class) => {
            StorageClass::from_u32(class).map(|class| format!("{class:?} variables"))
        }
        Error::UnsupportedBuiltIn(number) => {
            BuiltIn::from_u32(number).map(|name| format!("built-in {name:?}"))
        }
        Error::UnsupportedExtInst(number) => {
            GlslStd450Op::from_u32(number).map(|name| format!("{name:?} instruction"))
        }
        Error::UnsupportedImageDim(number) => Dim::from_u32(number).map(|name| format!("{name:?} images")),
        Error::UnsupportedImageFormat(number) => {
            ImageFormat::from_u32(number).map(|name| format!("{name:?} images"))
        }
        Error::UnsupportedInstruction(_, op) => Some(format!("Op{op:?}")),
        // naga counts bytes where a constant is at fault, and bits where a type is.
        Error::InvalidTypeWidth(bytes @ ..8) => Some(format!("{}-bit constants of this kind", bytes * 8)),
        Error::InvalidTypeWidth(bits) => Some(format!("{bits}-bit numbers of this kind")),
        Error::InvalidVectorSize(count) => Some(format!("vectors of {count} components")),
        Error::InvalidImage(_) => Some("stores to an element of an array of images".to_owned()),
        Error::InconsistentComparisonSampling(_) => {
            Some("textures that are sampled both with and without comparison".to_owned())
        }
        _ => None,
    };
    feature.map_or_else(|| unsupported(error), |feature| unsupported(format!("it has no {feature}")))
}
