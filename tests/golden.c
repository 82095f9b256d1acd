/* The same bits everywhere: each instruction set and thread count must give these hashes. */
#include "edits.h"
#include "worlds.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SCENES = 24, QUERIES = 1500 };
enum {
    CONTENT,
    FILES,
    SURFACES,
    RAYS,
    ISLAND,
    MESHES,
    TEXTURES,
    BODIES,
    EDITS,
    BLOCKS,
    CELLS,
    ENDLESS,
    PATHS,
    HASH_COUNT
};

static const char *const NAMES[HASH_COUNT] = {"content", "files",    "surfaces", "rays",  "island",
                                              "meshes",  "textures", "bodies",   "edits", "blocks",
                                              "cells",   "endless",  "paths"};
static const uint64_t GOLDEN[HASH_COUNT] = {
    0x09f4783b72fe0f9du, 0xebf4dae6ab14dfd1u, 0x8c74b2c260a73899u, 0xe99a27c0ed9884a0u,
    0xb7aaaed2b211e6ebu, 0x73cc62fc0c806ba5u, 0x226fd485e65529cbu, 0x4c4bb5d491c69585u,
    0x410245f047e23807u, 0x6e9eb87bd8143c17u, 0x8a6975b386c84bc6u, 0x55e7f1a1c5684bd6u,
    0xc082c9449d440013u};

/* FNV-1a */
static void mix(uint64_t *hash, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++)
        *hash = (*hash ^ ((const uint8_t *)bytes)[i]) * 0x100000001b3u;
}

#define MIX(hash, value) mix(hash, &(value), sizeof(value))

static void mix_queries(const scene *map, const holm_terrain *terrain, uint64_t *hashes) {
    static holm_point points[QUERIES];
    static holm_surface surfaces[QUERIES];
    static holm_ray rays[QUERIES];
    static holm_hit hits[QUERIES];
    static holm_answer answers[QUERIES], blocked[QUERIES];
    rng random = {1};
    for (int i = 0; i < QUERIES; i++) {
        points[i] = random_point(map, &random);
        rays[i] = random_ray(map, &random);
    }
    holm_heights(terrain, points, answers, QUERIES);
    holm_surfaces(terrain, points, surfaces, QUERIES);
    holm_cast_rays(terrain, rays, hits, QUERIES);
    holm_rays_blocked(terrain, rays, blocked, QUERIES);
    MIX(&hashes[SURFACES], points);
    MIX(&hashes[SURFACES], answers);
    MIX(&hashes[RAYS], blocked);
    for (int i = 0; i < QUERIES; i++) {
        MIX(&hashes[SURFACES], surfaces[i].material);
        MIX(&hashes[SURFACES], surfaces[i].normal);
        MIX(&hashes[SURFACES], surfaces[i].slope);
        MIX(&hashes[SURFACES], surfaces[i].colour);
        holm_hit single;
        holm_cast_ray(terrain, &rays[i], &single);
        MIX(&hashes[RAYS], single.fraction);
        MIX(&hashes[RAYS], hits[i].underside);
        MIX(&hashes[RAYS], hits[i].point);
        MIX(&hashes[RAYS], hits[i].normal);
    }
}

