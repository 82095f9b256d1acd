/* Saved worlds know their removed objects by these rules and this algorithm, on every machine.
 * These hashes must never be changed: other results need another version. */
#include "objects.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static const uint64_t GOLDEN[] = {0x41eef9c2f7ac3ba9u, 0xca4e426b0ab0289cu, 0x202313fd6c32688du,
                                  0x4dc8889fed322c3eu, 0x22beae98d9d71c1du};

/* FNV-1a */
static uint64_t mixed(uint64_t hash, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const uint8_t *)bytes)[i]) * 0x100000001b3u;
    return hash;
}

/* It destroys the terrain. */
static uint64_t hash_growth(holm_terrain *terrain, holm_area area) {
    holm_scatter_rules rules = mixed_rules(1, 5);
    rules.rules[HERB_RULE].slope = (holm_band){-1, 0.4, 0.3, 0.2};
    uint8_t grass[50 * 50] = {0};
    holm_grass_mask(terrain, &(holm_grass_def){area, 50, .rows = 50}, grass, NULL);
    uint64_t hash = mixed(0, grass, sizeof grass);
    for (int is_own = 0; is_own < 2; is_own++) {
        object_list list = objects_of(terrain, is_own ? NULL : &rules, area);
        hash = mixed(hash, list.all, list.count * sizeof *list.all);
        free(list.all);
    }
    holm_destroy(terrain);
    return hash;
}

/* Spelled out, since presets are free to change. */
static const holm_recipe RECIPE = {
    .has_water = true,
    .hills = {4, 1, 120, 12, 0.5},
    .moisture = {3, 1, 90, 1, 0.5},
    .mottle = {2, 0, 20, 1, 0.5},
    .biome_count = 2,
    .biomes = {{"low", .growth_count = 2, .growth = {{"oak", 0.01}, {"herb", 0.02}}},
               {"high", .ground = 3, .height = {2, 99, 2, 1}, .moisture = {-0.2, 9, 0.3, 0.1},
                .growth_count = 1, .growth = {{"ore", 0.004}}}}};

/* Stripes of each material. */
static holm_terrain *striped(holm_host host) {
    enum { SIDE = 300 };
    static uint8_t weights[SIDE * SIDE][HOLM_MAX_LAYERS];
    for (int i = 0; i < SIDE * SIDE; i++)
        weights[i][i % HOLM_MAX_LAYERS] = 1;
    return holm_create(
        &(holm_terrain_def){{HOLM_STYLE_BLOCKS, SIDE, SIDE, .layer_count = HOLM_MAX_LAYERS},
                            .weights = weights[0],
                            .host = host},
        NULL);
}

int main(void) {
    static const char map[] = "....~~..rr\n.ss.~~.^rr\n.ss.~~....\n....~~..**\n";
    const holm_area near = {0, 0, 300, 300}, far = {-1e7, 1e7, -1e7 + 300, 1e7 + 300};
    int wrong = 0;
    for (int is_baseline = 0; is_baseline < 2; is_baseline++) {
        holm_host host = {.baseline_cpu = is_baseline};
        holm_generate_def def = {300, 7, host, .recipe = &RECIPE}, blocks = def, endless = def;
        blocks.style = HOLM_STYLE_BLOCKS;
        endless.size = 0;
        endless.is_endless = true;
        const uint64_t hashes[] = {
            hash_growth(holm_generate(&def, NULL), near),
            hash_growth(holm_generate(&blocks, NULL), near),
            hash_growth(holm_generate(&endless, NULL), far), hash_growth(striped(host), near),
            hash_growth(holm_parse_cell_map(map, sizeof map - 1, NULL,
                                            &(holm_cell_map_def){.cell = 8, .host = host}, NULL),
                        near)};
        for (size_t i = 0; i < COUNT_OF(hashes); i++) {
            printf("%s: 0x%016" PRIx64 "u %s\n", holm_instruction_set(&host), hashes[i],
                   hashes[i] == GOLDEN[i] ? "ok" : "WRONG");
            wrong += hashes[i] != GOLDEN[i];
        }
    }
    return wrong ? EXIT_FAILURE : EXIT_SUCCESS;
}
