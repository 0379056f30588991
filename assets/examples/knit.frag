#version 450

// Runs with knit.vert, which lies beside
// it. Turn PLAIN on in the Options pane.

layout(set = 0, binding = 1) uniform Light {
    vec3 light_direction;
};

layout(location = 0) in vec3 surface_normal;
layout(location = 1) in vec2 surface_uv;

layout(location = 0) out vec4 colour;

void main() {
    float zigzag = abs(fract(surface_uv.x * 16.0) - 0.5);
    float row = surface_uv.y * 14.0 + zigzag;
    vec3 wool = vec3(0.85, 0.25, 0.3);
#ifndef PLAIN
    wool = mix(wool, vec3(0.95, 0.9, 0.8), step(1.0, mod(row, 2.0)));
#endif
    float strand = 0.75 + 0.25 * sin(fract(row) * 3.14159);
    float lit = max(dot(normalize(surface_normal), light_direction), 0.0);
    colour = vec4(wool * strand * (0.4 + 0.6 * lit), 1.0);
}
