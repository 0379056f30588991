//! The open shaders, each with its state.

use egui::{Align2, Color32, Sense, Ui, WidgetInfo, vec2};

use crate::command::Command;
use crate::document::Document;
use crate::theme::{self, Palette};
use crate::workspace::Workspace;
use crate::{icons, widgets};

const ROW: f32 = 24.0;

pub(crate) fn state_icon(palette: &Palette, document: Option<&Document>) -> (&'static str, Color32) {
    match document.filter(|document| document.latest.is_some()) {
        None => (icons::BUSY, palette.weak),
        Some(document) => {
            document.worst_problem().map_or((icons::OK, palette.good), |severity| palette.severity(severity))
        }
    }
}

pub(crate) fn show(ui: &mut Ui, workspace: &Workspace, commands: &mut Vec<Command>) {
    widgets::side_header(ui, &format!("{} files", workspace.listed.len()), |_| {});
    let palette = theme::palette(ui);
    ui.spacing_mut().item_spacing.y = 0.0;
    egui::ScrollArea::vertical().show_rows(ui, ROW, workspace.listed.len(), |ui, rows| {
        for path in &workspace.listed[rows] {
            let is_current = workspace.current().is_some_and(|document| document.path == *path);
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let (icon, colour) = state_icon(palette, workspace.document(path));
            let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::click());
            let state = if colour == palette.error { ", has errors" } else { "" };
            response.widget_info(|| {
                WidgetInfo::selected(egui::Role::ListItem, true, is_current, format!("File {name}{state}"))
            });
            if is_current || response.hovered() {
                ui.painter().rect_filled(
                    rect,
                    0.0,
                    if is_current { palette.selected } else { palette.control },
                );
            }
            let at = |x| rect.left_center() + vec2(x, 0.0);
            ui.painter().text(at(10.0), Align2::LEFT_CENTER, icon, theme::text_font(), colour);
            let written =
                ui.painter().text(at(29.0), Align2::LEFT_CENTER, &name, theme::text_font(), palette.text);
            if path.parent() != workspace.listed[0].parent() {
                let folder =
                    path.parent().and_then(|folder| folder.file_name()).unwrap_or_default().to_string_lossy();
                ui.painter().text(
                    written.right_center() + vec2(6.0, 0.0),
                    Align2::LEFT_CENTER,
                    folder,
                    theme::text_font(),
                    palette.weak,
                );
            }
            commands.extend(
                response
                    .on_hover_text(path.to_string_lossy())
                    .clicked()
                    .then(|| Command::Focus(path.clone())),
            );
        }
    });
}
