//! Finds vertices and units with which a vertex shader draws something.
//!
//! Names and types give a first guess. Where they leave doubt, each candidate draws a small frame.

use naga::{BuiltIn, ImageDimension};
use shaderscope_inspect::{Diagnostic, Home};

use super::Context;
use super::draw::DrawStep;
use super::program::Program;
use super::session::Session;
use crate::guess::{Guess, Source, Space};
use crate::mesh::{Meaning, PULLED_VERTICES};
use crate::plan::{Draw, IndexUse, Kind, Plan, Resource};
use crate::scene::{MeshChoice, Topology};
use crate::{Moment, Picture, Solid};

const TRIAL_SIZE: [u32; 2] = [64, 64];
/// The share of a frame that counts as a picture.
const ENOUGH: f32 = 0.02;
const SPECK: f32 = 0.004;
const MANY_INSTANCES: u32 = 12;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Vertices {
    Mesh(MeshChoice),
    /// The values of the vertex index, three to a triangle.
    Own(Vec<u32>),
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Framing {
    pub(super) space: Space,
    pub(super) vertices: Vertices,
    pub(super) instances: u32,
    /// Shrinks a mesh that is drawn many times.
    pub(super) scale: f32,
    /// A stand-in's quad covers the frame, wherever the camera is.
    pub(super) fills_frame: bool,
}

fn quad_from_strip() -> Vertices {
    Vertices::Own(vec![0, 1, 2, 2, 1, 3])
}

fn counted(count: u32) -> Vertices {
    Vertices::Own((0..count).collect())
}

fn fan() -> Vertices {
    Vertices::Own(vec![0, 1, 2, 0, 2, 3])
}

/// What a trial frame covered.
#[derive(Clone, Copy)]
struct Coverage {
    share: f32,
    /// The share of the frame that its bounding box takes.
    bounds: f32,
    is_varied: bool,
}

impl Coverage {
    fn of(picture: &Picture) -> Self {
        let side = picture.size[0] as usize;
        let places = || (0..picture.texels.len()).filter(|&index| picture.is_drawn(picture.texels[index]));
        let span = |axis: &dyn Fn(usize) -> usize| {
            places().map(axis).max().zip(places().map(axis).min()).map_or(0, |(high, low)| high - low + 1)
        };
        let share = |count: usize| count as f32 / picture.texels.len() as f32;
        let first = picture.drawn().next().unwrap_or_default();
        Self {
            share: share(places().count()),
            bounds: share(span(&|index| index % side) * span(&|index| index / side)),
            is_varied: picture
                .drawn()
                .any(|texel| (0..3).any(|channel| (texel[channel] - first[channel]).abs() > 0.1)),
        }
    }

    /// Higher is better.
    fn grade(self) -> u8 {
        match self.share {
            share if share >= ENOUGH => 2 + u8::from(self.is_varied),
            share => u8::from(share > 0.0),
        }
    }
}

struct Trials<'a> {
    context: &'a Context<'a>,
    program: &'a Program,
    step: &'a DrawStep,
    moment: Moment,
    /// Whether drawing nothing may be the fault of our guesses.
    is_in_doubt: bool,
}

impl Trials<'_> {
    fn session(&self, framing: &Framing) -> Result<Session, Diagnostic> {
        Session::new(self.context, self.program, framing, self.moment, None)
    }

    fn run(&self, framing: &Framing) -> Result<Coverage, Diagnostic> {
        Ok(Coverage::of(&self.session(framing)?.trial_picture(
            self.context.gpu,
            self.program,
            self.moment,
        )?))
    }

    /// Other ways to number a shader's own vertices, and by what factor they must add to the area.
    fn other_orders(&self, framing: &Framing) -> (Vec<Vertices>, f32) {
        let is_free =
            self.context.scene.vertices.is_none() && self.step.state.topology == Topology::Triangles;
        let IndexUse { is_used, period, .. } = self.step.index_use;
        match &framing.vertices {
            vertices if is_free && *vertices == counted(3) && is_used && period.is_none() => {
                (vec![quad_from_strip(), counted(6), fan()], 1.7)
            }
            vertices if is_free && *vertices == quad_from_strip() => (vec![fan()], 1.2),
            _ => (Vec::new(), 1.0),
        }
    }

    /// Completes a triangle to a quad, if it is half of one.
    fn settle_order(&self, framing: Framing) -> Result<(Framing, Coverage), Diagnostic> {
        let (orders, gain) = self.other_orders(&framing);
        let single = Framing { instances: 1, ..framing.clone() };
        let first = self.run(&single)?;
        let mut chosen = (single.vertices.clone(), first);
        for vertices in orders.into_iter().filter(|_| first.share <= 0.95 * first.bounds) {
            let found = self.run(&Framing { vertices: vertices.clone(), ..single.clone() })?;
            // The other half adds area within the same bounds. Anything else is a stray triangle.
            if found.share > first.share * gain
                && (found.bounds < first.bounds * 1.3 || first.share == 0.0 && self.is_in_doubt)
            {
                chosen = (vertices, found);
                break;
            }
        }
        let framing = Framing { vertices: chosen.0, ..framing };
        let coverage = if framing.instances == 1 { chosen.1 } else { self.run(&framing)? };
        Ok((framing, coverage))
    }
}

