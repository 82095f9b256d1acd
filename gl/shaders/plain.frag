// For the shadow map and the wireframe.
out vec4 o_colour;

void main() {
    if (is_cut())
        discard;
    o_colour = vec4(0.12, 0.13, 0.16, 1.0);
}