static void mix_bodies(const scene *map, const holm_terrain *terrain, uint64_t *hash) {
    rng random = {2};
    double cell = map->settings.spacing_x;
    holm_mover mover = {.position =
                            scene_vertex(map, map->settings.columns / 2, map->settings.rows / 2)};
    for (int i = 0; i < 100; i++) {
        holm_point at = random_point(map, &random), move = {0, -cell, 0};
        holm_height(terrain, at.x, at.z, &at.y);
        at.y += random_between(&random, 0, 2 * cell);
        move.x = random_between(&random, -cell, cell);
        move.z = random_between(&random, -cell, cell);
        holm_capsule shape = {at, {at.x + i % 2 * move.z, at.y, at.z}, cell / 2};
        holm_hit hit;
        holm_closest closest;
        holm_contact contacts[4] = {0};
        size_t count;
        holm_sweep(terrain, &shape, move, &hit);
        holm_closest_point(terrain, at, 3 * cell, &closest);
        holm_contacts(terrain, &shape, contacts, 4, &count);
        holm_support(terrain, &(holm_footprint){at.x, at.z, cell, 2 * cell, move.x, move.z, i % 2},
                     &at, NULL);
        holm_move(terrain, NULL, &(holm_mover_input){0.1, move.x, move.z, i % 30 ? 0 : 3}, &mover);
        MIX(hash, hit.fraction);
        MIX(hash, hit.normal);
        MIX(hash, closest);
        MIX(hash, at);
        MIX(hash, mover.position);
        mix(hash, contacts, count * sizeof *contacts);
    }
}

static void mix_drawing(const holm_terrain *terrain, uint64_t *hashes) {
    enum { ROOM = 100000 };
    static float positions[3 * ROOM], normals[3 * ROOM];
    static uint8_t colours[4 * ROOM], texels[10 * ROOM];
    static uint32_t indices[6 * ROOM];
    holm_info info = holm_describe(terrain);
    holm_chunk_level chosen = {0};
    holm_choose_level(terrain, (holm_rect){0}, (info.height_max - info.height_min) / 5, &chosen,
                      NULL);
    MIX(&hashes[MESHES], chosen.error);
    holm_mesh mesh = {positions, normals, colours, .indices = indices, ROOM, COUNT_OF(indices)};
    holm_make_chunk(terrain, &(holm_chunk_def){.level = chosen.level | 1}, &mesh, NULL);
    mix(&hashes[MESHES], positions, 3 * mesh.vertex_count * sizeof(float));
    mix(&hashes[MESHES], normals, 3 * mesh.vertex_count * sizeof(float));
    mix(&hashes[MESHES], colours, 4 * mesh.vertex_count);
    mix(&hashes[MESHES], indices, mesh.index_count * sizeof *indices);
    for (int map = HOLM_MAP_NORMALS; map <= HOLM_MAP_WEIGHTS; map++) {
        holm_texture texture = {0};
        holm_texture_def def = {.map = (holm_map)map, .layers = {0, info.settings.layer_count / 2}};
        holm_make_texture(terrain, &def, &texture, texels, NULL);
        mix(&hashes[TEXTURES], texels, texture.size);
    }
}

static void mix_edits(holm_terrain *terrain, uint64_t seed, uint64_t *hash) {
    rng random = {seed};
    holm_editor *editor = holm_create_editor(terrain, NULL, NULL);
    for (int i = 0; i < 16; i++) {
        holm_edit_result result;
        random_edit(editor, terrain, &random, &result, NULL);
        mix(hash, result.delta, result.delta_size);
        MIX(hash, result.is_clamped);
    }
    holm_destroy_editor(editor);
}

static holm_terrain *through_a_file(const holm_terrain *terrain, const holm_host *host,
                                    uint64_t *hash) {
    holm_error error;
    buffer file = save_to_memory(terrain, &error);
    holm_terrain *opened = file.bytes ? holm_open_memory(file.bytes, file.size,
                                                         &(holm_open_def){.host = *host}, &error)
                                      : NULL;
    if (!opened) {
        printf("%s\n", error.message);
        exit(EXIT_FAILURE);
    }
    mix(hash, file.bytes, file.size);
    free(file.bytes);
    return opened;
}

