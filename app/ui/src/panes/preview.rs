//! The picture, with its clock, its tone controls and the value under the cursor.

use egui::{
    Align2, Color32, DragValue, Frame, Margin, PointerButton, Pos2, Rect, Response, Sense, TextureOptions,
    Ui, Vec2, WidgetInfo, pos2, vec2,
};
use shaderscope_gpu::{Channels, Colour, Difference, Mouse, Picture, Pin, Setup, Tone};
use shaderscope_inspect::Choice;
use shaderscope_inspect::Severity;
use shaderscope_live::Shown;

use super::View;
use crate::command::{Action, Command};
use crate::image::Image;
use crate::playback::Playback;
use crate::probing::Overlay;
use crate::reader::{Request, Use};
use crate::{icons, theme, widgets};

const DEEPEST_ZOOM: f32 = 256.0;
/// The scrubber grows by this many seconds at a time.
const SCRUB_STEP: f64 = 30.0;

pub(crate) struct PreviewPane {
    channels: Channels,
    range: Option<[f32; 2]>,
    /// While the picture is a difference, which is stretched up to this.
    largest_difference: Option<f32>,
    zoom: f32,
    /// The point of the picture, in fractions of it, that is at the middle of the pane.
    centre: Vec2,
    scrub_end: f64,
    /// As of the last frame.
    legend_height: f32,
    uploaded: Option<(Image, egui::TextureHandle)>,
}

impl Default for PreviewPane {
    fn default() -> Self {
        Self {
            channels: Channels::Rgb,
            range: None,
            largest_difference: None,
            zoom: 1.0,
            centre: Vec2::splat(0.5),
            scrub_end: SCRUB_STEP,
            legend_height: 0.0,
            uploaded: None,
        }
    }
}

impl PreviewPane {
    pub(crate) fn image(&self, playback: &Playback) -> Option<Image> {
        let frame = || {
            playback
                .picture()
                .map(|(shown, picture)| Image::Frame(picture.clone(), self.tone(picture, &shown.setup)))
        };
        playback.probing.shown_map().cloned().map(Image::Map).or_else(frame)
    }

    fn tone(&self, picture: &Picture, setup: &Setup) -> Tone {
        let stretched =
            self.largest_difference.filter(|&largest| largest > 0.0).map(|largest| [0.0, largest]);
        Tone {
            channels: self.channels,
            range: self.range.or(stretched).unwrap_or_else(|| picture.natural_range()),
            colour: setup.colour,
        }
    }

