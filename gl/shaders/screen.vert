// One triangle over the whole picture: at the far plane, or on the water.
uniform mat4 u_view_projection;
uniform float u_water_height;
uniform bool u_on_water;

out vec3 v_from; // the pixel's ray, relative to the camera
out vec3 v_toward;
out vec2 v_screen;

void main() {
    v_screen = vec2(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0);
    mat4 to_world = inverse(u_view_projection);
    vec4 near = to_world * vec4(v_screen, -1.0, 1.0), middle = to_world * vec4(v_screen, 0.0, 1.0);
    v_from = near.xyz / near.w;
    v_toward = middle.xyz / middle.w - v_from;
    // A plane is a plane in clip space too.
    vec4 water = vec4(0.0, 1.0, 0.0, -u_water_height) * to_world;
    gl_Position = vec4(v_screen, u_on_water ? -dot(water.xyw, vec3(v_screen, 1.0)) / water.z : 1.0, 1.0);
}
