// Lamp has holes in it. The Memory pane
// shows where, and copies a Rust or C
// struct that matches.

struct Lamp {
    intensity: f32,
    colour: vec3f,
    scale: f32,
    time: f32,
    resolution: vec2f,
    gain: f32,
}

@group(0) @binding(0) var<uniform> lamp: Lamp;

@fragment
fn shine(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let at = (2.0 * pixel.xy - lamp.resolution) / lamp.resolution.y;
    let rays = 0.85 + 0.15 * cos(12.0 * atan2(at.y, at.x) + lamp.time);
    let glow = lamp.intensity * rays / (0.3 + 3.0 * lamp.scale * dot(at, at));
    return vec4f(1.0 - exp(-lamp.colour * glow * lamp.gain), 1.0);
}
