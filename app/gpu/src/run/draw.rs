//! The render pipeline, and drawing with it in bands that each end quickly.

use std::cell::Cell;
use std::time::{Duration, Instant};

use naga::BuiltIn;
use shaderscope_inspect::Diagnostic;

use super::geometry::{self, Geometry};
use super::layout::Layout;
use super::program::Compiler;
use super::targets::{self, Targets};
use super::timer::Timer;
use crate::mesh::{Attribute, Meaning, attributes};
use crate::passes::Outputs;
use crate::passes::probe::query;
use crate::plan::{Draw, IndexUse, Plan, Varying, index_use};
use crate::scene::{Blend, Compare, Cull, Topology};
use crate::{Convention, Gpu};

/// Far below the two seconds after which a desktop resets its GPU.
const BAND_TIME: Duration = Duration::from_millis(60);
const FIRST_BAND_PIXELS: f64 = 8192.0;

#[derive(Clone, Copy)]
pub(super) struct State {
    pub(super) topology: Topology,
    pub(super) cull: Cull,
    pub(super) depth: Compare,
    pub(super) blend: Blend,
}

pub(super) struct DrawStep {
    pub(super) pipeline: wgpu::RenderPipeline,
    pub(super) vertex: VertexStage,
    pub(super) state: State,
    pub(super) index_use: IndexUse,
    /// The vertex shader makes its own corners, so its attributes are all an instance's.
    pub(super) makes_corners: bool,
    /// How many pixels can be drawn in [`BAND_TIME`].
    band_pixels: Cell<f64>,
}

/// What pipelines with different fragment stages and states have in common.
#[derive(Clone)]
pub(super) struct VertexStage {
    pub(super) layout: Layout,
    pub(super) attributes: Vec<Attribute>,
    pub(super) module: wgpu::ShaderModule,
    convention: Convention,
}

impl DrawStep {
    pub(super) fn new(compiler: &mut Compiler, plan: &Plan, draw: &Draw) -> Result<Self, Diagnostic> {
        let (gpu, scene, convention) = (compiler.gpu, compiler.scene, plan.convention);
        let (layout, slots) = Layout::new(gpu, plan, &[&draw.vertex, &draw.fragment]);
        let source = |input| Some((draw.fragment.source_of(&input, &draw.vertex)?.location, input));
        let read = draw.fragment.inputs().into_iter().filter_map(source).collect();
        let (module, _) = compiler.compile(&draw.vertex, &slots[0], &Outputs::Vertex { read, convention })?;
        let (fragment, _) = compiler.compile(&draw.fragment, &slots[1], &Outputs::Fragment)?;

        let index_use = index_use(&draw.vertex);
        let has_normal = attributes(&draw.vertex.inputs(), false, false)
            .iter()
            .any(|attribute| attribute.meaning == Meaning::Normal);
        let makes_corners =
            index_use.is_used && index_use.period != Some(3) && !has_normal && scene.mesh.is_none();
        let attributes = match draw.vertex.is_stand_in {
            true => stand_in_attributes(draw),
            false => attributes(&draw.vertex.inputs(), makes_corners, false),
        };
        // glslang declares a point size in every vertex shader, but naga keeps only one that is written.
        let draws_points = draw.vertex.has_built_in(BuiltIn::PointSize);
        let state = State {
            topology: scene.pipeline.topology.unwrap_or(if draws_points {
                Topology::Points
            } else {
                Topology::Triangles
            }),
            cull: scene.pipeline.cull.unwrap_or(Cull::None),
            depth: scene.pipeline.depth.unwrap_or(if convention.reverses_depth() {
                Compare::GreaterEqual
            } else {
                Compare::LessEqual
            }),
            blend: scene.pipeline.blend.unwrap_or(Blend::None),
        };
        let vertex = VertexStage { layout, attributes, module, convention };
        let pipeline = vertex.pipeline(gpu, &fragment, &draw.fragment.outputs(), state)?;
        gpu.check()
            .map_err(|error| error.at(draw.fragment.location().filter(|_| !draw.fragment.is_stand_in)))?;
        Ok(Self {
            pipeline,
            vertex,
            state,
            index_use,
            makes_corners,
            band_pixels: Cell::new(FIRST_BAND_PIXELS),
        })
    }

    /// Returns the number of bands, or `None` if it was interrupted.
    pub(super) fn draw(
        &self,
        gpu: &Gpu,
        pass: &Pass,
        timer: Option<&Timer>,
        is_interrupted: &dyn Fn() -> bool,
    ) -> Result<Option<u32>, Diagnostic> {
        let [width, height] = pass.targets.size();
        let (mut top, mut bands) = (0, 0);
        while top < height {
            if bands > 0 && is_interrupted() {
                return Ok(None);
            }
            let rows = ((self.band_pixels.get() / f64::from(width)) as u32)
                .clamp(1, height - top)
                .next_multiple_of(2)
                .min(height - top);
            let started = Instant::now();
            let mut encoder = gpu.encoder();
            let mut render = pass.targets.begin(&mut encoder, top == 0, timer.and_then(Timer::render_writes));
            render.set_scissor_rect(0, top, width, rows);
            pass.record(&mut render);
            drop(render);
            gpu.submit_and_wait(encoder)?;

            // One band may be much cheaper than the next, so bands grow with care.
            let pixels = f64::from(width) * f64::from(rows);
            let affordable = pixels * BAND_TIME.div_duration_f64(started.elapsed());
            self.band_pixels
                .set(affordable.min(self.band_pixels.get().max(pixels) * 8.0).min(f64::from(u32::MAX)));
            (top, bands) = (top + rows, bands + 1);
        }
        Ok(Some(bands))
    }

