//! The buffers, textures and samplers that the chosen entry points use.

use std::collections::BTreeMap;

use naga::valid::GlobalUse;
use naga::{
    AddressSpace, ArraySize, Expression, GlobalVariable, Handle, ImageClass, ImageDimension, ScalarKind,
    StorageAccess, TypeInner,
};
use shaderscope_inspect::ir::{self, Node, walk};
use shaderscope_inspect::{Code, Diagnostic, memory};

use super::{Stage, index_use};
use crate::data::{Root, Shape};
use crate::guess::{Fields, Guess, Habits, Name, Source, VertexPart};

/// The length of a binding array that states none.
const OPEN_ARRAY_LENGTH: u32 = 4;
/// Further elements of a binding array repeat these.
const DISTINCT_ELEMENTS: u32 = 16;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct TextureKind {
    pub(crate) dimension: ImageDimension,
    pub(crate) is_arrayed: bool,
    pub(crate) class: ImageClass,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Kind {
    Buffer(Shape),
    Texture(TextureKind),
    Sampler { compares: bool },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Access {
    Uniform,
    ReadOnly,
    Writable,
}

pub(crate) struct Resource {
    pub(crate) root: Root,
    pub(crate) kind: Kind,
    pub(crate) usage: GlobalUse,
    pub(crate) is_writable: bool,
    /// Its place in a binding array.
    pub(crate) element: u32,
    pub(crate) fields: Fields,
    pub(crate) is_addressed_by_pixel: bool,
    pub(crate) is_shadow_map: bool,
    /// A texture that is read through a sampler.
    pub(crate) is_filtered: bool,
    /// A sampler that is used on an integer or depth texture.
    pub(crate) must_not_filter: bool,
    declared: (Stage, Handle<GlobalVariable>),
}

impl Resource {
    pub(crate) fn is_called(&self, name: &str) -> bool {
        let shape = if let Kind::Buffer(shape) = &self.kind { Some(shape) } else { None };
        self.root.name == name || shape.and_then(Shape::only_member).is_some_and(|member| member.name == name)
    }

    /// Its entry in one of a scene's tables.
    pub(crate) fn entry_in<'a, T>(&self, table: &'a BTreeMap<String, T>) -> Option<(&'a String, &'a T)> {
        table.iter().find(|(name, _)| self.is_called(name))
    }

    /// As another compiler than naga laid it out.
    pub(crate) fn declared_layout(&self) -> Option<memory::Shape> {
        let (stage, global) = &self.declared;
        stage.shader.given_listing()?;
        let layouts = memory::layouts(&stage.shader).ok()?;
        let binding = stage.ir().module.global_variables[*global].binding;
        let fit = |buffer: &memory::Buffer| {
            (
                buffer.name == self.root.name,
                (buffer.group, buffer.binding) == binding.map(|at| (at.group, at.binding)).unzip(),
            )
        };
        let fits =
            layouts.iter().flat_map(|layout| layout.buffers.iter().map(move |buffer| (fit(buffer), layout)));
        let (_, layout) =
            fits.filter(|&((by_name, by_place), _)| by_name || by_place).max_by_key(|&(fit, _)| fit)?;
        Some(memory::Shape::Struct(layout.shape.clone()))
    }

    pub(crate) fn holds_a_mesh(&self) -> bool {
        self.fields.0.iter().any(|field| matches!(field.guess, Guess::Pulled(_)))
    }

    pub(crate) fn type_name(&self) -> String {
        let (stage, global) = &self.declared;
        stage.names().ty(stage.ir().module.global_variables[*global].ty)
    }
}

/// One stage's binding of one variable.
#[derive(Clone)]
pub(crate) struct Use {
    pub(crate) global: Handle<GlobalVariable>,
    pub(crate) access: Access,
    pub(crate) resources: Vec<usize>,
    pub(crate) is_array: bool,
}

impl Use {
    /// The elements of a binding array, up to where they repeat.
    pub(crate) fn distinct_elements(&self) -> Vec<Self> {
        let element = |&index| Self { resources: vec![index], is_array: false, ..*self };
        self.resources.iter().take(DISTINCT_ELEMENTS as usize).map(element).collect()
    }
}

#[derive(Default)]
pub(crate) struct Resources {
    pub(crate) list: Vec<Resource>,
    uses: Vec<(Stage, Vec<Use>)>,
}

impl Resources {
    pub(super) fn of<'a>(stages: impl Iterator<Item = &'a Stage>) -> Result<Self, Diagnostic> {
        let (mut resources, mut vertex) = (Self::default(), None);
        for stage in stages {
            let habits = Habits::of(stage.ir(), &stage.shader.hints);
            let is_bound =
                |global: &GlobalVariable| global.binding.is_some() || global.space == AddressSpace::Immediate;
            let globals = stage.used_globals().filter(|(_, global)| is_bound(global));
            let uses = globals
                .map(|(handle, _)| resources.add(stage, handle, &habits))
                .collect::<Result<Vec<_>, _>>()?;
            resources.note_texture_uses(stage, &uses);
            resources.uses.push((stage.clone(), uses));
            vertex = vertex.or(stage.is(naga::ShaderStage::Vertex).then_some(stage));
        }
        if let Some(stage) = vertex {
            resources.ensure_a_camera(stage);
            resources.supply_pulled_vertices(stage);
        }
        Ok(resources)
    }

    pub(crate) fn uses(&self, stage: &Stage) -> &[Use] {
        self.uses.iter().find(|(other, _)| other == stage).map_or(&[], |(_, uses)| uses)
    }

    pub(crate) fn indices_used_by(&self, stage: &Stage) -> impl Iterator<Item = usize> {
        self.uses(stage).iter().flat_map(|used| used.resources.iter().copied())
    }

    pub(crate) fn used_by(&self, stage: &Stage) -> impl Iterator<Item = &Resource> {
        self.indices_used_by(stage).map(|index| &self.list[index])
    }

    fn add(
        &mut self,
        stage: &Stage,
        handle: Handle<GlobalVariable>,
        habits: &Habits,
    ) -> Result<Use, Diagnostic> {
        let module = &stage.ir().module;
        let global = &module.global_variables[handle];
        let (ty, length) = match module.types[global.ty].inner {
            TypeInner::BindingArray { base, size: ArraySize::Constant(length) } => (base, Some(length.get())),
            TypeInner::BindingArray { base, .. } => (base, Some(OPEN_ARRAY_LENGTH)),
            _ => (global.ty, None),
        };
        let name = stage.names().global(handle);
        let kind = match module.types[ty].inner {
            TypeInner::Image { dim, arrayed, class } => {
                let plain = ImageClass::Sampled { kind: ScalarKind::Float, multi: false };
                let class = if class == ImageClass::External { plain } else { class };
                Kind::Texture(TextureKind { dimension: dim, is_arrayed: arrayed, class })
            }
            TypeInner::Sampler { comparison } => Kind::Sampler { compares: comparison },
            _ => Kind::Buffer(Shape::of(module, ty).map(Shape::with_slangs_matrices).ok_or_else(|| {
                let message =
                    format!("the preview cannot make up `{name}`, which is {}", stage.names().ty(ty));
                Diagnostic::error(Code::Unsupported, message).at(stage.shader.locate(Node::Global(handle)))
            })?),
        };
        let access = match (global.space, &kind) {
            (AddressSpace::Storage { access }, _)
            | (_, &Kind::Texture(TextureKind { class: ImageClass::Storage { access, .. }, .. }))
                if access.intersects(StorageAccess::STORE | StorageAccess::ATOMIC) =>
            {
                Access::Writable
            }
            (AddressSpace::Uniform, _) => Access::Uniform,
            _ => Access::ReadOnly,
        };

        let mut resources = Vec::new();
        for element in 0..length.unwrap_or(1).min(DISTINCT_ELEMENTS) {
            let name = if element == 0 { name.clone() } else { format!("{name}_{element}") };
            // Two files share a resource where they agree on its name and type.
            let is_same = |other: &Resource| match other.declared.0.shares_file_with(stage) {
                true => other.declared.1 == handle && other.element == element,
                false => other.root.name == name && other.kind == kind,
            };
            let index = self.list.iter().position(is_same).unwrap_or_else(|| {
                self.list.push(Resource {
                    fields: if let Kind::Buffer(shape) = &kind {
                        Fields::new(&name, shape, habits)
                    } else {
                        Fields::default()
                    },
                    root: Root { name: name.clone(), is_nameless: stage.names().is_nameless(handle) },
                    kind: kind.clone(),
                    usage: GlobalUse::empty(),
                    is_writable: false,
                    element,
                    is_addressed_by_pixel: false,
                    is_shadow_map: false,
                    is_filtered: false,
                    must_not_filter: false,
                    declared: (stage.clone(), handle),
                });
                self.list.len() - 1
            });
            self.list[index].usage |= stage.info()[handle];
            self.list[index].is_writable |= access == Access::Writable;
            resources.push(index);
        }
        let resources =
            resources.iter().copied().cycle().take(length.unwrap_or(1).min(1 << 20) as usize).collect();
        Ok(Use { global: handle, access, resources, is_array: length.is_some() })
    }

    fn note_texture_uses(&mut self, stage: &Stage, uses: &[Use]) {
        let module = &stage.ir().module;
        let indices = |global| {
            uses.iter()
                .filter(move |used| used.global == global)
                .flat_map(|used| used.resources.iter().copied())
        };
        for pair in &stage.info().sampling_set {
            let compares =
                indices(pair.sampler).any(|index| self.list[index].kind == Kind::Sampler { compares: true });
            let mut is_filterable = true;
            for index in indices(pair.image) {
                self.list[index].is_shadow_map |= compares;
                self.list[index].is_filtered = true;
                let class = if let Kind::Texture(texture) = self.list[index].kind {
                    Some(texture.class)
                } else {
                    None
                };
                is_filterable = matches!(class, Some(ImageClass::Sampled { kind: ScalarKind::Float, .. }));
            }
            indices(pair.sampler)
                .for_each(|index| self.list[index].must_not_filter |= !is_filterable && !compares);
        }

        let is_sampled = |global| stage.info().sampling_set.iter().any(|pair| pair.image == global);
        let mut loaded: Vec<_> =
            uses.iter().map(|used| used.global).filter(|&global| !is_sampled(global)).collect();
        for (_, function) in ir::functions(module) {
            for (_, expression) in function.expressions.iter() {
                if let Expression::ImageLoad { image, .. } = *expression
                    && let Expression::GlobalVariable(global) =
                        function.expressions[walk::access_root(&function.expressions, image)]
                {
                    loaded.push(global);
                }
            }
        }
        loaded.into_iter().flat_map(indices).for_each(|index| self.list[index].is_addressed_by_pixel = true);
    }

    /// A shader that reads one element for each vertex gets a mesh in its buffers.
    fn supply_pulled_vertices(&mut self, stage: &Stage) {
        let index_use = index_use(stage);
        if !index_use.pulls_vertices || index_use.period.is_some() || !stage.inputs().is_empty() {
            return;
        }
        let parts = [
            ("*pos vertices", VertexPart::Position),
            ("norm", VertexPart::Normal),
            ("*uv *tex", VertexPart::Uv),
        ];
        for index in self.indices_used_by(stage).collect::<Vec<_>>() {
            let resource = &mut self.list[index];
            let is_vertex_data = matches!(&resource.kind, Kind::Buffer(shape) if shape.runtime_array().is_some())
                && !resource.is_writable;
            for field in resource
                .fields
                .0
                .iter_mut()
                .filter(|field| is_vertex_data && field.leaf.rows > 1 && field.leaf.columns == 1)
            {
                let name = Name::new(field.path.rsplit('.').next().unwrap_or_default());
                field.guess = parts
                    .iter()
                    .find(|(words, _)| name.matches(words))
                    .map_or(field.guess, |&(_, part)| Guess::Pulled(part));
            }
        }
    }

    /// A vertex shader's only matrix is its camera, whatever it is called. Beside a projection and no view,
    /// its `model` is the model-view matrix.
    fn ensure_a_camera(&mut self, stage: &Stage) {
        let has =
            |wanted: fn(Source) -> bool| self.used_by(stage).any(|resource| resource.fields.follows(wanted));
        // A skybox is seen from inside.
        let is_cube = |resource: &Resource| matches!(resource.kind, Kind::Texture(kind) if kind.dimension == ImageDimension::Cube);
        let is_sky = stage.outputs().len() == 1 && self.list.iter().any(is_cube);
        let missing = match () {
            () if !has(Source::projects) => Source::ViewProjection,
            () if !is_sky
                && has(|source| source == Source::Projection)
                && !has(|source| matches!(source, Source::View | Source::ViewProjection)) =>
            {
                Source::View
            }
            () => return,
        };
        let used: Vec<_> = self.indices_used_by(stage).collect();
        for stand_in in [Guess::Unknown, Guess::Follows(Source::View), Guess::Follows(Source::Model)] {
            let resources = self.list.iter_mut().enumerate().filter(|(index, _)| used.contains(index));
            let mut fields = resources.flat_map(|(_, resource)| &mut resource.fields.0);
            if let Some(field) = fields
                .find(|field| field.leaf.columns == 4 && field.leaf.rows == 4 && field.guess == stand_in)
            {
                field.guess = Guess::Follows(missing);
                return;
            }
        }
    }
}
