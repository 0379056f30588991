#define_import_path patterns::hexagons

const PERIOD = vec2f(1.0, 1.7320508);

// From the middle of the nearest hexagon.
fn within(at: vec2f) -> vec2f {
    let even = (fract(at / PERIOD) - 0.5) * PERIOD;
    let odd = (fract(at / PERIOD + 0.5) - 0.5) * PERIOD;
    return select(odd, even, dot(even, even) < dot(odd, odd));
}

fn to_edge(inside: vec2f) -> f32 {
    return 0.5 - max(abs(inside.x), dot(abs(inside), PERIOD * 0.5));
}
