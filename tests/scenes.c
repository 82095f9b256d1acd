#include "scenes.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

uint64_t next_random(rng *random) {
    uint64_t mixed = random->state += 0x9e3779b97f4a7c15u;
    mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9u;
    mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111ebu;
    return mixed ^ mixed >> 31;
}

int random_below(rng *random, int limit) {
    return (int)(next_random(random) % (uint64_t)limit);
}

double random_between(rng *random, double low, double high) {
    return low + (high - low) * (double)(next_random(random) >> 11) * 0x1p-53;
}

static void *allocate(size_t count, size_t size) {
    void *memory = calloc(count, size);
    if (!memory)
        abort();
    return memory;
}

/* A rounded wave from 0 to 1000. */
static int wave(int position, int period) {
    int phase = position % period;
    return 4000 * phase * (period - phase) / (period * period);
}

static uint16_t sample_of(relief kind, int column, int row, rng *random) {
    int hills = 20000 + 8 * wave(column + 2 * row, 301) + 3 * wave(3 * column + row, 97) +
                wave(column + 5 * row, 41) / 2 + random_below(random, 12);
    switch (kind) {
    case NOISE:
        return (uint16_t)next_random(random);
    case CLIFFS:
        return (column / 3 + row / 5) % 3 ? (uint16_t)random_below(random, 2) : UINT16_MAX;
    case COAST:
        return (uint16_t)(hills < 27000 ? 27000 : hills);
    case TERRACES:
        return (uint16_t)(20000 + wave(column / 7 * 5 + row / 5 * 11, 89) * 9);
    case FLAT:
        return HOLM_ZERO_SAMPLE;
    case EIGHT_BIT:
        return (uint16_t)(hills / 128 * 257);
    default:
        return (uint16_t)hills;
    }
}

holm_rect scene_cells(const scene *map) {
    int fewer = map->settings.style == HOLM_STYLE_SMOOTH;
    return (holm_rect){0, 0, map->settings.columns - fewer, map->settings.rows - fewer};
}

scene plan_scene(holm_settings settings, relief kind, double hole_share, uint64_t seed) {
    rng random = {seed};
    int columns = settings.columns, rows = settings.rows;
    int layers = settings.layer_count = settings.layer_count ? settings.layer_count : 1;
    size_t count = (size_t)columns * (size_t)rows;
    scene map = {settings, allocate(count, sizeof *map.samples), allocate(count, 1),
                 allocate(count, (size_t)layers), NULL};
    for (int i = 0; i < columns * rows; i++)
        map.samples[i] = sample_of(kind, i % columns, i / columns, &random);
    holm_rect cells = scene_cells(&map);
    for (int i = 0; i < cells.columns * cells.rows; i++) {
        int column = i % cells.columns, row = i / cells.columns;
        map.holes[i] = random_between(&random, 0, 1) < hole_share;
        int share = wave(column + row, 50) / 4 + random_below(&random, 6);
        if (settings.style == HOLM_STYLE_BLOCKS)
            share = share > 200 ? 255 : 0;
        map.weights[i * layers + column / 90 % layers] = (uint8_t)share;
        map.weights[i * layers + (row / 7 + 1) % layers] += (uint8_t)(255 - share);
    }
    return map;
}

void build_scene(scene *map, const holm_host *host) {
    holm_terrain_def def = {map->settings, map->samples,
                            NULL,          map->holes,
                            map->weights,  .host = host ? *host : (holm_host){.memory_limit = 0}};
    holm_error error;
    map->terrain = holm_create(&def, &error);
    if (!map->terrain) {
        fprintf(stderr, "%s\n", error.message);
        abort();
    }
    map->settings = holm_describe(map->terrain).settings;
}

