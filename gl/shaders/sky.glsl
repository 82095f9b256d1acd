// Light, sky and haze, in linear colour.
uniform vec3 u_sun;
uniform vec3 u_haze; // density at its floor; the floor, relative to the camera; thinning per metre
uniform float u_fog; // 1 / the metres to where it hides all, or 0 for none
uniform float u_time;

// 1 by day, and 0 at sunset.
float daylight() {
    return smoothstep(-0.02, 0.4, u_sun.y);
}

vec3 sun_light() {
    return mix(vec3(1.9, 0.8, 0.3), vec3(2.05, 1.8, 1.42), daylight()) *
           smoothstep(-0.04, 0.06, u_sun.y);
}

vec3 sky_light() {
    return mix(vec3(0.11, 0.12, 0.2), vec3(0.17, 0.25, 0.4), daylight());
}

vec3 haze_colour(vec3 direction) {
    float sunward = max(dot(direction, u_sun), 0.0);
    return mix(vec3(0.42, 0.36, 0.42), vec3(0.5, 0.66, 0.88), daylight()) +
           sun_light() * 0.25 * pow(sunward, 6.0);
}

vec3 clear_sky(vec3 direction) {
    vec3 zenith = mix(vec3(0.05, 0.08, 0.2), vec3(0.07, 0.21, 0.62), daylight());
    return mix(zenith, haze_colour(direction), exp(-5.5 * max(direction.y, 0.0)));
}

vec3 sky_colour(vec3 direction) {
    vec2 overhead = direction.xz / (max(direction.y, 0.0) + 0.09) * 0.07 + u_time * 0.0004;
    float broad = texture(u_grain, vec3(overhead, 0.3)).a - 0.5;
    float fine = texture(u_grain, vec3(overhead * 4.3, 0.7)).a - 0.5;
    float thickness = broad + 0.3 * fine;
    float cover = smoothstep(0.03, 0.26, thickness) * smoothstep(0.0, 0.12, direction.y);
    vec3 cloud = sky_light() * 1.3 + sun_light() * (0.55 - 0.7 * max(thickness - 0.15, 0.0));
    float sunward = max(dot(direction, u_sun), 0.0);
    vec3 glare = sun_light() * (0.5 * pow(sunward, 300.0) + 30.0 * smoothstep(0.99993, 0.99997, sunward));
    return mix(clear_sky(direction) + glare, cloud, 0.9 * cover);
}

// The air thins with height, so valleys fade before peaks do. Blue fades first.
vec3 through_haze(vec3 colour, vec3 position, vec3 direction) {
    float near = clamp(-u_haze.y * u_haze.z, 0.0, 30.0);
    float far = clamp((position.y - u_haze.y) * u_haze.z, 0.0, 30.0);
    float density = abs(far - near) > 0.01 ? (exp(-near) - exp(-far)) / (far - near) : exp(-near);
    vec3 clear = exp2(-u_haze.x * density * length(position) * vec3(0.7, 0.95, 1.4));
    return mix(haze_colour(direction), colour, clear);
}

// The share that is hidden, where the ground that is loaded comes to an end.
float fog_at(vec3 position) {
    float share = smoothstep(0.3, 1.0, length(position.xz) * u_fog);
    return share * share;
}

// It ends as the sky behind it, so that nothing has an outline there.
vec3 through_fog(vec3 colour, vec3 sky, vec3 position, vec3 direction) {
    float share = fog_at(position);
    return mix(colour, mix(clear_sky(direction), sky, smoothstep(0.8, 1.0, share)), share);
}

// Rolls highlights off, encodes as sRGB, and dithers away the bands in the sky.
vec4 for_display(vec3 colour) {
    colour = max(colour, 0.0);
    colour /= pow(1.0 + colour * colour * colour, vec3(1.0 / 3.0));
    float dither = fract(dot(gl_FragCoord.xy, vec2(0.7548777, 0.5698403))) - 0.5;
    return vec4(pow(colour, vec3(1.0 / 2.2)) + dither / 255.0, 1.0);
}
