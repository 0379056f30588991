//! The menus: every action, and every pane.

use egui::{Button, Ui, WidgetInfo};

use crate::action::{self, Action, MENUS};
use crate::command::Command;
use crate::layout::{self, Pane};
use crate::presets::{GROUPS, Width};
use crate::settings::Settings;
use crate::{icons, theme};

const TICK_WIDTH: f32 = 14.0;

/// `is_on` answers for the actions that have a tick.
pub(crate) fn show(
    ui: &mut Ui,
    settings: &Settings,
    is_on: &dyn Fn(Action) -> Option<bool>,
    commands: &mut Vec<Command>,
) {
    let mut all = |ui: &mut Ui| {
        for menu in MENUS {
            ui.menu_button(menu.title, |ui| {
                grouped(ui, menu.groups, |ui, action: Action| {
                    let is_clicked = item(ui, action.label(), action.keys(ui.ctx()), is_on(action));
                    commands.extend(is_clicked.then_some(Command::Do(action)));
                })
            });
        }
        ui.menu_button("Panes", |ui| {
            grouped(ui, &GROUPS, |ui, pane: Pane| {
                let is_open = layout::is_open(settings.layout(), pane);
                if item(ui, pane.title(), action::spell(ui.ctx(), pane.shortcut()), Some(is_open)) {
                    commands.push(if is_open { Command::Hide(pane) } else { Command::Show(pane) });
                }
            })
        });
    };
    match settings.width {
        Width::Wide => all(ui),
        Width::Narrow => {
            let button = ui.menu_button(egui::RichText::new(icons::MENU).size(14.0), all).response;
            button.widget_info(|| WidgetInfo::labeled(egui::Role::Button, true, "Menu"));
        }
    }
}

fn grouped<T: Copy>(ui: &mut Ui, groups: &[&[T]], mut entry: impl FnMut(&mut Ui, T)) {
    ui.set_min_width(200.0);
    ui.spacing_mut().item_spacing.y = 2.0;
    egui::ScrollArea::vertical().max_height(ui.ctx().content_rect().height() - 60.0).show(ui, |ui| {
        for (index, group) in groups.iter().enumerate() {
            (index > 0).then(|| ui.separator());
            group.iter().for_each(|&member| entry(ui, member));
        }
    });
}

/// Returns whether it was clicked.
fn item(ui: &mut Ui, label: &str, keys: String, is_on: Option<bool>) -> bool {
    use egui::AtomExt;
    let tick = if is_on == Some(true) { icons::CHECK } else { "" };
    let tick =
        egui::RichText::new(tick).color(theme::palette(ui).accent).atom_size(egui::Vec2::splat(TICK_WIDTH));
    let response = ui.add(Button::new((tick, label)).shortcut_text(keys));
    response.widget_info(|| match is_on {
        Some(is_on) => WidgetInfo::selected(egui::Role::CheckBox, true, is_on, label),
        None => WidgetInfo::labeled(egui::Role::Button, true, label),
    });
    response.clicked()
}
