#version 450

layout(set = 0, binding = 0) uniform Camera {
    mat4 view_projection;
} camera;

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;

layout(location = 0) out vec3 surface_normal;
layout(location = 1) out vec2 surface_uv;

void main() {
    surface_normal = normal;
    surface_uv = uv;
    gl_Position = camera.view_projection * vec4(position, 1.0);
}