/// Also says whether the vertex shader should be kept: it draws, or its inputs are not to blame.
pub(super) fn choose(
    context: &Context,
    program: &Program,
    moment: Moment,
) -> Result<(Framing, bool), Diagnostic> {
    let plan = &program.plan;
    let (Some(draw), Some(step)) = (&plan.draw, &program.draw) else {
        let is_3d = plan.resources.list.iter().any(|resource| resource.fields.follows(Source::uses_camera));
        let space = if is_3d { Space::World } else { Space::Clip };
        return Ok((
            Framing { space, vertices: counted(0), instances: 0, scale: 1.0, fills_frame: false },
            true,
        ));
    };
    let is_in_doubt = rests_on_guesses(context, plan, draw, step);
    let mut trials =
        Trials { context, program, step, moment: Moment { size: TRIAL_SIZE, ..moment }, is_in_doubt };
    let mut candidates = candidates(context, plan, draw, step);

    if is_in_doubt {
        // If the user's own values draw nothing, that is the answer.
        let session = trials.session(&candidates[0])?;
        trials.is_in_doubt =
            !plan.resources.indices_used_by(&draw.vertex).any(|index| session.is_edited(index));
    }
    if candidates.len() == 1 && !trials.is_in_doubt && trials.other_orders(&candidates[0]).0.is_empty() {
        return Ok((candidates.remove(0), true));
    }

    let mut best = trials.settle_order(candidates.remove(0))?;
    for framing in candidates {
        // A scene that shows through the camera is right even in one flat colour.
        if best.1.grade() == 3 || best.1.grade() == 2 && best.0.space == Space::World {
            break;
        }
        best = std::cmp::max_by_key(trials.settle_order(framing)?, best, |(_, coverage)| coverage.grade());
    }
    Ok((best.0, best.1.share > SPECK || !trials.is_in_doubt))
}

/// Whether a vertex shader that the user did not ask for reads values that we know little about.
fn rests_on_guesses(context: &Context, plan: &Plan, draw: &Draw, step: &DrawStep) -> bool {
    let (scene, vertex) = (context.scene, &draw.vertex);
    let is_asked_for = scene.pipeline.entries.iter().any(|name| name == vertex.name())
        || scene.mesh.is_some()
        || scene.vertices.is_some()
        || scene.instances.is_some()
        || scene.pipeline.cull.is_some()
        || scene.pipeline.depth.is_some();
    let is_sure = |guess: Guess| guess.source().is_some_and(|source| source.is_matrix() || source.moves());
    let reads_guesses = plan.resources.used_by(vertex).any(|resource| {
        !matches!(resource.kind, Kind::Buffer(_))
            || resource.fields.0.iter().any(|field| !is_sure(field.guess))
    });
    let has_guessed_attributes =
        step.vertex.attributes.iter().any(|attribute| matches!(attribute.meaning, Meaning::Other(_)));
    let shows_colour = !draw.fragment.is_stand_in && !draw.fragment.outputs().is_empty();
    !vertex.is_stand_in && shows_colour && !is_asked_for && (reads_guesses || has_guessed_attributes)
}

