// For the shadow map and the wireframe.
out vec4 o_colour;

void main() {
    if (is_cut())
        discard;
    o_colour = vec4(0.05, 0.06, 0.08, 0.45);
}
