uniform sampler2D u_normals;
uniform sampler2DShadow u_shadows;
uniform bool u_has_shadows;
uniform mat4 u_to_shadow;    // from the camera's space to the shadow map's
uniform float u_shadow_bias; // metres
uniform vec3 u_parallel;     // an orthographic camera's direction, or zero
uniform int u_mode, u_level;

in vec3 v_unclamped;
out vec4 o_colour;

const int COLOURS = 1, LEVELS = 2;
const vec3 LEVEL_TINTS[6] =
    vec3[](vec3(0.8, 0.1, 0.1), vec3(0.8, 0.4, 0.05), vec3(0.7, 0.7, 0.05), vec3(0.1, 0.6, 0.1),
           vec3(0.05, 0.4, 0.8), vec3(0.4, 0.15, 0.8));

// Normals close in over a hollow, and spread over a ridge.
float hollowness(vec2 uv, float mip) {
    vec2 reach = exp2(mip) / vec2(textureSize(u_normals, 0));
    vec2 x = vec2(reach.x, 0.0), z = vec2(0.0, reach.y);
    return textureLod(u_normals, uv - x, mip).r - textureLod(u_normals, uv + x, mip).r +
           textureLod(u_normals, uv - z, mip).g - textureLod(u_normals, uv + z, mip).g;
}

// From the samples and not the mesh, so that shores and shadows stay put when a level changes.
float true_height() {
    ivec2 cell = clamp(ivec2(v_cell) + u_page, u_page, u_cells - 1);
    vec2 t = v_cell - vec2(cell - u_page);
    return mix(mix(sample_height(cell), sample_height(cell + ivec2(1, 0)), t.x),
               mix(sample_height(cell + ivec2(0, 1)), sample_height(cell + ivec2(1, 1)), t.x), t.y);
}

float sunlit_share(vec3 position, vec3 normal) {
    if (!u_has_shadows)
        return 1.0;
    vec3 at = (u_to_shadow * vec4(position + u_shadow_bias * (normal + u_sun), 1.0)).xyz * 0.5 + 0.5;
    vec2 offset = vec2(0.9, 0.4) / vec2(textureSize(u_shadows, 0));
    float sum = 0.0;
    for (int i = 0; i < 4; i++, offset = vec2(-offset.y, offset.x))
        sum += textureLod(u_shadows, at + vec3(offset, 0.0), 0.0);
    return smoothstep(0.0, 4.0, sum);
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

// The bed fades out towards the terrain's edges, where the open sea takes over.
float bed_distance(float depth, vec3 direction) {
    vec2 margin = min(v_cell + vec2(u_page), v_to_edge) / (0.07 * vec2(u_cells));
    float inside = min(margin.x, 1.0) * min(margin.y, 1.0);
    return depth * (1.25 - 0.25 * abs(direction.y)) / max(inside, 1e-4);
}

Spot find_spot() {
    vec2 texel = 1.0 / vec2(textureSize(u_normals, 0)), per_metre = texel / u_units.xz;
    vec3 dx = dFdx(v_unclamped), dy = dFdy(v_unclamped);
    Spot spot = Spot(v_position, dx, dy, v_cell * texel, dx.xz * per_metre, dy.xz * per_metre, vec3(0.0), 0.0);
    vec2 lean = (textureGrad(u_normals, spot.uv, spot.uv_dx, spot.uv_dy).rg * 255.0 - 128.0) / 127.0;
    spot.normal = normalize(vec3(lean.x, sqrt(max(1.0 - dot(lean, lean), 1e-4)), lean.y));
    float least_mip = footprint_of(dx, dy) - log2(u_units.x);
    spot.hollow = 0.5 * hollowness(spot.uv, max(least_mip, 2.5)) + 0.7 * hollowness(spot.uv, 5.0);
    return spot;
}

vec3 direction_to(vec3 position) {
    return u_parallel == vec3(0.0) ? normalize(position) : u_parallel;
}

// Where the ray to a position meets the water.
vec3 water_before(vec3 position) {
    vec3 direction = direction_to(position);
    return water_point(position - direction * dot(position, direction), direction);
}

void main() {
    Spot spot = find_spot();
    vec3 direction = direction_to(v_position), position = vec3(v_position.x, true_height(), v_position.z);
    vec3 surface = water_before(v_position);
    float depth = u_has_water ? u_water_height - position.y : -1e9;

    Ground ground = ground_at(spot);
    ground.albedo *= 1.0 - 0.3 * smoothstep(-0.06 * u_water_clarity, 0.0, depth);
    if (u_mode == LEVELS)
        ground.albedo = mix(ground.albedo, LEVEL_TINTS[u_level], 0.7);
    float sunlit = depth > 0.0 ? sunlit_share(surface, vec3(0.0, 1.0, 0.0)) : sunlit_share(position, spot.normal);
    // Multisampling lets a sliver of the far side show along a crest.
    bool is_top = gl_FrontFacing || dot(spot.normal, direction) < 0.25;
    vec3 colour = is_top ? shade(ground, direction, sunlit, spot.hollow) : vec3(0.25, 0.2, 0.16) * sky_light();
    float wet = clamp(depth / (abs(spot.dx.y) + abs(spot.dy.y) + 1e-4) + 0.5, 0.0, 1.0);
    if (u_has_water && u_water_height > 0.0) {
        colour = through_water(colour, 0.3 * min(length(v_position), length(surface)) + max(depth, 0.0), 1.0);
    } else if (wet > 0.0) {
        Waves waves = waves_at(surface, footprint_of(water_before(v_position + spot.dx) - surface,
                                                     water_before(v_position + spot.dy) - surface));
        vec3 below = through_water(colour, bed_distance(max(depth, 0.0), direction), sunlit);
        vec3 surf = 0.85 * (sky_light() + sun_light() * sunlit * max(u_sun.y, 0.0));
        vec3 water = mix(water_surface(below, waves, direction, sunlit), surf, 0.8 * foam(depth, waves));
        colour = mix(colour, water, u_mode == LEVELS ? 0.5 * wet : wet);
        position = surface;
    }
    o_colour = u_mode == COLOURS ? vec4(blend_layers(spot, vec2(0.0)).colour, 1.0)
                                 : for_display(through_haze(colour, position, direction));
    if (is_cut())
        discard;
}
