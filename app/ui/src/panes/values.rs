//! The pinned invocation: which it is, its steps, and every value of the selected expression. And the faults.

use std::sync::Arc;

use egui::{DragValue, Label, RichText, Ui};
use shaderscope_gpu::{Hit, Pin, Setup, Trace};
use shaderscope_inspect::{Inspection, Selection};
use shaderscope_live::{Invocation, Series};

use super::plot::Plot;
use super::readings::{Readings, times};
use super::{View, problems};
use crate::command::{Action, Command};
use crate::probing::Overlay;
use crate::{icons, theme, widgets};

const ROWS_OF_VALUES: f32 = 8.5;

#[derive(Default)]
pub(super) struct ValuesPane {
    /// Which component of a vector is plotted.
    component: usize,
}

fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(theme::GAP);
    ui.label(RichText::new(text).font(theme::strong_font()));
}

/// One pin of each kind that the pipeline has.
fn first_pins(setup: &Setup, size: [u32; 2]) -> impl Iterator<Item = Pin> {
    let has = |stage| setup.entries.iter().any(|entry| entry.stage == stage && entry.file.is_some());
    let pins = [
        ("fragment", Pin::Pixel(size.map(|side| side / 2))),
        ("vertex", Pin::Vertex([0; 2])),
        ("compute", Pin::Invocation([0; 3])),
    ];
    pins.into_iter().filter_map(move |(stage, pin)| has(stage).then_some(pin))
}

/// What a key pins.
pub(crate) fn first_pin(playback: &crate::playback::Playback) -> Option<Pin> {
    first_pins(&playback.shown.as_ref()?.setup, playback.size).next()
}

impl ValuesPane {
    pub(super) fn show(&mut self, ui: &mut Ui, view: &mut View, shader: &Arc<Inspection>) {
        (view.demand.setup, view.demand.values.series) = (true, true);
        let (playback, probing) = (view.playback, &view.playback.probing);
        let Some(shown) = playback.shown.as_ref().filter(|_| playback.error.is_none()) else {
            return widgets::empty(ui, "No values", "They come from the preview, which is not running.");
        };
        pin_row(ui, view, &shown.setup);
        match (probing.pin, probing.pinned(), Readings::of(view)) {
            (None, ..) if probing.overlay == Some(Overlay::Faults) => {}
            (None, ..) => {
                _ = ui
                    .weak("Pin one, or click the picture, to see its values in the source and in the table.")
            }
            (_, _, Some(readings)) => {
                steps(ui, view, readings.invocation, shader);
                match &readings.invocation.series {
                    Some(series) => self.series(ui, view, &readings, series, shader),
                    None => _ = ui.weak("Select an expression to see each of its values."),
                }
            }
            (_, Some(Err(cause)), _) => _ = ui.label(widgets::sentence(&cause.message)),
            _ => _ = ui.weak("Probing…"),
        }
        faults(ui, view);
    }

