// Noise that fills space, so that it is never stretched, on a cliff or anywhere else.
uniform sampler3D u_grain;
uniform vec3 u_world; // the camera's position, modulo WORLD_PERIOD

const int WORLD_PERIOD = 8192;

// A rotation times three. Whole numbers keep the period, and the turn hides the lattice.
const mat3 GRAIN_TURN = mat3(2.0, -1.0, 2.0, 2.0, 2.0, -1.0, -1.0, 2.0, 2.0);

// A slope in xyz and a value in w, each about -1 to 1. The largest features are 680 / frequency
// metres apart. The camera's whole metres wrap as integers, so far from the origin is like near it.
vec4 grain(vec3 position, int frequency) {
    ivec3 whole = (ivec3(GRAIN_TURN * floor(u_world)) * frequency + frequency * 911) & (WORLD_PERIOD - 1);
    vec3 at = vec3(whole) + GRAIN_TURN * (position + fract(u_world)) * float(frequency);
    vec4 found = (texture(u_grain, at / float(WORLD_PERIOD)) - 128.0 / 255.0) * 2.5;
    return vec4(found.xyz * GRAIN_TURN / 3.0, found.w);
}
