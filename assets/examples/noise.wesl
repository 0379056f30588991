fn hash(cell: vec2f) -> f32 {
    return fract(sin(dot(cell, vec2f(41.3, 289.1))) * 9137.7);
}

fn smooth_noise(at: vec2f) -> f32 {
    let cell = floor(at);
    let along = smoothstep(vec2f(0.0), vec2f(1.0), at - cell);
    let low = mix(hash(cell), hash(cell + vec2f(1.0, 0.0)), along.x);
    let high = mix(hash(cell + vec2f(0.0, 1.0)), hash(cell + 1.0), along.x);
    return mix(low, high, along.y);
}
