//! Mends what naga's reader leaves wrong or unreadable in its IR.

use naga::{
    Binding, Expression, Function, Handle, ImageDimension, ImageQuery, Interpolation, Module, Scalar,
    ScalarKind, ShaderStage, Span, Statement, Type, TypeInner, VectorSize,
};
use rustc_hash::FxHashSet;

use crate::ir::{self, rewrite::rewrite_expressions, walk};

pub(super) fn repair(module: &mut Module) {
    restore_names(module);
    complete_interfaces(module);
    add_layer_counts(module);
    round_layers(module);
    unsplat_gathers(module);
    if uses_frexp(module) {
        declare_frexp_results(module);
    }
}

/// A sample takes the nearest layer, and the reader rounds down: an interpolated 2 may arrive as 1.9999.
fn round_layers(module: &mut Module) {
    let is_other_float = |scalar: Scalar| scalar.kind == ScalarKind::Float && scalar != Scalar::F32;
    let converts_only_integers =
        !module.types.iter().any(|(_, ty)| ty.inner.scalar().is_some_and(is_other_float));
    for (_, function) in ir::functions_mut(module) {
        let layer = |(_, expression): (_, &Expression)| match *expression {
            Expression::ImageSample { array_index, .. } => array_index,
            _ => None,
        };
        let layers: FxHashSet<_> = function.expressions.iter().filter_map(layer).map(Handle::index).collect();
        if layers.is_empty() {
            continue;
        }
        let mut indices = 0..;
        rewrite_expressions(function, |mut expression, span, arena| {
            if indices.next().is_some_and(|index| layers.contains(&index))
                && let Expression::As { expr, .. } = &mut expression
                && !(converts_only_integers && is_converted(arena, *expr))
            {
                let fun = naga::MathFunction::Round;
                *expr = arena
                    .append(Expression::Math { fun, arg: *expr, arg1: None, arg2: None, arg3: None }, span);
            }
            arena.append(expression, span);
        });
    }
}

/// Whether it is a component of a vector that was put together with a converted number there.
fn is_converted(arena: &naga::Arena<Expression>, component: Handle<Expression>) -> bool {
    let Expression::AccessIndex { base, index } = arena[component] else { return false };
    let Expression::Compose { ref components, .. } = arena[base] else { return false };
    components.len() == index as usize + 1
        && matches!(arena[components[index as usize]], Expression::As { convert: Some(_), .. })
}

/// The reader widens whatever is sampled from a depth image, even a gather, which has four values already.
fn unsplat_gathers(module: &mut Module) {
    for (_, function) in ir::functions_mut(module) {
        let gathered = |(handle, expression): (_, &Expression)| match *expression {
            Expression::Splat { value, size }
                if matches!(function.expressions[value], Expression::ImageSample { gather: Some(_), .. }) =>
            {
                Some((
                    handle,
                    Expression::Swizzle { size, vector: value, pattern: naga::SwizzleComponent::XYZW },
                ))
            }
            _ => None,
        };
        for (handle, whole) in function.expressions.iter().filter_map(gathered).collect::<Vec<_>>() {
            function.expressions[handle] = whole;
        }
    }
}

/// Takes out what glslang and DXC add to the user's names.
fn restore_names(module: &mut Module) {
    let restore = |name: &mut Option<String>| {
        let Some(text) = name else { return };
        let prefixes =
            ["@entryPointOutput.", "entryPointParam_", "in.var.", "out.var.", "param.var.", "src.", "@"];
        let bare = text.split('(').next().unwrap_or_default();
        *text =
            prefixes.iter().fold(bare, |rest, prefix| rest.strip_prefix(prefix).unwrap_or(rest)).to_owned();
    };
    module.global_variables.iter_mut().for_each(|(_, global)| restore(&mut global.name));
    for (handle, ty) in module.types.clone().iter() {
        let is_for_loose_uniforms =
            ty.name.as_deref().is_some_and(|name| ["gl_DefaultUniformBlock", "$Global"].contains(&name));
        let renamed = Type { name: Some("uniforms".to_owned()), inner: ty.inner.clone() };
        if is_for_loose_uniforms && module.types.get(&renamed).is_none() {
            module.types.replace(handle, renamed);
        }
    }
    for (_, function) in ir::functions_mut(module) {
        restore(&mut function.name);
        function.arguments.iter_mut().for_each(|argument| restore(&mut argument.name));
    }
}

