/* Seeded terrains and queries. They use only arithmetic that is the same on every machine. */
#ifndef HOLM_TEST_SCENES_H
#define HOLM_TEST_SCENES_H

#include <holm/holm.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

typedef struct {
    uint64_t state;
} rng;

uint64_t next_random(rng *random);
int random_below(rng *random, int limit);
double random_between(rng *random, double low, double high);

typedef enum { HILLS, NOISE, CLIFFS, COAST, TERRACES, FLAT, EIGHT_BIT, RELIEF_COUNT } relief;

/* A terrain, with the arrays that it was made from. */
typedef struct {
    holm_settings settings;
    uint16_t *samples;
    uint8_t *holes, *weights; /* each cell's weights sum to 255 */
    holm_terrain *terrain;
} scene;

/* Fills the arrays and no terrain, so a test can change them first. */
scene plan_scene(holm_settings settings, relief kind, double hole_share, uint64_t seed);
void build_scene(scene *map, const holm_host *host);

/* Goes through the sizes, reliefs, diagonals, spacings, origins and shares of holes. */
scene styled_scene(holm_style style, int number, const holm_host *host);
scene random_scene(int number, const holm_host *host); /* smooth */
void free_scene(scene *map);

holm_rect scene_cells(const scene *map);
holm_point scene_vertex(const scene *map, int column, int row);
bool scene_has_ground(const scene *map, int column, int row);

/* Over the terrain and a little around it; now and then exactly on a grid line. */
holm_point random_point(const scene *map, rng *random);
holm_ray random_ray(const scene *map, rng *random);

typedef struct {
    uint8_t *bytes;
    size_t size;
} buffer;

/* The caller frees the bytes. They are NULL if the save fails. */
buffer save_to_memory(const holm_terrain *terrain, holm_error *error);

#endif
