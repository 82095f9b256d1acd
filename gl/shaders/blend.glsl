// Smooth ground's colour and fine relief, from its layers' weights.
uniform sampler2DArray u_weights; // two layers in each
uniform int u_layer_count;

// Where a pixel is in the terrain's textures, and what it covers.
struct Texel {
    vec2 uv, dx, dy;
};

struct Blend {
    vec3 colour; // sRGB
    vec4 traits;
    float imaged; // the share that comes from images
};

// `fray` favours one layer here and another there, so that a border breaks up and does not blur.
// With none, this is the plain weighted mean.
Blend blend_layers(Spot spot, Texel texel, vec2 fray) {
    Blend sum = Blend(vec3(0.0), vec4(0.0), 0.0);
    vec2 pair = vec2(1.0);
    float total = 1e-9, sharpness = fray == vec2(0.0) ? 1.0 : 2.0;
    for (int i = 0; i < u_layer_count; i++) {
        if (i % 2 == 0 && u_layer_count > 1)
            pair = textureGrad(u_weights, vec3(texel.uv, i / 2), texel.dx, texel.dy).rg;
        float weight = pow(pair[i % 2], sharpness) * exp2(fray.x);
        fray = mat2(-0.74, 0.68, -0.68, -0.74) * fray;
        if (weight == 0.0)
            continue;
        bool is_imaged = u_tilings[i].w > 0.0;
        sum.colour += weight * (is_imaged ? layer_image(i, spot) : u_layers[i].rgb);
        sum.traits += is_imaged ? vec4(0.0) : weight * TRAITS[int(u_layers[i].w)];
        sum.imaged += is_imaged ? weight : 0.0;
        total += weight;
    }
    return Blend(sum.colour / total, sum.traits / total, sum.imaged / total);
}

// Folding noise over where it crosses zero turns its swells into edges.
vec4 folded(vec4 noise) {
    return vec4(noise.xyz * clamp(noise.w * 12.0, -1.0, 1.0), abs(noise.w));
}

Ground ground_at(Spot spot, Texel texel) {
    vec3 at = spot.position;
    float size = footprint_of(spot.dx, spot.dy);
    // Each scale shifts the next, which hides its repeats.
    vec4 land = grain(at, 1, size) * (1.0 - smoothstep(3.0, 5.0, size));
    vec4 field = grain(at + 70.0 * land.w, 7, size);
    vec4 crag = grain(at + 10.0 * field.w, 47, size), stone = grain(at + 1.5 * crag.w, 331, size);
    vec4 grit = 0.8 * grain(at + 0.08 * stone.w, 2711, size);
    grit += grain(at + 0.015 * grit.w, 15013, size);
    vec2 fray = 3.0 * vec2(field.w + crag.w + stone.w + 0.7 * grit.w, crag.x + stone.y) + 1e-6;
    Blend blend = blend_layers(spot, texel, fray);
    float growth = blend.traits.x, rock = blend.traits.y, plain = 1.0 - blend.imaged;

    // Growth is lush where water gathers and dry on the ridges, with thickets in the dampest parts.
    float damp = 0.8 * land.w + 0.55 * field.w + 0.3 * crag.w + 1.3 * spot.hollow;
    float thicket = growth * smoothstep(0.17, 0.3, damp + 0.45 * crag.w + 0.3 * stone.w);
    vec3 green = mix(vec3(1.22, 0.64, 0.62), vec3(0.5, 0.47, 0.5), smoothstep(-0.6, 0.4, damp));
    green = mix(green, vec3(0.2, 0.25, 0.34), mix(0.45, 0.8, smoothstep(-5.0, -1.0, size)) * thicket);
    green *= 1.0 + 0.15 * crag.w + 0.22 * stone.w + 0.4 * grit.w;

    // Rock has beds and stains, and is dark in its cracks.
    vec3 plumb = vec3(-u_world.x, at.y + 7.0 * field.w + 1.2 * crag.w, -u_world.z);
    float beds = grain(plumb, 29, size).w;
    vec4 ribs = folded(field), ledges = folded(crag), blocks = folded(stone);
    vec3 grey = mix(vec3(0.4, 0.39, 0.39), vec3(0.7, 0.58, 0.44),
                    smoothstep(-0.6, 0.8, 0.8 * land.w + 0.5 * field.w + 0.7 * beds));
    grey *= 0.85 + 0.3 * beds + 0.5 * ledges.w + 0.5 * blocks.w + 0.35 * grit.w - 0.35 * spot.hollow;

    vec3 tint = mix(vec3(1.0 + 0.05 * (field.w + stone.w) + 0.12 * grit.w), green, growth);
    tint = mix(vec3(1.0), mix(tint, grey, rock), plain);
    vec3 relief = rock * (0.35 * ribs.xyz + 0.5 * ledges.xyz + 0.45 * blocks.xyz + 0.25 * grit.xyz) +
                  growth * (0.05 * crag.xyz + 0.08 * stone.xyz + 0.2 * grit.xyz) +
                  thicket * (0.3 * crag.xyz + 0.25 * stone.xyz) +
                  plain * (0.04 * crag.xyz + 0.05 * stone.xyz + 0.06 * grit.xyz);

    vec3 colour = pow(blend.colour, vec3(2.2));
    vec3 glow = blend.traits.w * colour * 2.5 * (1.0 - smoothstep(0.0, 0.25, ledges.w + 0.3 * blocks.w));
    return Ground(colour * max(tint, 0.0), leaned(spot.normal, relief), glow, blend.traits.z);
}
