//! The SPIR-V front end. The listing never depends on naga reading the module.

use naga::front::spv;

use super::Listing;
use super::binary::Binary;
use super::listing::Origin;
use crate::ir::{self, Ir};
use crate::{Code, Diagnostic, guard};

pub(crate) fn read(bytes: Vec<u8>) -> (Option<Listing>, Result<Ir, Diagnostic>) {
    let malformed =
        |damage: super::binary::Malformed| Err(Diagnostic::error(Code::Syntax, damage.to_string()));
    match Binary::from_bytes(&bytes) {
        Err(damage) => (None, malformed(damage)),
        Ok((binary, damage)) => {
            let ir = damage
                .map_or_else(|| guard::catch("naga's SPIR-V reader", || to_ir(&binary)).flatten(), malformed);
            (Some(Listing::new(binary, Origin::Read(bytes))), ir)
        }
    }
}

fn to_ir(binary: &Binary) -> Result<Ir, Diagnostic> {
    let unsupported =
        |cause| Diagnostic::warning(Code::Unsupported, format!("naga's SPIR-V reader: {cause}"));
    let options = spv::Options {
        adjust_coordinate_space: false,
        strict_capabilities: false,
        block_ctx_dump_prefix: None,
    };
    let parsed = spv::Frontend::new(binary.words.iter().copied(), &options).parse();
    let mut module = parsed.map_err(|error| unsupported(error.to_string()))?;
    let validate =
        |module: &_| ir::validate(module).map_err(|error| unsupported(ir::explain_briefly(module, &error)));
    // Compaction trusts its input.
    validate(&module)?;
    naga::compact::compact(&mut module, naga::compact::KeepUnused::Yes);
    let info = validate(&module)?;
    Ok(Ir::new(module, info))
}
