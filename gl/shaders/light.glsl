// From the ground at a spot to its pixel: sun, shadow, water and haze.
uniform sampler2DShadow u_shadows;
uniform bool u_has_shadows;
uniform mat4 u_to_shadow;    // from the camera's space to the shadow map's
uniform float u_shadow_bias; // metres
uniform vec3 u_parallel;     // an orthographic camera's direction, or zero
uniform int u_mode, u_level;

const int COLOURS = 1, LEVELS = 2;
const vec3 LEVEL_TINTS[6] =
    vec3[](vec3(0.8, 0.1, 0.1), vec3(0.8, 0.4, 0.05), vec3(0.7, 0.7, 0.05), vec3(0.1, 0.6, 0.1),
           vec3(0.05, 0.4, 0.8), vec3(0.4, 0.15, 0.8));

float sunlit_share(vec3 position, vec3 normal) {
    if (!u_has_shadows)
        return 1.0;
    vec3 at = (u_to_shadow * vec4(position + u_shadow_bias * (normal + u_sun), 1.0)).xyz * 0.5 + 0.5;
    vec2 offset = vec2(0.9, 0.4) / vec2(textureSize(u_shadows, 0));
    float sum = 0.0;
    for (int i = 0; i < 4; i++, offset = vec2(-offset.y, offset.x))
        sum += textureLod(u_shadows, at + vec3(offset, 0.0), 0.0);
    // What is off the map is lit.
    vec3 outward = abs(2.0 * at - 1.0);
    return max(smoothstep(0.0, 4.0, sum), smoothstep(0.99, 1.0, max(max(outward.x, outward.y), outward.z)));
}

vec3 shade(Ground ground, vec3 direction, float sunlit, float hollow) {
    vec3 normal = ground.normal;
    float open_sky = clamp(0.9 - 0.9 * hollow, 0.35, 1.15);
    // The sky is brightest on the sun's side, which keeps relief in the shade.
    float skyward = 0.55 + 0.45 * dot(normal, normalize(u_sun + vec3(0.0, 0.5, 0.0)));
    vec3 bounce = sun_light() * vec3(0.07, 0.065, 0.04) * max(u_sun.y, 0.0);
    vec3 light = sun_light() * sunlit * max(dot(normal, u_sun), 0.0) +
                 (bounce * (1.0 - normal.y) + sky_light() * skyward * skyward * 1.5) * open_sky;
    float glint = pow(max(dot(normalize(u_sun - direction), normal), 0.0), 12.0 + 90.0 * ground.gloss);
    return ground.albedo * light + ground.glow + sun_light() * sunlit * glint * 0.4 * ground.gloss;
}

// The bed fades out towards the terrain's edges and into the fog, where the open sea takes over.
float bed_distance(float depth, vec3 direction, vec2 margin, float fog) {
    vec2 inside = min(margin / 0.07, 1.0);
    return depth * (1.25 - 0.25 * abs(direction.y)) / max(inside.x * inside.y * (1.0 - fog), 1e-4);
}

vec3 direction_to(vec3 position) {
    return u_parallel == vec3(0.0) ? normalize(position) : u_parallel;
}

// Where the ray to a position meets the water.
vec3 water_before(vec3 position) {
    vec3 direction = direction_to(position);
    return water_point(position - direction * dot(position, direction), direction);
}

// `height` is the ground's true one. `margin` is the way to the nearest edges, as a share of the
// terrain's size.
vec4 seen_colour(Ground ground, Spot spot, float height, bool is_top, vec2 margin) {
    vec3 at = spot.position, position = vec3(at.x, height, at.z);
    vec3 direction = direction_to(at), surface = water_before(at);
    float depth = u_has_water ? u_water_height - height : -1e9;

    ground.albedo *= 1.0 - 0.3 * smoothstep(-0.06 * u_water_clarity, 0.0, depth);
    if (u_mode == LEVELS)
        ground.albedo = mix(ground.albedo, LEVEL_TINTS[u_level], 0.7);
    float sunlit = depth > 0.0 ? sunlit_share(surface, vec3(0.0, 1.0, 0.0)) : sunlit_share(position, spot.normal);
    vec3 colour = is_top ? shade(ground, direction, sunlit, spot.hollow) : vec3(0.25, 0.2, 0.16) * sky_light();
    float wet = clamp(depth / (abs(spot.dx.y) + abs(spot.dy.y) + 1e-4) + 0.5, 0.0, 1.0);
    if (u_has_water && u_water_height > 0.0) {
        colour = through_water(colour, 0.3 * min(length(at), length(surface)) + max(depth, 0.0), 1.0);
    } else if (wet > 0.0) {
        Waves waves = waves_at(surface, footprint_of(water_before(at + spot.dx) - surface,
                                                     water_before(at + spot.dy) - surface));
        vec3 below = through_water(colour, bed_distance(max(depth, 0.0), direction, margin, fog_at(at)), sunlit);
        vec3 surf = 0.85 * (sky_light() + sun_light() * sunlit * max(u_sun.y, 0.0));
        vec3 water = mix(water_surface(below, waves, direction, sunlit), surf, 0.8 * foam(depth, waves));
        colour = mix(colour, water, u_mode == LEVELS ? 0.5 * wet : wet);
        position = surface;
    }
    colour = through_haze(colour, position, direction);
    if (u_fog > 0.0 && u_has_water && u_water_height > 0.0)
        colour = mix(colour, deep_water(1.0), fog_at(position));
    else if (u_fog > 0.0)
        colour = through_fog(colour, sky_colour(direction), position, direction);
    return for_display(colour);
}
