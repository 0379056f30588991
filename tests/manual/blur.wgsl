struct Params { radius: i32 }

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var source: texture_2d<f32>;

@fragment
fn blur(@builtin(position) at: vec4f) -> @location(0) vec4f {
    var total = vec4f();
    for (var x = -params.radius; x <= params.radius; x++) {
        total += textureLoad(source, vec2i(at.xy) + vec2i(x, 0), 0);
    }
    return total / f32(2 * params.radius + 1);
}
