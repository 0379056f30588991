//! Short messages that pass by themselves, and the errands on other threads that end in one.

use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use egui::{Align2, Context, vec2};
use shaderscope_inspect::guard;

const SHOWN_FOR: Duration = Duration::from_secs(3);

/// What was done, or why it was not.
pub(crate) type Report = Result<String, String>;

pub(crate) struct Notices {
    sender: Sender<Report>,
    reports: Receiver<Report>,
    /// With the time at which it goes.
    shown: Option<(String, f64)>,
}

impl Default for Notices {
    fn default() -> Self {
        let (sender, reports) = mpsc::channel();
        Self { sender, reports, shown: None }
    }
}

impl Notices {
    pub(crate) fn say(&self, text: impl Into<String>) {
        _ = self.sender.send(Ok(text.into()));
    }

    pub(crate) fn run(&self, context: &Context, errand: impl FnOnce() -> Report + Send + 'static) {
        let (sender, context) = (self.sender.clone(), context.clone());
        let started = guard::compiler_thread("errand").spawn(move || {
            _ = sender.send(guard::catch("shaderscope", errand).unwrap_or_else(|crash| Err(crash.message)));
            context.request_repaint();
        });
        _ = started.map_err(|cause| self.sender.send(Err(format!("cannot start a thread: {cause}"))));
    }

    /// Returns an errand's failure, which should stay until it is dismissed.
    pub(crate) fn show(&mut self, context: &Context) -> Option<String> {
        let (now, mut failure) = (context.input(|input| input.time), None);
        for report in self.reports.try_iter() {
            match report {
                Ok(text) => self.shown = Some((text, now + SHOWN_FOR.as_secs_f64())),
                Err(cause) => failure = Some(cause),
            }
        }
        self.shown.take_if(|(_, until)| *until <= now);
        if let Some((text, until)) = &self.shown {
            context.request_repaint_after(Duration::from_secs_f64(until - now));
            let area =
                egui::Area::new(egui::Id::unique("notice")).anchor(Align2::CENTER_BOTTOM, vec2(0.0, -24.0));
            area.order(egui::Order::Tooltip).interactable(false).show(context, |ui| {
                egui::Frame::popup(ui.style()).inner_margin(egui::Margin::symmetric(12, 8)).show(ui, |ui| {
                    let label = ui.add(egui::Label::new(egui::RichText::new(text).strong()).extend());
                    context.accesskit_node_builder(label.id, |node| {
                        node.set_live(egui::accesskit::Live::Polite)
                    });
                });
            });
        }
        failure
    }
}
