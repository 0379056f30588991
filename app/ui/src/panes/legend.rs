//! The card on the preview that says what a map shows, with its histogram and its controls.

use egui::{DragValue, Frame, Label, Margin, Rect, RichText, Sense, Ui, WidgetInfo, pos2, vec2};
use shaderscope_gpu::{ALARM, Channels, Drawn, Field, Hit, Work};
use shaderscope_inspect::Choice;
use shaderscope_live::{Map, Mapped};

use super::View;
use crate::command::Command;
use crate::layout::Pane;
use crate::probing::Overlay;
use crate::{theme, widgets};

const WIDEST: f32 = 320.0;
const HISTOGRAM_HEIGHT: f32 = 18.0;
const RAMP_HEIGHT: f32 = 4.0;

fn colour([red, green, blue, _]: [u8; 4]) -> egui::Color32 {
    egui::Color32::from_rgb(red, green, blue)
}

/// Lies over the picture, since a change of the picture's size would restart a simulation.
pub(super) fn show(ui: &mut Ui, view: &mut View, overlay: Overlay) {
    let frame = Frame::new()
        .fill(theme::palette(ui).panel.gamma_multiply(0.93))
        .corner_radius(4)
        .inner_margin(Margin::symmetric(7, 4))
        .outer_margin(4);
    frame.show(ui, |ui| {
        ui.set_width(ui.available_width().min(WIDEST));
        ui.spacing_mut().item_spacing = vec2(3.0, 2.0);
        let probing = &view.playback.probing;
        match probing.map() {
            Some(Ok(map)) => match map.of {
                Mapped::Drawn(drawn) => scale(ui, view, map, drawn),
                Mapped::Faults => faults(ui, view),
            },
            Some(Err(cause)) => _ = ui.label(widgets::sentence(&cause.message)),
            None if overlay == Overlay::Selection && probing.selected.is_none() => {
                _ = ui.label("Select an expression to draw it")
            }
            None => _ = ui.weak("Probing…"),
        }
    });
}

fn faults(ui: &mut Ui, view: &mut View) {
    let findings = view.playback.probing.findings();
    if findings.is_empty() {
        return drop(ui.label("No NaN, infinity, undefined result or index out of bounds"));
    }
    ui.horizontal(|ui| {
        widgets::swatch(ui, colour(ALARM));
        let count: usize = findings.iter().map(|finding| finding.count).sum();
        let causes =
            if findings.len() == 1 { "1 cause".to_owned() } else { format!("{} causes", findings.len()) };
        ui.label(format!("Goes wrong {}, from", super::readings::times(count as u32)));
        view.commands.extend(ui.link(causes).clicked().then_some(Command::Show(Pane::Values)));
    });
}

fn scale(ui: &mut Ui, view: &mut View, map: &Map, drawn: Drawn) {
    let (probing, field) = (&view.playback.probing, &map.field);
    let channels = field.fitting(map.style.channels);
    ui.horizontal(|ui| {
        let Drawn::Value { node, .. } = drawn else {
            ui.label("Work:");
            for (work, label) in [(Work::Operations, "operations"), (Work::Iterations, "loop iterations")] {
                let is_chosen = ui.selectable_label(drawn == Drawn::Work(work), label).clicked();
                view.commands.extend(
                    is_chosen.then(|| Command::probe(move |probing| probing.show(Overlay::Work(work)))),
                );
            }
            return;
        };
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            ui.spacing_mut().button_padding.x = 3.0;
            let count = field.picture.components;
            let choices = Channels::ALL.iter().zip(["all", "x", "y", "z", "w"]).take(if count > 1 {
                count + 1
            } else {
                0
            });
            for (&choice, label) in choices.rev() {
                let is_chosen = ui.selectable_label(channels == choice, label).clicked();
                view.commands.extend(is_chosen.then(|| {
                    Command::probe(move |probing| {
                        (probing.style.channels, probing.style.range) = (choice, None)
                    })
                }));
            }
            if field.pieces.len() > 1 {
                let mut piece = probing.piece.min(field.pieces.len() - 1);
                let combo = egui::ComboBox::from_id_salt("piece").width(0.0).show_index(
                    ui,
                    &mut piece,
                    field.pieces.len(),
                    |index| &field.pieces[index],
                );
                view.commands
                    .extend(combo.changed().then(|| Command::probe(move |probing| probing.piece = piece)));
            }
            let text = view.document.shown.as_ref().map(|shader| shader.short_text(node)).unwrap_or_default();
            let title =
                Label::new(RichText::new(text).monospace().color(theme::palette(ui).strong)).truncate();
            ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| ui.add(title));
        });
    });
    let is_repeated = matches!(drawn, Drawn::Value { hit, .. } if hit != Hit::Last || field.most_hits > 1);
    if field.reached() == 0 {
        ui.weak("It is never reached");
    } else if field.is_mask {
        ui.weak("Light where true, dark where false");
    } else {
        histogram(ui, map, field.mapped_component(channels).is_some());
        range(ui, view, map);
    }
    if map.non_finite > 0 {
        ui.horizontal(|ui| {
            widgets::swatch(ui, colour(ALARM));
            ui.label(format!("NaN or infinity, {}", super::readings::times(map.non_finite as u32)));
        });
    }
    if is_repeated {
        ui.horizontal(|ui| hit_choice(ui, view, field.most_hits));
    }
}

