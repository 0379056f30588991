//! Refuses a binary that would take naga's reader, or our own passes, all of the stack or the memory.

use rspirv::spirv::Op;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::spirv::binary::Binary;
use crate::{Diagnostic, ir, limits};

pub(super) fn check(binary: &Binary) -> Result<(), Diagnostic> {
    let (mut type_depths, mut open_merges) = (FxHashMap::default(), FxHashSet::default());
    let (mut functions, mut globals) = (0, 0);
    for instruction in binary.iter() {
        match instruction.op() {
            Some(op @ (Op::TypeArray | Op::TypeRuntimeArray | Op::TypeStruct | Op::TypePointer)) => {
                let parts = instruction.operands.iter().skip(if op == Op::TypePointer { 2 } else { 1 });
                let depth = parts.filter_map(|part| type_depths.get(part)).max().unwrap_or(&0) + 1;
                ir::check_type_depth(depth)?;
                type_depths.insert(instruction.operand(0), depth);
            }
            Some(Op::SelectionMerge | Op::LoopMerge) => _ = open_merges.insert(instruction.operand(0)),
            Some(Op::Label) => _ = open_merges.remove(&instruction.operand(0)),
            Some(Op::Function) => functions += 1,
            Some(op) if functions == 0 && (op == Op::Variable || op.is_constant()) => globals += 1,
            _ => continue,
        }
        if open_merges.len() > limits::CHAIN_LENGTH {
            let message =
                format!("control flow is nested more deeply than the limit of {}", limits::CHAIN_LENGTH);
            return Err(Diagnostic::limit(message));
        } else if functions > limits::DECLARATIONS {
            let message = format!("there are more functions than the limit of {}", limits::DECLARATIONS);
            return Err(Diagnostic::limit(message));
        } else if functions * globals > limits::FUNCTIONS_TIMES_GLOBALS {
            return Err(Diagnostic::limit(format!(
                "the number of functions times that of constants and globals is past the limit of {}",
                limits::FUNCTIONS_TIMES_GLOBALS
            )));
        }
    }
    Ok(())
}
