//! How another thread has the window show what it has worked out.

use std::time::Duration;

/// Asks for one frame. Without a delay egui would draw two, and the second would keep the next result waiting.
pub(crate) fn waker(context: &egui::Context) -> impl Fn() + Send + use<> {
    let context = context.clone();
    move || context.request_repaint_after(Duration::from_nanos(1))
}
