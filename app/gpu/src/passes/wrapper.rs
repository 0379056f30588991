//! Makes the entry point an ordinary function, and calls it from a new one. Code can then run before
//! and after it, however it returns.

use std::mem::discriminant;

use naga::{
    Binding, BuiltIn, Expression, Function, FunctionArgument, FunctionResult, Handle, Module, Span,
    Statement, StructMember, Type, TypeInner,
};
use shaderscope_inspect::ir::walk::Expr;

use super::builder::Builder;

/// Room for any one output, in the struct that gathers them.
const MEMBER_BYTES: u32 = 64;

/// An input or an output.
#[derive(Clone)]
pub(super) struct Bound {
    pub(super) value: Expr,
    pub(super) ty: Handle<Type>,
    pub(super) binding: Binding,
}

/// The old entry point, seen from the new one.
pub(super) struct Entry {
    function: Handle<Function>,
    arguments: Vec<FunctionArgument>,
    result: Option<FunctionResult>,
    /// Those of the old one, with structs taken apart, and then any that were added.
    inputs: Vec<Bound>,
}

impl Entry {
    fn add_input(&mut self, builder: &mut Builder, ty: Handle<Type>, binding: Binding) {
        self.inputs.push(Bound {
            value: builder.add(Expression::FunctionArgument(self.inputs.len() as u32)),
            ty,
            binding,
        });
    }

    /// Adds it, if the shader does not take it. What is assigned to it is what the shader gets.
    pub(super) fn built_in(&mut self, builder: &mut Builder, wanted: BuiltIn, ty: TypeInner) -> &mut Expr {
        let is_it = |input: &Bound| matches!(&input.binding, Binding::BuiltIn(other) if discriminant(other) == discriminant(&wanted));
        let index = self.inputs.iter().position(is_it).unwrap_or(self.inputs.len());
        if index == self.inputs.len() {
            let ty = builder.ty(ty);
            self.add_input(builder, ty, Binding::BuiltIn(wanted));
        }
        &mut self.inputs[index].value
    }

    /// Returns its outputs.
    pub(super) fn call(&self, builder: &mut Builder) -> Vec<Bound> {
        let mut inputs = self.inputs.iter().map(|input| input.value);
        let mut arguments = Vec::new();
        for &FunctionArgument { ty, ref binding, .. } in &self.arguments {
            let components: Vec<_> = inputs.by_ref().take(parts(builder, ty, binding).len()).collect();
            arguments.push(if binding.is_some() {
                components[0]
            } else {
                builder.add(Expression::Compose { ty, components })
            });
        }
        let result = self.result.as_ref().map(|_| builder.result(Expression::CallResult(self.function)));
        builder.push(Statement::Call { function: self.function, arguments, result });
        let Some((whole, FunctionResult { ty, binding })) = result.zip(self.result.clone()) else {
            return Vec::new();
        };
        let is_struct = binding.is_none();
        let parts = (0..).zip(parts(builder, ty, &binding));
        parts
            .map(|(index, (ty, binding))| Bound {
                value: if is_struct { builder.part(whole, index) } else { whole },
                ty,
                binding,
            })
            .collect()
    }
}

fn parts(builder: &Builder, ty: Handle<Type>, binding: &Option<Binding>) -> Vec<(Handle<Type>, Binding)> {
    match (binding, &builder.types[ty].inner) {
        (None, TypeInner::Struct { members, .. }) => {
            members.iter().flat_map(|member| parts(builder, member.ty, &member.binding)).collect()
        }
        _ => binding.iter().map(|binding| (ty, binding.clone())).collect(),
    }
}

/// `build` writes the new entry point's body, and returns its outputs.
pub(super) fn wrap_entry_point(
    module: &mut Module,
    build: impl FnOnce(&mut Builder, &mut Entry) -> Vec<Bound>,
) {
    let mut inner = std::mem::take(&mut module.entry_points[0].function);
    let mut outer = Function { name: inner.name.take(), ..Function::default() };
    let (arguments, result) = (inner.arguments.clone(), inner.result.clone());
    inner.arguments.iter_mut().for_each(|argument| argument.binding = None);
    inner.result.iter_mut().for_each(|result| result.binding = None);
    let function = module.functions.append(inner, Span::UNDEFINED);

    let mut builder = Builder::new(&mut module.types, &mut outer);
    let inputs: Vec<_> =
        arguments.iter().flat_map(|argument| parts(&builder, argument.ty, &argument.binding)).collect();
    let mut entry = Entry { function, arguments, result, inputs: Vec::new() };
    inputs.into_iter().for_each(|(ty, binding)| entry.add_input(&mut builder, ty, binding));

    let outputs = build(&mut builder, &mut entry);
    let member = |(index, output): (u32, &Bound)| StructMember {
        name: None,
        ty: output.ty,
        binding: Some(output.binding.clone()),
        offset: index * MEMBER_BYTES,
    };
    let members: Vec<_> = (0..).zip(&outputs).map(member).collect();
    let ty = (!members.is_empty())
        .then(|| builder.ty(TypeInner::Struct { span: members.len() as u32 * MEMBER_BYTES, members }));
    let value = ty.map(|ty| {
        builder
            .add(Expression::Compose { ty, components: outputs.iter().map(|output| output.value).collect() })
    });
    builder.push(Statement::Return { value });
    outer.body = builder.block;
    outer.result = ty.map(|ty| FunctionResult { ty, binding: None });
    outer.arguments = entry
        .inputs
        .into_iter()
        .map(|input| FunctionArgument { name: None, ty: input.ty, binding: Some(input.binding) })
        .collect();
    module.entry_points[0].function = outer;
}