static void mix_block_mesh(const holm_terrain *terrain, uint64_t *hash) {
    enum {
        SIDE = 24,
        CORNERS = (SIDE + 1) * (SIDE + 1),
        ROOM = CORNERS * HOLM_MOST_BLOCK_VERTICES
    };
    static float positions[3 * ROOM], normals[3 * ROOM];
    static uint32_t indices[CORNERS * HOLM_MOST_BLOCK_INDICES];
    holm_rect all = holm_describe(terrain).cells;
    holm_block_mesh_def def = {.cells = {0, 0, all.columns < SIDE ? all.columns : SIDE,
                                         all.rows < SIDE ? all.rows : SIDE}};
    holm_mesh mesh = {positions, normals, .indices = indices, ROOM, COUNT_OF(indices)};
    holm_make_block_mesh(terrain, &def, &mesh, NULL, NULL);
    mix(hash, positions, 3 * mesh.vertex_count * sizeof(float));
    mix(hash, normals, 3 * mesh.vertex_count * sizeof(float));
    mix(hash, indices, mesh.index_count * sizeof *indices);
}

static uint64_t hash_blocks(const holm_host *host) {
    uint64_t hashes[EDITS + 1] = {0}, all = 0;
    for (int number = 0; number < SCENES; number += 2) {
        scene map = styled_scene(HOLM_STYLE_BLOCKS, number, host);
        holm_terrain *opened = through_a_file(map.terrain, host, &hashes[FILES]);
        mix_queries(&map, opened, hashes);
        mix_bodies(&map, opened, &hashes[BODIES]);
        mix_block_mesh(opened, &hashes[MESHES]);
        mix_edits(opened, (uint64_t)number, &hashes[EDITS]);
        holm_destroy(opened);
        free_scene(&map);
    }
    MIX(&all, hashes);
    return all;
}

static uint64_t hash_cells(const holm_host *host) {
    enum { ROOM = 40000 };
    static float positions[3 * ROOM], normals[3 * ROOM];
    static uint8_t colours[4 * ROOM];
    uint64_t hash = 0;
    for (int number = 0; number < 5; number++) {
        holm_terrain *map = random_cell_map(number, host);
        mix_edits(map, (uint64_t)number, &hash);
        holm_terrain *opened = through_a_file(map, host, &hash);
        holm_mesh mesh = {positions, normals, colours, .vertex_capacity = ROOM};
        hash += holm_make_lattice(opened, &(holm_lattice_def){.merge = number % 2}, &mesh, NULL);
        mix(&hash, positions,
            3 * (mesh.vertex_count < ROOM ? mesh.vertex_count : 0) * sizeof(float));
        mix(&hash, normals, 3 * (mesh.vertex_count < ROOM ? mesh.vertex_count : 0) * sizeof(float));
        mix(&hash, colours, 4 * (mesh.vertex_count < ROOM ? mesh.vertex_count : 0));
        holm_destroy(opened);
        holm_destroy(map);
    }
    return hash;
}

/* With one patch in memory, and the rest computed. */
static uint64_t hash_endless(const holm_host *host) {
    uint64_t hashes[BODIES + 1] = {0}, all = 0;
    scene near = plan_scene(
        (holm_settings){.columns = 60, .rows = 60, .origin_x = -39062 * 256 - 30, .origin_z = -30},
        HILLS, 0, 1);
    build_scene(&near, host);
    holm_terrain *world = holm_generate(
        &(holm_generate_def){
            .seed = 2, .host = *host, .is_endless = true, .cache = &(holm_cache_def){.budget = 1}},
        NULL);
    holm_editor *editor = holm_create_editor(world, NULL, NULL);
    rng random = {4};
    for (uint64_t id = 0; id < 8; id++) {
        holm_point at = random_point(&near, &random);
        holm_zone zone =
            random_zone(&random, id, (holm_point){at.x, 0, at.z}, (holm_point){0, 0, 0});
        holm_add_zones(editor, &zone, 1, NULL, NULL);
        holm_apply_brush(
            editor, &(holm_brush){id % 4 ? HOLM_NOISE : HOLM_CUT_HOLES, at.x, at.z, 5, .amount = 3},
            NULL, NULL);
    }
    holm_terrain *opened = through_a_file(world, host, &hashes[FILES]);
    holm_load_area(opened, (holm_area){near.settings.origin_x, 9, near.settings.origin_x, 9}, NULL);
    mix_queries(&near, opened, hashes);
    mix_bodies(&near, opened, &hashes[BODIES]);
    MIX(&all, hashes);
    holm_destroy_editor(editor);
    holm_destroy(opened);
    holm_destroy(world);
    free_scene(&near);
    return all;
}

