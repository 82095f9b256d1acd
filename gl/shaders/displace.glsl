// From a vertex of the flat patch to its place on the ground. See holm_draw_list.
uniform usampler2D u_heights;
uniform ivec2 u_page;  // the sample at the textures' first texel
uniform ivec2 u_cells; // the terrain's last sample
uniform ivec3 u_anchor;
uniform vec3 u_anchor_position;
uniform vec3 u_units; // metres in a column, a height step and a row

float sample_height(ivec2 at) {
    int value = int(texelFetch(u_heights, at - u_page, 0).r);
    return u_anchor_position.y + float(value - u_anchor.y) * u_units.y;
}

// Relative to the camera.
vec3 sample_position(ivec2 at) {
    vec2 across = u_anchor_position.xz + vec2(at - u_anchor.xz) * u_units.xz;
    return vec3(across.x, sample_height(at), across.y);
}
