@fragment
fn glow(@location(0) uv: vec2f) -> @location(0) vec4f {
    return vec4f(falloff(length(uv - 0.5) * {{RADIUS}}));
}
