// Plain colour with no grain, for the low-poly look. Warm light from all round keeps shade cheerful.
Ground facet(vec3 srgb, vec3 normal) {
    vec3 albedo = 0.6 * pow(srgb, vec3(2.2));
    return Ground(albedo, normal, albedo * sun_light() * (0.3 - 0.12 * normal.y) * max(u_sun.y, 0.0), 0.0);
}
