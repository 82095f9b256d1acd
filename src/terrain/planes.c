/* The memory and the hashes of a patch's planes. */
#include "base/hash.h"
#include "base/shared.h"
#include "terrain/terrain.h"

/* A ray reads whole leaves, up to three rows past the last strip, where the pyramid lies. */
static size_t pyramid_offset(const holm_patch *patch) {
    return (size_t)heap_cost((size_t)strip_count(patch) * strip_size(patch) * sizeof(uint16_t));
}

static size_t surface_size(const holm_patch *patch) {
    return pyramid_offset(patch) +
           holm_count_blocks(patch->cells, LEAF_LEVEL, PATCH_LEVELS) * sizeof(holm_block);
}

size_t holm_plane_size(const holm_patch *patch, plane_kind plane) {
    size_t layers = (size_t)count_bits(patch->summary.layers);
    switch (plane) {
    case SAMPLES_PLANE:
        return surface_size(patch) + (patch->is_zoned ? pyramid_offset(patch) : 0);
    case HOLES_PLANE:
    case CLEARED_PLANE:
        return (size_t)count_bits(flag_squares(patch, plane)) * HOLE_SQUARE * sizeof *patch->holes;
    case MAP_PLANE:
        return area_of(patch->map) * sizeof *patch->map_cells;
    default:
        return layers > 1 ? area_of(patch->cells) * layers : 0;
    }
}

static void *plane_memory(const holm_patch *patch, plane_kind plane) {
    void *const planes[PLANES] = {patch->samples, patch->holes, patch->weights, patch->cleared,
                                  patch->map_cells};
    return planes[plane];
}

static void set_plane_memory(holm_patch *patch, plane_kind plane, void *memory) {
    if (plane == HOLES_PLANE) {
        patch->holes = memory;
    } else if (plane == CLEARED_PLANE) {
        patch->cleared = memory;
    } else if (plane == WEIGHTS_PLANE) {
        patch->weights = memory;
    } else if (plane == MAP_PLANE) {
        patch->map_cells = memory;
    } else if ((patch->unzoned = patch->samples = memory) != NULL) {
        patch->unzoned += patch->is_zoned ? surface_size(patch) / sizeof *patch->samples : 0;
        patch->strip_gap = strip_size(patch) - STRIP_CELLS;
        holm_lay_out_levels(patch->levels, (holm_block *)((char *)memory + pyramid_offset(patch)),
                            patch->cells, LEAF_LEVEL, PATCH_LEVELS);
    }
}

uint64_t holm_patch_memory(const holm_patch *patch) {
    uint64_t total = 0;
    for (plane_kind plane = 0; plane < PLANES; plane++)
        total += shared_cost(holm_plane_size(patch, plane));
    return total;
}

bool holm_allocate_plane(holm_patch *patch, plane_kind plane, holm_heap *heap, holm_error *error) {
    size_t size = holm_plane_size(patch, plane);
    set_plane_memory(patch, plane, size ? holm_allocate_shared(heap, size, error) : NULL);
    return !size || plane_memory(patch, plane);
}

void holm_release_plane(holm_patch *patch, plane_kind plane, holm_heap *heap) {
    holm_release_shared(heap, plane_memory(patch, plane), holm_plane_size(patch, plane));
    set_plane_memory(patch, plane, NULL);
}

bool holm_allocate_patch(holm_patch *patch, holm_heap *heap, holm_error *error) {
    for (plane_kind plane = 0; plane < PLANES; plane++) {
        if (!holm_allocate_plane(patch, plane, heap, error)) {
            holm_release_patch(patch, heap);
            return false;
        }
    }
    return true;
}

void holm_release_patch(holm_patch *patch, holm_heap *heap) {
    for (plane_kind plane = 0; plane < PLANES; plane++)
        holm_release_plane(patch, plane, heap);
}

void holm_share_patch(const holm_patch *patch, holm_heap *heap) {
    for (plane_kind plane = 0; plane < PLANES; plane++)
        holm_share(heap, plane_memory(patch, plane), holm_plane_size(patch, plane));
}

bool holm_own_plane(holm_patch *patch, plane_kind plane, holm_heap *heap, holm_error *error) {
    void *memory = plane_memory(patch, plane);
    void *own = memory ? holm_unshare(heap, memory, holm_plane_size(patch, plane), error) : NULL;
    if (own && own != memory)
        set_plane_memory(patch, plane, own);
    return own || !memory;
}

void holm_copy_samples(holm_patch *to, const holm_patch *from) {
    memcpy(to->samples, from->samples, surface_size(to));
    memcpy(to->unzoned, from->unzoned, pyramid_offset(to));
}

static void set_plane_hash(holm_patch *patch, plane_kind plane, uint64_t hash) {
    patch->plane_hashes[plane] = hash;
    patch->summary.hash = 0;
    for (int i = 0; i < PLANES; i++)
        patch->summary.hash += patch->plane_hashes[i];
}

