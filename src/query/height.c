/* Kernel: heights. */
#include "base/vector.h"
#include "query/ground.h"
#include "query/kernels.h"
#include "query/sketch.h"

#include <string.h>

/* Baseline x86-64 has no instruction for floor. */
HOT_INLINE double floor_in_kernel(double value) {
#if defined(__SSE2__) && !defined(HOLM_COMPILING_AVX2)
    return round_down(value);
#else
    return floor(value);
#endif
}

HOT_INLINE holm_answer finish_height(const holm_terrain *terrain, holm_answer located, spot *at,
                                     double *y) {
    holm_answer answer = find_ground(terrain, located, at);
    if (answer == HOLM_HIT)
        *y = steps_to_height(&terrain->grid, spot_height(terrain, at));
    return answer;
}

OUT_OF_LINE holm_answer endless_height_anywhere(const holm_terrain *terrain, double x, double z,
                                                double *y) {
    spot at = {0};
    sketch near;
    holm_answer located = locate_endless(terrain, x, z, &at);
    if (located != HOLM_NOT_LOADED)
        return finish_height(terrain, located, &at, y);
    return holm_sketch_around(terrain, FOR_HEIGHT, &at, &near)
               ? finish_height(&near.terrain, HOLM_HIT, &at, y)
               : HOLM_NOT_LOADED;
}

OUT_OF_LINE holm_answer height_anywhere(const holm_terrain *terrain, double x, double z,
                                        double *y) {
    spot at = {0};
    return is_endless(terrain) ? endless_height_anywhere(terrain, x, z, y)
                               : finish_height(terrain, locate(terrain, x, z, &at), &at, y);
}

/* The patch of a cell, if it is in memory and the first that the map tries. */
HOT_INLINE const holm_patch *likely_patch(const holm_terrain *terrain, int column, int row) {
    uint64_t key = key_at(patch_of(column), patch_of(row));
    const map_entry *entry = first_map_entry(terrain, key);
    return entry->key == key && entry->patch && entry->patch->samples ? entry->patch : NULL;
}

/* Takes a cell that is in memory and far from holes, and leaves the rest. */
OUT_OF_LINE holm_answer endless_height(const holm_terrain *terrain, double x, double z, double *y) {
    const holm_grid *grid = &terrain->grid;
    double grid_x = axis_to_grid(&grid->x, x), grid_z = axis_to_grid(&grid->z, z);
    if (!(fabs(grid_x) + fabs(grid_z) < 2.0 * ENDLESS_RECT_CELLS))
        return endless_height_anywhere(terrain, x, z, y);
    double whole_x = floor_in_kernel(grid_x), whole_z = floor_in_kernel(grid_z);
    int column = (int)whole_x, row = (int)whole_z;
    spot at = {likely_patch(terrain, column, row), column, row, grid_x - whole_x, grid_z - whole_z};
    if (!at.patch || (at.patch->holes && spot_is_hole(terrain, &at)))
        return endless_height_anywhere(terrain, x, z, y);
    cell_surface cell = spot_surface(terrain, &at);
    *y = steps_to_height(grid, cell_height(&cell, at.x, at.z));
    return HOLM_HIT;
}

typedef enum { PLAIN, ANY_SMOOTH, ANY_BLOCKS } terrain_kind;

/* Takes a solid cell short of the far edges, or a block inside its border, and leaves the rest to
 * height_anywhere. */
HOT_INLINE holm_answer usual_height(const holm_terrain *terrain, double x, double z, double *y,
                                    terrain_kind kind) {
    const holm_grid *grid = &terrain->grid;
    double grid_x = axis_to_grid(&grid->x, x);
    if (!axis_surely_contains(&grid->x, grid_x))
        return height_anywhere(terrain, x, z, y);
    double grid_z = axis_to_grid(&grid->z, z);
    if (!axis_surely_contains(&grid->z, grid_z))
        return height_anywhere(terrain, x, z, y);
    spot at = spot_in(terrain, (int)grid_x, (int)grid_z, grid_x, grid_z);
    if (kind != PLAIN && (!at.patch->samples || spot_is_hole(terrain, &at)))
        return height_anywhere(terrain, x, z, y);
    if (kind == ANY_BLOCKS) {
        if (spot_is_near_border(grid, &at))
            return height_anywhere(terrain, x, z, y);
        *y = steps_to_height(grid, spot_top(&at));
        return HOLM_HIT;
    }
    cell_surface cell =
        kind == PLAIN ? load_cell(spot_corners(&at), true) : spot_surface(terrain, &at);
    *y = steps_to_height(grid, cell_height(&cell, at.x, at.z));
    return HOLM_HIT;
}

