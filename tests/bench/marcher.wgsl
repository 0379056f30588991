// A ray marcher of 100 lines, with soft shadows and ambient occlusion.
struct Frame {
    resolution: vec2f,
    time: f32,
}

@group(0) @binding(0) var<uniform> frame: Frame;

const SALT = 0.0;

fn blend(a: f32, b: f32, k: f32) -> f32 {
    let h = clamp(0.5 + 0.5 * (b - a) / k, 0.0, 1.0);
    return mix(b, a, h) - k * h * (1.0 - h);
}

fn slab(p: vec3f, size: vec3f) -> f32 {
    let q = abs(p) - size;
    return length(max(q, vec3f(0.0))) + min(max(q.x, max(q.y, q.z)), 0.0);
}

fn ring(p: vec3f, radius: f32, thickness: f32) -> f32 {
    let q = vec2f(length(p.xz) - radius, p.y);
    return length(q) - thickness;
}

fn scene(p: vec3f) -> f32 {
    let bounce = 0.9 + 0.2 * sin(frame.time) + SALT;
    let ball = length(p - vec3f(0.0, bounce, 0.0)) - 0.6;
    let plinth = slab(p - vec3f(0.0, 0.2, 0.0), vec3f(0.7, 0.2, 0.7)) - 0.05;
    let hoop = ring(p - vec3f(0.0, 0.9, 0.0), 1.2, 0.08);
    return min(min(blend(ball, plinth, 0.3), hoop), p.y);
}

fn march(origin: vec3f, ray: vec3f) -> f32 {
    var travelled = 0.0;
    for (var i = 0; i < 96; i++) {
        let gap = scene(origin + ray * travelled);
        if gap < 0.001 * travelled || travelled > 30.0 {
            break;
        }
        travelled += gap;
    }
    return travelled;
}

fn normal_at(p: vec3f) -> vec3f {
    let e = vec2f(0.002, 0.0);
    let x = scene(p + e.xyy) - scene(p - e.xyy);
    let y = scene(p + e.yxy) - scene(p - e.yxy);
    let z = scene(p + e.yyx) - scene(p - e.yyx);
    return normalize(vec3f(x, y, z));
}

fn shadow(p: vec3f, sun: vec3f) -> f32 {
    var light = 1.0;
    var travelled = 0.03;
    for (var i = 0; i < 32; i++) {
        let gap = scene(p + sun * travelled);
        light = min(light, 10.0 * gap / travelled);
        travelled += clamp(gap, 0.02, 0.4);
        if light < 0.005 || travelled > 6.0 {
            break;
        }
    }
    return saturate(light);
}

fn openness(p: vec3f, normal: vec3f) -> f32 {
    var blocked = 0.0;
    var weight = 1.0;
    for (var i = 1; i <= 5; i++) {
        let reach = 0.04 * f32(i);
        blocked += (reach - scene(p + normal * reach)) * weight;
        weight *= 0.8;
    }
    return saturate(1.0 - 2.5 * blocked);
}

@fragment
fn paint(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let uv = (2.0 * pixel.xy - frame.resolution) / frame.resolution.y;
    let eye = vec3f(2.4, 1.9, 3.2);
    let ahead = normalize(vec3f(0.0, 0.6, 0.0) - eye);
    let right = normalize(cross(ahead, vec3f(0.0, 1.0, 0.0)));
    let ray = normalize(uv.x * right - uv.y * cross(right, ahead) + 2.0 * ahead);
    let sky = vec3f(0.55, 0.7, 0.9) - 0.4 * ray.y;
    let depth = march(eye, ray);
    if depth > 30.0 {
        return vec4f(sky, 1.0);
    }
    let p = eye + ray * depth;
    let normal = normal_at(p);
    let sun = normalize(vec3f(-0.5, 0.8, 0.4));
    let direct = max(dot(normal, sun), 0.0) * shadow(p, sun);
    let gloss = pow(max(dot(normal, normalize(sun - ray)), 0.0), 48.0) * direct;
    let ambient = sky * 0.35 * openness(p, normal);
    let lit = vec3f(0.8, 0.45, 0.3) * (direct + ambient) + gloss;
    let haze = 1.0 - exp(-0.003 * depth * depth);
    return vec4f(mix(lit, sky, haze), 1.0);
}
