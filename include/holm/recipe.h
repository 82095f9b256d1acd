/* What to generate: the shape of the land, its water and its biomes. docs/generating.md tells how
 * the parts combine. Lengths are metres, and heights count from the water level. */
#ifndef HOLM_RECIPE_H
#define HOLM_RECIPE_H

#include "holm/paint.h"

enum {
    HOLM_MAX_OCTAVES = 12,
    HOLM_MAX_BIOMES = 16,
    HOLM_MAX_GROWTH = 6,
    /* For each sample, an octave counts 1, a turned one 6, and a biome 3. */
    HOLM_MAX_RECIPE_WORK = 256
};

/* Octaves, each about half as wide as the last. Those under three cells wide are left out. */
typedef struct {
    int octaves;       /* 0 means no noise */
    int turned;        /* how many of the first are turned off the axes, and follow the warp */
    double wavelength; /* of the first */
    double amplitude;  /* of the first, which runs from about −amplitude to amplitude */
    double gain;       /* each octave's amplitude over the last's, up to 1; 0 means 0.5 */
} holm_noise;

typedef struct {
    char kind[HOLM_NAME_SIZE]; /* such as "pine" */
    double density;            /* for each square metre */
} holm_growth;

/* A biome covers those before it where its three bands hold. The first lies under them all. */
typedef struct {
    char name[HOLM_NAME_SIZE];
    uint32_t colour;   /* 0xRRGGBB, which its ground layer takes; 0 means that layer's own */
    int ground, cliff; /* layers */
    int growth_count;
    double cliff_slope;   /* rise over run from which it is cliff; 0 means never */
    double walking_slope; /* the steepest that can be walked; 0 leaves it to the walker */
    holm_band height, moisture, warmth;
    holm_growth growth[HOLM_MAX_GROWTH];
} holm_biome;

/* Start from holm_preset. All zero is a bare plane. */
typedef struct {
    double spacing;            /* between samples; 0 means 1 */
    double origin_x, origin_z; /* of sample (0, 0). It picks the part of the world that is made */
    double level_step;         /* of blocks; 0 means the spacing */
    double headroom;           /* to dig and build in, beyond what the recipe can reach */
    bool has_water;
    double water_level;

    holm_noise warp; /* moves the turned octaves of the shapes below sideways */

    /* How far inland a place is: −1 in the open sea, 0 near the coast and 1 in the heartland. */
    struct {
        holm_noise noise;
        double bias;
        double depth, height; /* of the ground at −1 and at 1 */
        double home_radius;   /* the land near world (0, 0) is low and dry; 0 leaves it to chance */
    } continent;

    struct {
        double radius;    /* beyond it, all is open sea; 0 means no island */
        double x, z;      /* its centre, from the origin */
        holm_noise coast; /* makes it ragged; an amplitude of 0.3 is plenty */
    } island;

    /* Mountains, which grow with the distance inland. */
    struct {
        holm_noise noise;  /* its amplitude is the height of all its octaves together */
        holm_noise ranges; /* with the cover added: 0 on plains, and 1 among mountains */
        double cover;
        double lowland; /* the share of their height that they keep on plains */
    } ridges;

    holm_noise hills, detail;

    struct {
        holm_noise noise;   /* they wind where it is 0, and end where it is ±1 */
        double depth;       /* the share of the ground's height that they take */
        double river_depth; /* how much deeper their middle is */
    } valleys;

    struct {
        double height, strength; /* of a step, and from 0 to 1 */
    } terraces;

    struct {
        double height, flatness; /* ground this near the water level is flattened, by 0 to 1 */
    } shore;

    holm_noise moisture, warmth; /* what the biomes' bands measure */
    holm_noise mottle;           /* moves each band's ends, times its wander */

    int layer_count; /* 0 means the default palette's first seven */
    holm_layer layers[HOLM_MAX_LAYERS];
    int biome_count; /* with none, the terrain has no weights */
    holm_biome biomes[HOLM_MAX_BIOMES];
} holm_recipe;

#define HOLM_PRESETS "island|mainland|archipelago|mountains|plains"

/* Fills a recipe with one of HOLM_PRESETS. The island is scaled to a map `width` metres wide, where
 * 0 means 1024, and its relief is about a seventh of that. The others go on without end. */
HOLM_API bool holm_preset(const char *name, double width, holm_recipe *recipe, holm_error *error);

#endif
