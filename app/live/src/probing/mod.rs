//! The window's standing question about the preview's last frame, which is answered again after each new one.

mod invocation;
mod lines;
mod map;

use std::sync::Arc;

use shaderscope_gpu::{Colour, Drawn, Finding, Findings, Picture, Pin, ProbedStage, Runner};
use shaderscope_inspect::ir::Node;
use shaderscope_inspect::{Code, Diagnostic, Inspection};

pub use invocation::{InView, Invocation, LineValues, Series};
pub use map::{Map, MapStyle, Mapped};

use invocation::Request;
use lines::Lines;

#[derive(Clone)]
pub struct Question {
    /// Whose nodes and text these are.
    pub shader: Arc<Inspection>,
    pub selected: Option<Node>,
    pub pin: Option<Pin>,
    pub step: Option<usize>,
    pub in_view: InView,
    pub map: Option<(Mapped, MapStyle)>,
}

impl PartialEq for Question {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.shader, &other.shader)
            && (self.selected, self.pin, self.step, &self.in_view, self.map)
                == (other.selected, other.pin, other.step, &other.in_view, other.map)
    }
}

#[derive(Clone)]
pub struct Answer {
    pub question: Question,
    pub invocation: Option<Result<Arc<Invocation>, Diagnostic>>,
    pub map: Option<Result<Arc<Map>, Diagnostic>>,
    /// With a map of faults.
    pub findings: Arc<[Finding]>,
}

/// Keeps what it has found out about a frame until the next one.
#[derive(Default)]
pub(crate) struct Answerer {
    picture: Option<(Arc<Picture>, Colour)>,
    last: Option<Answer>,
    lines: Option<(ProbedStage, Lines)>,
}

fn refusal(message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(Code::Unsupported, message)
}

/// The stage that the selection is in, or else the last that is in this shader, or else the last.
fn choose_stage(runner: &Runner, question: &Question, pin: Option<Pin>) -> Option<ProbedStage> {
    let fit = |stage: &ProbedStage| {
        (
            question.selected.is_some_and(|node| stage.reaches(&question.shader, node)),
            Arc::ptr_eq(stage.shader(), &question.shader),
        )
    };
    runner.probed_stages(pin).into_iter().max_by_key(fit)
}

impl Answerer {
    pub(crate) fn note_frame(&mut self, picture: Option<(Arc<Picture>, Colour)>) {
        (self.picture, self.last) = (picture, None);
    }

    pub(crate) fn answer(&mut self, runner: &Runner, question: &Question) -> Answer {
        let last = self.last.take().filter(|last| Arc::ptr_eq(&last.question.shader, &question.shader));
        let invocation =
            question.pin.map(|pin| self.invocation(runner, question, pin, last.as_ref()).map(Arc::new));
        let mut answer =
            Answer { question: question.clone(), invocation, map: None, findings: Arc::default() };
        let known = last.as_ref().and_then(|last| Some((last.map.as_ref()?.as_ref().ok()?, last)));
        answer.map = question.map.map(|(of, style)| match (of, known.filter(|(map, _)| map.of == of)) {
            (_, Some((map, last))) if of == Mapped::Faults || map.style == style => {
                answer.findings = last.findings.clone();
                Ok(map.clone())
            }
            (Mapped::Drawn(drawn), Some((map, _))) => Ok(Arc::new(Map::new(drawn, map.field.clone(), style))),
            (Mapped::Drawn(drawn), None) => {
                Ok(Arc::new(Map::new(drawn, field(runner, question, drawn)?, style)))
            }
            (Mapped::Faults, _) => {
                let Findings { list, marks, stopped_loop } = runner.findings()?;
                if list.is_empty() && stopped_loop.is_some() {
                    return Err(refusal("faults cannot be told while a loop has to be stopped"));
                }
                answer.findings = list.into();
                let ground = self
                    .picture
                    .as_ref()
                    .map(|(picture, colour)| (picture.size, picture.natural_colours(*colour)));
                Ok(Arc::new(Map::of_faults(marks.ok_or_else(|| refusal("nothing is run"))?, style, ground)))
            }
        });
        self.last.insert(answer).clone()
    }

    fn invocation(
        &mut self,
        runner: &Runner,
        question: &Question,
        pin: Pin,
        last: Option<&Answer>,
    ) -> Result<Invocation, Diagnostic> {
        let stage = &choose_stage(runner, question, Some(pin))
            .ok_or_else(|| refusal(format!("no entry point that ran in this frame has a {}", pin.kind())))?;
        if !Arc::ptr_eq(stage.shader(), &question.shader) {
            return Err(refusal(format!(
                "{pin} runs `{}`, of {}",
                stage.name(),
                stage.shader().path.display()
            )));
        }
        self.lines.take_if(|(of, _)| of != stage);
        let (_, lines) = self.lines.get_or_insert_with(|| (stage.clone(), Lines::new(stage)));
        let earlier = last
            .and_then(|last| last.invocation.as_ref()?.as_deref().ok())
            .filter(|earlier| earlier.pin == pin && earlier.stage == *stage);
        let request = Request {
            pin,
            stage,
            lines,
            in_view: &question.in_view,
            selected: question.selected,
            step: question.step,
            earlier,
        };
        runner.probe(stage, |prober| {
            let pinned = prober.pin(pin)?.ok_or_else(|| refusal(format!("nothing was drawn at {pin}")))?;
            request.read(&pinned, prober.stopped_loop().is_some())
        })
    }
}

fn field(
    runner: &Runner,
    question: &Question,
    drawn: Drawn,
) -> Result<Arc<shaderscope_gpu::Field>, Diagnostic> {
    let stage = match drawn {
        Drawn::Value { node, .. } => {
            choose_stage(runner, question, None).filter(|stage| stage.reaches(&question.shader, node))
        }
        Drawn::Work(_) | Drawn::Output => runner.probed_stages(None).pop(),
    };
    let stage =
        stage.ok_or_else(|| refusal("no entry point that ran in this frame reaches this expression"))?;
    runner.probe(&stage, |prober| prober.field(drawn).map(Arc::new))
}
