//! GLSL and HLSL. Starting glslang for each command would take an hour, so these go through the
//! libraries behind the commands, with one warm helper.

use std::sync::Arc;
use std::time::Duration;

use shaderscope_gpu::{Moment, Mouse, Runner, Scene};
use shaderscope_inspect::spirv::IdStyle;
use shaderscope_inspect::{Code, Diagnostic, Disk, Home, Inspection, Options, Row, inspect, limits};

use crate::Trial;
use crate::tally::Verdict;

fn verdict<T>(result: &Result<T, Diagnostic>) -> Verdict {
    match result {
        Ok(_) => Verdict::Pass,
        Err(cause) => Verdict::Miss(cause.message.lines().next().unwrap_or_default().to_owned()),
    }
}

impl Trial<'_> {
    pub(crate) fn in_process(&self, runner: &mut Runner) {
        let shader = Arc::new(inspect(self.path, &Options::default(), &Disk).complete());
        let is_toy = shader.hints.home == Home::Shadertoy;
        let listing = shader.listing().map_err(|missing| missing.diagnostic());
        self.tally.record("GLSL and HLSL files with a listing", self.path, verdict(&listing));
        if let Ok(listing) = listing {
            assert!(shader.ast.is_ok(), "{} has a listing and no syntax tree", self.path.display());
            let mut row = Row::default();
            for index in 0..listing.instruction_count() {
                listing.write_instruction(index, IdStyle::Friendly, 0, &mut row);
                row.text.push('\n');
            }
            let binary = tempfile::NamedTempFile::new().expect("there is a temporary folder");
            std::fs::write(&binary, listing.bytes()).expect("it can be written");
            self.compare_with_spirv_dis(row.text.as_bytes(), binary.path(), &[]);
            self.tally.record(
                "GLSL and HLSL listings with IR",
                self.path,
                verdict(&shader.ir.as_ref().map_err(|missing| missing.diagnostic())),
            );
        }
        if is_toy {
            self.tally.record(
                "Shadertoy files that draw a picture",
                self.path,
                verdict(&draw(runner, &shader, true)),
            );
        } else if shader.ir.is_ok() {
            self.tally.record(
                "other GLSL and HLSL files with IR that run",
                self.path,
                verdict(&draw(runner, &shader, false)),
            );
        }
    }
}

fn draw(runner: &mut Runner, shader: &Arc<Inspection>, must_show: bool) -> Result<(), Diagnostic> {
    runner.wait_at_most(if must_show { limits::DRIVER_TIME } else { Duration::from_secs(15) });
    let moment = Moment { size: [64, 36], time: 3.0, mouse: Mouse::default() };
    // Test files are no one's neighbours.
    runner.prepare(
        std::slice::from_ref(shader),
        &Scene::default(),
        moment,
        &shaderscope_inspect::InMemory::default(),
    )?;
    let diagnostics = runner.frame(moment, &|| false)?.map(|frame| frame.diagnostics).unwrap_or_default();
    diagnostics
        .into_iter()
        .find(|problem| must_show && matches!(problem.code, Code::BlankFrame | Code::LoopBudget))
        .map_or(Ok(()), Err)
}