fn histogram(ui: &mut Ui, map: &Map, is_mapped: bool) {
    let (area, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), HISTOGRAM_HEIGHT + RAMP_HEIGHT), Sense::hover());
    response.widget_info(|| {
        WidgetInfo::labeled(
            egui::Role::Image,
            true,
            format!("Histogram from {} to {}", map.range[0], map.range[1]),
        )
    });
    let (tallest, bars) =
        (map.histogram.iter().copied().max().unwrap_or(0).max(1), map.histogram.len() as f32);
    let (palette, floor) = (theme::palette(ui), area.bottom() - RAMP_HEIGHT);
    for (index, &count) in map.histogram.iter().enumerate() {
        let [left, right] = [index, index + 1].map(|edge| area.left() + area.width() * edge as f32 / bars);
        // The square root keeps a few odd values visible beside a common one.
        let height = ((count as f32 / tallest as f32).sqrt() * (HISTOGRAM_HEIGHT - 1.0)).ceil();
        ui.painter().rect_filled(
            Rect::from_min_max(pos2(left, floor - 1.0 - height), pos2(right, floor - 1.0)),
            0.0,
            palette.weak,
        );
        let level = (index as f32 + 0.5) / bars;
        let shade = if is_mapped {
            colour(Field::ramp(level))
        } else {
            egui::Color32::from_gray((level * 255.0) as u8)
        };
        ui.painter().rect_filled(
            Rect::from_min_max(pos2(left, floor), pos2(right, area.bottom())),
            0.0,
            shade,
        );
    }
}

fn range(ui: &mut Ui, view: &mut View, map: &Map) {
    let chosen = view.playback.probing.style.range;
    let mut range = chosen.unwrap_or(map.range);
    let speed = (range[1] - range[0]).abs().max(1e-3) / 200.0;
    let end = |ui: &mut Ui, value: &mut f32, label: &str| {
        let field = ui.add(
            DragValue::new(value)
                .speed(speed)
                .custom_formatter(|value, _| shaderscope_gpu::data::rounded(value, 4).to_string()),
        );
        ui.ctx().accesskit_node_builder(field.id, |node| node.set_label(label));
        field.changed()
    };
    let [low, high] = &mut range;
    let ((is_low_changed, is_reset), is_high_changed) = egui::Sides::new().show(
        ui,
        |ui| (end(ui, low, "Lowest"), chosen.is_some() && ui.button("Automatic").clicked()),
        |ui| end(ui, high, "Highest"),
    );
    if is_low_changed || is_high_changed || is_reset {
        view.commands.push(Command::probe(move |probing| probing.style.range = (!is_reset).then_some(range)));
    }
}

fn hit_choice(ui: &mut Ui, view: &mut View, most: u32) {
    let before = view.playback.probing.hit;
    let mut hit = before;
    ui.weak("Hit");
    ui.selectable_value(&mut hit, Hit::Nth(0), "first");
    ui.selectable_value(&mut hit, Hit::Last, "last");
    let mut number = if let Hit::Nth(index) = hit { index + 1 } else { most };
    let field = ui.add(DragValue::new(&mut number).range(1..=u32::MAX).speed(0.2));
    ui.ctx().accesskit_node_builder(field.id, |node| node.set_label("Which hit"));
    ui.weak(format!("of up to {most}"));
    let hit = if field.changed() { Hit::Nth(number.saturating_sub(1)) } else { hit };
    view.commands.extend((hit != before).then(|| Command::probe(move |probing| probing.hit = hit)));
}