    /// Draws everything at once, for a vertex shader whose writes must happen exactly once.
    pub(super) fn forbid_bands(&self) {
        self.band_pixels.set(f64::MAX);
    }
}

/// The stand-in passes each attribute on to the fragment shader, and takes the position last.
fn stand_in_attributes(draw: &Draw) -> Vec<Attribute> {
    let inputs = draw.vertex.inputs();
    let position = inputs.last().map(|input| Attribute::clip_position(input.leaf));
    let all = attributes(&draw.fragment.inputs(), false, true).into_iter().chain(position);
    all.zip(&inputs).map(|(attribute, input)| attribute.at(input.location)).collect()
}

pub(super) struct Pass<'a> {
    pub(super) pipeline: &'a wgpu::RenderPipeline,
    pub(super) groups: &'a [wgpu::BindGroup; 2],
    /// A probe's own group, and the offset of its query.
    pub(super) query: Option<(&'a wgpu::BindGroup, u32)>,
    pub(super) geometry: &'a Geometry,
    pub(super) targets: &'a Targets,
}

impl Pass<'_> {
    pub(super) fn bind(&self, render: &mut wgpu::RenderPass) {
        render.set_pipeline(self.pipeline);
        (0..).zip(self.groups).for_each(|(index, group)| render.set_bind_group(index, group, &[]));
        self.query.inspect(|&(group, offset)| render.set_bind_group(query::GROUP, group, &[offset]));
    }

    pub(super) fn record(&self, render: &mut wgpu::RenderPass) {
        self.bind(render);
        self.geometry.draw(render, self.geometry.whole());
    }
}

pub(crate) fn depth_state(
    format: wgpu::TextureFormat,
    compare: wgpu::CompareFunction,
) -> wgpu::DepthStencilState {
    wgpu::DepthStencilState {
        format,
        depth_write_enabled: Some(true),
        depth_compare: Some(compare),
        stencil: Default::default(),
        bias: Default::default(),
    }
}

impl VertexStage {
    pub(super) fn pipeline(
        &self,
        gpu: &Gpu,
        fragment: &wgpu::ShaderModule,
        outputs: &[Varying],
        state: State,
    ) -> Result<wgpu::RenderPipeline, Diagnostic> {
        let formats = geometry::vertex_formats(&self.attributes);
        let add = wgpu::BlendComponent {
            src_factor: wgpu::BlendFactor::One,
            dst_factor: wgpu::BlendFactor::One,
            operation: wgpu::BlendOperation::Add,
        };
        let blend = match state.blend {
            Blend::None => None,
            Blend::Alpha => Some(wgpu::BlendState::ALPHA_BLENDING),
            Blend::Premultiplied => Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
            Blend::Add => Some(wgpu::BlendState { color: add, alpha: add }),
        };
        let targets = targets::by_location(outputs.iter().map(|output| {
            let blend = blend.filter(|_| output.leaf.is_float());
            (
                output.location,
                wgpu::ColorTargetState {
                    format: targets::format(output),
                    blend,
                    write_mask: wgpu::ColorWrites::ALL,
                },
            )
        }));
        let topology = match state.topology {
            Topology::Triangles => wgpu::PrimitiveTopology::TriangleList,
            Topology::TriangleStrip => wgpu::PrimitiveTopology::TriangleStrip,
            Topology::Lines => wgpu::PrimitiveTopology::LineList,
            Topology::LineStrip => wgpu::PrimitiveTopology::LineStrip,
            Topology::Points => wgpu::PrimitiveTopology::PointList,
        };
        let (vertex, fragment) = (self.clone(), fragment.clone());
        gpu.patiently(move |device| {
            device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: None,
                layout: Some(&vertex.layout.pipeline),
                vertex: wgpu::VertexState {
                    module: &vertex.module,
                    entry_point: None,
                    compilation_options: Default::default(),
                    buffers: &geometry::buffer_layouts(&formats),
                },
                primitive: wgpu::PrimitiveState {
                    topology,
                    strip_index_format: topology.is_strip().then_some(wgpu::IndexFormat::Uint32),
                    front_face: vertex.convention.front_face(),
                    cull_mode: match state.cull {
                        Cull::None => None,
                        Cull::Back => Some(wgpu::Face::Back),
                        Cull::Front => Some(wgpu::Face::Front),
                    },
                    ..Default::default()
                },
                depth_stencil: Some(depth_state(targets::DEPTH_FORMAT, state.depth.into())),
                multisample: Default::default(),
                fragment: Some(wgpu::FragmentState {
                    module: &fragment,
                    entry_point: None,
                    compilation_options: Default::default(),
                    targets: &targets,
                }),
                multiview_mask: None,
                cache: None,
            })
        })
    }
}

impl From<Compare> for wgpu::CompareFunction {
    fn from(compare: Compare) -> Self {
        match compare {
            Compare::Always => Self::Always,
            Compare::Less => Self::Less,
            Compare::LessEqual => Self::LessEqual,
            Compare::Equal => Self::Equal,
            Compare::GreaterEqual => Self::GreaterEqual,
            Compare::Greater => Self::Greater,
        }
    }
}