OUT_OF_LINE holm_answer height_on_any_terrain(const holm_terrain *terrain, double x, double z,
                                              double *y) {
    return is_blocks(terrain) ? usual_height(terrain, x, z, y, ANY_BLOCKS)
                              : usual_height(terrain, x, z, y, ANY_SMOOTH);
}

/* The processor overlaps the cache misses of successive calls only as far as it can look ahead, so
 * on a large terrain the time goes by the count of instructions. */
holm_answer KERNEL(holm_height)(const holm_terrain *terrain, double x, double z, double *y) {
    return terrain->is_plain     ? usual_height(terrain, x, z, y, PLAIN)
           : is_endless(terrain) ? endless_height(terrain, x, z, y)
                                 : height_on_any_terrain(terrain, x, z, y);
}

/* A batch goes through the same arithmetic a chunk at a time, in plain loops that compile to vector
 * code. Each chunk is located well before it is finished, so its samples have time to arrive. */
enum { CHUNK = LANES, CHUNKS_AHEAD = 16 };

typedef struct {
    double x[CHUNK], z[CHUNK]; /* across the cell */
    int32_t column[CHUNK], row[CHUNK];
    const uint16_t *corners[CHUNK];
    unsigned unusual; /* a bit for each point that is left to height_anywhere */
} chunk;

/* A point that may be off the terrain is moved onto it, so that the rest need not ask. */
HOT_INLINE void locate_chunk(const holm_grid *restrict grid, const holm_point *restrict points,
                             chunk *restrict out, bool is_signed) {
    double x[CHUNK], z[CHUNK];
    for (int i = 0; i < CHUNK; i++) {
        x[i] = points[i].x;
        z[i] = points[i].z;
    }
    int32_t moved[CHUNK];
    for (int i = 0; i < CHUNK; i++) {
        double grid_x = axis_to_grid(&grid->x, x[i]), grid_z = axis_to_grid(&grid->z, z[i]);
        double kept_x = clamp_double(grid_x, is_signed ? -ENDLESS_CELLS : 0, grid->x.short_of_edge);
        double kept_z = clamp_double(grid_z, is_signed ? -ENDLESS_CELLS : 0, grid->z.short_of_edge);
        moved[i] = (kept_x != grid_x ? -1 : 0) | (kept_z != grid_z ? -1 : 0);
        out->column[i] = is_signed ? round_down(kept_x) : (int32_t)kept_x;
        out->row[i] = is_signed ? round_down(kept_z) : (int32_t)kept_z;
        out->x[i] = kept_x - out->column[i];
        out->z[i] = kept_z - out->row[i];
    }
    out->unusual = vi_mask_bits(vi_load(moved));
}

static const uint16_t nothing[STRIP_PITCH + 2] = {0};

HOT_INLINE void fetch_endless_chunk(const holm_terrain *restrict terrain, chunk *restrict out) {
    for (int i = 0; i < CHUNK; i++) {
        spot at = {likely_patch(terrain, out->column[i], out->row[i]), out->column[i], out->row[i],
                   0, 0};
        out->corners[i] = at.patch ? spot_corners(&at) : nothing;
        prefetch_cell(out->corners[i]);
        out->unusual |= (unsigned)(!at.patch || (at.patch->holes && spot_is_hole(terrain, &at)))
                        << i;
    }
}

HOT_INLINE void fetch_chunk(const holm_terrain *restrict terrain, chunk *restrict out,
                            bool has_gaps) {
    unsigned doubtful = 0;
    UNROLL
    for (int i = 0; i < CHUNK; i++) {
        spot at = spot_in(terrain, out->column[i], out->row[i], 0, 0);
        bool loaded = !has_gaps || at.patch->samples;
        out->corners[i] = loaded ? spot_corners(&at) : nothing;
        prefetch_cell(out->corners[i]);
        if (has_gaps)
            doubtful |= (unsigned)(!loaded || is_near_holes(at.patch, at.column, at.row)) << i;
    }
    for (; doubtful; doubtful &= doubtful - 1) {
        int i = lowest_bit(doubtful);
        spot at = spot_in(terrain, out->column[i], out->row[i], 0, 0);
        out->unusual |= (unsigned)(!at.patch->samples || spot_is_hole(terrain, &at)) << i;
    }
}

