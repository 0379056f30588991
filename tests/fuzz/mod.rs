//! Damaged files go through our own parsers and rewriters, which must never panic.
//!
//! The damage is seeded. `FUZZ_ROUNDS=100` tries a hundred times as much, and `FUZZ_SEEDS=DIR` damages other shaders.

mod damage;
mod views;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, Once};

use shaderscope_gpu::{Gpu, Moment, Mouse, Runner, Scene};
use shaderscope_inspect::{Disk, Files, InMemory, Inspection, Language, Options, guard, helper, inspect};

use crate::inputs::{ktx2_cube, triangle_gltf};
use damage::Dice;

/// The guards turn a panic into a diagnostic, which does not say whose code it was in.
static OUR_PANICS: Mutex<Vec<String>> = Mutex::new(Vec::new());

fn fuzz(name: &str, trials: usize, work: impl FnOnce(&mut Fuzzer) + Send) {
    static HOOK: Once = Once::new();
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    HOOK.call_once(|| {
        helper::use_program(env!("CARGO_BIN_EXE_shaderscope").into());
        guard::catch("nothing", || ()).unwrap();
        let previous = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            let place = panic.location().filter(|place| place.file().starts_with("app"));
            OUR_PANICS.lock().unwrap().extend(place.map(ToString::to_string));
            previous(panic);
        }));
    });
    let _turn = ONE_AT_A_TIME.lock();
    let rounds = std::env::var("FUZZ_ROUNDS").map_or(1, |rounds| rounds.parse().unwrap());
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("fuzz").join(name);
    std::fs::create_dir_all(&folder).unwrap();
    let mut fuzzer =
        Fuzzer { dice: Dice(rounds as u64), trials: trials * rounds, folder, found: BTreeMap::new() };
    std::thread::scope(|scope| {
        _ = guard::compiler_thread(name).spawn_scoped(scope, || work(&mut fuzzer)).unwrap()
    });
    assert!(fuzzer.found.is_empty(), "panics, each with a file that causes it: {:#?}", fuzzer.found);
}

struct Fuzzer {
    dice: Dice,
    trials: usize,
    folder: PathBuf,
    found: BTreeMap<String, PathBuf>,
}

impl Fuzzer {
    fn attempt(&mut self, path: &Path, content: &[u8], read: impl FnOnce(&dyn Files)) {
        // If the process dies, this is the file that did it.
        std::fs::write(self.folder.join("last"), content).unwrap();
        let crash = guard::catch("the trial", || read(&Overlay(path, content))).err();
        for place in std::mem::take(&mut *OUR_PANICS.lock().unwrap())
            .into_iter()
            .chain(crash.map(|crash| crash.message))
        {
            let kept =
                self.folder.join(format!("{}-{}", self.found.len(), path.file_name().unwrap().display()));
            self.found.entry(place).or_insert_with(|| std::fs::write(&kept, content).map(|()| kept).unwrap());
        }
    }

    fn shaders(&mut self, seeds: &[(PathBuf, Vec<u8>)], damage: fn(&mut Dice, &[u8]) -> Vec<u8>) {
        let (mut listed, mut refused) = (0, 0);
        for (path, whole) in seeds {
            let earlier = inspect(path, &Options::default(), &Overlay(path, whole));
            for _ in 0..self.trials.div_ceil(seeds.len()) {
                let damaged = damage(&mut self.dice, whole);
                self.attempt(path, &damaged, |files| {
                    let shader = inspect(path, &Options::default(), files).complete();
                    views::show_everything(&shader, &earlier);
                    *(if shader.ir.is_ok() { &mut listed } else { &mut refused }) += 1;
                });
            }
        }
        assert!(listed > 0 && refused > 0, "the damage is too great or too slight: {listed} and {refused}");
    }
}

/// The disk, with one file replaced.
struct Overlay<'a>(&'a Path, &'a [u8]);

impl Files for Overlay<'_> {
    fn read(&self, path: &Path) -> std::io::Result<Vec<u8>> {
        if path == self.0 { Ok(self.1.to_vec()) } else { Disk.read(path) }
    }

    fn list(&self, folder: &Path) -> Vec<PathBuf> {
        Disk.list(folder)
    }

    fn folders(&self, folder: &Path) -> Vec<PathBuf> {
        Disk.folders(folder)
    }
}

fn seeds(languages: &[Language]) -> Vec<(PathBuf, Vec<u8>)> {
    let own = ["tests/fuzz/seeds", "tests/cases", "assets/examples"]
        .map(|at| Path::new(env!("CARGO_MANIFEST_DIR")).join(at));
    let roots = std::env::var_os("FUZZ_SEEDS").map_or(own.to_vec(), |folder| vec![folder.into()]);
    let paths = shaderscope_live::shaders_in(&roots, &Disk).into_iter();
    let wanted =
        paths.filter(|path| Language::from_path(path).is_some_and(|language| languages.contains(&language)));
    wanted.map(|path| (path.clone(), std::fs::read(path).unwrap())).collect()
}

fn binary(shader: &Inspection) -> Option<Vec<u8>> {
    Some(shader.listing().ok()?.bytes().into_owned())
}

#[test]
fn wgsl_and_its_dialects() {
    fuzz("wgsl", 600, |fuzzer| fuzzer.shaders(&seeds(&[Language::Wgsl, Language::Wesl]), Dice::text));
}

