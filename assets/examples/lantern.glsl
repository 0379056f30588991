// A Shadertoy, pasted as it is. Half of
// the ball is black. Press B to find
// the expression that is to blame.

vec3 night(vec2 at) {
    float haze = exp(-2.2 * length(at));
    vec3 dark = vec3(0.05, 0.07, 0.18);
    return dark + vec3(1.0, 0.5, 0.2) * haze;
}

void mainImage(out vec4 colour, in vec2 pixel) {
    vec2 at = 2.0 * pixel - iResolution.xy;
    at /= min(iResolution.x, iResolution.y);
    vec3 seen = night(at);
    float depth = 0.5 - dot(at, at);
    if (depth > 0.0) {
        vec3 normal = normalize(vec3(at, sqrt(depth)));
        vec3 light = normalize(vec3(cos(iTime * 0.4), 0.5, 0.3));
        float ribs = 0.9 + 0.1 * cos(normal.y * 40.0);
        float lit = sqrt(dot(normal, light));
        seen = vec3(1.0, 0.6, 0.25) * ribs * (0.45 + 0.55 * lit);
    }
    colour = vec4(seen, 1.0);
}
