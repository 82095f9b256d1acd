// Water is drawn on whatever lies behind it, so a shore is exact at every level of detail.
uniform bool u_has_water;
uniform float u_water_height;  // relative to the camera
uniform float u_water_clarity; // metres

vec3 deep_water(float sunlit) {
    return vec3(0.003, 0.04, 0.1) * (sky_light() * 2.0 + sun_light() * u_sun.y * sunlit);
}

vec3 through_water(vec3 colour, float path, float sunlit) {
    float murk = path / u_water_clarity;
    vec3 clear = exp2(-murk * vec3(3.4, 0.7, 0.45) - 0.06 * murk * murk);
    return mix(deep_water(sunlit), colour, clear);
}

// Where a ray meets the water, or a point far along it.
vec3 water_point(vec3 from, vec3 direction) {
    return from + direction * abs(u_water_height - from.y) / max(abs(direction.y), 1e-5);
}

struct Waves {
    vec3 normal;
    float swell, ripple;
};

// Sinking through the noise moves them without making them drift.
Waves waves_at(vec3 point, float footprint) {
    vec4 wind = grain(point, 2, footprint);
    vec4 swell = grain(point + vec3(0.0, u_time * 1.3 + 60.0 * wind.w, 0.0), 17, footprint);
    vec4 chop = grain(point - vec3(0.0, u_time * 0.7 + 8.0 * swell.w, 0.0), 113, footprint);
    vec4 ripple = grain(point + vec3(0.0, u_time * 0.3, 0.0), 641, footprint);
    vec2 slope = (0.05 * swell.xz + 0.11 * chop.xz + 0.1 * ripple.xz) * (1.0 + 0.6 * wind.w);
    return Waves(normalize(vec3(slope.x, 1.0, slope.y)), swell.w, 0.6 * (chop.w + ripple.w));
}

vec3 water_surface(vec3 below, Waves waves, vec3 direction, float sunlit) {
    float facing = max(-dot(direction, waves.normal), 0.0);
    float fresnel = 0.02 + 0.65 * pow(1.0 - facing, 7.0);
    vec3 mirrored = reflect(direction, waves.normal);
    mirrored.y = abs(mirrored.y) + 0.06;
    float glint = max(dot(normalize(u_sun - direction), waves.normal), 0.0);
    vec3 sparkle = sun_light() * sunlit * (pow(glint, 900.0) * 1.2 + pow(glint, 60.0) * 0.04);
    return mix(below, clear_sky(normalize(mirrored)), fresnel) + sparkle * (0.3 + 3.0 * fresnel);
}

// Lines of surf that roll in, broken up by the waves.
float foam(float depth, Waves waves) {
    float shallow = 1.0 - depth / (0.12 * u_water_clarity);
    float lines = 0.5 + 0.5 * sin(shallow * 11.0 - u_time * 1.1 + waves.swell * 5.0);
    float amount = shallow * 0.75 + lines * 0.3 + waves.ripple * 0.35;
    return smoothstep(0.62, 0.95, amount) * step(0.0, shallow);
}
