/* For tests of endless and streamed terrain: a generator, a store, and seeded zones. */
#ifndef HOLM_TEST_WORLDS_H
#define HOLM_TEST_WORLDS_H

#include "scenes.h"

/* Steep hills with three layers, in integers. It gives the ground from this cell on. */
typedef struct {
    int32_t column, row;
    bool fails;
} hills;

holm_generator hills_generator(const hills *from);
uint16_t hills_sample(int32_t column, int32_t row);

/* A patch of hills takes a little less. */
#define HILLS_PATCH UINT64_C(360000)

/* `cache` may be NULL. */
holm_terrain *endless_hills(holm_diagonal diagonal, const holm_cache_def *cache, holm_host host);

/* A host's store, in memory. */
typedef struct {
    struct {
        int32_t column, row;
        buffer kept;
    } patches[256];
    int count;
    bool fails;
} shelf;

holm_patch_store shelf_store(shelf *on);
void empty_shelf(shelf *on);

/* Of any shape, around a place on a terrain of 1 m cells whose cell (0, 0) is at `origin`. Its mask
 * lasts until the next call. */
holm_zone random_zone(rng *random, uint64_t id, holm_point at, holm_point origin);

#endif
