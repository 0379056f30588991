//! A texture and its sampler share a binding in Vulkan, as do HLSL's `t0` and `s0`. In WGSL they cannot.

use naga::{Module, TypeInner};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{Ir, Names};

/// Moves each variable whose binding an entry point already uses to the end of its group, and says so.
pub(crate) fn separate(module: &mut Module, ir: &Ir) -> Vec<String> {
    let (mut last, mut moved, mut notes) = (FxHashMap::default(), FxHashSet::default(), Vec::new());
    let mut bound: Vec<_> = ir
        .module
        .global_variables
        .iter()
        .filter_map(|(handle, global)| Some((handle, global.binding?)))
        .collect();
    for (_, binding) in &bound {
        let last = last.entry(binding.group).or_insert(0);
        *last = binding.binding.max(*last);
    }
    // A texture keeps its place.
    bound.sort_by_key(|&(handle, _)| {
        matches!(ir.module.types[ir.module.global_variables[handle].ty].inner, TypeInner::Sampler { .. })
    });
    for entry in 0..ir.module.entry_points.len() {
        let (uses, mut taken) = (ir.info.get_entry_point(entry), FxHashSet::default());
        for &(handle, mut binding) in bound.iter().filter(|&&(handle, _)| !uses[handle].is_empty()) {
            if !taken.insert(binding) && moved.insert(handle) {
                let last = last.entry(binding.group).or_insert(0);
                *last = last.wrapping_add(1);
                let (name, old) =
                    (Names(&ir.module).global(handle), std::mem::replace(&mut binding.binding, *last));
                notes.push(format!("{name} shares binding {old}, and has {last} here."));
                module.global_variables[handle].binding = Some(binding);
            }
        }
    }
    notes
}
