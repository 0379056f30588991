// Each import has a tab above the source.
// Turn NIGHT on in the Options pane.

import super::noise::smooth_noise;

struct Frame {
    resolution: vec2f,
    time: f32,
}

@group(0) @binding(0) var<uniform> frame: Frame;

@if(NIGHT)
const SKY = vec3f(0.2, 0.25, 0.45);
@else
const SKY = vec3f(0.95, 0.85, 0.7);

@fragment
fn paint(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let at = pixel.xy / frame.resolution.y;
    var colour = SKY;
    for (var near = 1.0; near <= 5.0; near += 1.0) {
        let x = at.x * 2.5 + frame.time * near * 0.04;
        let rough = smooth_noise(vec2f(x * 4.0, near)) * 0.04;
        let ridge = near * 0.14 + smooth_noise(vec2f(x, near * 7.0)) * 0.25 + rough;
        let hill = mix(SKY, vec3f(0.04, 0.2, 0.28), near / 5.0);
        colour = mix(colour, hill, smoothstep(0.0, 0.004, at.y - ridge));
    }
    return vec4f(colour, 1.0);
}
