// Where a triangle is not ground.
uniform sampler2D u_holes;
uniform bool u_has_holes;

centroid in vec3 v_position;
centroid in vec2 v_cell;
centroid in vec2 v_to_edge;

// Clamping folds what lies past the terrain's far edges into upright slivers along them.
bool is_cut() {
    return min(v_to_edge.x, v_to_edge.y) <= 0.0 ||
           (u_has_holes && texelFetch(u_holes, ivec2(v_cell), 0).r > 0.5);
}
