/* From any source to patches: a file, a store or a generator. Bytes are read and memory is
 * allocated on the calling thread, and the rest is done on all. */
#ifndef HOLM_LOAD_H
#define HOLM_LOAD_H

#include "terrain/terrain.h"

enum { WAVE_PATCHES_PER_WORKER = 16, LARGEST_WAVE = HOLM_MAX_THREADS * WAVE_PATCHES_PER_WORKER };

/* Loads copies of the structs of up to LARGEST_WAVE patches, and changes nothing in the terrain.
 * Those that fail are left with no planes, and the error is that of one of them. */
bool holm_load_wave(const holm_terrain *terrain, holm_heap *heap, holm_patch *copies, int count,
                    holm_error *error);

/* About the most that each patch of a wave takes while it is loaded. */
uint64_t holm_load_scratch(const holm_terrain *terrain);

/* A loaded copy of any patch that has a slot, for the caller to release. */
bool holm_borrow_patch(const holm_terrain *terrain, holm_heap *heap, const holm_patch *patch,
                       holm_patch *copy, holm_error *error);

#endif
