// A glazed pot. The mesh, the camera and the
// light are all made up from the names below.
// Drag the preview to orbit.

struct Camera {
    view_projection: mat4x4f,
    position: vec3f,
}

struct Glaze {
    colour: vec3f,
    shininess: f32,
    light_direction: vec3f,
}

struct Surface {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
}

@group(0) @binding(0) var<uniform> camera: Camera;
@group(0) @binding(1) var<uniform> glaze: Glaze;
@group(1) @binding(0) var sky: texture_cube<f32>;
@group(1) @binding(1) var sky_sampler: sampler;

@vertex
fn place(
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
) -> Surface {
    let clip = camera.view_projection * vec4f(position, 1.0);
    return Surface(clip, position, normal);
}

@fragment
fn shade(surface: Surface) -> @location(0) vec4f {
    let normal = normalize(surface.normal);
    let to_eye = normalize(camera.position - surface.position);
    let halfway = normalize(to_eye + glaze.light_direction);
    let lit = max(dot(normal, glaze.light_direction), 0.0);
    let shine = pow(max(dot(normal, halfway), 0.0), glaze.shininess);

    let rings = sin(surface.position.y * 18.0);
    let clay = glaze.colour * (0.85 + 0.15 * smoothstep(-0.2, 0.2, rings));
    let mirrored = textureSample(sky, sky_sampler, reflect(-to_eye, normal));
    let fresnel = 0.1 + 0.9 * pow(1.0 - saturate(dot(normal, to_eye)), 3.0);
    let body = clay * (0.22 + 0.78 * lit) + shine * 0.35;
    return vec4f(mix(body, mirrored.rgb, fresnel), 1.0);
}
