//! What would stop an entry point on a WebGPU device that has the default features and limits.

use naga::{AddressSpace, BuiltIn, ImageClass, ShaderStage, StorageAccess, TypeInner};
use serde::Serialize;

use super::bindings::element;
use super::features::{Need, OnTheWeb};
use super::{BindingUse, Entry, Resource, Shader, Varying};
use crate::{Choice, Location, choices};

choices! {
    Hindrance {
        Language = "language", Uniformity = "uniformity", NativeOnly = "native-only",
        OptionalFeature = "optional-feature", Limit = "limit",
    }
}

#[derive(PartialEq, Eq, Serialize)]
pub struct Obstacle {
    pub kind: Hindrance,
    pub message: String,
    pub span: Option<Location>,
}

struct Finder<'a> {
    shader: &'a Shader<'a>,
    entry: &'a Entry,
    found: Vec<Obstacle>,
}

pub(super) fn obstacles(shader: &Shader, entry: &Entry, stage: ShaderStage, needs: &[Need]) -> Vec<Obstacle> {
    let mut finder = Finder { shader, entry, found: Vec::new() };
    if !shader.is_wgsl() {
        finder.add(Hindrance::Language, "browsers take only WGSL, so it has to be translated".to_owned());
    }
    finder.uniformity();
    needs.iter().for_each(|need| finder.feature(need));
    entry.bindings.iter().for_each(|used| finder.binding(used, stage));
    finder.shared_bindings();
    finder.binding_counts();
    finder.varyings(stage);
    finder.workgroup();
    finder.found
}

