//! Names, types and short texts in place of naga's handles.

use naga::common::wgsl::{ToWgsl, TryToWgsl, TypeContext, address_space_str};
use naga::proc::TypeResolution;
use naga::{
    AddressSpace, Arena, BinaryOperator, Binding, Expression, Function, GlobalVariable, Handle, Literal,
    Module, ShaderStage, SwizzleComponent, Type, TypeInner, UnaryOperator,
};

use super::walk::{self, Expr};
use super::{ExprId, FunctionId, Node};

/// How many levels of operands a short text spells out.
const TEXT_DEPTH: u32 = 4;
const TEXT_OPERANDS: usize = 6;

#[derive(Clone, Copy)]
pub struct Names<'a>(pub &'a Module);

pub fn stage_name(stage: ShaderStage) -> &'static str {
    match stage {
        ShaderStage::Vertex => "vertex",
        ShaderStage::Task => "task",
        ShaderStage::Mesh => "mesh",
        ShaderStage::Fragment => "fragment",
        ShaderStage::Compute => "compute",
        ShaderStage::RayGeneration => "ray_generation",
        ShaderStage::Miss => "miss",
        ShaderStage::AnyHit => "any_hit",
        ShaderStage::ClosestHit => "closest_hit",
    }
}

fn name_or(name: &Option<String>, kind: &str, index: usize) -> String {
    name.clone().filter(|name| !name.is_empty()).unwrap_or_else(|| format!("{kind}_{index}"))
}

impl Names<'_> {
    pub fn ty(self, handle: Handle<Type>) -> String {
        let ty = &self.0.types[handle];
        match ty.inner {
            TypeInner::Struct { .. } => name_or(&ty.name, "struct", handle.index()),
            ref inner => self.type_inner(inner),
        }
    }

    pub fn type_inner(self, inner: &TypeInner) -> String {
        let sized = |generator: &str, base, size| match size {
            naga::ArraySize::Constant(length) => format!("{generator}<{}, {length}>", self.ty(base)),
            naga::ArraySize::Pending(length) => {
                format!("{generator}<{}, {}>", self.ty(base), self.node(Node::Override(length)))
            }
            naga::ArraySize::Dynamic => format!("{generator}<{}>", self.ty(base)),
        };
        let pointer = |space, pointee: String| match address_space_str(space) {
            (_, Some(access)) => format!("ptr<{}, {pointee}, {access}>", Self::space(space)),
            (_, None) => format!("ptr<{}, {pointee}>", Self::space(space)),
        };
        match *inner {
            TypeInner::Array { base, size, .. } => sized("array", base, size),
            TypeInner::BindingArray { base, size } => sized("binding_array", base, size),
            TypeInner::Pointer { base, space } => pointer(space, self.ty(base)),
            TypeInner::ValuePointer { size, scalar, space } => {
                let pointee =
                    size.map_or(TypeInner::Scalar(scalar), |size| TypeInner::Vector { size, scalar });
                pointer(space, self.type_inner(&pointee))
            }
            _ => {
                let mut text = String::new();
                _ = self.0.to_ctx().write_type_inner(inner, &mut text);
                text
            }
        }
    }

    pub fn resolved_type(self, resolution: &TypeResolution) -> String {
        match resolution {
            TypeResolution::Handle(handle) => self.ty(*handle),
            TypeResolution::Value(inner) => self.type_inner(inner),
        }
    }

    pub fn space(space: AddressSpace) -> &'static str {
        match space {
            AddressSpace::Function => "function",
            AddressSpace::Handle => "handle",
            other => address_space_str(other).0.unwrap_or_default(),
        }
    }

    pub fn member(member: &naga::StructMember, index: usize) -> String {
        name_or(&member.name, "member", index)
    }

    /// A nameless block goes by its type's name.
    pub fn global(self, handle: Handle<GlobalVariable>) -> String {
        let global = &self.0.global_variables[handle];
        let named = global.name.as_ref().is_some_and(|name| !name.is_empty());
        name_or(if named { &global.name } else { &self.0.types[global.ty].name }, "global", handle.index())
    }

    /// Whether a block's members go by their own names. DXC and Slang name a `cbuffer` that the source does not.
    pub fn is_nameless(self, handle: Handle<GlobalVariable>) -> bool {
        let global = &self.0.global_variables[handle];
        let is_cbuffer = |ty: &str| {
            ["type.", "SLANG_ParameterGroup", "GlobalParams"].iter().any(|start| ty.starts_with(start))
        };
        global.name.as_ref().is_none_or(String::is_empty)
            || self.0.types[global.ty].name.as_deref().is_some_and(is_cbuffer)
    }

    pub fn function(self, id: FunctionId) -> String {
        match id {
            FunctionId::Regular(handle) => {
                name_or(&self.0.functions[handle].name, "function", handle.index())
            }
            FunctionId::Entry(index) => self.0.entry_points[index as usize].name.clone(),
        }
    }

    pub fn argument(function: &Function, index: usize) -> String {
        name_or(&function.arguments[index].name, "argument", index)
    }

    pub fn binding(binding: &Binding) -> String {
        match *binding {
            Binding::BuiltIn(built_in) => format!("@builtin({})", wgsl_or_debug(built_in)),
            Binding::Location { location, interpolation, blend_src, .. } => {
                let mut text = format!("@location({location})");
                if let Some(source) = blend_src {
                    text += &format!(" @blend_src({source})");
                }
                if let Some(mode) = interpolation.filter(|&mode| mode != naga::Interpolation::Perspective) {
                    text += &format!(" @interpolate({})", mode.to_wgsl());
                }
                text
            }
        }
    }

    pub fn node(self, node: Node) -> String {
        match node {
            Node::Type(handle) => self.ty(handle),
            Node::Constant(handle) => name_or(&self.0.constants[handle].name, "constant", handle.index()),
            Node::Override(handle) => name_or(&self.0.overrides[handle].name, "override", handle.index()),
            Node::Global(handle) => self.global(handle),
            Node::Function(id) => self.function(id),
            Node::Local(id, handle) => {
                name_or(&id.get(self.0).local_variables[handle].name, "local", handle.index())
            }
            Node::Expression(id) => self.expression(id),
            Node::Statement(id) => format!("a statement of {}", self.function(id.function)),
        }
    }

    /// An expression as short WGSL-like text.
    pub fn expression(self, id: ExprId) -> String {
        Spelling { names: self, function: Some(id.function) }.text(id.handle, 0)
    }

    /// The same for an initialiser at module scope.
    pub fn global_expression(self, handle: Expr) -> String {
        Spelling { names: self, function: None }.text(handle, 0)
    }

    /// `.name` or `[index]`, for a constant access into a value or pointer of type `base`.
    pub fn accessor(self, base: &TypeInner, index: u32) -> String {
        let pointee = base.pointer_base_type();
        match pointee.as_ref().map_or(base, |pointee| pointee.inner_with(&self.0.types)) {
            TypeInner::Struct { members, .. }
                if members.len() == 1 && members[0].name.as_deref() == Some("@data") =>
            {
                String::new()
            }
            TypeInner::Struct { members, .. } if (index as usize) < members.len() => {
                format!(".{}", Self::member(&members[index as usize], index as usize))
            }
            TypeInner::Vector { .. } if index < 4 => format!(".{}", b"xyzw"[index as usize] as char),
            _ => format!("[{index}]"),
        }
    }
}

