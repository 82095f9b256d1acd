// A face of a block has one material, whose grain is solid noise scaled to the blocks' size. It
// knows nothing of where blocks meet, so stone is one rock and not masonry.
uniform ivec2 u_cells;
uniform vec3 u_units;

centroid in vec3 v_position;
centroid in vec3 v_normal;
centroid in vec3 v_colour;
centroid in vec2 v_cell;
flat in int v_layer;
in vec3 v_unclamped;
out vec4 o_colour;

const int WATER = 2; // in TRAITS

// For grain() whose features are about that many blocks apart.
int frequency_of(float blocks) {
    return frequency_for(blocks * u_units.x);
}

// Two sheets of ripples drift across a top at different speeds, and streaks run down a wall.
Ground flowing_water(Spot spot, vec3 colour, float size) {
    float falling = 1.0 - smoothstep(0.3, 0.7, spot.normal.y), speed = u_time * u_units.x;
    vec3 at = spot.position;
    if (falling > 0.5)
        at.y = 0.15 * (at.y + u_world.y) - u_world.y;
    vec3 drift = falling > 0.5 ? vec3(0.0, 0.6 * speed, 0.0) : vec3(-0.7, 0.15, -0.4) * speed;
    vec4 swell = grain(at + drift, frequency_of(9.0), size);
    vec4 ripple = grain(at + 1.6 * drift + 0.5 * u_units.x * swell.w, frequency_of(falling > 0.5 ? 1.0 : 3.5), size);
    float crest = 1.0 - smoothstep(0.0, 0.1, abs(ripple.w + 0.5 * swell.w - 0.25));
    float froth = mix(0.07 * crest, 0.4 * smoothstep(0.0, 0.7, ripple.w), falling);
    vec3 relief = 0.1 * swell.xyz + 0.12 * ripple.xyz;
    vec3 albedo = mix(colour * (0.62 + 0.14 * swell.w), vec3(0.75, 0.85, 0.9), froth);
    return Ground(albedo, leaned(spot.normal, relief), 0.12 * albedo, 1.0);
}

Ground solid_ground(Spot spot, vec3 colour, vec4 traits, float size) {
    vec3 at = spot.position;
    vec4 field = grain(at, frequency_of(90.0), size);
    vec4 clump = grain(at + 4.0 * u_units.x * field.w, frequency_of(11.0), size);
    vec4 lump = grain(at + 0.4 * u_units.x * clump.w, frequency_of(2.3), size);
    vec4 grit = grain(at + 0.1 * u_units.x * lump.w, frequency_of(0.43), size);
    float growth = traits.x, rock = traits.y;

    vec3 green = mix(vec3(1.15, 0.78, 0.7), vec3(0.66, 0.6, 0.7), smoothstep(-0.7, 0.7, field.w + 0.4 * clump.w));
    green *= 1.0 + 0.14 * lump.w + 0.25 * grit.w;
    vec3 grey = mix(vec3(0.6, 0.6, 0.62), vec3(0.8, 0.72, 0.6), smoothstep(-0.6, 0.8, field.w + 0.6 * clump.w));
    grey *= mix(0.72, 1.1, spot.normal.y) * (1.0 + 0.2 * clump.w + 0.2 * lump.w + 0.4 * grit.w);
    vec3 tint = mix(vec3(0.62, 0.66, 0.72), vec3(0.85), spot.normal.y) * (1.0 + 0.05 * (clump.w + lump.w) + 0.12 * grit.w);
    tint = mix(mix(tint, green, growth), grey, rock);
    vec3 relief = rock * (0.05 * clump.xyz + 0.1 * lump.xyz + 0.16 * grit.xyz) + growth * 0.12 * grit.xyz +
                  0.03 * (lump.xyz + grit.xyz);
    vec3 glow = traits.w * colour * 2.5 * (1.0 - smoothstep(0.0, 0.3, abs(lump.w + 0.5 * clump.w)));
    return Ground(colour * max(tint, 0.0), leaned(spot.normal, relief), glow, traits.z);
}

void main() {
    Spot spot = Spot(v_position, dFdx(v_unclamped), dFdy(v_unclamped), normalize(v_normal), 0.0);
    bool is_imaged = u_tilings[v_layer].w > 0.0;
    int look = int(u_layers[v_layer].w);
    vec3 plain = is_imaged ? layer_image(v_layer, spot) : v_colour, colour = pow(plain, vec3(2.2));
    float size = footprint_of(spot.dx, spot.dy);
    Ground ground = Ground(colour, spot.normal, vec3(0.0), 0.0);
    if (!is_imaged && look == WATER)
        ground = flowing_water(spot, colour, size);
    else if (!is_imaged)
        ground = solid_ground(spot, colour, TRAITS[look], size);
    // Sunlit tops light the walls beside them.
    ground.glow += ground.albedo * sun_light() * 0.18 * max(u_sun.y, 0.0) * (1.0 - spot.normal.y);
    vec2 margin = min(v_cell, vec2(u_cells) - v_cell) / vec2(u_cells);
    o_colour = u_mode == COLOURS ? vec4(plain, 1.0) : seen_colour(ground, spot, v_position.y, true, margin);
}