impl Finder<'_> {
    fn add(&mut self, kind: Hindrance, message: String) {
        let obstacle = Obstacle { kind, message, span: None };
        self.found.extend((!self.found.contains(&obstacle)).then_some(obstacle));
    }

    fn limit(&mut self, name: &str, default: u64, needed: u64, by: &str) {
        if needed > default {
            self.add(Hindrance::Limit, format!("{name} is {default} by default, and {by} needs {needed}"));
        }
    }

    /// One error anywhere makes a browser refuse the whole module.
    fn uniformity(&mut self) {
        let is_wgsl = self.shader.is_wgsl();
        let findings = self.shader.uniformity.iter();
        self.found.extend(findings.filter(|found| found.is_error() || !is_wgsl).map(|found| Obstacle {
            kind: Hindrance::Uniformity,
            message: found.headline().to_owned(),
            span: found.location.clone(),
        }));
    }

    fn feature(&mut self, Need { what, web, is_own, .. }: &Need) {
        let user = if *is_own { "it" } else { "other code in the module" };
        match web {
            OnTheWeb::Always => {}
            OnTheWeb::Optional(name) => self.add(
                Hindrance::OptionalFeature,
                format!("{user} uses {what}, for which the browser must have \"{name}\""),
            ),
            OnTheWeb::Never => {
                self.add(Hindrance::NativeOnly, format!("{user} uses {what}, which WebGPU lacks"))
            }
        }
    }

    fn binding(&mut self, used: &BindingUse, stage: ShaderStage) {
        let ir = self.shader.ir;
        let (ty, name) = (element(&ir.module, used.global), format!("`{}`", used.name));
        let size = ir.layouts[ty].size.into();
        match used.kind {
            Resource::Uniform => self.limit("maxUniformBufferBindingSize", 64 << 10, size, &name),
            Resource::Storage => self.limit("maxStorageBufferBindingSize", 128 << 20, size, &name),
            Resource::Immediate => self.limit("maxImmediateSize", 64, size, &name),
            _ => {}
        }
        self.limit("maxBindGroups", 4, used.group.map_or(0, |group| u64::from(group) + 1), &name);
        self.limit("maxBindingsPerBindGroup", 1000, used.binding.map_or(0, |at| u64::from(at) + 1), &name);

        let access = match (ir.module.global_variables[used.global].space, &ir.module.types[ty].inner) {
            (AddressSpace::Storage { access }, _)
            | (_, &TypeInner::Image { class: ImageClass::Storage { access, .. }, .. }) => access,
            _ => StorageAccess::empty(),
        };
        if stage == ShaderStage::Vertex && access.contains(StorageAccess::STORE) {
            self.add(
                Hindrance::NativeOnly,
                format!("{name} is writable, and WebGPU's vertex shaders only read"),
            );
        }
        if !self.shader.is_wgsl() && ir.aligned().module.types[ty] != ir.module.types[ty] {
            self.add(
                Hindrance::NativeOnly,
                format!("{name} has members at offsets that WGSL does not allow"),
            );
        }
    }

    /// A combined sampler is two bindings here. So are HLSL's `t0` and `s0`.
    fn shared_bindings(&mut self) {
        for [first, second] in self.entry.bindings.array_windows() {
            if first.binding.is_some() && (first.group, first.binding) == (second.group, second.binding) {
                let (first, second) = (&first.name, &second.name);
                self.add(
                    Hindrance::NativeOnly,
                    format!("`{first}` and `{second}` share a binding, and WebGPU needs two"),
                );
            }
        }
    }

    fn binding_counts(&mut self) {
        let (module, bindings) = (&self.shader.ir.module, &self.entry.bindings);
        let count = |kind| bindings.iter().filter(|used| used.kind == kind).count() as u64;
        let is_external = |used: &&BindingUse| {
            matches!(
                module.types[element(module, used.global)].inner,
                TypeInner::Image { class: ImageClass::External, .. }
            )
        };
        // An external texture takes four textures, a sampler and a uniform buffer.
        let external = bindings.iter().filter(is_external).count() as u64;
        for (name, default, kind, more) in [
            ("maxSampledTexturesPerShaderStage", 16, Resource::Texture, 3 * external),
            ("maxSamplersPerShaderStage", 16, Resource::Sampler, external),
            ("maxUniformBuffersPerShaderStage", 12, Resource::Uniform, external),
            ("maxStorageBuffersPerShaderStage", 8, Resource::Storage, 0),
            ("maxStorageTexturesPerShaderStage", 4, Resource::StorageTexture, 0),
        ] {
            self.limit(name, default, count(kind) + more, &format!("its number of {} bindings", kind.name()));
        }
    }

    fn varyings(&mut self, stage: ShaderStage) {
        let Entry { inputs, outputs, .. } = self.entry;
        let locations = |varyings: &[Varying]| {
            varyings.iter().filter_map(|varying| varying.location).max().map_or(0, |last| u64::from(last) + 1)
        };
        let user_defined =
            |varyings: &[Varying]| varyings.iter().filter(|it| it.location.is_some()).count() as u64;
        const BETWEEN_STAGES: &str = "maxInterStageShaderVariables";
        if stage == ShaderStage::Vertex {
            self.limit("maxVertexAttributes", 16, locations(inputs), "its last input");
            self.limit(BETWEEN_STAGES, 16, locations(outputs), "its last output");
        } else if stage == ShaderStage::Fragment {
            use BuiltIn::*;
            let takes_a_slot = |input: &&Varying| {
                matches!(
                    input.built_in,
                    Some(
                        FrontFacing
                            | SampleIndex
                            | SampleMask
                            | PrimitiveIndex
                            | SubgroupInvocationId
                            | SubgroupSize
                    )
                )
            };
            let slots = user_defined(inputs) + inputs.iter().filter(takes_a_slot).count() as u64;
            self.limit(BETWEEN_STAGES, 16, locations(inputs).max(slots), "its input");
            self.limit("maxColorAttachments", 8, locations(outputs), "its last output");
        }
        for varying in inputs.iter().chain(outputs) {
            let what = match varying.built_in {
                Some(BuiltIn::PointSize) => "a point size",
                Some(BuiltIn::PointCoord) => "a point's coordinates",
                _ => continue,
            };
            self.feature(&Need { what, wgpu: None, web: OnTheWeb::Never, is_own: true });
        }
    }

    fn workgroup(&mut self) {
        let Some(workgroup) = &self.entry.workgroup else { return };
        let [x, y, z] = workgroup.size.unwrap_or_default().map(u64::from);
        for (name, default, needed) in [
            ("maxComputeWorkgroupSizeX", 256, x),
            ("maxComputeWorkgroupSizeY", 256, y),
            ("maxComputeWorkgroupSizeZ", 64, z),
            ("maxComputeInvocationsPerWorkgroup", 256, (x * y).saturating_mul(z)),
            ("maxComputeWorkgroupStorageSize", 16384, workgroup.bytes.unwrap_or(0)),
        ] {
            self.limit(name, default, needed, "its workgroup");
        }
    }
}
