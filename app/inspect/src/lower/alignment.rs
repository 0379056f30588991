//! HLSL and scalar layouts put vectors where wgpu allows none. This moves them apart.

use naga::proc::Layouter;
use naga::{Module, Type, TypeInner};

/// The same module, handle for handle, with every member aligned. `None` if they are already.
pub(crate) fn aligned(module: &Module) -> Option<Module> {
    let (mut moved, mut layouts) = (None::<Module>, Layouter::default());
    layouts.update(module.to_ctx()).ok()?;
    for (handle, ty) in module.types.iter() {
        let mut inner = ty.inner.clone();
        match &mut inner {
            TypeInner::Struct { members, span } => {
                let mut end = 0;
                for member in members {
                    member.offset = layouts[member.ty].alignment.round_up(member.offset.max(end));
                    end = member.offset + layouts[member.ty].size;
                }
                *span = layouts[handle].alignment.round_up(end.max(*span));
            }
            TypeInner::Array { base, stride, .. } => {
                *stride = layouts[*base].alignment.round_up(layouts[*base].size.max(*stride));
            }
            _ => {}
        }
        if inner != ty.inner {
            let moved = moved.get_or_insert_with(|| module.clone());
            let mut new = Type { name: ty.name.clone(), inner };
            if moved.types.get(&new).is_some() {
                new.name = Some(format!("aligned_{}", handle.index()));
            }
            moved.types.replace(handle, new);
            layouts.clear();
            layouts.update(moved.to_ctx()).ok()?;
        }
    }
    moved
}
