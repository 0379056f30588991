//! `texture_external` becomes a plain 2D texture: one plane that is already RGBA.

use naga::{Expression, ImageClass, ImageDimension, Literal, Module, ScalarKind, Type, TypeInner};

use crate::ir::{functions_mut, rewrite::rewrite_expressions};

/// Returns whether there was any.
pub(super) fn make_plain(module: &mut Module) -> bool {
    let is_external = |ty: &Type| matches!(ty.inner, TypeInner::Image { class: ImageClass::External, .. });
    let external: Vec<_> =
        module.types.iter().filter(|(_, ty)| is_external(ty)).map(|(handle, _)| handle).collect();
    if external.is_empty() {
        return false;
    }
    for &handle in &external {
        let class = ImageClass::Sampled { kind: ScalarKind::Float, multi: false };
        let inner = TypeInner::Image { dim: ImageDimension::D2, arrayed: false, class };
        // The name keeps it apart from a `texture_2d<f32>` that the module may have already.
        module.types.replace(handle, Type { name: Some(format!("external_{}", handle.index())), inner });
    }
    module.special_types.external_texture_params = None;
    module.special_types.external_texture_transfer_function = None;

    let globals: Vec<_> =
        module.global_variables.iter().map(|(_, global)| external.contains(&global.ty)).collect();
    for (_, function) in functions_mut(module) {
        let arguments: Vec<_> =
            function.arguments.iter().map(|argument| external.contains(&argument.ty)).collect();
        rewrite_expressions(function, |mut expression, span, arena| {
            if let Expression::ImageLoad { image, level, .. } = &mut expression {
                let was_external = match arena[*image] {
                    Expression::GlobalVariable(global) => globals[global.index()],
                    Expression::FunctionArgument(index) => arguments[index as usize],
                    _ => false,
                };
                if was_external {
                    *level = Some(arena.append(Expression::Literal(Literal::I32(0)), span));
                }
            }
            arena.append(expression, span);
        });
    }
    true
}
