/* Seeded edits of every kind. Like scenes, they are the same on every machine. */
#ifndef HOLM_TEST_EDITS_H
#define HOLM_TEST_EDITS_H

#include "scenes.h"

/* Often on a patch's border or the terrain's edge. */
holm_brush random_brush(const holm_terrain *terrain, rng *random);

/* Adds or removes some obstacles, or removes or restores some objects. */
bool random_marks(holm_editor *editor, const holm_terrain *terrain, rng *random,
                  holm_edit_result *result, holm_error *error);

/* One transaction: that, a brush, a road, a stroke of several, or now and then a rerange. */
bool random_edit(holm_editor *editor, const holm_terrain *terrain, rng *random,
                 holm_edit_result *result, holm_error *error);

/* Of several sizes, with a few patches. */
holm_terrain *random_cell_map(int number, const holm_host *host);

/* Holm's own too, as bytes that are hashed afresh and not read. */
void copy_sections(holm_terrain *to, const holm_terrain *from);

/* The arrays that the terrain holds, and a terrain built from them. */
scene rebuilt_scene(const holm_terrain *terrain);

static inline uint64_t hash_of(const holm_terrain *terrain) {
    return holm_describe(terrain).hash;
}

#endif
