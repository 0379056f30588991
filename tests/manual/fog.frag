#version 450

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;
layout(binding = 0) uniform Fog { float density; };

void main() {
#ifdef DENSE
    float depth = 8.0 * uv.y;
#else
    float depth = 2.0 * uv.y;
#endif
    colour = vec4(vec3(1.0 - exp(-density * depth)), 1.0);
}
