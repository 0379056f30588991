//! The GPU's buffers, textures and samplers for a plan's resources.

use std::sync::Arc;

use naga::ImageDimension;
use naga::valid::GlobalUse;
use shaderscope_inspect::{Code, Diagnostic, Home, limits};
use wgpu::BufferUsages;

use super::library::TextureSource;
use super::targets::Targets;
use super::values::{Base, BufferData, Values};
use super::{Context, Rejected, lengths};
use crate::data::Shape;
use crate::guess::{Name, Setting, Space};
use crate::plan::{Kind, Plan, Resource, Stage, TextureKind};
use crate::scene::{Compare, Filter, Sampler, Wrap};
use crate::texture::{Pattern, Recipe, Wanted};
use crate::{Colour, Gpu};

#[derive(Clone)]
pub(super) enum Bound {
    Buffer { values: Values, buffer: wgpu::Buffer },
    Texture { source: TextureSource, texture: wgpu::Texture, view: wgpu::TextureView },
    Sampler { settings: Sampler, sampler: wgpu::Sampler },
}

/// What is copied into an input after every frame.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Feed {
    Resource(usize),
    Target(usize),
}

pub(super) struct Bindings {
    /// One for each of the plan's resources.
    pub(super) items: Vec<Bound>,
    pub(super) feeds: Vec<Option<Feed>>,
    pub(super) rejected: Vec<Rejected>,
}

struct Binder<'a> {
    context: &'a Context<'a>,
    plan: &'a Plan,
    targets: Option<&'a Targets>,
    setting: Setting,
    shapes: Vec<Option<Shape>>,
    rejected: Vec<Rejected>,
}

impl Bindings {
    /// What is written keeps its contents from `previous`, if it would start out the same.
    pub(super) fn new(
        context: &Context,
        plan: &Plan,
        shapes: Vec<Option<Shape>>,
        targets: Option<&Targets>,
        setting: Setting,
        previous: Option<&Self>,
    ) -> Result<Self, Diagnostic> {
        let mut binder = Binder { context, plan, targets, setting, shapes, rejected: Vec::new() };
        let feeds: Vec<_> = (0..plan.resources.list.len()).map(|index| binder.feed(index)).collect();
        let mut items = Vec::new();
        for (index, resource) in plan.resources.list.iter().enumerate() {
            let has_state = resource.is_writable || feeds[index].is_some();
            let old = previous.filter(|_| has_state).map(|previous| &previous.items[index]);
            items.push(match resource.kind {
                Kind::Buffer(_) => binder.buffer(index, resource, old)?,
                Kind::Texture(kind) => binder.texture(resource, kind, feeds[index], old)?,
                Kind::Sampler { compares } => binder.sampler(resource, compares),
            });
        }
        Ok(Self { items, feeds, rejected: binder.rejected })
    }

    pub(super) fn values(&self) -> impl Iterator<Item = &Values> {
        self.items
            .iter()
            .filter_map(|item| if let Bound::Buffer { values, .. } = item { Some(values) } else { None })
    }

    pub(super) fn texture(&self, index: usize) -> Option<&wgpu::Texture> {
        if let Bound::Texture { texture, .. } = &self.items[index] { Some(texture) } else { None }
    }

    pub(super) fn refresh(&mut self, gpu: &Gpu, plan: &Plan, setting: &Setting) {
        for ((item, resource), feed) in self.items.iter_mut().zip(&plan.resources.list).zip(&self.feeds) {
            if let Bound::Buffer { values, buffer } = item
                && !resource.usage.contains(GlobalUse::WRITE)
                && feed.is_none()
                && values.refresh(setting)
            {
                gpu.queue.write_buffer(buffer, 0, &values.data.bytes);
            }
        }
    }

    pub(super) fn copy_feeds(&self, encoder: &mut wgpu::CommandEncoder, targets: Option<&Targets>) {
        for (input, feed) in self.items.iter().zip(&self.feeds) {
            let output = match (*feed, input) {
                (Some(Feed::Resource(output)), Bound::Buffer { buffer: to, .. }) => {
                    if let Bound::Buffer { buffer: from, .. } = &self.items[output] {
                        encoder.copy_buffer_to_buffer(from, 0, to, 0, None);
                    }
                    continue;
                }
                (Some(Feed::Resource(output)), _) => self.texture(output),
                (Some(Feed::Target(target)), _) => targets.map(|targets| &targets.colours[target].texture),
                (None, _) => None,
            };
            if let (Some(from), Bound::Texture { texture: to, .. }) = (output, input) {
                encoder.copy_texture_to_texture(from.as_image_copy(), to.as_image_copy(), from.size());
            }
        }
    }
}

pub(super) fn read_buffers(gpu: &Gpu, plan: &Plan, items: &[Bound]) -> Result<Vec<BufferData>, Diagnostic> {
    let mut buffers = Vec::new();
    for (item, _) in items.iter().zip(&plan.resources.list).filter(|(_, resource)| resource.is_writable) {
        if let Bound::Buffer { values, buffer } = item {
            buffers.push(BufferData { bytes: Arc::new(gpu.read_buffer(buffer)?), ..values.data.clone() });
        }
    }
    Ok(buffers)
}