    pub(super) fn show_tools(&mut self, ui: &mut Ui, view: &mut View) {
        let overlay = view.playback.probing.overlay.map(Overlay::action);
        for (icon, action) in [
            (icons::FIRE, Action::ToggleHeat),
            (icons::BUG, Action::FindFaults),
            (icons::CROSSHAIR, Action::DrawSelection),
        ] {
            view.commands.extend(widgets::action_toggle(ui, icon, action, overlay == Some(action)));
        }
        let Some((shown, picture)) = view.playback.picture().filter(|_| overlay.is_none()) else { return };
        let is_changed = self.channels != Channels::Rgb || self.range.is_some();
        let button = widgets::icon_toggle(ui, icons::SLIDERS, "Output, channels and range", is_changed);
        let popup = egui::Popup::from_toggle_button_response(&button)
            .close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside);
        popup.show(|ui| {
            egui::Grid::new("tone").num_columns(2).show(ui, |ui| self.tone_controls(ui, view, shown, picture))
        });
        let shows_difference = view.playback.shows_difference;
        if shows_difference || view.document.revisions_to_compare().is_some() {
            view.commands.extend(widgets::action_toggle(
                ui,
                icons::DIFFERENCE,
                Action::ToggleDifference,
                shows_difference,
            ));
        }
        if self.zoom > 1.0 && widgets::icon_button(ui, icons::FIT, "Fit the picture").clicked() {
            self.zoom = 1.0;
        }
    }

    fn tone_controls(&mut self, ui: &mut Ui, view: &mut View, shown: &Shown, picture: &Picture) {
        ui.weak("Output");
        ui.vertical(|ui| {
            for name in &shown.setup.outputs {
                let label =
                    if name.parse::<u32>().is_ok() { format!("location {name}") } else { name.clone() };
                if ui.selectable_label(shown.setup.output.as_ref() == Some(name), label).clicked() {
                    let name = name.clone();
                    view.commands.push(Command::edit(|scene| scene.pipeline.output = Some(name)));
                }
            }
        });
        ui.end_row();
        ui.weak("Channels");
        ui.horizontal(|ui| {
            Channels::ALL
                .iter()
                .for_each(|&channels| _ = ui.selectable_value(&mut self.channels, channels, channels.name()))
        });
        ui.end_row();
        let label = ui.weak("Range");
        ui.horizontal(|ui| {
            let mut range = self.tone(picture, &shown.setup).range;
            let speed = (range[1] - range[0]).abs().max(1e-3) / 200.0;
            if range
                .each_mut()
                .map(|end| ui.add(DragValue::new(end).speed(speed)).labelled_by(label.id).changed())
                .contains(&true)
            {
                self.range = Some(range);
            }
            if ui.button("Fit").clicked() {
                self.range = Some(picture.extremes(self.channels));
            }
            self.range.take_if(|_| ui.button("Reset").clicked());
        });
        ui.end_row();
        ui.weak("Colours are");
        ui.horizontal(|ui| {
            for (colour, label) in [(Colour::Encoded, "sRGB already"), (Colour::Linear, "linear")] {
                let is_chosen = ui.selectable_label(shown.setup.colour == colour, label).clicked();
                view.commands
                    .extend(is_chosen.then(|| Command::edit(move |scene| scene.colour = Some(colour))));
            }
        });
    }

    pub(super) fn transport(&mut self, ui: &mut Ui, view: &mut View) {
        let playback = view.playback;
        let frame = Frame::new().inner_margin(Margin::symmetric(4, 3));
        egui::Panel::bottom("transport").frame(frame).show_separator_line(false).show(ui, |ui| {
            ui.horizontal(|ui| {
                ui.spacing_mut().item_spacing.x = 2.0;
                let is_animated = playback.is_animated();
                ui.add_enabled_ui(is_animated, |ui| {
                    let play = if playback.is_playing && is_animated { icons::PAUSE } else { icons::PLAY };
                    for (icon, action) in [
                        (icons::REWIND, Action::Rewind),
                        (play, Action::PlayOrPause),
                        (icons::STEP, Action::Step),
                    ] {
                        view.commands.extend(widgets::action_button(ui, icon, action));
                    }
                });
                ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                    ui.spacing_mut().item_spacing.x = theme::GAP;
                    ui.add_space(4.0);
                    if let Some(time) = playback.shown.as_ref().and_then(|shown| shown.gpu_time) {
                        let text = egui::RichText::new(format!("{:5.1} ms", time.as_secs_f64() * 1e3))
                            .monospace()
                            .weak();
                        ui.label(text)
                            .on_hover_text("GPU time of the last frame, with the loop budget compiled in");
                    }
                    if is_animated {
                        self.scrubber(ui, view)
                    } else {
                        _ = ui.add(
                            egui::Label::new(egui::RichText::new("Nothing here follows time").weak())
                                .truncate(),
                        )
                    }
                });
            });
        });
    }

    fn scrubber(&mut self, ui: &mut Ui, view: &mut View) {
        let mut time = view.playback.time;
        if !ui.input(|input| input.pointer.any_down()) {
            self.scrub_end = ((time / SCRUB_STEP).floor() + 1.0) * SCRUB_STEP;
        }
        let field = ui.add(DragValue::new(&mut time).speed(0.02).fixed_decimals(2).suffix(" s"));
        ui.spacing_mut().slider_width = (ui.available_width() - 4.0).max(20.0);
        let slider = ui.add(
            egui::Slider::new(&mut time, 0.0..=self.scrub_end)
                .show_value(false)
                .clamping(egui::SliderClamping::Never),
        );
        for response in [field, slider] {
            ui.ctx().accesskit_node_builder(response.id, |node| node.set_label("Time"));
            view.demand.time =
                view.demand.time.or((response.changed() || response.dragged()).then_some(time));
        }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, view: &mut View) {
        self.transport(ui, view);
        view.commands
            .extend((view.cue.request == Some(Request::Copy)).then_some(Command::Read(Use::Copy(None))));
        let (area, playback) = (ui.available_rect_before_wrap(), view.playback);
        view.demand.size = Some((area.size() * ui.pixels_per_point()).round().max(Vec2::ONE).to_pos2())
            .map(|size| [size.x as u32, size.y as u32]);
        self.largest_difference = playback.difference().map(|difference| difference.largest);
        let Some((shown, image)) = playback.shown.as_ref().zip(self.image(playback)) else {
            return match &playback.error {
                None if let Some(overlay) = playback.probing.overlay => {
                    super::legend::show(ui, view, overlay)
                }
                Some(error) => widgets::empty(
                    ui,
                    "No preview",
                    &widgets::sentence(error.message.lines().next().unwrap_or_default()),
                ),
                None => widgets::empty(ui, "Drawing…", ""),
            };
        };

        let picture = image.picture();
        let response = ui.interact(area, ui.scope_id().with("picture"), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(egui::Role::Image, true, "Picture"));
        let pixels = vec2(picture.size[0] as f32, picture.size[1] as f32);
        // A map of invocations is scaled anyway, so it keeps clear of its legend.
        let is_dispatch = matches!(image.pin_at([0; 2]), Pin::Invocation(_));
        let room = area.with_min_y(
            area.top() + if is_dispatch { self.legend_height.min(area.height() / 2.0) } else { 0.0 },
        );
        let fitted = pixels * (room.size() / pixels).min_elem();
        // A texture of one row would be too thin to see.
        let fitted = fitted.max(vec2(0.0, 24.0));
        self.navigate(ui, &response, view, &shown.setup, fitted);
        let rect = Rect::from_min_size(room.center() - self.centre * fitted * self.zoom, fitted * self.zoom);
        let is_outdated = view.document.is_stale || playback.error.is_some();
        let painter = ui.painter_at(area);
        chequer(&painter, area.intersect(rect), theme::palette(ui));
        let tint = if is_outdated { Color32::from_gray(150) } else { Color32::WHITE };
        painter.image(self.texture(ui, &image), rect, Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)), tint);

        if let Some([x, y]) = playback.probing.pin.and_then(|pin| image.place_of(pin)) {
            let size = rect.size() / pixels;
            mark_pin(
                &painter,
                Rect::from_min_size(rect.min + vec2(x as f32, y as f32) * size, size),
                theme::palette(ui),
            );
        }
        // Made before the caption, whose coming and going would change the ids of its widgets.
        let mut over = ui.new_child(egui::UiBuilder::new().max_rect(area));
        over.spacing_mut().item_spacing.y = 0.0;

        let fraction = |position: Pos2| (position - rect.min) / rect.size();
        if let Some(position) = response
            .interact_pointer_pos()
            .or(response.hover_pos())
            .filter(|&position| rect.contains(position))
        {
            let pressed_at = ui
                .input(|input| input.pointer.press_origin())
                .filter(|_| response.is_pointer_button_down_on());
            view.demand.mouse = Some(Mouse {
                position: fraction(position).into(),
                pressed_at: pressed_at.map(|at| fraction(at).into()),
                last_drag: None,
            });
            let texel = (fraction(position) * pixels).floor().min(pixels - Vec2::ONE);
            if rect.width() / pixels.x > 6.0 {
                let outline =
                    Rect::from_min_size(rect.min + texel * rect.size() / pixels, rect.size() / pixels);
                painter.rect_stroke(
                    outline,
                    0.0,
                    (1.5, theme::palette(ui).accent),
                    egui::StrokeKind::Outside,
                );
            }
            let texel = [texel.x as u32, texel.y as u32];
            caption(ui, area, Align2::LEFT_BOTTOM, image.readout(texel));
            // A shader that follows the mouse has its own use for the first button.
            if response.secondary_clicked() || response.clicked() && !shown.setup.uses_mouse {
                let pin = image.pin_at(texel);
                view.commands.push(Command::probe(move |probing| probing.set_pin(Some(pin))));
            }
        } else if playback.coarseness > 1 {
            caption(
                ui,
                area,
                Align2::LEFT_BOTTOM,
                format!("Slow shader: 1/{} resolution until paused", playback.coarseness),
            );
        }

        if view.document.is_stale {
            widgets::stale_banner(&mut over);
        }
        if playback.shows_difference {
            widgets::banner(&mut over, icons::NOTE, theme::palette(ui).text, &describe_difference(view));
        }
        let worst = playback.diagnostics().iter().max_by_key(|problem| problem.severity);
        if let Some(problem) =
            worst.filter(|problem| problem.severity > Severity::Note || !view.document.is_stale)
            && widgets::problem_banner(&mut over, problem).clicked()
        {
            view.commands.extend(problem.location.clone().map(Command::GoTo));
        }
        playback
            .probing
            .overlay
            .into_iter()
            .for_each(|overlay| super::legend::show(&mut over, view, overlay));
        let height = over.min_rect().height();
        if std::mem::replace(&mut self.legend_height, height) != height && is_dispatch {
            ui.ctx().request_repaint();
        }
    }

    /// The plain drag and wheel move the camera if there is one, and otherwise the picture.
    fn navigate(&mut self, ui: &Ui, response: &Response, view: &mut View, setup: &Setup, fitted: Vec2) {
        let (wheel, pinch) = ui.input(|input| {
            if response.hovered() { (input.smooth_scroll_delta.y, input.zoom_delta()) } else { (0.0, 1.0) }
        });
        let (drag, wheel) = (response.drag_delta(), (wheel / 240.0).exp());
        let orbits = setup.uses_camera && response.dragged_by(PointerButton::Primary);
        if orbits && drag != Vec2::ZERO {
            view.commands.push(Command::edit(move |scene| {
                scene.camera.orbit(f64::from(-drag.x) * 0.5, f64::from(drag.y) * 0.5)
            }));
        }
        if setup.uses_camera && wheel != 1.0 {
            view.commands.push(Command::edit(move |scene| scene.camera.approach(wheel.into())));
        }

        let from_middle =
            response.hover_pos().map_or(Vec2::ZERO, |position| position - response.rect.center()) / fitted;
        let zoom = if response.double_clicked() {
            1.0
        } else {
            self.zoom * pinch * if setup.uses_camera { 1.0 } else { wheel }
        };
        let zoom = zoom.clamp(1.0, DEEPEST_ZOOM);
        self.centre += from_middle / self.zoom - from_middle / zoom;
        if !(orbits || setup.uses_mouse && response.dragged_by(PointerButton::Primary)) {
            self.centre -= drag / fitted / zoom;
        }
        let margin = Vec2::splat(0.5 / zoom);
        (self.zoom, self.centre) = (zoom, self.centre.clamp(margin, Vec2::ONE - margin));
    }

    fn texture(&mut self, ui: &Ui, image: &Image) -> egui::TextureId {
        self.uploaded.take_if(|(old, _)| old != image);
        let upload =
            || (image.clone(), ui.ctx().load_texture("preview", image.for_egui(), TextureOptions::NEAREST));
        self.uploaded.get_or_insert_with(upload).1.id()
    }
}