    fn series(
        &mut self,
        ui: &mut Ui,
        view: &mut View,
        readings: &Readings,
        Series { node, hits, values }: &Series,
        shader: &Inspection,
    ) {
        ui.add_space(theme::GAP);
        ui.add(
            Label::new(RichText::new(shader.short_text(*node)).monospace().color(theme::palette(ui).strong))
                .truncate(),
        );
        match (&values[..], hits) {
            (_, 0) => return drop(ui.weak("Did not run")),
            ([], _) => return drop(ui.weak(format!("Ran {}, and has no value to show", times(*hits)))),
            ([value], 1) => {
                return drop(ui.horizontal_wrapped(|ui| readings.value(ui, value, egui::TextWrapMode::Wrap)));
            }
            _ => {}
        }
        let components = values[0].components().map_or(0, |components| components.len());
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            let listed = if values.len() < *hits as usize {
                format!(". The first {} are listed", values.len())
            } else {
                String::new()
            };
            ui.weak(format!("Ran {}{listed}", times(*hits)));
            ui.add_space(theme::GAP);
            for (index, name) in
                ["x", "y", "z", "w"].into_iter().enumerate().take(if components > 1 { components } else { 0 })
            {
                ui.selectable_value(&mut self.component, index, name);
            }
        });
        let component = |index: usize| {
            values[index].components().and_then(|all| all.get(self.component).or(all.first()).copied())
        };
        let plotted = Plot::new(values.len(), |index| component(index).unwrap_or(f64::NAN)).show(ui);

        let mut chosen = plotted;
        let row = theme::CODE_ROW;
        ui.spacing_mut().item_spacing.y = 0.0;
        let mut list = egui::ScrollArea::vertical()
            .id_salt("hits")
            .max_height(row * ROWS_OF_VALUES)
            .min_scrolled_height(row * 3.5)
            .auto_shrink([false, true]);
        if let Some(index) = plotted {
            list = list.vertical_scroll_offset((index as f32 - 1.0).max(0.0) * row);
        }
        list.show_rows(ui, row, values.len(), |ui, rows| {
            ui.spacing_mut().interact_size.y = row;
            for index in rows {
                ui.horizontal(|ui| {
                    let number = RichText::new(format!("{:>1$}", index + 1, values.len().to_string().len()))
                        .monospace()
                        .weak();
                    ui.spacing_mut().button_padding.y = 0.0;
                    let button =
                        ui.selectable_label(view.playback.probing.hit == Hit::Nth(index as u32), number);
                    chosen = chosen.or(button.on_hover_text("Draw this hit").clicked().then_some(index));
                    readings.value(ui, &values[index], egui::TextWrapMode::Truncate);
                });
            }
        });
        ui.spacing_mut().item_spacing.y = 4.0;
        view.commands.extend(chosen.map(|index| {
            Command::probe(move |probing| {
                probing.hit = Hit::Nth(index as u32);
                probing.overlay = plotted.map_or(Some(Overlay::Selection), |_| probing.overlay);
            })
        }));
    }
}

fn pin_row(ui: &mut Ui, view: &mut View, setup: &Setup) {
    let before = view.playback.probing.pin;
    let mut pin = before;
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        for first in first_pins(setup, view.playback.size) {
            let is_current = pin.is_some_and(|pin| pin.kind() == first.kind());
            let name = first.kind().trim_start_matches("compute ");
            let button = if pin.is_some() {
                ui.selectable_label(is_current, widgets::sentence(name))
            } else {
                ui.button(format!("Pin {} {name}", if name == "invocation" { "an" } else { "a" }))
            };
            if button.clicked() && !is_current {
                pin = Some(first);
            }
        }
        let (numbers, names): (&mut [u32], &[&str]) = match &mut pin {
            None => return,
            Some(Pin::Pixel(numbers)) => (numbers, &["x", "y"]),
            Some(Pin::Vertex(numbers)) if setup.draw.as_ref().is_some_and(|draw| draw.instances > 1) => {
                (numbers, &["index", "instance"])
            }
            Some(Pin::Vertex(numbers)) => (numbers, &["index"]),
            Some(Pin::Invocation(numbers)) => (numbers, &["x", "y", "z"]),
        };
        ui.add_space(4.0);
        for (number, name) in numbers.iter_mut().zip(names) {
            let field = ui.add(DragValue::new(number).speed(0.25).prefix(format!("{name} ")));
            ui.ctx().accesskit_node_builder(field.id, |node| node.set_label(format!("Pinned {name}")));
        }
        view.commands.extend(widgets::action_button(ui, icons::UNPIN, Action::TogglePin));
    });
    view.commands.extend((pin != before).then(|| Command::probe(move |probing| probing.set_pin(pin))));
}

