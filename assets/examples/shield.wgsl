// A material in Bevy's dialect. In a Cargo
// project, bevy_pbr is found too.

#import patterns::hexagons::{within, to_edge}

struct Shield {
    resolution: vec2f,
    time: f32,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(0)
var<uniform> shield: Shield;

@fragment
fn fragment(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let at = (pixel.xy - shield.resolution * 0.5) / shield.resolution.y * 6.0;
    let inside = within(at);
    let pulse = 0.5 + 0.5 * cos(length(at - inside) * 1.5 - shield.time * 2.0);
    var glow = 0.03 + 0.4 * pulse * pulse;
#ifndef NO_EDGES
    glow += (1.0 - smoothstep(0.0, 0.07, to_edge(inside))) * 0.6;
#endif
    return vec4f(vec3f(0.08, 0.55, 1.0) * glow, 1.0);
}