static void take_plane(holm_patch *to, const holm_patch *from, plane_kind plane) {
    if (plane == SAMPLES_PLANE) {
        to->summary.span = from->summary.span;
        to->is_zoned = from->is_zoned;
    } else if (plane == HOLES_PLANE) {
        to->summary.hole_squares = from->summary.hole_squares;
    } else if (plane == CLEARED_PLANE) {
        to->summary.cleared_squares = from->summary.cleared_squares;
    } else if (plane == WEIGHTS_PLANE) {
        to->summary.layers = from->summary.layers;
    }
    set_plane_memory(to, plane, plane_memory(from, plane));
    to->plane_hashes[plane] = from->plane_hashes[plane];
}

void holm_trade_plane(holm_patch *patch, holm_patch *other, plane_kind plane) {
    holm_patch old = *patch;
    take_plane(patch, other, plane);
    take_plane(other, &old, plane);
    if (patch->samples) /* one that was never loaded knows only their sum */
        set_plane_hash(patch, plane, patch->plane_hashes[plane]);
}

/* A plane's hash is a sum over pieces, so that a change need only hash those that it touches. The
 * file format fixes their bytes and seeds, so a change of layout would have to convert back. */
static uint64_t hash_pieces(const holm_patch *patch, plane_kind plane, holm_rect rect,
                            holm_cpu cpu) {
    enum { BAND_ROWS = 8 };
    uint64_t sum = 0, seed = (uint64_t)plane << 32;
    if (is_flag_plane(plane) || plane == MAP_PLANE) {
        const void *all = plane_memory(patch, plane);
        seed |= is_flag_plane(plane) ? flag_squares(patch, plane) : 0;
        return all ? hash_bytes(cpu, all, holm_plane_size(patch, plane), seed) : 0;
    }
    if (plane == SAMPLES_PLANE) {
        for (int strip = first_strip(rect); strip < end_strip(patch, rect); strip++)
            sum += hash_bytes(cpu, unzoned_corner(patch, strip * STRIP_CELLS, 0),
                              strip_size(patch) * sizeof(uint16_t), (uint64_t)strip);
        return sum;
    }
    seed |= patch->summary.layers;
    if (!patch->weights)
        return hash_bytes(cpu, "", 0, seed);
    size_t pitch = (size_t)patch->cells.columns * (size_t)count_bits(patch->summary.layers);
    for (int row = rect.row & -BAND_ROWS; row < rect.row + rect.rows; row += BAND_ROWS)
        sum += hash_bytes(cpu, patch->weights + (size_t)row * pitch,
                          (size_t)min_int(BAND_ROWS, patch->cells.rows - row) * pitch,
                          seed | (uint64_t)row << 16);
    return sum;
}

void holm_hash_plane(holm_patch *patch, plane_kind plane, holm_cpu cpu) {
    set_plane_hash(patch, plane, hash_pieces(patch, plane, from_corner(patch, patch->cells), cpu));
}

static bool is_hashed_whole(const holm_patch *patch, plane_kind plane, holm_rect rect) {
    return plane == MAP_PLANE ||
           (rect.columns >= patch->cells.columns && rect.rows >= patch->cells.rows);
}

void holm_begin_plane_change(const holm_terrain *terrain, holm_patch *patch, plane_kind plane,
                             holm_rect rect) {
    if (!is_hashed_whole(patch, plane, rect))
        patch->plane_hashes[plane] -= hash_pieces(patch, plane, rect, terrain->cpu);
}

void holm_resurface(const holm_terrain *terrain, holm_patch *patch, holm_rect samples) {
    if (patch->is_zoned)
        holm_level_patch(terrain, patch, samples);
    holm_rect cells = {samples.column - 1, samples.row - 1, samples.columns + 1, samples.rows + 1};
    patch->summary.span = DISPATCH(terrain->cpu, holm_build_pyramid)(
        patch, holm_intersect(cells, from_corner(patch, patch->cells)));
}

void holm_end_plane_change(const holm_terrain *terrain, holm_patch *patch, plane_kind plane,
                           holm_rect rect) {
    if (is_hashed_whole(patch, plane, rect))
        holm_hash_plane(patch, plane, terrain->cpu);
    else
        set_plane_hash(patch, plane,
                       patch->plane_hashes[plane] + hash_pieces(patch, plane, rect, terrain->cpu));
    if (plane == SAMPLES_PLANE)
        holm_resurface(terrain, patch, rect);
}

void holm_refresh_patch(const holm_terrain *terrain, holm_patch *patch) {
    for (plane_kind plane = 0; plane < PLANES; plane++)
        holm_end_plane_change(terrain, patch, plane, from_corner(patch, patch_samples(patch)));
}
