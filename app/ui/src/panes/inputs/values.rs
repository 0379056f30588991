//! Editors for a buffer or an override, generated from its type.

use egui::collapsing_header::CollapsingState;
use egui::{DragValue, RichText, Ui};
use shaderscope_gpu::data::{self, Leaf, Number, Shape, View};
use shaderscope_gpu::{Input, InputKind, Origin, Scene, Source, Values};
use shaderscope_inspect::Choice;
use shaderscope_inspect::naga::ScalarKind;

use super::{origin_menu, row, source_items};
use crate::command::Command;
use crate::path_prompt::Purpose;
use crate::{theme, widgets};

const ELEMENTS_AT_ONCE: usize = 8;

pub(super) struct ValueEditor<'a> {
    pub(super) input: &'a Input,
    pub(super) values: &'a Values,
    pub(super) scene: &'a Scene,
    pub(super) commands: &'a mut Vec<Command>,
}

impl ValueEditor<'_> {
    pub(super) fn show(&mut self, ui: &mut Ui) {
        let (name, shape) = (&self.input.name, &self.values.data.shape);
        let offset = shape.unwritten_member().map_or(0, |only| only.offset);
        self.part(ui, name, &self.root(), shape.unwritten_member().map_or(shape, |only| &only.shape), offset);
    }

    /// The path of what the shader calls by the input's name.
    fn root(&self) -> String {
        let member = self.values.data.shape.unwritten_member();
        member.map_or(self.input.name.clone(), |only| format!("{}.{}", self.input.name, only.name))
    }

    fn part(&mut self, ui: &mut Ui, label: &str, path: &str, shape: &Shape, offset: usize) {
        let is_root = path == self.root();
        let name = RichText::new(label).monospace().color(if is_root {
            theme::palette(ui).strong
        } else {
            theme::palette(ui).text
        });
        let (leaf, starts_open) = match shape {
            Shape::Leaf(leaf) if leaf.columns == 1 => return self.vector(ui, name, path, *leaf, offset),
            Shape::Leaf(leaf) => (Some(*leaf), false),
            Shape::Struct { .. } => (None, !path.ends_with(']')),
            Shape::Array { .. } => (None, false),
        };
        let mut state =
            CollapsingState::load_with_default_open(ui.ctx(), ui.scope_id().with(path), starts_open);
        let header = ui.horizontal(|ui| {
            widgets::fold_handle(ui, &mut state, path);
            row(ui, name, &shape.type_name(), |ui| match leaf {
                Some(leaf) => self.origin(ui, path, leaf),
                None if is_root => self.whole_buffer_menu(ui, shape),
                None => {
                    _ = ui.add(egui::Label::new(RichText::new(shape.type_name()).small().weak()).truncate())
                }
            });
        });
        state.show_body_indented(&header.response, ui, |ui| match shape {
            Shape::Leaf(leaf) => self.numbers(ui, path, *leaf, offset),
            Shape::Struct { members, .. } => {
                members.iter().for_each(|member| {
                    self.part(
                        ui,
                        &member.name,
                        &format!("{path}.{}", member.name),
                        &member.shape,
                        offset + member.offset,
                    )
                });
            }
            Shape::Array { element, stride, length, .. } => {
                let first = first_element(ui, *length);
                for index in first..(first + ELEMENTS_AT_ONCE).min(*length) {
                    self.part(
                        ui,
                        &format!("[{index}]"),
                        &format!("{path}[{index}]"),
                        element,
                        offset + index * stride,
                    );
                }
            }
        });
    }

    fn whole_buffer_menu(&mut self, ui: &mut Ui, shape: &Shape) {
        let fed = self.scene.feed.get(&self.input.name).map(|output| format!("fed from {output}"));
        let file =
            self.scene.buffers.get(&self.input.name).map(|path| Origin::File(path.clone()).to_string());
        let button = egui::Button::new(
            RichText::new(fed.or(file).unwrap_or_else(|| shape.type_name())).small().weak(),
        );
        egui::Popup::menu(&ui.add(button.frame_when_inactive(false).truncate()))
            .show(|ui| source_items(ui, self.input, Purpose::Buffer, self.commands));
    }

    fn vector(&mut self, ui: &mut Ui, name: RichText, path: &str, leaf: Leaf, offset: usize) {
        row(ui, name, &leaf.type_name(), |ui| self.origin(ui, path, leaf));
        self.numbers(ui, path, leaf, offset);
    }

    fn origin(&mut self, ui: &mut Ui, path: &str, leaf: Leaf) {
        let origin = self.values.origin(path);
        origin_menu(ui, &origin, None, |ui| {
            if let Origin::Set { key } | Origin::Bound { key, .. } = origin.clone() {
                self.commands.extend(
                    ui.button(format!("Reset {key}"))
                        .clicked()
                        .then(|| Command::edit(move |scene| scene.unset(&key))),
                );
                ui.separator();
            }
            if matches!(self.input.kind, InputKind::Override(_)) {
                ui.weak("An override is compiled in, so it cannot follow a source.");
                return;
            }
            if path == self.root() {
                source_items(ui, self.input, Purpose::Buffer, self.commands);
            }
            ui.weak("Bind to");
            for &source in Source::ALL.iter().filter(|source| source.is_matrix() == (leaf.columns > 1)) {
                let path = path.to_owned();
                self.commands.extend(
                    ui.button(source.name())
                        .clicked()
                        .then(|| Command::edit(move |scene| scene.bind_to(&path, source))),
                );
            }
        });
    }

    fn numbers(&mut self, ui: &mut Ui, path: &str, leaf: Leaf, offset: usize) {
        let shape = Shape::Leaf(leaf);
        let mut bytes = self.values.data.bytes[offset..][..leaf.size()].to_vec();
        // The preview may be a frame behind the user's last edit.
        self.scene.set.get(path).inspect(|value| _ = data::encode(&shape, value, &mut bytes));
        let before = bytes.clone();
        let origin = self.values.origin(path);
        if origin == (Origin::Shader { is_known: false })
            && !ui.button("Computed by the shader. Set it").clicked()
        {
            return;
        }

        let looks_like_colour = ["color", "colour", "albedo", "tint", "diffuse", "ambient", "rgb"]
            .iter()
            .any(|word| path.to_lowercase().contains(word));
        let has_picker = looks_like_colour && leaf.is_float() && leaf.rows > 2 && leaf.columns == 1;
        // A matrix is laid out as in mathematics, and a vector in one line.
        let (lines, across) = if leaf.columns > 1 { (leaf.rows, leaf.columns) } else { (1, leaf.rows) };
        for line in 0..lines {
            ui.horizontal(|ui| {
                ui.spacing_mut().item_spacing.x = 3.0;
                if has_picker {
                    colour_picker(ui, leaf, &mut bytes);
                }
                let width = (ui.available_width() + 3.0) / across as f32 - 3.0;
                for place in 0..across {
                    let (column, row) = if leaf.columns > 1 { (place, line) } else { (0, place) };
                    if let Some(number) = number_editor(ui, path, leaf, leaf.read(&bytes, column, row), width)
                    {
                        leaf.write(&mut bytes, column, row, number);
                    }
                }
            });
        }
        if bytes != before || origin == (Origin::Shader { is_known: false }) {
            let (path, value) = (path.to_owned(), View { shape: &shape, bytes: &bytes }.to_value());
            self.commands.push(Command::edit(move |scene| scene.set_value(&path, value)));
        }
    }
}

