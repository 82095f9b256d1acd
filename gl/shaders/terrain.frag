uniform sampler2D u_normals;
uniform bool u_is_endless;

in vec3 v_unclamped;
out vec4 o_colour;

// Normals close in over a hollow, and spread over a ridge.
float hollowness(vec2 uv, float mip) {
    vec2 reach = exp2(mip) / vec2(textureSize(u_normals, 0));
    vec2 x = vec2(reach.x, 0.0), z = vec2(0.0, reach.y);
    return textureLod(u_normals, uv - x, mip).r - textureLod(u_normals, uv + x, mip).r +
           textureLod(u_normals, uv - z, mip).g - textureLod(u_normals, uv + z, mip).g;
}

// From the samples and not the mesh, so that shores and shadows stay put when a level changes.
float true_height() {
    ivec2 last = min(u_page + textureSize(u_heights, 0) - 2, u_cells - 1);
    ivec2 cell = clamp(ivec2(v_cell) + u_page, u_page, last);
    vec2 t = v_cell - vec2(cell - u_page);
    return mix(mix(sample_height(cell), sample_height(cell + ivec2(1, 0)), t.x),
               mix(sample_height(cell + ivec2(0, 1)), sample_height(cell + ivec2(1, 1)), t.x), t.y);
}

Spot find_spot(out Texel texel) {
    vec2 per_cell = 1.0 / vec2(textureSize(u_normals, 0)), per_metre = per_cell / u_units.xz;
    vec3 dx = dFdx(v_unclamped), dy = dFdy(v_unclamped);
    texel = Texel(v_cell * per_cell, dx.xz * per_metre, dy.xz * per_metre);
    vec2 lean = (textureGrad(u_normals, texel.uv, texel.dx, texel.dy).rg * 255.0 - 128.0) / 127.0;
    vec3 normal = normalize(vec3(lean.x, sqrt(max(1.0 - dot(lean, lean), 1e-4)), lean.y));
    float least_mip = footprint_of(dx, dy) - log2(u_units.x);
    float hollow = 0.5 * hollowness(texel.uv, max(least_mip, 2.5)) + 0.7 * hollowness(texel.uv, 5.0);
    return Spot(v_position, dx, dy, normal, hollow);
}

void main() {
    Texel texel;
    Spot spot = find_spot(texel);
    // Multisampling lets a sliver of the far side show along a crest.
    bool is_top = gl_FrontFacing || dot(spot.normal, direction_to(v_position)) < 0.25;
    vec2 margin = u_is_endless ? vec2(1.0) : min(v_cell + vec2(u_page), v_to_edge) / vec2(u_cells);
    o_colour = u_mode == COLOURS ? vec4(blend_layers(spot, texel, vec2(0.0)).colour, 1.0)
                                 : seen_colour(ground_at(spot, texel), spot, true_height(), is_top, margin);
    if (is_cut())
        discard;
}
