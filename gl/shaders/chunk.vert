// A vertex of a finished mesh. See chunks.c.
uniform mat4 u_view_projection;
uniform ivec2 u_chunk, u_anchor; // cells
uniform vec3 u_anchor_position;  // relative to the camera, at the height that y counts from
uniform vec3 u_units;            // metres in a column, 1, and metres in a row

layout(location = 0) in vec2 a_place;
layout(location = 1) in float a_y;
layout(location = 2) in vec3 a_normal;
layout(location = 3) in vec4 a_colour;

// Centroid, or a multisampled sliver would be shaded far outside itself.
centroid out vec3 v_position;
centroid out vec3 v_normal;
centroid out vec3 v_colour; // sRGB
centroid out vec2 v_cell;
centroid out float v_alpha;
flat out int v_layer;
out vec3 v_unclamped; // the position, to take derivatives of

invariant gl_Position;

const int PLACES_PER_CELL = 256;

void main() {
    vec2 cells = vec2((u_chunk - u_anchor) * PLACES_PER_CELL + ivec2(a_place)) / float(PLACES_PER_CELL);
    v_unclamped = v_position = u_anchor_position + vec3(cells.x, a_y, cells.y) * u_units;
    v_normal = a_normal;
    v_colour = a_colour.rgb / 255.0;
    v_cell = cells + vec2(u_anchor);
    v_alpha = a_colour.a;
    v_layer = int(a_colour.a);
    gl_Position = u_view_projection * vec4(v_position, 1.0);
}