#[test]
fn glsl_and_hlsl() {
    fuzz("glsl", 200, |fuzzer| fuzzer.shaders(&seeds(&[Language::Glsl, Language::Hlsl]), Dice::text));
}

#[test]
fn spirv() {
    fuzz("spirv", 400, |fuzzer| {
        let compile = |(path, _): (PathBuf, _)| {
            Some((path.with_added_extension("spv"), binary(&inspect(&path, &Options::default(), &Disk))?))
        };
        let binaries: Vec<_> =
            seeds(&[Language::Glsl, Language::Hlsl]).into_iter().filter_map(compile).collect();
        fuzzer.shaders(&binaries, Dice::spirv);
    });
}

#[test]
fn comments_and_spaces_between_tokens_change_no_instruction() {
    fuzz("comments", 60, |fuzzer| {
        let seeds = seeds(&[Language::Wgsl, Language::Wesl, Language::Glsl, Language::Hlsl]);
        for (path, whole) in seeds.iter().cycle().take(fuzzer.trials) {
            let mut padded = String::new();
            for line in String::from_utf8_lossy(whole).split_inclusive('\n') {
                let is_code = !line.contains(['#', '"', '/']);
                for piece in line.split_inclusive([',', ';', '{']) {
                    padded += piece;
                    let fillers = ["", "  ", "\t", "/* é } ) */", "/* const a = \" */"];
                    padded +=
                        if is_code && !piece.ends_with('\n') { *fuzzer.dice.pick(&fillers) } else { "" };
                }
            }
            let [before, after] = [whole, padded.as_bytes()]
                .map(|text| binary(&inspect(path, &Options::default(), &Overlay(path, text))));
            assert!(before == after, "{}:\n{padded}", path.display());
        }
    });
}

#[test]
fn scenes_and_data_files() {
    const SHADER: &str = "struct Wind { gust: f32, turn: mat2x2f, steps: array<vec4u, 2> }
        @group(0) @binding(0) var<uniform> wind: Wind;
        @group(0) @binding(1) var<storage> winds: array<Wind>;
        @group(0) @binding(2) var sky: texture_cube<f32>;
        @group(0) @binding(3) var crisp: sampler;
        @vertex fn place(@location(0) position: vec3f) -> @builtin(position) vec4f { return vec4f(position, 1.0); }
        @fragment fn paint() -> @location(0) vec4f { return textureSample(sky, crisp, vec3f(wind.gust, winds[0].turn[0])); }";
    const SCENE: &str = "version = 1\nmesh = 'MESH'\ninstances = 2\ncamera.distance = 4.0\nsamplers.crisp.wrap = 'mirror'
        textures.sky = 'sky.ktx2'\nbuffers.winds = 'winds.json'\nbind.'wind.gust' = 'time'
        [set]\n'wind.turn[1].x' = 0.5\n'winds[2].steps[1]' = [1, 2, 3, 4]\nwind = { gust = 'NaN', turn = [1, 2, 3, 4] }\n";
    type Damage = fn(&mut Dice, &[u8]) -> Vec<u8>;
    let (gltf, positions) = triangle_gltf();
    let files: [(&str, Vec<u8>, Damage); 6] = [
        ("a.toml", SCENE.replace("MESH", "a.obj").into(), Dice::text),
        (
            "winds.json",
            br#"[{"gust": 1.5, "turn": [[1, 2], [3, 4]], "steps": [[1, 2, 3, 4]]}, {}]"#.into(),
            Dice::text,
        ),
        (
            "a.obj",
            b"v -1 -1 0\nv 1 -1 0\nv -1 1 0\nvt 0 1\nvn 0 0 1\nf 1/1/1 2/1/1 3/1/1\n".into(),
            Dice::text,
        ),
        ("a.gltf", gltf.into(), Dice::text),
        ("half quad.bin", positions, Dice::words),
        ("sky.ktx2", ktx2_cube([[9; 4]; 6]), Dice::words),
    ];
    fuzz("data", 120, |fuzzer| {
        let whole =
            files.iter().fold(InMemory::default(), |all, (name, content, _)| all.with(name, content.clone()));
        let shader =
            inspect(Path::new("a.wgsl"), &Options::default(), &InMemory::default().with("a.wgsl", SHADER));
        let (shaders, mut runner) = ([Arc::new(shader)], Runner::new(Gpu::open(None).unwrap()));
        let (moment, mut prepared) = (Moment { size: [4, 4], time: 0.0, mouse: Mouse::default() }, 0);
        for (name, content, damage) in files.iter().cycle().take(fuzzer.trials) {
            let mesh = if *name == "a.obj" { "a.obj" } else { "a.gltf" };
            let damaged = damage(&mut fuzzer.dice, content);
            let files = whole.clone().with("a.toml", SCENE.replace("MESH", mesh)).with(name, damaged.clone());
            fuzzer.attempt(Path::new(name), &damaged, |_| {
                runner.forget_files();
                if let Ok(Some(scene)) = Scene::load(Path::new("a.toml"), &files) {
                    prepared += usize::from(runner.prepare(&shaders, &scene, moment, &files).is_ok());
                }
            });
        }
        assert!(prepared > 0);
    });
}
