// What every style knows of the layers. Smooth terrain lists only those in use.
const int MAX_LAYERS = 16;

uniform sampler2DArray u_images;
uniform vec4 u_layers[MAX_LAYERS];  // sRGB colour; its slice of u_images, or its entry of TRAITS
uniform vec4 u_tilings[MAX_LAYERS]; // of a layer's image: the camera's place in it; repeats a metre

// For each entry of the palette: how much it is growth, rock, glossy, and glowing.
const vec4 TRAITS[MAX_LAYERS + 1] = vec4[](
    vec4(1.0, 0.0, 0.0, 0.0),  // grass
    vec4(0.0, 0.05, 0.0, 0.0), // sand
    vec4(0.0, 0.0, 1.0, 0.0),  // water
    vec4(0.0, 1.0, 0.0, 0.0),  // stone
    vec4(0.0, 0.4, 0.0, 0.0),  // dirt
    vec4(0.0, 0.0, 0.3, 0.0),  // snow
    vec4(0.0, 0.9, 0.0, 1.0),  // lava
    vec4(1.0, 0.3, 0.0, 0.0),  // forest
    vec4(0.0, 0.6, 0.0, 0.0),  // gravel
    vec4(0.0, 0.3, 0.4, 0.0),  // mud
    vec4(0.0, 0.3, 0.0, 0.0),  // clay
    vec4(0.0, 0.1, 0.9, 0.0),  // ice
    vec4(0.8, 0.2, 0.0, 0.0),  // moss
    vec4(0.0, 0.4, 0.0, 0.0),  // ash
    vec4(0.7, 0.2, 0.0, 0.0),  // heather
    vec4(0.0, 0.15, 0.1, 0.0), // road
    vec4(0.3, 0.3, 0.0, 0.0));

// What a pixel covers.
struct Spot {
    vec3 position, dx, dy;
    vec3 normal;
    float hollow; // positive in gullies, and negative on ridges
};

struct Ground {
    vec3 albedo, normal, glow;
    float gloss;
};

// Projected along each axis, and mixed by which way the ground faces.
vec3 layer_image(int layer, Spot spot) {
    float scale = u_tilings[layer].w, slice = u_layers[layer].w;
    vec3 at = u_tilings[layer].xyz + spot.position * scale, dx = spot.dx * scale, dy = spot.dy * scale;
    vec3 share = pow(abs(spot.normal), vec3(6.0));
    return (share.x * textureGrad(u_images, vec3(at.z, -at.y, slice), dx.zy, dy.zy).rgb +
            share.y * textureGrad(u_images, vec3(at.xz, slice), dx.xz, dy.xz).rgb +
            share.z * textureGrad(u_images, vec3(at.x, -at.y, slice), dx.xy, dy.xy).rgb) /
           (share.x + share.y + share.z);
}

// A normal, tilted by the part of a slope that lies in its surface.
vec3 leaned(vec3 normal, vec3 relief) {
    return normalize(normal - (relief - normal * dot(relief, normal)));
}
