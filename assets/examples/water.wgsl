// Open water at dusk. Click any
// expression: every pane shows it.

struct Frame {
    resolution: vec2f,
    time: f32,
}

@group(0) @binding(0) var<uniform> frame: Frame;

override swell = 0.22;

const SUN = vec3f(0.28, 0.11, -0.954);

fn sky(ray: vec3f) -> vec3f {
    let up = max(ray.y, 0.0);
    let dusk = vec3f(1.0, 0.52, 0.3);
    let night = vec3f(0.05, 0.14, 0.36);
    let facing = max(dot(ray, SUN), 0.0);
    let glow = pow(facing, 24.0) * 0.3;
    let disc = smoothstep(0.9982, 0.9988, facing);
    let air = mix(dusk, night, sqrt(up) * 1.25);
    return air + vec3f(1.0, 0.8, 0.5) * (glow + disc);
}

// A sum of waves, each shorter than the last.
fn slope(at: vec2f) -> vec2f {
    var total = vec2f();
    var frequency = 0.9;
    for (var i = 0; i < 9; i++) {
        let angle = f32(i) * 2.4;
        let along = vec2f(cos(angle), sin(angle));
        let phase = dot(at, along) * frequency
            + frame.time * sqrt(frequency);
        total += along * cos(phase + total.x);
        frequency *= 1.38;
    }
    return total * swell * 0.3;
}

@fragment
fn paint(
    @builtin(position) pixel: vec4f,
) -> @location(0) vec4f {
    let centred = pixel.xy - frame.resolution * 0.5;
    let uv = centred / frame.resolution.y;
    let ray = normalize(vec3f(uv.x, -uv.y - 0.1, -1.1));
    if ray.y >= 0.0 {
        return vec4f(sky(ray), 1.0);
    }

    let reach = -1.6 / ray.y;
    let calm = 1.0 / (1.0 + reach * 0.04);
    let tilt = slope(ray.xz * reach) * calm;
    let normal = normalize(vec3f(-tilt.x, 1.0, -tilt.y));
    let grazing = 1.0 - max(dot(-ray, normal), 0.0);
    let fresnel = 0.08 + 0.92 * pow(grazing, 3.0);
    let deep = vec3f(0.01, 0.1, 0.17);
    let mirrored = sky(reflect(ray, normal));
    return vec4f(mix(deep, mirrored, fresnel), 1.0);
}