struct Spelling<'a> {
    names: Names<'a>,
    function: Option<FunctionId>,
}

impl Spelling<'_> {
    fn arena(&self) -> &Arena<Expression> {
        self.function.map_or(&self.names.0.global_expressions, |id| &id.get(self.names.0).expressions)
    }

    fn text(&self, handle: Expr, depth: u32) -> String {
        let names = self.names;
        let function = self.function.map(|id| id.get(names.0));
        if let Some(name) = function.and_then(|function| function.named_expressions.get(&handle)) {
            return name.clone();
        }
        let expression = &self.arena()[handle];
        let operand = |operand: Expr| match self.arena()[operand] {
            Expression::Binary { .. } if depth < TEXT_DEPTH => format!("({})", self.text(operand, depth + 1)),
            _ => self.text(operand, depth + 1),
        };
        match (expression, self.function.zip(function)) {
            (&Expression::Literal(value), _) => literal(value),
            (&Expression::Constant(constant), _) => match names.0.constants[constant] {
                naga::Constant { name: None, init, .. } => names.global_expression(init),
                _ => names.node(Node::Constant(constant)),
            },
            (&Expression::Override(handle), _) => names.node(Node::Override(handle)),
            (&Expression::GlobalVariable(global), _) => names.global(global),
            (&Expression::LocalVariable(local), Some((id, _))) => names.node(Node::Local(id, local)),
            (&Expression::FunctionArgument(index), Some((_, function))) => {
                Names::argument(function, index as usize)
            }
            (&Expression::CallResult(callee), _) => {
                format!("{}(…)", names.function(FunctionId::Regular(callee)))
            }
            (&Expression::Load { pointer }, _) => self.text(pointer, depth),
            _ if depth > TEXT_DEPTH => "…".to_owned(),
            // SPIR-V reaches a vector's component by a constant.
            (&Expression::Access { base, index }, _)
                if let Expression::Constant(constant) = self.arena()[index]
                    && let naga::Constant { name: None, init, .. } = names.0.constants[constant]
                    && let Expression::Literal(naga::Literal::U32(row @ 0..4)) =
                        names.0.global_expressions[init]
                    && let Some(vector @ TypeInner::Vector { .. }) =
                        self.declared_type(base).map(|ty| &names.0.types[ty].inner) =>
            {
                operand(base) + &names.accessor(vector, row)
            }
            (&Expression::Access { base, index }, _) => {
                format!("{}[{}]", operand(base), self.text(index, depth + 1))
            }
            (&Expression::AccessIndex { base, index }, _) => match self.declared_type(base) {
                Some(ty) => operand(base) + &names.accessor(&names.0.types[ty].inner, index),
                None => format!("{}[{index}]", operand(base)),
            },
            (&Expression::Swizzle { size, vector, pattern }, _) => {
                format!("{}.{}", operand(vector), swizzle(&pattern[..size as usize]))
            }
            (&Expression::Unary { op, expr }, _) => format!("{}{}", unary_symbol(op), operand(expr)),
            (&Expression::Binary { op, left, right }, _) => {
                format!("{} {} {}", operand(left), binary_symbol(op), operand(right))
            }
            _ => {
                let mut operands = Vec::new();
                walk::operands(expression, |_, &operand| match operands.len() {
                    count if count < TEXT_OPERANDS => operands.push(self.text(operand, depth + 1)),
                    TEXT_OPERANDS => operands.push("…".to_owned()),
                    _ => {}
                });
                format!("{}({})", self.callee(expression), operands.join(", "))
            }
        }
    }

    fn callee(&self, expression: &Expression) -> String {
        match *expression {
            Expression::Compose { ty, .. } | Expression::ZeroValue(ty) => self.names.ty(ty),
            Expression::Splat { size, .. } => format!("vec{}", size as u8),
            Expression::Math { fun, .. } => wgsl_or_debug(fun),
            Expression::As { kind, convert: Some(width), .. } => {
                naga::Scalar { kind, width }.to_wgsl_for_diagnostics()
            }
            Expression::As { convert: None, .. } => "bitcast".to_owned(),
            _ => super::describe::variant_name(expression).to_owned(),
        }
    }

    /// The type of a variable or of a part of one. It works on invalid modules, which have no type table.
    fn declared_type(&self, handle: Expr) -> Option<Handle<Type>> {
        let module = self.names.0;
        let function = self.function.map(|id| id.get(module));
        let part = |base, index: usize| match &module.types[self.declared_type(base)?].inner {
            TypeInner::Struct { members, .. } => Some(members.get(index)?.ty),
            TypeInner::Array { base, .. } | TypeInner::BindingArray { base, .. } => Some(*base),
            _ => None,
        };
        let ty = match self.arena()[handle] {
            Expression::GlobalVariable(global) => module.global_variables[global].ty,
            Expression::LocalVariable(local) => function?.local_variables[local].ty,
            Expression::FunctionArgument(index) => function?.arguments.get(index as usize)?.ty,
            Expression::CallResult(callee) => module.functions[callee].result.as_ref()?.ty,
            Expression::Compose { ty, .. } => ty,
            Expression::Load { pointer } => self.declared_type(pointer)?,
            Expression::Access { base, .. } => part(base, 0)?,
            Expression::AccessIndex { base, index } => part(base, index as usize)?,
            _ => return None,
        };
        Some(if let TypeInner::Pointer { base, .. } = module.types[ty].inner { base } else { ty })
    }
}

