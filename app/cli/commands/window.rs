//! With no command: the window.

use anyhow::{anyhow, ensure};
use shaderscope_live::Place;
use shaderscope_ui::Launch;

use crate::arguments::{Window, explain_absent};
use crate::assets::ASSETS;
use crate::output::Outcome;

pub(crate) fn window(arguments: Window) -> anyhow::Result<Outcome> {
    let Window { mut paths, input, adapter } = arguments;
    let mut place = None;
    for path in &mut paths {
        if let Some(named) = Place::parse(path) {
            path.clone_from(&named.path);
            place.get_or_insert(named);
        }
    }
    for path in paths.iter().chain(&input.scene) {
        ensure!(path.exists(), "{}", explain_absent(path));
    }
    let launch = Launch { paths, place, options: input.options(), scene: input.scene, adapter };
    shaderscope_ui::open_window(launch, ASSETS).map_err(|error| anyhow!("cannot open a window: {error}"))?;
    Ok(Outcome::Done)
}
