// The ground's colour and fine relief, from its layers. Only those in use are listed.
const int MAX_LAYERS = 16;

uniform sampler2DArray u_weights; // two layers in each
uniform sampler2DArray u_images;
uniform int u_layer_count;
uniform vec4 u_layers[MAX_LAYERS];  // sRGB colour; its slice of u_images, or its entry of TRAITS
uniform vec4 u_tilings[MAX_LAYERS]; // of a layer's image: the camera's place in it; repeats a metre

// For each entry of the palette: how much it is growth, rock, glossy, and glowing.
const vec4 TRAITS[MAX_LAYERS + 1] = vec4[](
    vec4(1.0, 0.0, 0.0, 0.0),  // grass
    vec4(0.0, 0.05, 0.0, 0.0), // sand
    vec4(0.0, 0.0, 1.0, 0.0),  // water
    vec4(0.0, 1.0, 0.0, 0.0),  // stone
    vec4(0.0, 0.4, 0.0, 0.0),  // dirt
    vec4(0.0, 0.0, 0.3, 0.0),  // snow
    vec4(0.0, 0.9, 0.0, 1.0),  // lava
    vec4(1.0, 0.3, 0.0, 0.0),  // forest
    vec4(0.0, 0.6, 0.0, 0.0),  // gravel
    vec4(0.0, 0.3, 0.4, 0.0),  // mud
    vec4(0.0, 0.3, 0.0, 0.0),  // clay
    vec4(0.0, 0.1, 0.9, 0.0),  // ice
    vec4(0.8, 0.2, 0.0, 0.0),  // moss
    vec4(0.0, 0.4, 0.0, 0.0),  // ash
    vec4(0.7, 0.2, 0.0, 0.0),  // heather
    vec4(0.0, 0.15, 0.1, 0.0), // road
    vec4(0.3, 0.3, 0.0, 0.0));

struct Blend {
    vec3 colour; // sRGB
    vec4 traits;
    float imaged; // the share that comes from images
};

struct Ground {
    vec3 albedo, normal, glow;
    float gloss;
};

// Projected along each axis, and mixed by which way the ground faces.
vec3 layer_image(int layer, vec3 position, vec3 normal, vec3 dx, vec3 dy) {
    float scale = u_tilings[layer].w, slice = u_layers[layer].w;
    vec3 at = u_tilings[layer].xyz + position * scale, share = pow(abs(normal), vec3(6.0));
    dx *= scale;
    dy *= scale;
    return (share.x * textureGrad(u_images, vec3(at.z, -at.y, slice), dx.zy, dy.zy).rgb +
            share.y * textureGrad(u_images, vec3(at.xz, slice), dx.xz, dy.xz).rgb +
            share.z * textureGrad(u_images, vec3(at.x, -at.y, slice), dx.xy, dy.xy).rgb) /
           (share.x + share.y + share.z);
}

// `fray` favours one layer here and another there, so that a border breaks up and does not blur.
// With none, this is the plain weighted mean.
Blend blend_layers(vec2 uv, vec3 position, vec3 normal, vec2 fray) {
    vec3 dx = dFdx(position), dy = dFdy(position);
    Blend sum = Blend(vec3(0.0), vec4(0.0), 0.0);
    vec2 pair = vec2(1.0);
    float total = 1e-9, sharpness = fray == vec2(0.0) ? 1.0 : 2.0;
    for (int i = 0; i < u_layer_count; i++) {
        if (i % 2 == 0 && u_layer_count > 1)
            pair = texture(u_weights, vec3(uv, i / 2)).rg;
        float weight = pow(pair[i % 2], sharpness) * exp2(fray.x);
        fray = mat2(-0.74, 0.68, -0.68, -0.74) * fray;
        if (weight == 0.0)
            continue;
        bool is_imaged = u_tilings[i].w > 0.0;
        sum.colour += weight * (is_imaged ? layer_image(i, position, normal, dx, dy) : u_layers[i].rgb);
        sum.traits += is_imaged ? vec4(0.0) : weight * TRAITS[int(u_layers[i].w)];
        sum.imaged += is_imaged ? weight : 0.0;
        total += weight;
    }
    return Blend(sum.colour / total, sum.traits / total, sum.imaged / total);
}

// `hollow` is positive in gullies and negative on ridges.
Ground ground_at(vec2 uv, vec3 position, vec3 normal, float hollow) {
    vec4 land = grain(position, 1), field = grain(position, 7), crag = grain(position, 47);
    vec4 stone = grain(position, 331), grit = grain(position, 2311);
    vec2 fray = 2.6 * vec2(field.w + crag.w + stone.w + 0.5 * grit.w, crag.x + stone.y) + 1e-6;
    Blend blend = blend_layers(uv, position, normal, fray);
    float growth = blend.traits.x, rock = blend.traits.y, plain = 1.0 - blend.imaged;

    // Growth is lush and dark where water gathers, and dry on the ridges.
    float lush = smoothstep(-0.7, 0.7, 0.7 * land.w + 0.6 * field.w + 0.35 * crag.w + 1.5 * hollow);
    vec3 green = mix(vec3(1.25, 0.78, 0.62), vec3(0.3, 0.42, 0.42), lush);
    green *= 1.0 + 0.2 * crag.w + 0.3 * stone.w + 0.45 * grit.w;

    // Rock has beds, stains, and cracks where the noise crosses zero.
    float beds = grain(vec3(0.0, position.y + 9.0 * field.w + 1.5 * crag.w, 0.0) -
                       vec3(u_world.x, 0.0, u_world.z), 23).w;
    vec3 grey = mix(vec3(0.52, 0.5, 0.5), vec3(0.86, 0.66, 0.48),
                    smoothstep(-0.6, 0.7, 0.8 * land.w + 0.5 * field.w + 0.6 * beds));
    grey *= 1.0 + 0.3 * beds + 0.3 * crag.w + 0.3 * stone.w + 0.3 * grit.w - 0.3 * hollow;

    vec3 tint = mix(vec3(1.0 + 0.05 * (field.w + stone.w) + 0.1 * grit.w), green, growth);
    tint = mix(vec3(1.0), mix(tint, grey, rock), plain);
    vec3 relief = rock * (0.3 * field.xyz + 0.5 * crag.xyz + 0.45 * stone.xyz + 0.3 * grit.xyz) +
                  growth * (0.1 * crag.xyz + 0.15 * stone.xyz + 0.3 * grit.xyz) +
                  plain * (0.05 * crag.xyz + 0.07 * stone.xyz + 0.07 * grit.xyz);
    relief -= normal * dot(relief, normal);

    vec3 colour = pow(blend.colour, vec3(2.2));
    vec3 glow = blend.traits.w * colour * 2.5 * smoothstep(-0.3, 0.5, -crag.w - stone.w);
    return Ground(colour * max(tint, 0.0), normalize(normal - relief), glow, blend.traits.z);
}
