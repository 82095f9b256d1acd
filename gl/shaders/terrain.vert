uniform mat4 u_view_projection;

layout(location = 0) in ivec2 a_vertex;
layout(location = 1) in ivec2 a_patch;

// Centroid, or a multisampled sliver would be shaded far outside itself.
centroid out vec3 v_position;
centroid out vec2 v_cell;    // in the page
centroid out vec2 v_to_edge; // cells to the terrain's far edges
out vec3 v_unclamped;        // the position, to take derivatives of

invariant gl_Position;

void main() {
    ivec2 at = min(a_patch + a_vertex, u_cells);
    v_unclamped = v_position = sample_position(at);
    v_cell = vec2(at - u_page);
    v_to_edge = vec2(u_cells - at);
    gl_Position = u_view_projection * vec4(v_position, 1.0);
}
