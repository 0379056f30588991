//! The features that a shader needs, found as wgpu would find them: by validating without each.

use naga::compact::{KeepUnused, compact};
use naga::valid::Capabilities;
use naga::{ImageClass, Module, StorageAccess, StorageFormat, TypeInner};

use super::bindings::element;
use super::{BindingUse, Shader};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum OnTheWeb {
    Always,
    /// Under this name.
    Optional(&'static str),
    Never,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Need {
    pub(super) what: &'static str,
    pub(super) wgpu: Option<&'static str>,
    pub(super) web: OnTheWeb,
    /// Otherwise only other code in the module needs it.
    pub(super) is_own: bool,
}

macro_rules! needs {
    ($($capability:ident $what:literal $($wgpu:ident)? => $web:expr,)*) => {
        &[$((Capabilities::$capability, need($what, needs!(@name $($wgpu)?), $web))),*]
    };
    (@name) => { None };
    (@name $wgpu:ident) => { Some(stringify!($wgpu)) };
}

const fn need(what: &'static str, wgpu: Option<&'static str>, web: OnTheWeb) -> Need {
    Need { what, wgpu, web, is_own: true }
}

use OnTheWeb::{Always, Never, Optional};

/// Where either of two will do, the weaker comes first. Any other capability is in every WebGPU device.
const BY_CAPABILITY: &[(Capabilities, Need)] = needs![
    IMMEDIATES "immediates, or push constants" IMMEDIATES => Optional("immediates"),
    SHADER_FLOAT16 "f16" SHADER_F16 => Optional("shader-f16"),
    PRIMITIVE_INDEX "the primitive index" PRIMITIVE_INDEX => Optional("primitive-index"),
    CLIP_DISTANCES "clip distances" CLIP_DISTANCES => Optional("clip-distances"),
    DUAL_SOURCE_BLENDING "a second blend source" DUAL_SOURCE_BLENDING => Optional("dual-source-blending"),
    SUBGROUP "subgroups" SUBGROUP => Optional("subgroups"),
    TEXTURE_EXTERNAL "an external texture" EXTERNAL_TEXTURE => Always,
    STORAGE_TEXTURE_16BIT_NORM_FORMATS "a 16-bit normalised storage format" TEXTURE_FORMAT_16BIT_NORM => Always,
    FLOAT64 "f64" SHADER_F64 => Never,
    SHADER_INT16 "16-bit integers" SHADER_I16 => Never,
    SHADER_INT64 "64-bit integers" SHADER_INT64 => Never,
    SHADER_INT64_ATOMIC_MIN_MAX "64-bit atomic min or max" SHADER_INT64_ATOMIC_MIN_MAX => Never,
    SHADER_INT64_ATOMIC_ALL_OPS "64-bit atomics" SHADER_INT64_ATOMIC_ALL_OPS => Never,
    SHADER_FLOAT32_ATOMIC "float atomics" SHADER_FLOAT32_ATOMIC => Never,
    TEXTURE_ATOMIC "texture atomics" TEXTURE_ATOMIC => Never,
    TEXTURE_INT64_ATOMIC "64-bit texture atomics" TEXTURE_INT64_ATOMIC => Never,
    TEXTURE_AND_SAMPLER_BINDING_ARRAY "an array of textures or samplers" TEXTURE_BINDING_ARRAY => Never,
    BUFFER_BINDING_ARRAY "an array of uniform buffers" BUFFER_BINDING_ARRAY => Never,
    STORAGE_TEXTURE_BINDING_ARRAY "an array of storage textures" TEXTURE_BINDING_ARRAY => Never,
    STORAGE_TEXTURE_BINDING_ARRAY "an array of storage textures" STORAGE_RESOURCE_BINDING_ARRAY => Never,
    STORAGE_BUFFER_BINDING_ARRAY "an array of storage buffers" BUFFER_BINDING_ARRAY => Never,
    STORAGE_BUFFER_BINDING_ARRAY "an array of storage buffers" STORAGE_RESOURCE_BINDING_ARRAY => Never,
    ACCELERATION_STRUCTURE_BINDING_ARRAY "an array of acceleration structures"
        ACCELERATION_STRUCTURE_BINDING_ARRAY => Never,
    TEXTURE_AND_SAMPLER_BINDING_ARRAY_NON_UNIFORM_INDEXING "a non-uniform index into bindings"
        SAMPLED_TEXTURE_AND_STORAGE_BUFFER_ARRAY_NON_UNIFORM_INDEXING => Never,
    STORAGE_BUFFER_BINDING_ARRAY_NON_UNIFORM_INDEXING "a non-uniform index into bindings"
        SAMPLED_TEXTURE_AND_STORAGE_BUFFER_ARRAY_NON_UNIFORM_INDEXING => Never,
    BUFFER_BINDING_ARRAY_NON_UNIFORM_INDEXING "a non-uniform index into bindings"
        UNIFORM_BUFFER_BINDING_ARRAYS => Never,
    STORAGE_TEXTURE_BINDING_ARRAY_NON_UNIFORM_INDEXING "a non-uniform index into bindings"
        STORAGE_TEXTURE_ARRAY_NON_UNIFORM_INDEXING => Never,
    CULL_DISTANCE "cull distances" => Never,
    MULTIVIEW "the view index" MULTIVIEW => Never,
    DRAW_INDEX "the draw index" SHADER_DRAW_INDEX => Never,
    EARLY_DEPTH_TEST "an early depth test" SHADER_EARLY_DEPTH_TEST => Never,
    SHADER_BARYCENTRICS "barycentric coordinates" SHADER_BARYCENTRICS => Never,
    PER_VERTEX "per-vertex inputs" SHADER_PER_VERTEX => Never,
    SUBGROUP_BARRIER "a subgroup barrier" SUBGROUP_BARRIER => Never,
    SUBGROUP_VERTEX_STAGE "subgroups in a vertex shader" SUBGROUP_VERTEX => Never,
    MEMORY_DECORATION_COHERENT "coherent memory" MEMORY_DECORATION_COHERENT => Never,
    MEMORY_DECORATION_VOLATILE "volatile memory" MEMORY_DECORATION_VOLATILE => Never,
    RAY_QUERY "ray queries" EXPERIMENTAL_RAY_QUERY => Never,
    RAY_HIT_VERTEX_POSITION "the vertices of a ray's hit" EXPERIMENTAL_RAY_HIT_VERTEX_RETURN => Never,
    RAY_TRACING_PIPELINE "a ray tracing pipeline" EXPERIMENTAL_RAY_TRACING_PIPELINES => Never,
    MESH_SHADER "mesh shading" EXPERIMENTAL_MESH_SHADER => Never,
    MESH_SHADER_POINT_TOPOLOGY "points from a mesh shader" EXPERIMENTAL_MESH_SHADER_POINTS => Never,
    COOPERATIVE_MATRIX "cooperative matrices" EXPERIMENTAL_COOPERATIVE_MATRIX => Never,
];

/// The optional capabilities that a module cannot do without.
pub(super) struct Needs(Vec<Capabilities>);

impl Needs {
    pub(super) fn of_module(module: &Module) -> Self {
        let mut optional: Vec<_> = BY_CAPABILITY.iter().map(|&(capability, _)| capability).collect();
        optional.dedup();
        Self::among(module, &optional)
    }

    fn among(module: &Module, candidates: &[Capabilities]) -> Self {
        let optional: Capabilities = BY_CAPABILITY.iter().map(|&(capability, _)| capability).collect();
        let mut kept = !optional | candidates.iter().copied().collect();
        shed(module, candidates, &mut kept);
        Self(candidates.iter().copied().filter(|&capability| kept.contains(capability)).collect())
    }

    pub(super) fn of_entry(&self, shader: &Shader, index: u32, bindings: &[BindingUse]) -> Vec<Need> {
        let module = &shader.ir.module;
        let own = (!self.0.is_empty()).then(|| {
            let mut alone = module.clone();
            alone.entry_points = vec![alone.entry_points.swap_remove(index as usize)];
            compact(&mut alone, KeepUnused::No);
            Self::among(&alone, &self.0).0
        });
        let own = own.unwrap_or_default();
        let of_module = BY_CAPABILITY.iter().filter(|(capability, _)| self.0.contains(capability));
        let mut needs: Vec<_> =
            of_module.map(|&(capability, need)| Need { is_own: own.contains(&capability), ..need }).collect();
        needs.extend(bindings.iter().filter_map(
            |used| match module.types[element(module, used.global)].inner {
                TypeInner::Image { class: ImageClass::Storage { format, access }, .. } => {
                    of_format(format, access)
                }
                _ => None,
            },
        ));
        needs.extend(shader.binary.iter().flat_map(|binary| binary.capabilities()).filter_map(of_spirv));
        needs.sort_by_key(|need| !need.is_own);
        needs
    }
}

/// Each once, and as another's only if it is not also the entry point's own.
pub(super) fn wgpu_names(needs: &[Need], is_own: bool) -> Vec<&'static str> {
    let first = |&(at, need): &(usize, &Need)| needs[..at].iter().all(|other| other.wgpu != need.wgpu);
    let distinct = needs.iter().enumerate().filter(first).map(|(_, need)| need);
    distinct.filter(|need| need.is_own == is_own).filter_map(|need| need.wgpu).collect()
}

/// Takes out of `kept` all the candidates that the module is valid without. Most need none, which one try shows.
fn shed(module: &Module, candidates: &[Capabilities], kept: &mut Capabilities) {
    let without = *kept - candidates.iter().copied().collect();
    if crate::ir::foreign_validator(without).validate(module).is_ok() {
        *kept = without;
    } else if candidates.len() > 1 {
        let (weaker, stronger) = candidates.split_at(candidates.len() / 2);
        shed(module, stronger, kept);
        shed(module, weaker, kept);
    }
}

fn of_format(format: StorageFormat, access: StorageAccess) -> Option<Need> {
    use StorageFormat::*;
    let by_adapter = |what, web| Some(need(what, Some("TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES"), web));
    let reads_and_writes = access.contains(StorageAccess::LOAD | StorageAccess::STORE);
    match format {
        R32Uint | R32Sint | R32Float | R64Uint => None,
        R8Unorm | R8Uint | R8Sint | Rgba8Unorm | Rgba8Uint | Rgba8Sint | R16Uint | R16Sint | R16Float
        | Rgba16Uint | Rgba16Sint | Rgba16Float | Rgba32Uint | Rgba32Sint | Rgba32Float
            if reads_and_writes =>
        {
            by_adapter("a read_write storage texture that is not r32", Optional("texture-formats-tier2"))
        }
        _ if reads_and_writes => by_adapter("read_write access to a storage texture of this format", Never),
        Bgra8Unorm => {
            Some(need("bgra8unorm storage", Some("BGRA8UNORM_STORAGE"), Optional("bgra8unorm-storage")))
        }
        Rgba8Unorm | Rgba8Snorm | Rgba8Uint | Rgba8Sint | Rgba16Uint | Rgba16Sint | Rgba16Float
        | Rg32Uint | Rg32Sint | Rg32Float | Rgba32Uint | Rgba32Sint | Rgba32Float => None,
        _ => by_adapter("a storage texture of an extended format", Optional("texture-formats-tier1")),
    }
}

/// What a binary declares that is rewritten away before naga reads it.
fn of_spirv(capability: rspirv::spirv::Capability) -> Option<Need> {
    use rspirv::spirv::Capability::*;
    let (what, wgpu) = match capability {
        MultiView => ("the view index", Some("MULTIVIEW")),
        DrawParameters => ("draw parameters", Some("SHADER_DRAW_INDEX")),
        SampledBuffer | ImageBuffer => ("a texel buffer", None),
        InputAttachment => ("an input attachment", None),
        MultiViewport | ShaderLayer | ShaderViewportIndex | ShaderViewportIndexLayerEXT => {
            ("a layer or viewport index", None)
        }
        FragmentShadingRateKHR => ("a shading rate", None),
        StencilExportEXT => ("a stencil output", None),
        DeviceGroup => ("a device index", None),
        SparseResidency => ("sparse textures", None),
        MinLod => ("a clamp on the level of detail", None),
        ImageMSArray => ("a multisampled texture array", None),
        InterpolationFunction => ("interpolation functions", None),
        StorageImageReadWithoutFormat | StorageImageWriteWithoutFormat => {
            ("a storage texture with no format", None)
        }
        TransformFeedback => ("transform feedback", None),
        _ => return None,
    };
    Some(need(what, wgpu, Never))
}
