//! The files of one shader, above the source. Those that do not fit go into a menu.

use std::path::PathBuf;
use std::sync::Arc;

use egui::Ui;
use shaderscope_inspect::{Inspection, Source};

use crate::{icons, widgets, workspace};

const MENU_WIDTH: f32 = 76.0;
const GAP: f32 = 2.0;

/// Returns the file that was clicked.
pub(super) fn show(
    ui: &mut Ui,
    inspection: &Inspection,
    files: &[&Arc<Source>],
    current: &Arc<Source>,
) -> Option<PathBuf> {
    let name = |file: &Arc<Source>| match inspection.sources.start_of(file) {
        Some(_) => workspace::name_of(&file.path),
        None => "Expanded".to_owned(),
    };
    let mut clicked = None;
    let mut tab = |ui: &mut Ui, file: &Arc<Source>| {
        let response = ui.selectable_label(Arc::ptr_eq(file, current), name(file));
        if response.on_hover_text(file.path.to_string_lossy()).clicked() {
            clicked = Some(file.path.clone());
        }
    };
    egui::Frame::new().inner_margin(egui::Margin::symmetric(6, 3)).show(ui, |ui| {
        let width = |file| widgets::text_width(ui, &name(file)) + 2.0 * ui.spacing().button_padding.x + GAP;
        // The current file always has its tab.
        let mut room = ui.available_width() - MENU_WIDTH - width(current);
        let (shown, others): (Vec<_>, Vec<_>) = files.iter().copied().partition(|&file| {
            room -= if room < 0.0 || Arc::ptr_eq(file, current) { 0.0 } else { width(file) };
            room >= 0.0 || Arc::ptr_eq(file, current)
        });
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = GAP;
            shown.into_iter().for_each(|file| tab(ui, file));
            if !others.is_empty() {
                let face = egui::RichText::new(format!("{} more {}", others.len(), icons::DOWN)).weak();
                egui::Popup::menu(&ui.add(egui::Button::new(face).frame_when_inactive(false))).show(|ui| {
                    let list = egui::ScrollArea::vertical().max_height(400.0);
                    list.show(ui, |ui| others.into_iter().for_each(|file| tab(ui, file)));
                });
            }
        });
    });
    clicked
}