/* With every kind of agent: plain, with costs, and wide on coarse cells. */
static void mix_paths(const holm_terrain *terrain, uint64_t *hash) {
    const holm_navigator_def agents[] = {
        {.max_depth = 0}, {.costs = {0.5, 3, 1.25}}, {.radius = 0.9, .cell_span = 2}};
    rng random = {5};
    for (size_t i = 0; i < COUNT_OF(agents); i++) {
        holm_navigator *navigator = holm_create_navigator(terrain, &agents[i], NULL);
        holm_search *search = holm_create_search(navigator, NULL);
        for (int k = 0; k < 12; k++) {
            holm_path_def def = {.goal_distance = 8, .is_smoothed = k % 2};
            double *ends[] = {&def.from.x, &def.from.z, &def.to.x, &def.to.z};
            for (size_t end = 0; end < COUNT_OF(ends); end++)
                *ends[end] = random_between(&random, 120, 480);
            holm_path path = {0};
            holm_find_path(search, &def, &path, NULL);
            MIX(hash, path.cost);
            mix(hash, path.points, path.count * sizeof *path.points);
        }
        holm_destroy_search(search);
        holm_destroy_navigator(navigator);
    }
}

static int count_wrong_hashes(const holm_host *host) {
    uint64_t hashes[HASH_COUNT] = {0};
    for (int number = 0; number < SCENES; number++) {
        scene map = random_scene(number, host);
        holm_terrain *opened = through_a_file(map.terrain, host, &hashes[FILES]);
        uint64_t content = holm_describe(opened).hash;
        MIX(&hashes[CONTENT], content);
        mix_queries(&map, opened, hashes);
        mix_bodies(&map, opened, &hashes[BODIES]);
        mix_drawing(opened, hashes);
        mix_edits(opened, content, &hashes[EDITS]);
        holm_destroy(opened);
        free_scene(&map);
    }
    holm_terrain *island =
        holm_generate(&(holm_generate_def){.size = 600, .seed = 7, .host = *host}, NULL);
    hashes[ISLAND] = holm_describe(island).hash;
    holm_destroy(through_a_file(island, host, &hashes[ISLAND]));
    mix_paths(island, &hashes[PATHS]);
    holm_paint(island, NULL, NULL);
    uint64_t painted = holm_describe(island).hash;
    MIX(&hashes[TEXTURES], painted);
    mix_drawing(island, hashes);
    holm_destroy(island);

    hashes[BLOCKS] = hash_blocks(host);
    hashes[CELLS] = hash_cells(host);
    hashes[ENDLESS] = hash_endless(host);

    int wrong = 0;
    for (int i = 0; i < HASH_COUNT; i++) {
        printf("%s, %d threads, %s: 0x%016" PRIx64 "u %s\n", holm_instruction_set(host),
               host->tasks.threads, NAMES[i], hashes[i], hashes[i] == GOLDEN[i] ? "ok" : "WRONG");
        wrong += hashes[i] != GOLDEN[i];
    }
    return wrong;
}

int main(void) {
    int wrong = 0;
    bool has_two_sets = strcmp(holm_instruction_set(NULL),
                               holm_instruction_set(&(holm_host){.baseline_cpu = true})) != 0;
    for (int i = 0; i < (has_two_sets ? 4 : 2); i++)
        wrong +=
            count_wrong_hashes(&(holm_host){.tasks.threads = i & 1 ? 3 : 1, .baseline_cpu = i & 2});
    return wrong ? EXIT_FAILURE : EXIT_SUCCESS;
}