/// Dark under light, so that it shows on any picture.
fn mark_pin(painter: &egui::Painter, texel: Rect, palette: &theme::Palette) {
    let ring = Rect::from_center_size(texel.center(), texel.size().max(Vec2::splat(7.0)));
    for (width, colour) in
        [(3.5, Color32::from_black_alpha(200)), (1.5, palette.accent.lerp_to_gamma(Color32::WHITE, 0.5))]
    {
        painter.rect_stroke(ring, 0.0, (width, colour), egui::StrokeKind::Middle);
        for direction in [Vec2::LEFT, Vec2::RIGHT, Vec2::UP, Vec2::DOWN] {
            let edge = ring.center() + direction * ring.size() / 2.0;
            painter.line_segment([edge, edge + direction * 6.0], (width, colour));
        }
    }
}

fn describe_difference(view: &View) -> String {
    let baseline = format!("the {} revision", view.document.baseline_name());
    match (&view.playback.comparison, view.playback.difference()) {
        _ if view.document.revisions_to_compare().is_none() => {
            "The next save will show its difference here".to_owned()
        }
        (_, Some(Difference { differing: 0, .. })) => format!("No pixel differs from {baseline}"),
        (_, Some(Difference { picture, differing, largest })) => {
            let [width, height] = picture.size;
            let largest = shaderscope_gpu::data::rounded((*largest).into(), 3);
            format!("{differing} of {} pixels differ from {baseline}, by up to {largest}", width * height)
        }
        (Some(Err(cause)), _) => format!("No difference, since {baseline} does not run: {}", cause.message),
        (Some(Ok(_)), _) => format!("No difference, since {baseline} has no picture of this size and kind"),
        (None, _) => format!("Drawing {baseline}…"),
    }
}

fn caption(ui: &mut Ui, area: Rect, corner: Align2, text: String) {
    let layout = egui::Layout::bottom_up(corner.x());
    let mut over = ui.new_child(egui::UiBuilder::new().max_rect(area.shrink(6.0)).layout(layout));
    let frame = Frame::new()
        .fill(theme::palette(ui).panel.gamma_multiply(0.9))
        .corner_radius(4)
        .inner_margin(Margin::symmetric(6, 3));
    frame.show(&mut over, |ui| ui.monospace(text));
}

/// Shows through wherever nothing was drawn.
fn chequer(painter: &egui::Painter, area: Rect, palette: &theme::Palette) {
    const SQUARE: f32 = 16.0;
    let squares = (area.size() / SQUARE).ceil();
    for (row, column) in (0..squares.y as u32)
        .flat_map(|row| (row % 2..squares.x as u32).step_by(2).map(move |column| (row, column)))
    {
        let square =
            Rect::from_min_size(area.min + vec2(column as f32, row as f32) * SQUARE, Vec2::splat(SQUARE));
        painter.rect_filled(square.intersect(area), 0.0, palette.panel.lerp_to_gamma(palette.header, 0.6));
    }
}