impl Binder<'_> {
    fn feed(&mut self, input: usize) -> Option<Feed> {
        let resources = &self.plan.resources.list;
        let (key, output) = resources[input].entry_in(&self.context.scene.feed)?;
        let written =
            resources.iter().position(|resource| resource.is_writable && resource.is_called(output));
        let target = self
            .targets
            .and_then(|targets| targets.colours.iter().position(|target| target.output.is_called(output)));
        let fits = |ours: TextureKind, dimension, is_arrayed, scalar| {
            let is_colour = !ours.is_multisampled() && !matches!(ours.class, naga::ImageClass::Depth { .. });
            is_colour
                && (ours.dimension, ours.is_arrayed, ours.scalar_kind()) == (dimension, is_arrayed, scalar)
        };
        let feed = match (
            &resources[input].kind,
            written.map(|index| (index, &resources[index].kind)),
            target.zip(self.targets),
        ) {
            (_, Some((index, _)), _) if index == input => None,
            (Kind::Buffer(_), Some((index, Kind::Buffer(_))), _) => {
                let layout = |index: usize| {
                    self.shapes[index].as_ref().map(|shape| (shape.size(), shape.runtime_array()))
                };
                (layout(input) == layout(index)).then_some(Feed::Resource(index))
            }
            (&Kind::Texture(ours), Some((index, &Kind::Texture(theirs))), _) => {
                fits(ours, theirs.dimension, theirs.is_arrayed, theirs.scalar_kind())
                    .then_some(Feed::Resource(index))
            }
            (&Kind::Texture(ours), None, Some((index, targets))) => {
                fits(ours, ImageDimension::D2, false, targets.colours[index].output.leaf.scalar.kind)
                    .then_some(Feed::Target(index))
            }
            _ => None,
        };
        if feed.is_none() {
            self.rejected
                .push(Rejected::new(key, format!("`{output}` is not an output of the same type and size")));
        }
        feed
    }

    fn buffer(
        &mut self,
        index: usize,
        resource: &Resource,
        old: Option<&Bound>,
    ) -> Result<Bound, Diagnostic> {
        let (context, name) = (self.context, &resource.root.name);
        let shape = self.shapes[index].clone().expect("every buffer has a shape");
        let limit = context.gpu.device.limits().max_storage_buffer_binding_size.min(limits::FILE_BYTES);
        if shape.size() as u64 > limit {
            let message = format!(
                "`{name}` takes {} bytes, past the limit of {limit} on {}",
                shape.size(),
                context.gpu.name()
            );
            return Err(Diagnostic::error(Code::Limit, message));
        }

        let file = resource.entry_in(&context.scene.buffers).and_then(|(key, path)| {
            let read = context
                .buffer_file(path, resource)
                .map_err(|error| self.rejected.push(Rejected::new(key, error.message)));
            Some((path, read.ok()?))
        });
        let is_result =
            Name::new(name).matches("out output result count sum total accum dst dest hist bins next");
        let starts_empty =
            !resource.usage.contains(GlobalUse::READ) || is_result || shape.longest_array().is_none();
        let base = match &file {
            Some((path, file)) => Base::File(path, file),
            None if resource.usage.contains(GlobalUse::WRITE) && starts_empty => Base::Zero,
            None => Base::Guesses,
        };
        let setting = Setting { element_count: lengths::element_count(&shape, &self.shapes), ..self.setting };
        let values = Values::new(
            &resource.root,
            shape,
            &resource.fields,
            base,
            context.scene,
            &setting,
            &mut self.rejected,
        );
        let buffer = match old {
            Some(Bound::Buffer { values: old, buffer }) if old.data.bytes == values.data.bytes => {
                buffer.clone()
            }
            _ => {
                let usage = BufferUsages::UNIFORM
                    | BufferUsages::STORAGE
                    | BufferUsages::COPY_SRC
                    | BufferUsages::COPY_DST;
                context.gpu.buffer_with(&values.data.bytes, usage)
            }
        };
        Ok(Bound::Buffer { values, buffer })
    }

    fn is_only_texture(&self, resource: &Resource) -> bool {
        let mut others = self.plan.resources.list.iter().filter(|other| other.root != resource.root);
        !others.any(|other| matches!(other.kind, Kind::Texture(_)) && !other.is_writable)
    }

    fn recipe(&self, resource: &Resource, kind: TextureKind, feed: Option<Feed>) -> Recipe {
        let pattern = match () {
            () if !resource.usage.contains(GlobalUse::READ) && resource.is_writable => Pattern::Zero,
            () if matches!(feed, Some(Feed::Target(_))) => Pattern::Zero,
            () if resource.is_shadow_map => Pattern::White,
            () if self.is_on_a_solid() && Name::new(&resource.root.name).matches("shadow") => Pattern::White,
            () if matches!(kind.class, naga::ImageClass::Depth { .. }) => Pattern::Depth,
            () => {
                match Pattern::for_name(&Name::new(&resource.root.name), kind.dimension == ImageDimension::D3)
                {
                    // A neutral texture keeps out of the way of the others. Alone, it would show nothing.
                    Pattern::White | Pattern::Black | Pattern::Grey if self.is_only_texture(resource) => {
                        Pattern::Landscape
                    }
                    pattern => pattern,
                }
            }
        };
        let size = (resource.is_addressed_by_pixel || feed.is_some()).then_some(self.setting.moment.size);
        let recipe =
            Recipe::new(kind, pattern, size, resource.element, self.plan.convention.starts_at_bottom());
        let format = match (feed, self.targets) {
            (Some(Feed::Target(index)), Some(targets)) => targets.colours[index].texture.format(),
            (Some(Feed::Resource(index)), _)
                if let Kind::Texture(output) = self.plan.resources.list[index].kind =>
            {
                output.format()
            }
            _ => return recipe,
        };
        Recipe { format, has_mip_levels: false, ..recipe }
    }

    fn texture(
        &mut self,
        resource: &Resource,
        kind: TextureKind,
        feed: Option<Feed>,
        old: Option<&Bound>,
    ) -> Result<Bound, Diagnostic> {
        let context = self.context;
        let bind = |source: TextureSource| {
            let texture = match old {
                Some(Bound::Texture { source: old, texture, .. }) if *old == source => texture.clone(),
                _ if resource.is_writable || feed.is_some() => context.fresh_texture(&source)?,
                _ => context.shared_texture(&source)?,
            };
            let view = texture.create_view(&wgpu::TextureViewDescriptor {
                dimension: Some(kind.view_dimension()),
                ..Default::default()
            });
            Ok(Bound::Texture { source, texture, view })
        };
        let recipe = self.recipe(resource, kind, feed);
        if let Some((key, path)) = resource.entry_in(&context.scene.textures) {
            let is_linear = context.scene.colour.unwrap_or(self.plan.convention.colour()) == Colour::Linear;
            let wanted = Wanted {
                kind,
                is_srgb: is_linear
                    && matches!(recipe.pattern, Pattern::Landscape | Pattern::Sky | Pattern::Black),
                starts_at_bottom: recipe.starts_at_bottom,
                exactly: feed.map(|_| (recipe.format, recipe.extent)),
            };
            match bind(TextureSource::File(path.clone(), wanted)) {
                Err(Diagnostic { message, .. }) => self.rejected.push(Rejected::new(key, message)),
                bound => return bound,
            }
        }
        bind(TextureSource::MadeUp(recipe))
    }

    /// A surface's texture may tile, and a screen's must not wrap at its edges.
    fn is_on_a_solid(&self) -> bool {
        let has_normals =
            |stage: &Stage| stage.inputs().iter().any(|input| Name::new(&input.name).matches("norm"));
        self.setting.space == Space::World && self.plan.stages().any(has_normals)
    }

    fn sampler(&self, resource: &Resource, compares: bool) -> Bound {
        let chosen =
            resource.entry_in(&self.context.scene.samplers).map(|(_, chosen)| *chosen).unwrap_or_default();
        let name = Name::new(&resource.root.name);
        let filter = match chosen.filter {
            _ if resource.must_not_filter => Filter::Nearest,
            None if name.matches("nearest point") => Filter::Nearest,
            filter => filter.unwrap_or(Filter::Linear),
        };
        let repeats = name.matches("repeat wrap")
            || self.plan.home == Home::Shadertoy && self.context.scene.feed.is_empty()
            || self.is_on_a_solid() && !name.matches("clamp");
        let wrap = chosen.wrap.unwrap_or(if repeats { Wrap::Repeat } else { Wrap::Clamp });
        // A made-up shadow map occludes nothing, whichever way its depth runs.
        let has_real_map = self
            .plan
            .resources
            .list
            .iter()
            .any(|other| other.is_shadow_map && other.entry_in(&self.context.scene.textures).is_some());
        let compare = compares.then(|| {
            chosen.compare.unwrap_or(if has_real_map { Compare::LessEqual } else { Compare::Always })
        });

        let (texel_filter, mipmap_filter) = match filter {
            Filter::Linear => (wgpu::FilterMode::Linear, wgpu::MipmapFilterMode::Linear),
            Filter::Nearest => (wgpu::FilterMode::Nearest, wgpu::MipmapFilterMode::Nearest),
        };
        let address = match wrap {
            Wrap::Clamp => wgpu::AddressMode::ClampToEdge,
            Wrap::Repeat => wgpu::AddressMode::Repeat,
            Wrap::Mirror => wgpu::AddressMode::MirrorRepeat,
        };
        let sampler = self.context.gpu.device.create_sampler(&wgpu::SamplerDescriptor {
            address_mode_u: address,
            address_mode_v: address,
            address_mode_w: address,
            mag_filter: texel_filter,
            min_filter: texel_filter,
            mipmap_filter,
            compare: compare.map(Into::into),
            ..Default::default()
        });
        Bound::Sampler { settings: Sampler { filter: Some(filter), wrap: Some(wrap), compare }, sampler }
    }
}
