//! Probing a ray marcher, through the window's own preview thread.

use std::path::Path;
use std::sync::{Arc, mpsc};
use std::time::{Duration, SystemTime};

use shaderscope_gpu::{Channels, Drawn, Hit, Moment, Mouse, Pin};
use shaderscope_inspect::analysis::Table;
use shaderscope_inspect::{InMemory, Inspection, Options, TextRange, inspect};
use shaderscope_live::{InView, Job, MapStyle, Mapped, Preview, Question};

use crate::measure::{Bench, elapsed, median, ms, percentile, row};

const SIZE: [u32; 2] = [326, 350];
const LINES_IN_VIEW: usize = 28;
const ROWS_IN_VIEW: usize = 10;
const STYLE: MapStyle = MapStyle { channels: Channels::Rgb, range: None };

/// Differs from every earlier one, so that the driver's cache does not help.
fn marcher() -> Arc<Inspection> {
    let salt = SystemTime::UNIX_EPOCH.elapsed().unwrap().subsec_micros();
    let text = include_str!("marcher.wgsl").replace("SALT = 0.0", &format!("SALT = 0.0{salt:06}"));
    Arc::new(
        inspect(
            Path::new("marcher.wgsl"),
            &Options::default(),
            &InMemory::default().with("marcher.wgsl", text),
        )
        .complete(),
    )
}

/// Each number has another pixel, another expression and another part of the text.
fn question(shader: &Arc<Inspection>, number: usize) -> Question {
    let (source, rows) = (shader.source().unwrap(), Table::Expressions.rows(shader.ir.as_ref().unwrap()));
    let (line, row) =
        (number * 13 % (source.line_count() - LINES_IN_VIEW), number * 31 % (rows.len() - ROWS_IN_VIEW));
    let text =
        TextRange { start: source.line_range(line).start, end: source.line_range(line + LINES_IN_VIEW).end };
    Question {
        shader: shader.clone(),
        selected: Some(rows[row]),
        pin: Some(Pin::Pixel([number as u32 * 97 % SIZE[0], (175 + number as u32 * 53) % SIZE[1]])),
        step: None,
        in_view: InView { text: Some(text), expressions: rows[row..row + ROWS_IN_VIEW].into(), series: true },
        map: None,
    }
}

pub(crate) fn rows(_: &Bench) {
    let ((frame_sender, frames), (answer_sender, answers)) = (mpsc::channel(), mpsc::channel());
    let preview = Preview::start(
        InMemory::default(),
        None,
        move |frame| _ = frame_sender.send(frame),
        drop,
        move |answer| _ = answer_sender.send(answer),
    )
    .unwrap();
    let draw = |shader: &Arc<Inspection>, size, step| {
        preview.ask(None);
        let moment = Moment { size, time: 1.0, mouse: Mouse::default() };
        let job = Job {
            shaders: vec![shader.clone()],
            scene: Arc::default(),
            moment,
            adapter: None,
            run: 0,
            step,
            wants_buffers: false,
            baseline: None,
        };
        elapsed(|| {
            preview.request(job);
            assert!(frames.recv().unwrap().result.is_ok());
        })
    };
    let ask = |question| {
        elapsed(|| {
            preview.ask(Some(question));
            let answer = answers.recv().unwrap().unwrap();
            assert!(
                answer.invocation.is_none_or(|result| result.is_ok())
                    && answer.map.is_none_or(|result| result.is_ok())
            );
        })
    };

    // The driver compiles on first use, so a build is a first run of a tiny frame.
    let builds: Vec<[Duration; 3]> = std::iter::repeat_with(marcher)
        .take(5)
        .map(|shader| {
            let bare = Question { pin: None, in_view: InView::default(), ..question(&shader, 0) };
            let plain = draw(&shader, [8; 2], 0);
            let values = ask(Question { pin: Some(Pin::Pixel([4; 2])), ..bare.clone() });
            [plain, values, ask(Question { map: Some((Mapped::Faults, STYLE)), ..bare })]
        })
        .collect();
    let [plain, values, faults] = [0, 1, 2].map(|index| median(builds.iter().map(|build| build[index])));
    for (what, time) in [("values", values), ("faults", faults)] {
        let factor = time.div_duration_f64(plain);
        let measured = format!("{factor:.1}× ({} against {})", ms(time), ms(plain));
        row(
            &format!(
                "Building the probe pipeline for {what} against the plain one, ray marcher of 100 lines"
            ),
            &measured,
            "4×",
            factor <= 4.0,
        );
    }

    let shader = marcher();
    let frame = median((0..5).map(|step| draw(&shader, SIZE, step)));
    ask(question(&shader, 0));
    let times: Vec<_> = (1..=100).map(|number| ask(question(&shader, number))).collect();
    let slow = percentile(95, times.iter().copied());
    let measured = format!("{}; {}", ms(median(times)), ms(slow));
    row(
        "Another pixel and expression to the values in view: median; 95th percentile",
        &measured,
        "50 ms",
        slow <= Duration::from_millis(50),
    );

    let named = shader.ir.as_ref().unwrap().module.entry_points[0].function.named_expressions.keys();
    let maps = named.map(|&handle| {
        let node = shaderscope_inspect::ir::FunctionId::Entry(0).expression(handle);
        let map = Some((Mapped::Drawn(Drawn::Value { node, hit: Hit::Last, piece: 0 }), STYLE));
        ask(Question { pin: None, map, ..question(&shader, 0) })
    });
    println!(
        "| Drawing another expression at {}x{}; the plain frame | {}; {} | | |",
        SIZE[0],
        SIZE[1],
        ms(median(maps)),
        ms(frame)
    );
}