fn first_element(ui: &mut Ui, length: usize) -> usize {
    let id = ui.scope_id().with("first element");
    let mut first =
        ui.data(|data| data.get_temp(id)).unwrap_or(0usize).min(length.saturating_sub(ELEMENTS_AT_ONCE));
    if length > ELEMENTS_AT_ONCE {
        ui.horizontal(|ui| {
            let label = ui.weak("From element");
            ui.add(DragValue::new(&mut first).range(0..=length - ELEMENTS_AT_ONCE)).labelled_by(label.id);
        });
        ui.data_mut(|data| data.insert_temp(id, first));
    }
    first
}

fn colour_picker(ui: &mut Ui, leaf: Leaf, bytes: &mut [u8]) {
    let mut colour = [0, 1, 2].map(|row| (leaf.read(bytes, 0, row).to_f64() * 255.0).round() as u8);
    let response = ui.color_edit_button_srgb(&mut colour);
    ui.ctx().accesskit_node_builder(response.id, |node| node.set_label("Pick a colour"));
    if response.changed() {
        (0..3).for_each(|row| leaf.write(bytes, 0, row, Number::Single(f32::from(colour[row]) / 255.0)));
    }
}

fn number_editor(ui: &mut Ui, path: &str, leaf: Leaf, number: Number, width: f32) -> Option<Number> {
    let mut value = number.to_f64();
    let response = if leaf.scalar.kind == ScalarKind::Bool {
        let mut is_set = value != 0.0;
        let response = ui.checkbox(&mut is_set, "");
        value = u8::from(is_set).into();
        response
    } else {
        let speed = if leaf.is_float() { (value.abs() * 0.005).max(0.002) } else { 0.15 };
        // Showing fewer digits than there are must not round the value itself.
        let field = DragValue::new(&mut value).speed(speed).max_decimals(if leaf.is_float() { 9 } else { 0 });
        let digits = ((width / 7.5) as usize).saturating_sub(1);
        let field = field.custom_formatter(move |_, _| match number.to_string() {
            exact if exact.len() <= digits || !leaf.is_float() => exact,
            _ if number.to_f64().abs() < 1e4 => {
                format!("{:.1$}", number.to_f64(), digits.saturating_sub(4).clamp(1, 3))
            }
            _ => format!("{:.1e}", number.to_f64()),
        });
        ui.add_sized([width, theme::TABLE_ROW], field).on_hover_text(number.to_string())
    };
    ui.ctx().accesskit_node_builder(response.id, |node| node.set_label(path));
    (response.changed() && value != number.to_f64()).then_some(Number::Double(if leaf.is_float() {
        value
    } else {
        value.round()
    }))
}
