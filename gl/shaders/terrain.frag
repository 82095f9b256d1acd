uniform sampler2D u_normals;
uniform sampler2DShadow u_shadows;
uniform bool u_has_shadows;
uniform mat4 u_to_shadow;    // from the camera's space to the shadow map's
uniform float u_shadow_bias; // metres
uniform vec3 u_parallel;     // an orthographic camera's direction, or zero
uniform int u_mode, u_level;

out vec4 o_colour;

const int COLOURS = 1, LEVELS = 2;
const vec3 LEVEL_TINTS[6] =
    vec3[](vec3(0.8, 0.1, 0.1), vec3(0.8, 0.4, 0.05), vec3(0.7, 0.7, 0.05), vec3(0.1, 0.6, 0.1),
           vec3(0.05, 0.4, 0.8), vec3(0.4, 0.15, 0.8));

vec2 lean_of(vec4 texel) {
    return (texel.rg * 255.0 - 128.0) / 127.0;
}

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
    vec3 bounce = sun_light() * vec3(0.07, 0.065, 0.04) * max(u_sun.y, 0.0);
    vec3 light = sun_light() * sunlit * max(dot(normal, u_sun), 0.0) +
                 mix(bounce * 2.5, sky_light(), 0.55 + 0.45 * normal.y) * open_sky;
    float glint = pow(max(dot(normalize(u_sun - direction), normal), 0.0), 12.0 + 90.0 * ground.gloss);
    return ground.albedo * light + ground.glow + sun_light() * sunlit * glint * 0.4 * ground.gloss;
}

// The bed fades out towards the terrain's edges, where the open sea takes over.
float bed_distance(float depth, vec3 direction) {
    vec2 margin = min(v_cell + vec2(u_page), v_to_edge) / (0.04 * vec2(u_cells));
    float inside = smoothstep(0.0, 1.0, margin.x) * smoothstep(0.0, 1.0, margin.y);
    return depth * (1.0 + 1.0 / (0.66 + 0.34 * abs(direction.y))) * 0.5 / max(inside, 1e-4);
}

void main() {
    vec2 uv = v_cell / vec2(textureSize(u_normals, 0)), lean = lean_of(texture(u_normals, uv));
    vec3 normal = normalize(vec3(lean.x, sqrt(max(1.0 - dot(lean, lean), 1e-4)), lean.y));
    vec3 direction = u_parallel == vec3(0.0) ? normalize(v_position) : u_parallel;
    vec3 position = vec3(v_position.x, true_height(), v_position.z);
    float hollow = 0.5 * hollowness(uv, 2.5) + 0.7 * hollowness(uv, 5.0);
    float depth = u_has_water ? u_water_height - position.y : -1e9;
    float wet = clamp(depth / max(fwidth(position.y), 1e-4) + 0.5, 0.0, 1.0);
    vec3 surface = water_point(v_position - direction * dot(v_position, direction), direction);

    Ground ground = ground_at(uv, v_position, normal, hollow);
    ground.albedo *= 1.0 - 0.3 * smoothstep(-0.06 * u_water_clarity, 0.0, depth);
    if (u_mode == LEVELS)
        ground.albedo = mix(ground.albedo, LEVEL_TINTS[u_level], 0.7);
    float sunlit = sunlit_share(depth > 0.0 ? surface : position, depth > 0.0 ? vec3(0, 1, 0) : normal);
    vec3 colour = gl_FrontFacing ? shade(ground, direction, sunlit, hollow)
                                 : vec3(0.25, 0.2, 0.16) * sky_light();
    if (u_has_water && u_water_height > 0.0) {
        colour = through_water(colour, min(length(v_position), length(surface)) * 0.3 + max(depth, 0.0), 1.0);
    } else if (u_has_water) {
        Waves waves = waves_at(surface);
        vec3 below = through_water(colour, bed_distance(max(depth, 0.0), direction), sunlit);
        vec3 surf = 0.85 * (sky_light() + sun_light() * sunlit * max(u_sun.y, 0.0));
        vec3 water = mix(water_surface(below, waves, direction, sunlit), surf, 0.8 * foam(depth, waves));
        colour = mix(colour, water, u_mode == LEVELS ? 0.5 * wet : wet);
        position = depth > 0.0 ? surface : position;
    }
    o_colour = u_mode == COLOURS ? vec4(blend_layers(uv, v_position, normal, vec2(0.0)).colour, 1.0)
                                 : for_display(through_haze(colour, position, direction));
    if (is_cut())
        discard;
}
