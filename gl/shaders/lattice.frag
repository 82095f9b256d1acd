// The ground of a cell map: flat facets in its vertices' colours, with water and lava that move.
uniform vec3 u_units;

centroid in vec3 v_position;
centroid in vec3 v_colour;
centroid in float v_alpha; // 0 on water, 128 on dry ground and 255 on lava
in vec3 v_unclamped;
out vec4 o_colour;

void add_water(inout Ground ground, vec3 at, float size, float wetness) {
    vec3 drift = vec3(0.1, 0.25, -0.2) * u_time * u_units.x;
    vec4 swell = grain(at + drift, frequency_for(5.0 * u_units.x), size);
    vec4 ripple = grain(at - drift + 0.3 * u_units.x * swell.w, frequency_for(1.3 * u_units.x), size);
    float surface = smoothstep(0.97, 1.0, wetness);
    float crest = surface * (1.0 - smoothstep(0.0, 0.09, abs(ripple.w - 0.1))) * smoothstep(-0.3, 0.4, swell.w);
    float foam = smoothstep(0.8, 0.86, wetness + 0.06 * ripple.w) * (1.0 - surface);
    ground.albedo *= 1.0 + 0.2 * surface * swell.w;
    ground.albedo = mix(ground.albedo, vec3(0.6, 0.72, 0.78), 0.14 * crest + 0.4 * foam);
    ground.normal = leaned(ground.normal, 0.04 * surface * ripple.xyz);
    ground.glow += 0.2 * surface * ground.albedo;
    ground.gloss = 0.5 * surface;
}

void add_lava(inout Ground ground, vec3 at, float size, float heat) {
    vec3 drift = vec3(0.0, 0.1, 0.0) * u_time * u_units.x;
    float vein = 1.0 - smoothstep(0.0, 0.3, abs(grain(at + drift, frequency_for(2.0 * u_units.x), size).w));
    ground.glow += heat * heat * (0.7 * ground.albedo + vec3(0.8, 0.35, 0.0) * vein * smoothstep(0.9, 1.0, heat));
}

void main() {
    vec3 dx = dFdx(v_unclamped), dy = dFdy(v_unclamped), normal = normalize(cross(dx, dy));
    normal = faceforward(normal, direction_to(v_position), normal);
    Ground ground = facet(v_colour, normal);
    if (v_alpha < 127.5)
        add_water(ground, v_position, footprint_of(dx, dy), 1.0 - v_alpha / 128.0);
    if (v_alpha > 128.5)
        add_lava(ground, v_position, footprint_of(dx, dy), (v_alpha - 128.0) / 127.0);
    Spot spot = Spot(v_position, dx, dy, normal, 0.0);
    o_colour = u_mode == COLOURS ? vec4(v_colour, 1.0) : seen_colour(ground, spot, v_position.y, true, vec2(1.0));
}
