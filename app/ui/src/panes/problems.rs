//! Every diagnostic, from the compiler and from the preview. A click goes to its place.

use egui::text::LayoutJob;
use egui::{Color32, FontId, Label, Response, Sense, TextFormat, Ui};
use shaderscope_inspect::{Location, Selection};

use super::View;
use crate::command::Command;
use crate::{theme, widgets};

pub(super) fn show(ui: &mut Ui, view: &mut View) {
    let (problems, palette): (Vec<_>, _) = (view.problems().collect(), theme::palette(ui));
    if problems.is_empty() {
        return widgets::empty(
            ui,
            "No problems",
            "Errors from the compiler and from the preview appear here.",
        );
    }
    let (shown, mut commands) = (view.document.shown.as_deref(), Vec::new());
    let mut entry = |ui: &mut Ui, icon, message: &str, code: &str, location: Option<&Location>| {
        let is_clicked = entry(ui, icon, message, code, location).clicked();
        view.commands.extend(location.filter(|_| is_clicked).cloned().map(Command::GoTo));
    };
    for (index, problem) in problems.into_iter().enumerate() {
        entry(
            ui,
            palette.severity(problem.severity),
            &widgets::sentence(&problem.message),
            problem.code.name(),
            problem.location.as_ref(),
        );
        ui.indent(index, |ui| {
            problem.related.iter().for_each(|related| {
                entry(ui, ("", palette.weak), &related.message, "", Some(&related.location))
            })
        });
        if let Some(file) = problem.offer.clone()
            && ui.button(format!("Prepend {}", file.file_name().unwrap_or_default().display())).clicked()
        {
            commands.push(Command::edit(move |scene| scene.source.prepend.insert(0, file.into())));
        }
        if let Some((index, shown)) = problem
            .instruction
            .zip(shown.filter(|shown| !shown.options.optimize && shown.diagnostics.contains(problem)))
            && ui.button("Show the instruction").clicked()
        {
            commands.push(Command::Select(Selection::of_instruction(shown, index), None));
        }
        ui.add_space(4.0);
    }
    view.commands.append(&mut commands);
}

/// A message with its place, to be clicked.
pub(super) fn entry(
    ui: &mut Ui,
    icon: (&str, Color32),
    message: &str,
    code: &str,
    location: Option<&Location>,
) -> Response {
    let (palette, mut text) = (theme::palette(ui), LayoutJob::default());
    let mut add =
        |words: &str, font: FontId, colour| text.append(words, 0.0, TextFormat::simple(font, colour));
    add(&format!("{}  ", icon.0), theme::text_font(), icon.1);
    // Backquotes mark the user's own names.
    for (index, part) in on_one_line(message).split('`').enumerate() {
        add(
            part,
            if index % 2 == 1 { theme::code_font() } else { theme::text_font() },
            if index % 2 == 1 { palette.strong } else { palette.text },
        );
    }
    let place = location
        .map(|at| format!("{}:{}", at.source.path.file_name().unwrap_or_default().display(), at.start()));
    add(&format!("   {}  {code}", place.unwrap_or_default()), theme::text_font(), palette.weak);
    let response = ui.add(Label::new(text).wrap().sense(Sense::click()));
    if location.is_some() { response.on_hover_cursor(egui::CursorIcon::PointingHand) } else { response }
}

/// A later line is a clause, unless it starts a sentence.
fn on_one_line(message: &str) -> String {
    let mut lines = message.lines();
    let first = lines.next().unwrap_or_default().to_owned();
    lines.fold(first, |all, line| all + if line.starts_with(char::is_uppercase) { ". " } else { ", " } + line)
}
