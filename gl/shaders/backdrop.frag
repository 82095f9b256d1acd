// The sky, and the open sea.
uniform bool u_has_sky;

in vec3 v_from;
in vec3 v_toward;
out vec4 o_colour;

void main() {
    vec3 direction = normalize(v_toward), point = water_point(v_from, direction);
    Waves waves = waves_at(point, footprint_of(dFdx(point), dFdy(point)));
    vec3 sky = sky_colour(direction), colour = sky;
    if (u_has_water && v_from.y < u_water_height) {
        colour = through_water(colour, direction.y > 0.0 ? length(point) : 1e9, 1.0);
    } else if (u_has_water && direction.y < 0.0) {
        colour = through_haze(water_surface(deep_water(1.0), waves, direction, 1.0), point, direction);
        colour = through_fog(colour, sky, point, direction);
    } else if (!u_has_sky) {
        discard;
    } else if (direction.y < 0.0 && u_fog == 0.0) {
        colour = haze_colour(direction) * mix(vec3(0.45, 0.44, 0.46), vec3(1.0), exp(3.0 * direction.y));
    }
    o_colour = for_display(colour);
}