pub(super) fn wgsl_or_debug<T: TryToWgsl + std::fmt::Debug + Copy>(value: T) -> String {
    value.try_to_wgsl().map_or_else(|| format!("{value:?}"), str::to_owned)
}

pub(super) fn literal(value: Literal) -> String {
    match value {
        Literal::F64(value) => format!("{value:?}lf"),
        Literal::F32(value) => format!("{value:?}"),
        Literal::F16(value) => format!("{value:?}h"),
        Literal::AbstractFloat(value) => format!("{value:?}"),
        Literal::U16(value) => format!("u16({value})"),
        Literal::I16(value) => format!("i16({value})"),
        Literal::U32(value) => format!("{value}u"),
        Literal::I32(value) => value.to_string(),
        Literal::U64(value) => format!("{value}lu"),
        Literal::I64(value) => format!("{value}li"),
        Literal::AbstractInt(value) => value.to_string(),
        Literal::Bool(value) => value.to_string(),
    }
}

pub(super) fn swizzle(pattern: &[SwizzleComponent]) -> String {
    pattern.iter().map(|&component| b"xyzw"[component as usize] as char).collect()
}

pub(super) fn unary_symbol(op: UnaryOperator) -> &'static str {
    match op {
        UnaryOperator::Negate => "-",
        UnaryOperator::LogicalNot => "!",
        UnaryOperator::BitwiseNot => "~",
    }
}

pub(super) fn binary_symbol(op: BinaryOperator) -> &'static str {
    naga::back::binary_operation_str(op)
}