HOT_INLINE void interpolate_chunk(const holm_terrain *restrict terrain, const chunk *restrict in,
                                  double *restrict heights) {
    uint32_t near[CHUNK], far[CHUNK]; /* two samples each */
    for (int i = 0; i < CHUNK; i++) {
        memcpy(&near[i], in->corners[i], sizeof *near);
        memcpy(&far[i], in->corners[i] + STRIP_PITCH, sizeof *far);
    }
    for (int i = 0; i < CHUNK; i++) {
        int main_diagonal =
            has_main_diagonal(terrain->settings.diagonal, in->column[i], in->row[i]);
        cell_surface cell =
            make_cell((int)(near[i] & UINT16_MAX), (int)(near[i] >> 16), (int)(far[i] & UINT16_MAX),
                      (int)(far[i] >> 16), main_diagonal);
        heights[i] = steps_to_height(&terrain->grid, cell_height(&cell, in->x[i], in->z[i]));
    }
}

/* Gives a bit for each point on a border, where another block may be higher. */
HOT_INLINE unsigned read_chunk_tops(const holm_grid *restrict grid, const chunk *restrict in,
                                    double *restrict heights) {
    int32_t tops[CHUNK], on_border[CHUNK];
    for (int i = 0; i < CHUNK; i++)
        tops[i] = *in->corners[i];
    for (int i = 0; i < CHUNK; i++) {
        heights[i] = steps_to_height(grid, tops[i]);
        on_border[i] =
            (is_near_border(grid, in->x[i]) ? -1 : 0) | (is_near_border(grid, in->z[i]) ? -1 : 0);
    }
    return vi_mask_bits(vi_load(on_border));
}

HOT_INLINE void finish_chunk(const holm_terrain *terrain, const chunk *in, holm_point *points,
                             holm_answer *answers) {
    double heights[CHUNK];
    unsigned unusual = in->unusual;
    if (is_blocks(terrain))
        unusual |= read_chunk_tops(&terrain->grid, in, heights);
    else
        interpolate_chunk(terrain, in, heights);
    for (int i = 0; i < CHUNK; i++)
        answers[i] = HOLM_HIT;
    for (unsigned left = unusual; left; left &= left - 1) {
        int i = lowest_bit(left);
        heights[i] = points[i].y;
        answers[i] = height_anywhere(terrain, points[i].x, points[i].z, &heights[i]);
    }
    for (int i = 0; i < CHUNK; i++)
        points[i].y = heights[i];
}

HOT_INLINE void start_chunk(const holm_terrain *terrain, const holm_point *points, chunk *out) {
    if (is_endless(terrain)) {
        locate_chunk(&terrain->grid, points, out, true);
        fetch_endless_chunk(terrain, out);
        return;
    }
    locate_chunk(&terrain->grid, points, out, false);
    if (terrain->totals.with_holes || terrain->totals.not_loaded)
        fetch_chunk(terrain, out, true);
    else
        fetch_chunk(terrain, out, false);
}

/* The processor's own prefetcher loses this stream among the scattered samples. */
HOT_INLINE void prefetch_points(const holm_point *points) {
    for (size_t done = 0; done < CHUNK * sizeof *points; done += CACHE_LINE)
        prefetch((const char *)points + done);
}

void KERNEL(holm_heights)(const holm_terrain *terrain, holm_point *points, holm_answer *answers,
                          size_t count) {
    chunk ring[CHUNKS_AHEAD];
    holm_answer unwanted[CHUNK];
    size_t chunks = count / CHUNK;
    for (size_t ahead = 0; chunks && ahead < chunks + CHUNKS_AHEAD; ahead++) {
        chunk *slot = &ring[ahead % CHUNKS_AHEAD];
        size_t behind = (ahead - CHUNKS_AHEAD) * CHUNK;
        if (ahead >= CHUNKS_AHEAD)
            finish_chunk(terrain, slot, points + behind, answers ? answers + behind : unwanted);
        if (ahead + CHUNKS_AHEAD < chunks)
            prefetch_points(points + (ahead + CHUNKS_AHEAD) * CHUNK);
        if (ahead < chunks)
            start_chunk(terrain, points + ahead * CHUNK, slot);
    }
    for (size_t i = chunks * CHUNK; i < count; i++)
        *(answers ? &answers[i] : unwanted) =
            KERNEL(holm_height)(terrain, points[i].x, points[i].z, &points[i].y);
}
