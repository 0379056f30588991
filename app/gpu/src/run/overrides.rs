//! The values of pipeline-overridable constants.

use naga::Expression;
use naga::back::PipelineConstants;
use shaderscope_inspect::ir::Node;
use shaderscope_inspect::lower::override_key;

use super::values::{Base, Values};
use super::{Origin, Rejected};
use crate::Scene;
use crate::data::{Root, Shape};
use crate::guess::{Fields, Guess, Habits, Setting, Source};
use crate::plan::Stage;

pub(super) struct Overrides {
    pub(super) inputs: Vec<Values>,
    /// Those that the shader's own default does not decide.
    pub(super) constants: PipelineConstants,
    pub(super) rejected: Vec<Rejected>,
}

pub(super) fn overrides(stage: &Stage, scene: &Scene) -> Overrides {
    let module = &stage.ir().module;
    let mut found =
        Overrides { inputs: Vec::new(), constants: PipelineConstants::default(), rejected: Vec::new() };
    for (handle, declaration) in module.overrides.iter() {
        let (Some(key), Some(shape @ Shape::Leaf(leaf))) =
            (override_key(declaration), Shape::of(module, declaration.ty))
        else {
            continue;
        };
        let root = Root { name: stage.names().node(Node::Override(handle)), is_nameless: false };
        let mut fields = Fields::new(&root.name, &shape, &Habits::default());
        // An integer is often the size of a workgroup or of an array, which 0 or the frame's width would break.
        for field in fields.0.iter_mut().filter(|_| !leaf.is_float() && leaf.scalar != naga::Scalar::BOOL) {
            if matches!(field.guess, Guess::Follows(Source::Width | Source::Height | Source::ElementCount)) {
                field.guess = Guess::Fixed("size", [8.0; 4]);
            }
        }
        let base = declaration.init.map_or(Base::Guesses, |init| {
            Base::ShaderDefault(match module.global_expressions[init] {
                Expression::Literal(literal) => Some(literal.into()),
                _ => None,
            })
        });
        let values =
            Values::new(&root, shape, &fields, base, scene, &Setting::for_constants(), &mut found.rejected);
        if !matches!(values.origin(&root.name), Origin::Shader { .. }) {
            found.constants.insert(key, leaf.read(&values.data.bytes, 0, 0).to_f64());
        }
        found.inputs.push(values);
    }
    found
}
