#version 450
#extension GL_EXT_debug_printf : enable
#include "tone.glsl"
#define TWICE(a) ((a) + \
    (a))
layout(constant_id = 3) const int N = 2;
layout(binding = 0, row_major) uniform U { mat2 turn; mat4x3 bones[2]; float items[N + 1]; };
layout(binding = 1) uniform sampler2DArray pages;
layout(binding = 2) uniform samplerBuffer texels;
layout(input_attachment_index = 0, binding = 3) uniform subpassInput before;
layout(location = 0) in Varyings { vec2 uv; flat int kind; } given;
layout(location = 0) out vec4 colour;
vec4 page(sampler2DArray from) { return texture(from, vec3(given.uv * turn, 0.0)); }
void main() {
    float whole;
    colour = vec4(modf(items[1], whole), textureSize(pages, 1)) + page(pages) + subpassLoad(before);
    for (int i = 0; i < 4; ++i) {
        switch (given.kind >> 1u) { case 0: continue; case 1: colour.x += tone(whole); break; default: return; }
        colour.xyz += bones[i & 1] * TWICE(texelFetch(texels, i));
    }
    debugPrintfEXT("x; %f", whole);
}
