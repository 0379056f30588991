//! The window thread's CPU time for a frame, up to and including tessellation, on a large shader.

use std::time::Duration;

use eframe::App as _;
use egui::{Event, Key, Modifiers, PointerButton, Pos2, RawInput, Rect, vec2};
use shaderscope_ui::{App, Launch};

use crate::assets::ASSETS;
use crate::inputs::{self, Dialect, Shape};
use crate::measure::{Bench, ms, percentile, row, thread_cpu_time, wait_for};

const FRAME: Duration = Duration::from_micros(16_667);
const TARGET: Duration = Duration::from_millis(4);

struct Window {
    context: egui::Context,
    app: App,
    frames: u32,
    times: Vec<Duration>,
}

pub(crate) fn rows(bench: &Bench) {
    let path = bench.write("large.wgsl", &inputs::shader(Dialect::Wgsl, Shape::Library, 25_000));
    let context = egui::Context::default();
    let creation = eframe::CreationContext::_new_kittest(context.clone());
    let app = App::new(&creation, Launch { paths: vec![path], ..Launch::default() }, ASSETS).unwrap();
    let mut window = Window { context, app, frames: 0, times: Vec::new() };
    window.find("Picture");
    let panes = ["Source: ", "IR: ", "SPIR-V: ", "Expressions: "].map(|pane| window.find(pane));
    let filter = window.find("Filter");

    window.measure("scrolling", |window| {
        for at in panes {
            (0..120).for_each(|step| window.scroll(at, if step % 10 == 0 { 30_000.0 } else { 60.0 }));
        }
    });
    window.measure("selecting", |window| {
        for at in panes.iter().cycle().take(40) {
            window.scroll(*at, 7_000.0);
            (0..3).for_each(|step| window.click(*at + vec2(step as f32 * 20.0, step as f32 * 20.0)));
        }
    });
    window.click(filter);
    window.measure("filtering", |window| {
        window.type_and_erase(&["normalize", "look.tint", "vec4 step7", "a12"])
    });
    // Shows that the keys went to the filter.
    window.press(Event::Text("none-such".into()));
    window.find("No expressions");

    window.click(panes[2]);
    window.press(key(Modifiers::COMMAND, Key::F));
    window.find("Find in SPIR-V");
    window.measure("finding", |window| window.type_and_erase(&["normalize", "OpFMul %float", "a12"]));
    window.press(key(Modifiers::COMMAND, Key::G));
    window.press(Event::Text("step7".into()));
    window.find("%step7");
    (0..5).for_each(|_| window.press(key(Modifiers::NONE, Key::Backspace)));
    window.measure("going to a symbol", |window| window.type_and_erase(&["step70", "%float_1", "a12"]));
}

fn key(modifiers: Modifiers, key: Key) -> Event {
    Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers }
}

impl Window {
    fn measure(&mut self, activity: &str, act: impl FnOnce(&mut Self)) {
        self.times.clear();
        act(self);
        let [usual, slow] = [50, 99].map(|percent| percentile(percent, self.times.iter().copied()));
        let what = format!("A frame while {activity}, 25,000 lines, 99th percentile");
        row(&what, &format!("{} (median {})", ms(slow), ms(usual)), "4 ms", slow <= TARGET);
    }

    fn frame(&mut self, events: Vec<Event>) -> egui::PlatformOutput {
        self.frames += 1;
        let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, vec2(1280.0, 800.0)));
        let time = Some((FRAME * self.frames).as_secs_f64());
        let started = thread_cpu_time();
        let input = RawInput { screen_rect, time, events, ..RawInput::default() };
        let mut output = self.context.run_ui(input, |ui| self.app.ui(ui, &mut eframe::Frame::_new_kittest()));
        self.context.tessellate(std::mem::take(&mut output.shapes), output.pixels_per_point);
        self.times.push(thread_cpu_time() - started);
        output.textures_delta.clear();
        output.platform_output
    }

    /// A point in the middle one of the widgets whose label starts so.
    fn find(&mut self, label: &str) -> Pos2 {
        self.context.enable_accesskit();
        let found = wait_for(label, || {
            let nodes = self.frame(Vec::new()).accesskit_update?.nodes.into_iter().map(|(_, node)| node);
            let wanted = nodes
                .filter(|node| node.label().or(node.value()).is_some_and(|text| text.starts_with(label)));
            let mut bounds: Vec<_> = wanted.filter_map(|node| node.bounds()).collect();
            bounds.sort_by(|a, b| a.y0.total_cmp(&b.y0));
            bounds
                .get(bounds.len() / 2)
                .map(|bounds| Pos2::new(bounds.x0 as f32 + 50.0, bounds.y0 as f32 + 8.0))
        });
        self.context.disable_accesskit();
        found
    }

    fn scroll(&mut self, at: Pos2, points: f32) {
        let (unit, source) = (egui::MouseWheelUnit::Point, egui::MouseWheelSource::Trackpad);
        let (phase, delta) = (egui::TouchPhase::Move, vec2(0.0, -points));
        let wheel = Event::MouseWheel { unit, delta, phase, source, modifiers: Modifiers::NONE };
        self.frame(vec![Event::PointerMoved(at), wheel]);
    }

    fn click(&mut self, pos: Pos2) {
        let button = |pressed| Event::PointerButton {
            pos,
            button: PointerButton::Primary,
            pressed,
            modifiers: Modifiers::NONE,
        };
        for events in [vec![Event::PointerMoved(pos)], vec![button(true)], vec![button(false)], Vec::new()] {
            self.frame(events);
        }
        // Otherwise the next would be a double click.
        self.frames += 60;
    }

    fn type_and_erase(&mut self, words: &[&str]) {
        for word in words {
            word.chars().for_each(|letter| self.press(Event::Text(letter.into())));
            word.chars().for_each(|_| self.press(key(Modifiers::NONE, Key::Backspace)));
        }
    }

    /// At the pace of fast typing, so that work on other threads lands in between.
    fn press(&mut self, key: Event) {
        for events in [vec![key], Vec::new(), Vec::new(), Vec::new()] {
            self.frame(events);
            std::thread::sleep(FRAME);
        }
    }
}
