//! Says why a frame shows nothing.

use shaderscope_inspect::{Code, Diagnostic, Severity};

use super::draw::{DrawStep, Pass, State};
use super::program::Program;
use super::session::{Drawing, Output, Session, writes};
use super::targets::Targets;
use crate::plan::{Draw, solid_fragment};
use crate::scene::{Blend, Compare, Cull, Topology};
use crate::{Gpu, Picture};

/// Half a step of an eight-bit display.
const DARKEST_VISIBLE: f32 = 0.5 / 255.0;

pub(super) fn explain(
    gpu: &Gpu,
    program: &Program,
    session: &Session,
    picture: Option<&Picture>,
) -> Result<Option<Diagnostic>, Diagnostic> {
    let Some(picture) = picture else { return Ok(None) };
    let writer = program.plan.stages().filter(|stage| !stage.is_stand_in).last();
    let note = |severity, message: &str| {
        Some(
            Diagnostic::new(severity, Code::BlankFrame, message)
                .at(writer.and_then(|stage| stage.location())),
        )
    };
    if picture.drawn().next().is_some() {
        session.why_empty.take();
        let shows = |texel: [f32; 4]| texel[..3].iter().any(|&value| value > DARKEST_VISIBLE);
        return Ok(match () {
            () if picture.drawn().any(shows) => None,
            () if picture.drawn().any(|texel| texel[..3].iter().any(|value| value.is_nan())) => {
                note(Severity::Warning, "the frame is blank because its pixels are NaN")
            }
            () if picture.drawn().any(|texel| texel[..3].iter().any(|&value| value < 0.0)) => {
                note(Severity::Note, "the frame is black: its values are zero or negative")
            }
            () => note(Severity::Note, "the frame is black: every pixel that was written is zero, or nearly"),
        });
    }
    let (Some(draw), Some(step), Some(drawing)) = (&program.plan.draw, &program.draw, &session.drawing)
    else {
        return Ok(None);
    };
    if session.shown.is_some_and(|shown| session.outputs[shown].1 == Output::Depth)
        && writes(&draw.fragment)
        && draw.vertex.is_stand_in
    {
        return Ok(None);
    }
    if session.why_empty.borrow().is_none() {
        session.why_empty.replace(Some(why_nothing_was_drawn(gpu, program, draw, step, drawing)?));
    }
    Ok(session.why_empty.borrow().clone())
}

/// Draws the same vertices with one obstacle after another taken away.
fn why_nothing_was_drawn(
    gpu: &Gpu,
    program: &Program,
    draw: &Draw,
    step: &DrawStep,
    drawing: &Drawing,
) -> Result<Diagnostic, Diagnostic> {
    let because = |cause: &str| Diagnostic::warning(Code::BlankFrame, format!("nothing was drawn: {cause}"));
    let by_vertex =
        |cause: &str| because(cause).at(draw.vertex.location().filter(|_| !draw.vertex.is_stand_in));
    if drawing.geometry.vertices == 0 || drawing.geometry.instances == 0 {
        return Ok(by_vertex("there are no vertices"));
    }
    if writes(&draw.vertex) {
        // Running it again would change its buffers.
        return Ok(by_vertex("everything is clipped, degenerate or discarded"));
    }

    let solid = solid_fragment()?;
    let fragment = gpu.shader(solid.ir().module.clone());
    let targets = Targets::new(gpu, solid.outputs(), drawing.targets.size(), program.plan.convention);
    let draws = |state| {
        let pipeline = &step.vertex.pipeline(gpu, &fragment, &solid.outputs(), state)?;
        let mut encoder = gpu.encoder();
        Pass {
            pipeline,
            groups: &drawing.groups,
            query: None,
            geometry: &drawing.geometry,
            targets: &targets,
        }
        .record(&mut targets.begin(&mut encoder, true, None));
        gpu.submit_and_wait(encoder)?;
        Ok::<_, Diagnostic>(targets.read_colour(gpu, 0)?.drawn().next().is_some())
    };
    let as_chosen = State { blend: Blend::None, ..step.state };
    let untested = State { depth: Compare::Always, ..as_chosen };
    let unculled = State { cull: Cull::None, ..untested };
    Ok(if !draws(unculled)? {
        match draws(State { topology: Topology::Points, ..unculled })? {
            true => {
                by_vertex("the vertices are in view, but their triangles are degenerate or cover no pixel")
            }
            false => by_vertex(
                "every vertex is clipped. It lies outside the view, or its w is zero, negative or NaN",
            ),
        }
    } else if step.state.cull != Cull::None && !draws(untested)? {
        by_vertex("every triangle is culled")
    } else if !draws(as_chosen)? {
        by_vertex("every pixel failed the depth test")
    } else if draw.fragment.may_discard() {
        because("every pixel was discarded").at(draw.fragment.location())
    } else if draw.fragment.has_built_in(naga::BuiltIn::FragDepth) {
        because("every pixel failed the depth test, with the depth that the shader wrote")
            .at(draw.fragment.location())
    } else {
        because("every pixel is masked out, blended away or at the far plane").at(draw.fragment.location())
    })
}