fn steps(ui: &mut Ui, view: &mut View, invocation: &Invocation, shader: &Inspection) {
    let Invocation { stage, operations, iterations, is_discarded, step, .. } = invocation;
    let loops = if *iterations > 0 { format!(", {iterations} loop iterations") } else { String::new() };
    ui.weak(format!(
        "{}: {operations} operations{loops}{}",
        stage.name(),
        if *is_discarded { ", then discarded" } else { "" }
    ));
    if invocation.has_stopped_loop {
        ui.colored_label(
            theme::palette(ui).warning,
            "A loop had to be stopped, so the values after it are not real.",
        );
    }
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        let Some((_, trace)) = step else {
            return view
                .commands
                .extend(widgets::for_action(ui.button("Step through it"), Action::NextStatement));
        };
        view.commands.extend(widgets::action_button(ui, icons::LEFT, Action::PreviousStatement));
        view.commands.extend(widgets::action_button(ui, icons::RIGHT, Action::NextStatement));
        let count = trace.steps.len();
        let mut number = view.playback.probing.step.unwrap_or(0).min(count - 1) + 1;
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            let is_stopped = widgets::icon_button(ui, icons::CLOSE, "Stop stepping").clicked();
            let label = ui.weak(format!(" {number} of {count}{}", if trace.is_complete { "" } else { "+" }));
            ui.spacing_mut().slider_width = (ui.available_width() - 6.0).max(20.0);
            let is_moved = ui
                .add(egui::Slider::new(&mut number, 1..=count).show_value(false))
                .labelled_by(label.id)
                .changed();
            view.commands
                .extend((is_stopped || is_moved).then(|| {
                    Command::probe(move |probing| probing.step = (!is_stopped).then(|| number - 1))
                }));
        });
    });
    step.iter().for_each(|(step, trace)| call_stack(ui, view, invocation, trace, *step, shader));
}

fn call_stack(
    ui: &mut Ui,
    view: &mut View,
    invocation: &Invocation,
    trace: &Trace,
    step: usize,
    shader: &Inspection,
) {
    for step in trace.stack(step).map(|index| &trace.steps[index]) {
        ui.horizontal(|ui| {
            let function =
                step.node.function().map(|id| invocation.stage.function_name(id)).unwrap_or_default();
            let line = shader
                .locate(step.node)
                .map(|location| format!(":{}", location.start().line))
                .unwrap_or_default();
            let link = ui.link(RichText::new(format!("{function}{line}")).monospace());
            view.commands
                .extend(link.clicked().then(|| Command::Select(Selection::of_node(shader, step.node), None)));
            ui.add(Label::new(RichText::new(step.text(shader)).monospace().weak()).truncate());
        });
    }
}

fn faults(ui: &mut Ui, view: &mut View) {
    let probing = &view.playback.probing;
    if probing.overlay != Some(Overlay::Faults) {
        ui.add_space(theme::GAP);
        return view
            .commands
            .extend(widgets::for_action(ui.button(Action::FindFaults.label()), Action::FindFaults));
    }
    heading(ui, "What goes wrong first");
    match probing.map() {
        None => _ = ui.weak("Probing…"),
        Some(Err(cause)) => _ = ui.label(widgets::sentence(&cause.message)),
        Some(Ok(_)) if probing.findings().is_empty() => _ = ui.weak("Nothing, in this frame."),
        Some(Ok(_)) => {}
    }
    for finding in probing.findings() {
        let (problem, example) = (&finding.diagnostic, finding.example);
        let entry = problems::entry(
            ui,
            theme::palette(ui).severity(problem.severity),
            &problem.message,
            "",
            problem.location.as_ref(),
        );
        let is_pinned =
            ui.horizontal(|ui| ui.button(format!("{} Pin {example}", icons::PIN)).clicked()).inner;
        view.commands
            .extend(is_pinned.then(|| Command::probe(move |probing| probing.set_pin(Some(example)))));
        view.commands
            .extend(problem.location.clone().filter(|_| is_pinned || entry.clicked()).map(Command::GoTo));
    }
}