fn make_integers_flat(binding: &mut Option<Binding>, ty: &Type) {
    if let Some(Binding::Location { interpolation, .. }) = binding
        && ty.inner.scalar_kind() != Some(ScalarKind::Float)
    {
        *interpolation = Some(Interpolation::Flat);
    }
}

/// Outputs get their variables' names, and integer varyings the `flat` that only fragment inputs need in SPIR-V.
fn complete_interfaces(module: &mut Module) {
    let Module { entry_points, types, global_variables, .. } = module;
    for entry in entry_points {
        let Function { arguments, result, expressions, body, .. } = &mut entry.function;
        if entry.stage == ShaderStage::Fragment {
            arguments
                .iter_mut()
                .for_each(|argument| make_integers_flat(&mut argument.binding, &types[argument.ty]));
        }
        let (Some(result), Some(&Statement::Return { value: Some(returned) })) = (result, body.last()) else {
            continue;
        };
        let (Expression::Compose { components, .. }, TypeInner::Struct { mut members, span }) =
            (expressions[returned].clone(), types[result.ty].inner.clone())
        else {
            continue;
        };
        for (member, &component) in members.iter_mut().zip(&components) {
            if let Expression::Load { pointer } = expressions[component]
                && let Expression::GlobalVariable(global) = expressions[pointer]
            {
                member.name.clone_from(&global_variables[global].name);
            }
            if entry.stage == ShaderStage::Vertex {
                make_integers_flat(&mut member.binding, &types[member.ty]);
            }
        }
        result.ty = types.insert(
            Type { name: Some("Outputs".to_owned()), inner: TypeInner::Struct { members, span } },
            types.get_span(result.ty),
        );
        expressions[returned] = Expression::Compose { ty: result.ty, components };
    }
}

/// In SPIR-V the size of an arrayed image ends in its number of layers.
fn add_layer_counts(module: &mut Module) {
    let mut types = std::mem::take(&mut module.types);
    let globals: Vec<_> = module.global_variables.iter().map(|(_, global)| global.ty).collect();
    for (_, function) in ir::functions_mut(module) {
        let arguments: Vec<_> = function.arguments.iter().map(|argument| argument.ty).collect();
        let arrayed_size =
            |types: &naga::UniqueArena<Type>, expressions: &naga::Arena<Expression>, query: &Expression| {
                let Expression::ImageQuery { image, query: ImageQuery::Size { .. } } = *query else {
                    return None;
                };
                let ty: Handle<Type> = match expressions[walk::access_root(expressions, image)] {
                    Expression::GlobalVariable(global) => globals[global.index()],
                    Expression::FunctionArgument(index) => arguments[index as usize],
                    _ => return None,
                };
                let ty = if let TypeInner::BindingArray { base, .. } = types[ty].inner { base } else { ty };
                let TypeInner::Image { dim, arrayed: true, .. } = types[ty].inner else { return None };
                Some((image, if dim == ImageDimension::D1 { VectorSize::Bi } else { VectorSize::Tri }))
            };
        if function
            .expressions
            .iter()
            .all(|(_, expression)| arrayed_size(&types, &function.expressions, expression).is_none())
        {
            continue;
        }
        rewrite_expressions(function, |expression, span, arena| {
            let found = arrayed_size(&types, arena, &expression);
            let plain = arena.append(expression, span);
            if let Some((image, size)) = found {
                let layers =
                    arena.append(Expression::ImageQuery { image, query: ImageQuery::NumLayers }, span);
                let ty = types.insert(
                    Type { name: None, inner: TypeInner::Vector { size, scalar: Scalar::U32 } },
                    Span::UNDEFINED,
                );
                arena.append(Expression::Compose { ty, components: vec![plain, layers] }, span);
            }
        });
    }
    module.types = types;
}

fn uses_frexp(module: &Module) -> bool {
    let mut expressions = ir::functions(module).flat_map(|(_, function)| function.expressions.iter());
    expressions
        .any(|(_, expression)| matches!(expression, Expression::Math { fun: naga::MathFunction::Frexp, .. }))
}

fn declare_frexp_results(module: &mut Module) {
    for size in [None, Some(VectorSize::Bi), Some(VectorSize::Tri), Some(VectorSize::Quad)] {
        module.generate_predeclared_type(naga::PredeclaredType::FrexpResult { size, scalar: Scalar::F32 });
    }
}
