//! egui's menus and folds, with the icon font's chevron in the place of its solid triangle.

use egui::collapsing_header::CollapsingState;
use egui::{Align2, ComboBox, FontId, Rect, Ui, WidgetInfo};

use crate::{icons, theme};

fn paint(ui: &Ui, area: Rect, icon: &str) {
    ui.painter().text(
        area.center(),
        Align2::CENTER_CENTER,
        icon,
        FontId::proportional(11.0),
        theme::palette(ui).weak,
    );
}

pub(crate) fn combo(name: &str) -> ComboBox<'static> {
    ComboBox::from_id_salt(name).icon(|ui, area, _, _| paint(ui, area, icons::DOWN))
}

/// The handle at the start of a header.
pub(crate) fn fold_handle(ui: &mut Ui, state: &mut CollapsingState, name: &str) {
    let gap = std::mem::replace(&mut ui.spacing_mut().item_spacing.x, 0.0);
    let handle = state.show_toggle_button(ui, |ui, openness, button| {
        paint(ui, button.rect, if openness > 0.5 { icons::DOWN } else { icons::RIGHT })
    });
    handle.widget_info(|| {
        WidgetInfo::selected(egui::Role::Button, true, state.is_open(), format!("Fold {name}"))
    });
    ui.spacing_mut().item_spacing.x = gap;
}
