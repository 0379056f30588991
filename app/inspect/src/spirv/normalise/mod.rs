//! Rewrites ordinary SPIR-V into the part of it that naga reads, and repairs what naga makes of it.
//!
//! The result is only for naga's reader, which works out types for itself. It need not be valid SPIR-V.

mod ballots;
mod bounds;
mod buffer_references;
mod combined_samplers;
mod compared_images;
mod constants;
mod image_arrays;
mod image_atomics;
mod images;
mod instructions;
mod interface;
mod levels;
mod loop_exits;
mod module;
mod pointers;
mod refusals;
mod remarks;
mod repair;
mod row_major;
mod signs;
mod strip;
mod texel_buffers;

use naga::front::spv;

use super::binary::Binary;
use super::lines;
use crate::helper::Recipe;
use crate::ir::{self, Ir};
use crate::{Code, Diagnostic, guard};
pub(super) use image_atomics::first_inexact as first_inexact_image_atomic;
use module::Module;

/// Where each instruction that naga read starts, in bytes, and the user's instruction that it came from.
pub(super) type Origins = Vec<(u32, Option<u32>)>;

pub(super) fn to_ir(binary: &Binary) -> Result<(Ir, Origins), Diagnostic> {
    bounds::check(binary)?;
    refusals::check_stages(binary)?;
    read(binary, |index| Some(index as u32)).or_else(|failure| {
        if failure.code == Code::Limit {
            return Err(failure);
        }
        // Legalising inlines everything, so it is only for modules that naga refuses as they are.
        let Ok((legal, origins)) = lines::process(binary, Recipe::Legalise) else { return Err(failure) };
        read(&legal, |index| origins[index])
    })
}

fn unsupported(cause: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::warning(Code::Unsupported, format!("naga's SPIR-V reader: {cause}"))
}

fn read(binary: &Binary, origin: impl Fn(usize) -> Option<u32>) -> Result<(Ir, Origins), Diagnostic> {
    let attempt = || {
        let mut module = Module::new(binary, origin)?;
        let is_glslangs_hlsl = module.is_glslangs_hlsl();
        strip::strip(&mut module);
        texel_buffers::make_storage_buffers(&mut module);
        buffer_references::bind(&mut module)?;
        if is_glslangs_hlsl {
            image_arrays::reopen(&mut module);
        }
        combined_samplers::split(&mut module);
        instructions::replace_missing(&mut module, is_glslangs_hlsl);
        ballots::replace_missing(&mut module);
        compared_images::duplicate(&mut module);
        levels::compute(&mut module);
        let image_atomics = image_atomics::split(&mut module);
        images::simplify(&mut module)?;
        pointers::repeat_in_each_block(&mut module);
        row_major::transpose(&mut module);
        loop_exits::route_through_switches(&mut module);
        signs::make_explicit(&mut module);
        interface::supply_position(&mut module);
        interface::flatten(&mut module);
        image_arrays::load_through_functions(&mut module);
        constants::move_into_functions(&mut module)?;

        let (words, origins) = module.into_words();
        let options = spv::Options {
            adjust_coordinate_space: false,
            strict_capabilities: false,
            block_ctx_dump_prefix: None,
        };
        let mut module =
            spv::Frontend::new(words.into_iter(), &options).parse().map_err(refusals::explain)?;
        ir::check_bounds(&module)?;
        image_atomics::restore(&mut module, &image_atomics, &origins);
        repair::repair(&mut module);
        naga::compact::compact(&mut module, naga::compact::KeepUnused::Yes);
        let mut info = ir::validate_foreign(&module);
        // HLSL packs a member into the padding at the end of an array or a matrix, which naga calls an overlap.
        if info.is_err()
            && let Some(moved) = crate::lower::aligned(&module)
        {
            module = moved;
            info = ir::validate_foreign(&module);
        }
        let info = info.map_err(|error| unsupported(ir::explain_briefly(&module, &error)))?;
        Ok((Ir::new(module, info), origins))
    };
    // The reader panics on much that it does not know, and the listing is still there.
    guard::catch("it", attempt).unwrap_or_else(|crash| Err(unsupported(crash.message)))
}
