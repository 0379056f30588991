// The Game of Life. Two compute shaders keep
// its state, and a fragment shader draws it.

const SIDE = 96u;

struct Clock {
    resolution: vec2f,
    frame: u32,
}

@group(0) @binding(0) var<uniform> clock: Clock;
// Two boards, which take turns. A cell holds 1
// while it lives, and then fades.
@group(0) @binding(1)
var<storage, read_write> boards: array<f32, 2 * SIDE * SIDE>;

fn slot(board: u32, at: vec2u) -> u32 {
    let cell = at % SIDE;
    return (board % 2u * SIDE + cell.y) * SIDE + cell.x;
}

@compute @workgroup_size(8, 8)
fn seed(@builtin(global_invocation_id) id: vec3u) {
    var bits = slot(0u, id.xy) * 747796405u + 1u;
    bits = (bits ^ (bits >> 15u)) * 2246822519u;
    boards[slot(0u, id.xy)] = f32(bits >> 30u == 0u);
}

@compute @workgroup_size(8, 8)
fn advance(@builtin(global_invocation_id) id: vec3u) {
    var living = 0.0;
    for (var i = 0u; i < 9u; i++) {
        let near = id.xy + vec2u(i % 3u, i / 3u) + SIDE - 1u;
        living += floor(boards[slot(clock.frame, near)]);
    }
    let old = boards[slot(clock.frame, id.xy)];
    let lives = living == 3.0 || (living == 4.0 && old == 1.0);
    boards[slot(clock.frame + 1u, id.xy)] = select(old * 0.9, 1.0, lives);
}

@fragment
fn draw(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let at = pixel.xy / clock.resolution.y * 56.0;
    let cell = boards[slot(clock.frame + 1u, vec2u(at))];
    let dot = smoothstep(0.5, 0.38, distance(fract(at), vec2f(0.5)));
    let ink = mix(vec3f(0.1, 0.35, 0.6) * cell, vec3f(0.6, 1.0, 0.8), floor(cell));
    return vec4f(vec3f(0.03, 0.05, 0.09) + ink * dot, 1.0);
}
