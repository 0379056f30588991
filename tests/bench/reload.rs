//! From writing a file to holding all that the text panes show, through the window's own watcher and compiler.

use std::sync::mpsc;
use std::time::Duration;

use shaderscope_gpu::Scene;
use shaderscope_inspect::{InMemory, Options};
use shaderscope_live::{Compiler, Event};

use crate::inputs::{self, Dialect, Shape};
use crate::measure::{Bench, elapsed, median, ms, speed_row, time_row};

const BETWEEN_SAVES: Duration = Duration::from_millis(20);

pub(crate) fn rows(bench: &Bench) {
    let reload = |dialect: Dialect, lines, saves| {
        reload_time(
            bench,
            &format!("saved.{}", dialect.extension()),
            &inputs::shader(dialect, Shape::Functions, lines),
            saves,
        )
    };
    time_row("Save to text panes, 500 lines of WGSL", reload(Dialect::Wgsl, 500, 41), 10);
    let glsl = reload(Dialect::Glsl, 500, 41);
    time_row("Save to text panes, 500 lines of GLSL", glsl, 30);
    let glslang = || median((0..9).map(|_| bench.time(1, &["glslangValidator -V saved.frag -o saved.spv"])));
    speed_row("Reloading GLSL against `glslang -V`, 500 lines", glsl, glslang(), 5.0);
    speed_row("The same, 100 lines", reload(Dialect::Glsl, 100, 41), glslang(), 5.0);
    let large = [Dialect::Wgsl, Dialect::Glsl].map(|dialect| ms(reload(dialect, 20_000, 3)));
    println!("| Save to text panes, 20,000 lines of WGSL; of GLSL | {} | | |", large.join("; "));
}

fn reload_time(bench: &Bench, name: &str, shader: &str, saves: usize) -> Duration {
    let (path, (sender, compiled)) = (bench.write(name, shader), mpsc::channel());
    let report = move |event| {
        if let Event::Compiled { inspection, is_complete: true, .. } = event {
            _ = sender.send(inspection);
        }
    };
    let compiler = Compiler::start(Options::default(), InMemory::default(), report).unwrap();
    compiler.focus(path.clone(), Scene::path_beside(&path));
    let mut shown = compiled.recv().unwrap();
    median((1..=saves).map(|revision| {
        std::thread::sleep(BETWEEN_SAVES);
        let (text, _previous) = (inputs::edited(shader, revision), shown.clone());
        let time = elapsed(|| {
            bench.write(name, &text);
            shown = compiled.recv().unwrap();
        });
        assert!(shown.source().unwrap().text() == text && shown.ir.is_ok() && shown.listing().is_ok());
        time
    }))
}
