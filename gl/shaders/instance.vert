// A vertex of a shape, placed as holm_instance says.
uniform mat4 u_view_projection;
uniform vec3 u_origin; // what places count from, relative to the camera

layout(location = 0) in vec3 a_corner;
layout(location = 1) in vec3 a_normal;
layout(location = 2) in vec3 a_shade;
layout(location = 3) in vec3 a_place;
layout(location = 4) in vec4 a_scale_and_yaw;
layout(location = 5) in vec4 a_tint_and_glow;

centroid out vec3 v_position;
centroid out vec4 v_colour; // sRGB, and the glow
flat out vec3 v_normal;

invariant gl_Position;

void main() {
    float sine = sin(a_scale_and_yaw.w), cosine = cos(a_scale_and_yaw.w);
    mat3 turn = mat3(cosine, 0.0, -sine, 0.0, 1.0, 0.0, sine, 0.0, cosine);
    v_position = (u_origin + a_place) + turn * (a_corner * a_scale_and_yaw.xyz);
    v_normal = normalize(turn * (a_normal / a_scale_and_yaw.xyz));
    v_colour = a_tint_and_glow * vec4(a_shade, 1.0);
    gl_Position = u_view_projection * vec4(v_position, 1.0);
}