/// The likeliest first.
fn candidates(context: &Context, plan: &Plan, draw: &Draw, step: &DrawStep) -> Vec<Framing> {
    let attributes = &step.vertex.attributes;
    let has = |meaning| attributes.iter().any(|attribute| attribute.meaning == meaning);
    let vertex_follows = |wanted: fn(Source) -> bool| {
        plan.resources.used_by(&draw.vertex).any(|resource| resource.fields.follows(wanted))
    };
    let any_follows = |wanted: fn(Source) -> bool| {
        plan.resources.list.iter().any(|resource| resource.fields.follows(wanted))
    };
    let has_sky = plan.resources.list.iter().any(
        |resource| matches!(resource.kind, Kind::Texture(kind) if kind.dimension == ImageDimension::Cube),
    );
    let is_lit = has(Meaning::Normal) || has(Meaning::TowardsEye);

    let is_placing = |guess: Guess| matches!(guess, Guess::Follows(Source::Position | Source::FarCorner));
    let positions = || {
        let given = attributes.iter().filter(|attribute| match attribute.meaning {
            Meaning::Other(guess) => is_placing(guess),
            meaning => meaning == Meaning::Position,
        });
        let stored = plan
            .resources
            .used_by(&draw.vertex)
            .flat_map(|resource| &resource.fields.0)
            .filter(|field| is_placing(field.guess));
        given.map(|attribute| attribute.leaf).chain(stored.map(|field| field.leaf))
    };
    let is_flat = positions().next().is_some_and(|leaf| leaf.rows <= 2) && !is_lit;
    let projects = vertex_follows(Source::projects);
    let knows_pixels = vertex_follows(|source| {
        matches!(source, Source::Resolution | Source::Width | Source::TexelSize | Source::Viewport)
    });
    let has_inputs = !attributes.is_empty() || plan.resources.used_by(&draw.vertex).next().is_some();
    let spaces: &[Space] = match () {
        () if draw.vertex.is_stand_in || !has_inputs => &[Space::World],
        () if projects && !is_flat => &[Space::World, Space::Pixels, Space::Clip],
        () if projects || knows_pixels && positions().next().is_some() => {
            &[Space::Pixels, Space::Clip, Space::World]
        }
        () if any_follows(Source::uses_camera) && !has(Meaning::Position) => &[Space::World],
        () if plan.resources.used_by(&draw.vertex).next().is_none() && !step.makes_corners => &[Space::Clip],
        () => &[Space::Clip, Space::Pixels, Space::World],
    };

    let is_scattered = !draw.vertex.is_stand_in
        && plan.home != Home::Bevy
        && (attributes
            .iter()
            .any(|attribute| matches!(attribute.meaning, Meaning::Other(guess) if is_placing(guess)))
            || draw.vertex.has_built_in(BuiltIn::InstanceIndex)
                && vertex_follows(|source| source == Source::Position));
    let has_mesh = attributes.iter().any(|attribute| !attribute.meaning.is_per_instance());
    let framing = |&space: &Space| {
        let solid = match space {
            // A cube's or a quad's corners would be a few specks.
            Space::World | Space::Clip
                if step.state.topology == Topology::Points && !draw.vertex.is_stand_in =>
            {
                Solid::Sphere
            }
            Space::World if is_lit => Solid::Sphere,
            Space::World
                if draw.vertex.is_stand_in
                    && !(has(Meaning::Position) && any_follows(Source::uses_camera))
                    || is_flat =>
            {
                Solid::Quad
            }
            Space::World if has_sky && !draw.vertex.is_stand_in || !is_lit => Solid::Cube,
            Space::Clip if is_lit && !is_flat => Solid::Sphere,
            _ => Solid::Quad,
        };
        let vertices = match (&context.scene.mesh, step.index_use.period) {
            (Some(mesh), _) if has_mesh => Vertices::Mesh(mesh.clone()),
            _ if has_mesh => Vertices::Mesh(MeshChoice::Solid(solid)),
            _ if plan.resources.list.iter().any(Resource::holds_a_mesh) => counted(PULLED_VERTICES as u32),
            (_, Some(4)) => quad_from_strip(),
            (_, Some(period)) => counted(period.next_multiple_of(3).min(3 << 10)),
            _ if step.index_use.pulls_vertices => counted(12),
            _ => counted(3),
        };
        let instances = if is_scattered { MANY_INSTANCES } else { 1 };
        let fills_frame =
            draw.vertex.is_stand_in && vertices == Vertices::Mesh(MeshChoice::Solid(Solid::Quad));
        Framing { space, vertices, instances, scale: if is_scattered { 0.25 } else { 1.0 }, fills_frame }
    };
    let mut framings: Vec<_> = spaces.iter().map(framing).collect();
    if has_mesh && let Some(index) = framings.iter().position(|framing| framing.space == Space::Pixels) {
        // A quad is in pixels itself, or is the unit square of a rectangle that is.
        let scale = if is_scattered { 1.0 } else { 0.25 };
        framings.insert(index + 1, Framing { scale, ..framings[index].clone() });
    }
    framings
}
