// Noise that fills space, so that it is never stretched, on a cliff or anywhere else.
uniform sampler3D u_grain;
uniform vec3 u_world; // the camera's position, modulo WORLD_PERIOD

const int WORLD_PERIOD = 8192;

// A rotation times three. Whole numbers keep the period, and the turn hides the lattice.
const mat3 GRAIN_TURN = mat3(2.0, -1.0, 2.0, 2.0, 2.0, -1.0, -1.0, 2.0, 2.0);

// The size of a pixel, as log2 of metres. A surface seen at a slant is kept sharper than its
// longer side would allow.
float footprint_of(vec3 dx, vec3 dy) {
    float longer = max(length(dx), length(dy)), area = length(cross(dx, dy));
    return log2(max(sqrt(area), 0.3 * longer) + 1e-9);
}

// A slope in xyz and a value in w, each about -1 to 1. The largest features are 680 / frequency
// metres apart. The camera's whole metres wrap as integers, so far from the origin is like near it.
vec4 grain(vec3 position, int frequency, float footprint) {
    ivec3 whole = (ivec3(GRAIN_TURN * floor(u_world)) * frequency + frequency * 911) & (WORLD_PERIOD - 1);
    vec3 at = vec3(whole) + GRAIN_TURN * (position + fract(u_world)) * float(frequency);
    float mip = footprint + log2(float(3 * frequency * textureSize(u_grain, 0).x) / float(WORLD_PERIOD));
    vec4 found = (textureLod(u_grain, at / float(WORLD_PERIOD), mip) - 128.0 / 255.0) * 2.5;
    // It fades before its repeats are so close on the screen that they show.
    return vec4(found.xyz * GRAIN_TURN / 3.0, found.w) * (1.0 - smoothstep(1.0, 3.2, mip));
}

// For grain() whose features are about that far apart.
int frequency_for(float metres) {
    return int(clamp(680.0 / metres, 1.0, 1e6));
}
