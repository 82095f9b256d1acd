// A facet of a shape.
centroid in vec3 v_position;
centroid in vec4 v_colour;
flat in vec3 v_normal;
out vec4 o_colour;

void main() {
    Spot spot = Spot(v_position, dFdx(v_position), dFdy(v_position), v_normal, 0.0);
    Ground ground = facet(v_colour.rgb, v_normal);
    ground.glow += ground.albedo * 1.6 * v_colour.a;
    o_colour = u_mode == COLOURS ? vec4(v_colour.rgb, 1.0) : seen_colour(ground, spot, v_position.y, true, vec2(1.0));
}
