//! Generated shaders of any length. Statements are drawn from a seeded sequence, so a run repeats.

use std::fmt::Write;

const LINES_A_FUNCTION: usize = 50;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Dialect {
    Wgsl,
    Glsl,
}

impl Dialect {
    pub(crate) fn extension(self) -> &'static str {
        if self == Self::Wgsl { "wgsl" } else { "frag" }
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Shape {
    /// The entry point calls every function.
    Functions,
    /// The entry point calls one function, so the preview has little to compile.
    Library,
    OneFunction,
}

pub(crate) fn shader(dialect: Dialect, shape: Shape, lines: usize) -> String {
    let length = if matches!(shape, Shape::OneFunction) { lines } else { LINES_A_FUNCTION };
    let count = lines / length;
    let called = if matches!(shape, Shape::Library) { 1 } else { count };
    let calls: String = (0..called).map(|index| format!("    c = step{index}(c, at.x);\n")).collect();
    let mut text = match dialect {
        Dialect::Wgsl => "struct Look { tint: vec4f, turn: mat4x4f, gain: f32 }\n\
            @group(0) @binding(0) var<uniform> look: Look;\n"
            .to_owned(),
        Dialect::Glsl => "#version 450\n\
            layout(binding = 0) uniform Look { vec4 tint; mat4 turn; float gain; } look;\n\
            layout(location = 0) out vec4 colour;\n"
            .to_owned(),
    };
    let mut seed = 1;
    (0..count).for_each(|index| text += &function(dialect, index, length - 5, &mut seed));
    text + &match dialect {
        Dialect::Wgsl => format!(
            "@fragment fn main(@builtin(position) at: vec4f) -> @location(0) vec4f {{\n    \
             var c = at * 0.0125;\n{calls}    return c;\n}}\n"
        ),
        Dialect::Glsl => format!(
            "void main() {{\n    vec4 at = gl_FragCoord;\n    vec4 c = at * 0.0125;\n{calls}    colour = c;\n}}\n"
        ),
    }
}

/// The same shader with another number in its entry point.
pub(crate) fn edited(shader: &str, revision: usize) -> String {
    shader.replace("at * 0.0125;", &format!("at * 0.0125{revision};"))
}

fn function(dialect: Dialect, index: usize, statements: usize, seed: &mut u32) -> String {
    let (head, vector, counter) = match dialect {
        Dialect::Wgsl => (format!("fn step{index}(p: vec4f, t: f32) -> vec4f"), "var", "var"),
        Dialect::Glsl => (format!("vec4 step{index}(vec4 p, float t)"), "vec4", "int"),
    };
    let value = if dialect == Dialect::Wgsl { "let" } else { "vec4" };
    let mut text = format!("{head} {{\n    {vector} v = p;\n");
    let mut last = "p".to_owned();
    for line in 0..statements {
        *seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        let k = f64::from(*seed >> 22) / 1024.0 + 0.5;
        let statement = match *seed >> 12 & 7 {
            0 => format!("v = mix(v, {last}, look.tint * {k:.3});"),
            1 => format!("if (v.x > {k:.3}) {{ v = v * 0.5 + {last}; }}"),
            2 => format!("v = normalize(look.turn * v + {last}.yzwx) * {k:.3};"),
            3 if line % 4 == 0 => format!("for ({counter} i = 0; i < 3; i++) {{ v = fract(v * {k:.3}); }}"),
            3 | 4 => format!("v.y += dot(v.xyz, {last}.zyx) * look.gain - {k:.3};"),
            _ => {
                let earlier = std::mem::replace(&mut last, format!("a{line}"));
                format!("{value} {last} = sin(v * {k:.3} + t) * {earlier} + abs(p);")
            }
        };
        _ = writeln!(text, "    {statement}");
    }
    text + &format!("    return v + {last};\n}}\n")
}
