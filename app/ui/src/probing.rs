//! What the user has pinned and chosen to draw, and the latest values for it.

use std::sync::Arc;

use shaderscope_gpu::{Channels, Drawn, Finding, Hit, Pin, Work, valued};
use shaderscope_inspect::ir::Node;
use shaderscope_inspect::{Diagnostic, Inspection};
use shaderscope_live::{Answer, InView, Invocation, Map, MapStyle, Mapped, Question};

use crate::command::Action;

const AUTOMATIC: MapStyle = MapStyle { channels: Channels::Rgb, range: None };

/// What takes the place of the picture.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Overlay {
    Selection,
    Work(Work),
    Faults,
}

impl Overlay {
    /// The one that turns it on and off.
    pub(crate) fn action(self) -> Action {
        match self {
            Self::Selection => Action::DrawSelection,
            Self::Work(_) => Action::ToggleHeat,
            Self::Faults => Action::FindFaults,
        }
    }
}

pub(crate) struct Probing {
    pub(crate) pin: Option<Pin>,
    pub(crate) step: Option<usize>,
    pub(crate) overlay: Option<Overlay>,
    pub(crate) hit: Hit,
    pub(crate) piece: usize,
    pub(crate) style: MapStyle,
    /// The expression that has the selection's value.
    pub(crate) selected: Option<Node>,
    /// The selection that this was worked out for, and its shader.
    selection: Option<(Node, Arc<Inspection>)>,
    /// The step that the selection was last moved to.
    followed: Option<usize>,
    asked: Option<Question>,
    answer: Option<Answer>,
}

impl Default for Probing {
    fn default() -> Self {
        Self {
            pin: None,
            step: None,
            overlay: None,
            hit: Hit::Last,
            piece: 0,
            style: AUTOMATIC,
            selected: None,
            selection: None,
            followed: None,
            asked: None,
            answer: None,
        }
    }
}

impl Probing {
    pub(crate) fn toggle(&mut self, overlay: Overlay) {
        let is_on = self.overlay.map(Overlay::action) == Some(overlay.action());
        (self.overlay, self.style) = ((!is_on).then_some(overlay), AUTOMATIC);
    }

    pub(crate) fn show(&mut self, overlay: Overlay) {
        (self.overlay, self.style) = (Some(overlay), AUTOMATIC);
    }

    pub(crate) fn set_pin(&mut self, pin: Option<Pin>) {
        (self.pin, self.step) = (pin, None);
    }

    /// The first step forwards is the first of all, and the first one back is the last.
    pub(crate) fn step_by(&mut self, by: isize) {
        let last = self
            .invocation()
            .and_then(|invocation| invocation.step.as_ref())
            .map_or(usize::MAX, |(_, trace)| trace.steps.len() - 1);
        let first = if by > 0 { 0 } else { usize::MAX };
        self.step = self
            .pin
            .map(|_| self.step.map_or(first, |step| step.min(last).saturating_add_signed(by).min(last)));
    }

    /// A pinned pixel stays on its place in the picture.
    pub(crate) fn resize(&mut self, old: [u32; 2], new: [u32; 2]) {
        if let Some(Pin::Pixel(pixel)) = &mut self.pin
            && old != new
        {
            *pixel = [0, 1].map(|axis| {
                ((f64::from(pixel[axis]) + 0.5) * f64::from(new[axis]) / f64::from(old[axis])) as u32
            });
        }
    }

    pub(crate) fn receive(&mut self, answer: Option<Answer>) {
        self.answer = answer;
    }

    /// Forgets an answer about another revision, whose nodes mean something else.
    pub(crate) fn follow(&mut self, shader: Option<&Arc<Inspection>>, selection: Option<Node>) {
        self.answer
            .take_if(|answer| shader.is_none_or(|shader| !Arc::ptr_eq(shader, &answer.question.shader)));
        let current = selection.zip(shader);
        let identity = |(node, shader): (Node, &Arc<Inspection>)| (node, Arc::as_ptr(shader));
        if current.map(identity) != self.selection.as_ref().map(|(node, shader)| identity((*node, shader))) {
            let is_same_revision =
                self.selection.as_ref().zip(shader).is_none_or(|((_, old), new)| Arc::ptr_eq(old, new));
            if is_same_revision && self.overlay == Some(Overlay::Selection) {
                (self.piece, self.style.range) = (0, None);
            }
            self.selected = current.and_then(|(node, shader)| valued(shader.ir.as_ref().ok()?, node));
            self.selection = current.map(|(node, shader)| (node, shader.clone()));
        }
    }

    /// What the step did, once each time that there is a new one.
    pub(crate) fn take_new_step(&mut self) -> Option<Node> {
        let arrived = self.answer.as_ref().filter(|answer| answer.question.step == self.step);
        let reached = arrived
            .and(self.invocation())
            .and_then(|invocation| invocation.step.as_ref())
            .map(|(step, trace)| (*step, trace.steps[*step].node));
        self.followed = self.followed.filter(|_| self.step.is_some());
        let (step, node) = reached?;
        (self.followed.replace(step) != Some(step)).then_some(node)
    }

    /// `Some` if it differs from the last one, which may be to no question at all.
    pub(crate) fn next_question(
        &mut self,
        shader: &Arc<Inspection>,
        in_view: InView,
        wants_map: bool,
    ) -> Option<Option<Question>> {
        let map = self
            .mapped()
            .filter(|_| wants_map || self.overlay == Some(Overlay::Faults))
            .map(|mapped| (mapped, self.style));
        let in_view = if self.pin.is_some() { in_view } else { InView::default() };
        let question = Question {
            shader: shader.clone(),
            selected: self.selected,
            pin: self.pin,
            step: self.step,
            in_view,
            map,
        };
        let question = (self.pin.is_some() || map.is_some()).then_some(question);
        self.answer.take_if(|_| question.is_none());
        (question != self.asked).then(|| {
            self.asked.clone_from(&question);
            question
        })
    }

    fn mapped(&self) -> Option<Mapped> {
        Some(match self.overlay? {
            Overlay::Selection => {
                Mapped::Drawn(Drawn::Value { node: self.selected?, hit: self.hit, piece: self.piece })
            }
            Overlay::Work(work) => Mapped::Drawn(Drawn::Work(work)),
            Overlay::Faults => Mapped::Faults,
        })
    }

    /// `None` until there is an answer for this very pin.
    pub(crate) fn pinned(&self) -> Option<&Result<Arc<Invocation>, Diagnostic>> {
        self.answer.as_ref().filter(|answer| answer.question.pin == self.pin)?.invocation.as_ref()
    }

    pub(crate) fn invocation(&self) -> Option<&Arc<Invocation>> {
        self.pinned()?.as_ref().ok()
    }

    /// A map says what it is of, so the last one stays on show until the next is ready.
    pub(crate) fn map(&self) -> Option<&Result<Arc<Map>, Diagnostic>> {
        self.mapped().and(self.answer.as_ref())?.map.as_ref()
    }

    /// What takes the picture's place.
    pub(crate) fn shown_map(&self) -> Option<&Arc<Map>> {
        self.map()?.as_ref().ok()
    }

    pub(crate) fn findings(&self) -> &[Finding] {
        self.answer
            .as_ref()
            .filter(|_| self.overlay == Some(Overlay::Faults))
            .map_or(&[], |answer| &answer.findings)
    }
}
