/* The ground of an endless terrain, from its generator and its stored edits.
 *
 * An edited patch is stored as those squares that edits have touched. Each can be read alone, so a
 * query needs no more than the square that it is in. docs/file-format.md describes the bytes. */
#ifndef HOLM_SQUARES_H
#define HOLM_SQUARES_H

#include "base/bytes.h"
#include "terrain/terrain.h"

/* Arrays over some cells of one patch, as a generator fills them. NULL for what is not wanted. */
typedef struct {
    uint16_t *samples; /* always wanted */
    uint8_t *holes, *weights, *cleared;
} ground_arrays;

void holm_mark_squares(square_mask *mask, const holm_patch *patch, holm_change change);

/* Cells that cover a plane's squares: a rectangle for each row that has any. Gives how many. */
int holm_marked_cells(const square_mask *mask, const holm_patch *patch, plane_kind plane,
                      holm_rect cells[SQUARES_ACROSS]);

size_t holm_squares_size_bound(const holm_terrain *terrain, const square_mask *mask);
void holm_encode_squares(const holm_terrain *terrain, const holm_patch *patch,
                         const square_mask *mask, byte_writer *out);

/* Safe on any input. */
bool holm_overlay_squares(const holm_terrain *terrain, byte_reader in, holm_rect cells,
                          ground_arrays ground);

/* As the generator makes it, with no flags set. False if the generator fails. */
bool holm_generate_ground(const holm_terrain *terrain, holm_rect cells, ground_arrays ground);

/* As holm_read_plane, for any cells, whether they are in memory or not. With samples it gives those
 * around the cells, and the array covers `rect`. False if the generator fails, or the host has
 * edits that it needs. It allocates nothing. */
typedef enum { BEFORE_ZONES, AFTER_ZONES } zone_stage;
bool holm_compute_plane(const holm_terrain *terrain, plane_kind plane, zone_stage stage,
                        holm_rect cells, holm_rect rect, void *out);

/* The same for a rectangle of one patch's plane, as the generator makes it. */
bool holm_compute_source(const holm_terrain *terrain, const holm_patch *patch, plane_kind plane,
                         holm_rect rect, void *out);

#endif