scene styled_scene(holm_style style, int number, const holm_host *host) {
    /* Each list has a length of its own, so the numbers mix them. */
    static const int sizes[][2] = {{2, 2},   {5, 3},    {18, 21},  {66, 37},  {257, 20}, {30, 258},
                                   {300, 7}, {1100, 4}, {3, 1030}, {4200, 2}, {262, 259}};
    static const double spacings[][2] = {{1, 1}, {30, 30}, {0.1, 0.7}, {68.4992, 92.5692}};
    static const double origins[][2] = {{0, 0}, {-37.3, -1000}, {0, 0}, {1e7 + 0.1, -1e7}, {3, 5}};
    static const double hole_shares[] = {0, 0.02, 0, 0, 0.5, 0, 0, 0.2, 0, 0, 0.001, 0, 1};
    size_t n = (size_t)number;
    int fewer = style != HOLM_STYLE_SMOOTH;
    holm_settings settings = {.style = style,
                              .columns = sizes[n % COUNT_OF(sizes)][0] - fewer,
                              .rows = sizes[n % COUNT_OF(sizes)][1] - fewer,
                              .spacing_x = spacings[n % COUNT_OF(spacings)][0],
                              .spacing_z = spacings[n % COUNT_OF(spacings)][1],
                              .origin_x = origins[n % COUNT_OF(origins)][0],
                              .origin_z = origins[n % COUNT_OF(origins)][1],
                              .height_step = number % 2 ? 0.01 : 1.0 / 256,
                              .height_offset = number % 4 * 333.3,
                              .diagonal = (holm_diagonal)(number % 3),
                              .layer_count = 1 + number * 5 % HOLM_MAX_LAYERS};
    scene map = plan_scene(settings, (relief)(number % RELIEF_COUNT),
                           hole_shares[n % COUNT_OF(hole_shares)], n);
    build_scene(&map, host);
    return map;
}

scene random_scene(int number, const holm_host *host) {
    return styled_scene(HOLM_STYLE_SMOOTH, number, host);
}

void free_scene(scene *map) {
    holm_destroy(map->terrain);
    free(map->samples);
    free(map->holes);
    free(map->weights);
}

holm_point scene_vertex(const scene *map, int column, int row) {
    const holm_settings *settings = &map->settings;
    int sample = map->samples[row * settings->columns + column];
    return (holm_point){settings->origin_x + column * settings->spacing_x,
                        settings->height_offset +
                            (sample - HOLM_ZERO_SAMPLE) * settings->height_step,
                        settings->origin_z + row * settings->spacing_z};
}

bool scene_has_ground(const scene *map, int column, int row) {
    int columns = scene_cells(map).columns, rows = scene_cells(map).rows;
    return column >= 0 && column < columns && row >= 0 && row < rows &&
           !map->holes[row * columns + column];
}

static double random_along(rng *random, double origin, double spacing, int samples) {
    double cells = random_between(random, -0.3, samples - 0.7);
    return origin + (random_below(random, 8) ? cells : (int)cells) * spacing;
}

holm_point random_point(const scene *map, rng *random) {
    const holm_settings *settings = &map->settings;
    holm_rect cells = scene_cells(map);
    double x = random_along(random, settings->origin_x, settings->spacing_x, cells.columns + 1);
    double z = random_along(random, settings->origin_z, settings->spacing_z, cells.rows + 1);
    int column = (int)((x - settings->origin_x) / settings->spacing_x);
    int row = (int)((z - settings->origin_z) / settings->spacing_z);
    column -= column == settings->columns;
    row -= row == settings->rows;
    double reach = random_below(random, 2) ? 300 : 30000; /* steps */
    double above = random_between(random, -0.3, 1) * reach * settings->height_step;
    return (holm_point){x, scene_vertex(map, column, row).y + above, z};
}

holm_ray random_ray(const scene *map, rng *random) {
    holm_point from = random_point(map, random), to = random_point(map, random);
    double share = 1;
    switch (random_below(random, 8)) {
    case 0:
        return (holm_ray){from, {from.x, to.y, from.z}};
    case 1:
        return (holm_ray){from, {to.x, from.y, to.z}};
    case 2:
        return (holm_ray){from, {from.x, to.y, to.z}};
    case 3:
        share = random_between(random, 0, 0.05);
        break;
    case 4:
        share = random_between(random, 1, 300);
        break;
    default:
        break;
    }
    to = (holm_point){from.x + (to.x - from.x) * share,
                      from.y + (to.y - from.y) * (share > 1 ? share : 1),
                      from.z + (to.z - from.z) * share};
    return random_below(random, 4) ? (holm_ray){from, to} : (holm_ray){to, from};
}

static bool append(void *context, const void *bytes, size_t size) {
    buffer *file = context;
    uint8_t *grown = realloc(file->bytes, file->size + size);
    if (!grown)
        return false;
    memcpy(grown + file->size, bytes, size);
    *file = (buffer){grown, file->size + size};
    return true;
}

buffer save_to_memory(const holm_terrain *terrain, holm_error *error) {
    buffer file = {0};
    if (holm_save_writer(terrain, &(holm_writer){append, &file}, NULL, error))
        return file;
    free(file.bytes);
    return (buffer){0};
}
