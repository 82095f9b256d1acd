/* The same bits everywhere: each instruction set and thread count must give these hashes. */
#include "scenes.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { SCENES = 24, QUERIES = 1500 };
enum { CONTENT, FILES, SURFACES, RAYS, ISLAND, HASH_COUNT };

static const char *const NAMES[HASH_COUNT] = {"content", "files", "surfaces", "rays", "island"};
static const uint64_t GOLDEN[HASH_COUNT] = {0x6dac47e622f85efdu, 0xa00850043c85bf74u,
                                            0x8c74b2c260a73899u, 0xe99a27c0ed9884a0u,
                                            0xf5e9732eed1f4183u};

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

static int count_wrong_hashes(const holm_host *host) {
    uint64_t hashes[HASH_COUNT] = {0};
    for (int number = 0; number < SCENES; number++) {
        scene map = random_scene(number, host);
        holm_terrain *opened = through_a_file(map.terrain, host, &hashes[FILES]);
        uint64_t content = holm_describe(opened).hash;
        MIX(&hashes[CONTENT], content);
        mix_queries(&map, opened, hashes);
        holm_destroy(opened);
        free_scene(&map);
    }
    holm_terrain *island =
        holm_generate(&(holm_generate_def){.size = 600, .seed = 7, .host = *host}, NULL);
    hashes[ISLAND] = holm_describe(island).hash;
    holm_destroy(through_a_file(island, host, &hashes[ISLAND]));
    holm_destroy(island);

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
    for (int i = 0; i < 4; i++)
        wrong +=
            count_wrong_hashes(&(holm_host){.tasks.threads = i & 1 ? 3 : 1, .baseline_cpu = i & 2});
    return wrong ? EXIT_FAILURE : EXIT_SUCCESS;
}
