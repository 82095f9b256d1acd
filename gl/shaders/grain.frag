// One slice of the volume of noise that grain.glsl reads. It repeats along every axis.
uniform float u_slice; // from 0 to 1

in vec2 v_screen;
out vec4 o_grain;

vec3 corner_gradient(ivec3 corner, int period) {
    uvec3 at = uvec3(corner % period);
    uint hash = at.x * 0x27d4eb2fu ^ at.y * 0x165667b1u ^ at.z * 0x9e3779b1u ^ uint(period) * 0x85ebca6bu;
    hash = (hash ^ hash >> 15) * 0x2c1b3c6du;
    hash = (hash ^ hash >> 13) * 0x297a2d39u;
    return normalize(vec3(uvec3(hash >> 22, hash >> 12, hash >> 2) & 1023u) - 511.5);
}

// Its gradient, and its value.
vec4 gradient_noise(vec3 at, int period) {
    at = at * float(period) + 0.37 * float(period);
    vec3 t = fract(at), ease = t * t * t * (t * (t * 6.0 - 15.0) + 10.0);
    vec3 ease_slope = 30.0 * t * t * (t - 1.0) * (t - 1.0);
    vec4 sum = vec4(0.0);
    for (int i = 0; i < 8; i++) {
        vec3 side = vec3(i & 1, i >> 1 & 1, i >> 2);
        vec3 gradient = corner_gradient(ivec3(floor(at) + side), period);
        vec3 share = mix(1.0 - ease, ease, side), change = (2.0 * side - 1.0) * ease_slope;
        float ramp = dot(gradient, t - side), weight = share.x * share.y * share.z;
        sum += vec4(weight * gradient + ramp * change * share.yzx * share.zxy, weight * ramp);
    }
    return sum;
}

void main() {
    vec3 at = vec3(v_screen * 0.5 + 0.5, u_slice);
    vec4 sum = gradient_noise(at, 4) * vec4(vec3(0.24), 0.70) +
               gradient_noise(at, 9) * vec4(vec3(0.24), 0.42) +
               gradient_noise(at, 19) * vec4(vec3(0.2), 0.24);
    o_grain = sum + 128.0 / 255.0;
}
