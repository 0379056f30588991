// A Julia set. The numbers beside the
// lines count their instructions, and
// Translation has it in MSL or WGSL.

cbuffer Frame : register(b0) {
    float2 resolution;
    float time;
};

static const int STEPS = 96;

float escape(float2 z, float2 c) {
    for (int i = 0; i < STEPS; i++) {
        z = float2(z.x * z.x - z.y * z.y, 2.0 * z.x * z.y) + c;
        if (dot(z, z) > 64.0) {
            return i + 4.0 - log2(log2(dot(z, z)));
        }
    }
    return STEPS;
}

float4 paint(float4 pixel : SV_Position) : SV_Target {
    float2 at = (2.0 * pixel.xy - resolution) / resolution.y;
    float2 c = float2(-0.8, 0.17 + 0.02 * sin(time * 0.5));
    float late = sqrt(escape(at * 1.05, c) / STEPS);
    float3 hue = 0.5 - 0.5 * cos(late * float3(3.6, 4.6, 7.5));
    return float4(hue, 1.0);
}
