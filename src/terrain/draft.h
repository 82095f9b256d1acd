/* A change to several patches that happens whole or not at all.
 *
 * Staging does all that can fail, and changes nothing that a reader can see. Swapping then trades
 * what was staged for what the patches had, and cannot fail. So afterwards the draft holds the old
 * state, and a second swap takes the change back. Publishing makes it final. */
#ifndef HOLM_DRAFT_H
#define HOLM_DRAFT_H

#include "base/list.h"
#include "terrain/holes.h"
#include "terrain/terrain.h"

/* Each plane that it touches is held either as a rectangle of values, or whole, in `other`. */
typedef struct {
    holm_patch other;
    holm_patch *patch;
    holm_rect rects[PLANES]; /* in the terrain's; empty for a plane that it leaves alone */
    void *values[PLANES];
    unsigned whole; /* a bit for each plane that `other` owns */
} patch_draft;

typedef struct {
    holm_terrain *terrain;
    holm_list patches;  /* of patch_draft, row by row */
    const void *editor; /* whose it is, or NULL */
    bool has_scale;     /* it also swaps these two, and must then touch every patch */
    double height_step, height_offset;
} holm_draft;

static inline patch_draft *drafted(const holm_draft *draft, size_t index) {
    return (patch_draft *)draft->patches.items + index;
}

/* Planes are staged and read as the public calls lay them out: row by row, with a uint16_t for each
 * sample before zones, a byte for each flag, and layer_count bytes for each cell's weights. Map
 * cells are packed. */
size_t holm_value_size(const holm_terrain *terrain, plane_kind plane);

/* The part of the terrain that a patch's plane covers. */
static inline holm_rect plane_rect(const holm_patch *patch, plane_kind plane) {
    return plane == SAMPLES_PLANE ? patch_samples(patch)
           : plane == MAP_PLANE   ? patch->map
                                  : patch->cells;
}

/* The part of that which makes up some cells. */
static inline holm_rect plane_under(const holm_terrain *terrain, const holm_patch *patch,
                                    plane_kind plane, holm_rect cells) {
    holm_rect rect = plane == SAMPLES_PLANE ? samples_of(cells)
                     : plane == MAP_PLANE   ? from_grid(terrain, widened(cells, 1))
                                            : cells;
    return holm_intersect(rect, plane_rect(patch, plane));
}

/* Those that files and deltas hold. The rest follow from them. */
static inline unsigned stored_planes(const holm_terrain *terrain) {
    return is_cell_map(terrain) ? 1 << MAP_PLANE : ALL_PLANES & ~(1 << MAP_PLANE);
}

/* Copies the part of `rect` that the patch holds, to its place in an array that covers `rect`. */
void holm_read_plane(const holm_terrain *terrain, const holm_patch *patch, plane_kind plane,
                     holm_rect rect, void *out);

/* The values that the draft holds, for all of its rectangle. */
void holm_read_drafted(const holm_terrain *terrain, const patch_draft *item, plane_kind plane,
                       void *out);

/* Refuses a patch that is not loaded, or that another editor's open stroke has changed. */
bool holm_may_change(const holm_terrain *terrain, const holm_patch *patch, const void *editor,
                     holm_error *error);

/* NULL if there is none. */
patch_draft *holm_find_drafted(const holm_draft *draft, const holm_patch *patch);

/* Finds or adds the item for any patch, unchecked. */
patch_draft *holm_add_drafted(holm_draft *draft, holm_patch *patch, holm_error *error);

/* The same for a patch that may be changed. Any later call may move it. */
patch_draft *holm_draft_patch(holm_draft *draft, holm_patch *patch, holm_error *error);

/* Stages the part of an array over `rect` that the patch holds; once for each plane of a patch. */
bool holm_stage(holm_draft *draft, holm_patch *patch, plane_kind plane, holm_rect rect,
                const void *values, holm_error *error);

/* Gives the item values for a rectangle of a plane, for the caller to fill. */
bool holm_stage_room(holm_draft *draft, patch_draft *item, plane_kind plane, holm_rect rect,
                     holm_error *error);

/* All of a plane's flags, of which only `cells` may differ. */
bool holm_stage_flag_map(holm_draft *draft, patch_draft *item, plane_kind plane, holm_rect cells,
                         const flag_map *map, holm_error *error);

/* Gives the item new planes of weights or flags, for the caller to fill and then to hash. */
bool holm_stage_new_plane(holm_draft *draft, patch_draft *item, plane_kind plane, unsigned bits,
                          holm_rect rect, holm_error *error);

/* Holds a patch as it is now, unless the draft has it already, and keeps other writers and the
 * cache off it. Its rectangles start empty. */
bool holm_keep_patch(holm_draft *draft, holm_patch *patch, holm_error *error);

void holm_swap_draft(holm_draft *draft);

/* After a swap: whether a plane now differs from the draft's. */
static inline bool is_changed(const patch_draft *item, plane_kind plane) {
    return item->patch->plane_hashes[plane] != item->other.plane_hashes[plane];
}

/* holm_absent_patch past the terrain's edge. */
const holm_patch *holm_patch_beside(const holm_terrain *terrain, const holm_patch *patch, int right,
                                    int down);

/* Whether a patch agrees with those that are loaded, on the borders that some samples touch. */
bool holm_meets_neighbours(const holm_terrain *terrain, const holm_patch *patch, holm_rect samples);

/* After a swap: whether the patches agree with their neighbours on every border. */
bool holm_draft_meets(const holm_draft *draft, holm_error *error);

/* Tells readers of the planes that changed, or of all that were staged. Gives what it told, as the
 * public calls count cells. */
holm_change holm_publish_draft(holm_draft *draft, bool even_if_equal);

void holm_release_draft(holm_draft *draft);

/* If staging went well, swaps and publishes. Releases the draft either way, and gives `is_staged`.
 */
bool holm_finish_draft(holm_draft *draft, bool is_staged);

#endif
