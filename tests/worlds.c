#include "worlds.h"

#include <stdlib.h>
#include <string.h>

static int zigzag(uint32_t at, uint32_t period) {
    return abs((int)(at % period) - (int)period / 2);
}

uint16_t hills_sample(int32_t column, int32_t row) {
    uint32_t x = (uint32_t)column + (1u << 31), z = (uint32_t)row + (1u << 31);
    uint32_t grain = (x * 2654435761u ^ z * 40503u) >> 27;
    return (uint16_t)(29000 + 70 * zigzag(x + z / 3, 97) + 50 * zigzag(z + x / 5, 141) +
                      (int)grain);
}

static bool fill_hills(const void *context, holm_rect cells, uint16_t *samples, uint8_t *weights) {
    const hills *from = context;
    size_t area = (size_t)cells.columns * (size_t)cells.rows;
    for (int row = 0; row <= cells.rows; row++) {
        for (int column = 0; column <= cells.columns; column++) {
            uint16_t sample = *samples++ =
                hills_sample(from->column + cells.column + column, from->row + cells.row + row);
            if (!weights || row == cells.rows || column == cells.columns)
                continue;
            weights[0] = (uint8_t)(sample >> 5);
            weights[area] = sample > 33000 ? 200 : 0;
            weights[2 * area] = sample < 31000 ? 90 : 0;
            weights++;
        }
    }
    return !from->fails;
}

holm_generator hills_generator(const hills *from) {
    static const hills at_origin = {0};
    return (holm_generator){fill_hills, from ? from : &at_origin, true};
}

holm_terrain *endless_hills(holm_diagonal diagonal, const holm_cache_def *cache, holm_host host) {
    return holm_create(
        &(holm_terrain_def){{.diagonal = diagonal, .layer_count = 3, .is_endless = true},
                            .host = host,
                            .generator = hills_generator(NULL),
                            .cache = cache},
        NULL);
}

static buffer *find_on_shelf(shelf *on, int32_t column, int32_t row) {
    int i = 0;
    while (i < on->count && (on->patches[i].column != column || on->patches[i].row != row))
        i++;
    if (i == on->count) {
        on->patches[on->count++].column = column;
        on->patches[i].row = row;
    }
    return &on->patches[i].kept;
}

static bool save_on_shelf(void *context, int32_t column, int32_t row, const void *bytes,
                          size_t size) {
    shelf *on = context;
    buffer *kept = find_on_shelf(on, column, row);
    free(kept->bytes);
    *kept = on->fails ? (buffer){0} : (buffer){memcpy(malloc(size), bytes, size), size};
    return !on->fails;
}

static bool load_from_shelf(void *context, int32_t column, int32_t row, void *bytes, size_t size) {
    shelf *on = context;
    const buffer *kept = find_on_shelf(on, column, row);
    return !on->fails && kept->size == size && memcpy(bytes, kept->bytes, size);
}

holm_patch_store shelf_store(shelf *on) {
    return (holm_patch_store){save_on_shelf, load_from_shelf, on};
}

void empty_shelf(shelf *on) {
    for (int i = 0; i < on->count; i++)
        free(on->patches[i].kept.bytes);
    *on = (shelf){.count = 0};
}

holm_zone random_zone(rng *random, uint64_t id, holm_point at, holm_point origin) {
    static uint8_t mask[9 * 7];
    for (size_t i = 0; i < sizeof mask; i++)
        mask[i] = !i || random_below(random, 3);
    holm_zone zone = {
        id,           (holm_zone_shape)random_below(random, 3),
        at.x,         at.z,
        .mask = mask, .cells = {(int32_t)(at.x - origin.x), (int32_t)(at.z - origin.z), 9, 7}};
    zone.width = zone.radius = 0.25 + random_below(random, 60) / 4.0;
    zone.length = 0.25 + random_below(random, 120) / 4.0;
    zone.forward_x = random_below(random, 3);
    zone.forward_z = random_below(random, 5) - 2;
    zone.height = at.y + random_below(random, 4) * 2.5;
    zone.blend = random_below(random, 14) - 1;
    zone.allows_growth = id % 2;
    return zone;
}
