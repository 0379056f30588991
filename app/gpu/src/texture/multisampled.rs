//! A multisampled texture cannot be uploaded, so it is drawn from a plain one.

use naga::{ImageClass, ScalarKind};
use shaderscope_inspect::Diagnostic;

use crate::Gpu;
use crate::plan::{TextureKind, compile};

const SAMPLES: u32 = 4;

pub(super) fn copy_of(
    gpu: &Gpu,
    plain: &wgpu::Texture,
    kind: TextureKind,
) -> Result<wgpu::Texture, Diagnostic> {
    let is_depth = matches!(kind.class, ImageClass::Depth { .. });
    let scalar = match kind.scalar_kind() {
        ScalarKind::Sint => "i32",
        ScalarKind::Uint => "u32",
        _ => "f32",
    };
    let (input, output) = match is_depth {
        true => ("texture_depth_2d".to_owned(), "@builtin(frag_depth) f32".to_owned()),
        false => (format!("texture_2d<{scalar}>"), format!("@location(0) vec4<{scalar}>")),
    };
    let stage = compile(&format!(
        "@group(0) @binding(0) var plain: {input};
         @vertex fn cover(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {{
             return vec4f(vec2f(vec2u(corner & 1, corner >> 1)) * 4.0 - 1.0, 0.0, 1.0);
         }}
         @fragment fn copy(@builtin(position) at: vec4f) -> {output} {{ return textureLoad(plain, vec2u(at.xy), 0); }}"
    ))?;
    let module = &gpu.shader(stage.ir().module.clone());
    let format = plain.format();
    let pipeline = gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: None,
        vertex: wgpu::VertexState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[],
        },
        primitive: Default::default(),
        depth_stencil: is_depth.then(|| crate::run::depth_state(format, wgpu::CompareFunction::Always)),
        multisample: wgpu::MultisampleState { count: SAMPLES, ..Default::default() },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(format.into())][..usize::from(!is_depth)],
        }),
        multiview_mask: None,
        cache: None,
    });
    let resource = wgpu::BindingResource::TextureView(&plain.create_view(&Default::default()));
    let group = gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout: &pipeline.get_bind_group_layout(0),
        entries: &[wgpu::BindGroupEntry { binding: 0, resource }],
    });

    let texture = gpu.attachment([plain.width(), plain.height()], format, SAMPLES);
    let view = &texture.create_view(&Default::default());
    let colour = wgpu::RenderPassColorAttachment {
        view,
        depth_slice: None,
        resolve_target: None,
        ops: Default::default(),
    };
    let depth = wgpu::RenderPassDepthStencilAttachment {
        view,
        depth_ops: Some(Default::default()),
        stencil_ops: None,
    };
    let mut encoder = gpu.encoder();
    let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(colour)][..usize::from(!is_depth)],
        depth_stencil_attachment: is_depth.then_some(depth),
        ..Default::default()
    });
    pass.set_pipeline(&pipeline);
    pass.set_bind_group(0, &group, &[]);
    pass.draw(0..3, 0..1);
    drop(pass);
    gpu.submit_and_wait(encoder)?;
    Ok(texture)
}
