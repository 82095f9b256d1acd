/* Finished meshes of a rectangle of cells. */
#include "holm/lattice.h"
#include "mesh/level_error.h"
#include "mesh/mesh_call.h"
#include "query/colour.h"
#include "terrain/region.h"

typedef struct {
    const holm_terrain *terrain;
    holm_tessellation shape;
    sample_array samples; /* with those next to the cells, for normals */
    uint32_t *numbers;    /* for each of the cells' samples: its vertex, or UNUSED */
    holm_rect near;       /* the cells, and those next to them */
    uint8_t *weights;     /* of those, if some are not in memory and colours are wanted */
    holm_heap heap;
    uint64_t scratch_size;
} chunk;

static const uint32_t UNUSED = UINT32_MAX;

/* Fills in a rectangle that was left out. */
static bool settle_cells(const holm_terrain *terrain, holm_rect *cells, holm_error *error) {
    const size_t most_cells = (size_t)1 << 28; /* so that counts of indices fit 32 bits */
    if (!check_smooth(terrain, error) || !check_not_whole(terrain, *cells, error))
        return false;
    *cells = is_unset(*cells) ? all_cells(terrain) : *cells;
    holm_rect patches;
    if (!(is_endless(terrain)
              ? holm_check_region(terrain, *cells, GRID_CELLS, cells, error)
              : holm_find_region(terrain, *cells, GRID_CELLS, cells, &patches, error)))
        return false;
    uint64_t area = wide_area_of(*cells);
    return (area && area <= most_cells) ||
           FAIL(error, area ? HOLM_ERROR_LIMIT : HOLM_ERROR_ARGUMENT,
                "a chunk has from 1 to %zu cells, not %dx%d", most_cells, cells->columns,
                cells->rows);
}

/* Reads what the cells are made from. After a failure the chunk must still be closed. */
static bool open_chunk(chunk *piece, const holm_terrain *terrain, holm_rect cells, bool has_colours,
                       holm_error *error) {
    *piece = (chunk){.terrain = terrain};
    if (!settle_cells(terrain, &cells, error))
        return false;
    holm_rect near = piece->near = holm_cells_touching(&terrain->grid, samples_of(cells));
    holm_rect around = samples_of(near);
    bool is_computed = any_absent(terrain, patches_of(near));
    uint64_t corners = wide_area_of(samples_of(cells));
    uint64_t weights = is_computed && has_colours
                           ? wide_area_of(near) * (uint64_t)terrain->settings.layer_count
                           : 0;
    piece->heap = heap_beside(terrain);
    piece->scratch_size = corners * sizeof(uint32_t) + wide_area_of(around) * sizeof(uint16_t) +
                          area_of(cells) + weights;
    piece->numbers = holm_allocate(&piece->heap, piece->scratch_size, error);
    if (!piece->numbers)
        return false;
    uint16_t *samples = (uint16_t *)(piece->numbers + corners);
    uint8_t *holes = (uint8_t *)(samples + area_of(around));
    piece->weights = weights ? holes + area_of(cells) : NULL;
    piece->samples = (sample_array){samples, around};
    bool may_have_holes =
        is_computed ? terrain->totals.with_holes > 0 : any_holes(terrain, patches_of(cells));
    piece->shape =
        (holm_tessellation){cells, 0, terrain->settings.diagonal, may_have_holes ? holes : NULL, 0};
    return holm_read_samples(terrain, around, samples, error) &&
           (!may_have_holes || holm_read_holes(terrain, cells, holes, error)) &&
           (!weights || holm_read_weights(terrain, near, piece->weights, error));
}

static void close_chunk(chunk *piece) {
    holm_release(&piece->heap, piece->numbers, piece->scratch_size);
}

bool holm_choose_level(const holm_terrain *terrain, holm_rect cells, double max_error,
                       holm_chunk_level *chosen, holm_error *error) {
    if (!chosen || !(max_error >= 0))
        return FAIL(error, HOLM_ERROR_ARGUMENT,
                    "the result is NULL, or max_error is not 0 or more");
    chunk piece;
    bool ok = open_chunk(&piece, terrain, cells, false, error);
    for (piece.shape.level = HOLM_MAX_LEVELS - 1; ok; piece.shape.level--) {
        double steps = DISPATCH(terrain->cpu, holm_level_error)(&piece.shape, &piece.samples);
        *chosen = (holm_chunk_level){piece.shape.level, steps * terrain->grid.height_step};
        if (chosen->error <= max_error)
            break;
    }
    close_chunk(&piece);
    return ok;
}

typedef struct {
    uint32_t *numbers;
    size_t count;
} corner_marker;

static void mark_corners(void *context, const uint32_t *corners, size_t count) {
    corner_marker *marker = context;
    for (size_t i = 0; i < count; i++)
        marker->numbers[corners[i]] = 0;
    marker->count += count;
}

/* Numbers the vertices that triangles use, row by row. */
static void count_mesh(const chunk *piece, holm_mesh *counts) {
    size_t corners = area_of(samples_of(piece->shape.cells));
    memset(piece->numbers, UINT8_MAX, corners * sizeof *piece->numbers);
    corner_marker marker = {piece->numbers, 0};
    holm_tessellate(&piece->shape, mark_corners, &marker);
    uint32_t used = 0;
    for (size_t i = 0; i < corners; i++) {
        if (piece->numbers[i] != UNUSED)
            piece->numbers[i] = used++;
    }
    counts->vertex_count = used;
    counts->index_count = marker.count;
}

/* From the samples on either side, or on one side at the terrain's edge. */
static holm_point vertex_normal(const chunk *piece, int column, int row) {
    const holm_grid *grid = &piece->terrain->grid;
    const sample_array *samples = &piece->samples;
    holm_rect cells = piece->near;
    int left = max_int(column - 1, cells.column), near = max_int(row - 1, cells.row);
    int right = min_int(column + 1, cells.column + cells.columns);
    int far = min_int(row + 1, cells.row + cells.rows);
    double rise_x = *sample_in(samples, right, row) - *sample_in(samples, left, row);
    double rise_z = *sample_in(samples, column, far) - *sample_in(samples, column, near);
    return normal_of(
        (gradient){rise_x * (right - left > 1 ? 0.5 : 1) * (grid->height_step * grid->x.per_metre),
                   rise_z * (far - near > 1 ? 0.5 : 1) * (grid->height_step * grid->z.per_metre)});
}

/* The sum of the two cells of a column that touch a row of samples. */
typedef struct {
    int column;
    uint32_t channels[3];
} colour_pair;

/* The cell stands in for a patch that has every layer. */
OUT_OF_LINE uint64_t computed_colour(const chunk *piece, int column, int row) {
    int count = piece->terrain->settings.layer_count;
    holm_patch cell = {.weights =
                           piece->weights + index_in(piece->near, column, row) * (size_t)count,
                       .summary.layers = (uint16_t)((1u << count) - 1)};
    return cell_colour(piece->terrain, &cell, 0, 0);
}

HOT_INLINE colour_pair sum_pair(const chunk *piece, int column, int row) {
    const holm_terrain *terrain = piece->terrain;
    holm_rect near = piece->near;
    colour_pair pair = {.column = column};
    column = clamp_int(column, near.column, near.column + near.columns - 1);
    for (int side = 0; side < 2; side++) {
        int cell_row = clamp_int(row - side, near.row, near.row + near.rows - 1);
        uint64_t sum = piece->weights ? computed_colour(piece, column, cell_row)
                                      : cell_colour(terrain, patch_over(terrain, column, cell_row),
                                                    column, cell_row);
        for (int i = 0; i < 3; i++)
            pair.channels[i] += (uint16_t)(sum >> 16 * i);
    }
    return pair;
}

/* `last` carries the cells right of one vertex to the next, which may have them on its left. */
static void put_colour(const chunk *piece, int column, int row, colour_pair *last, uint8_t *to) {
    colour_pair left = last->column == column - 1 ? *last : sum_pair(piece, column - 1, row);
    *last = sum_pair(piece, column, row);
    for (int i = 0; i < 3; i++)
        to[i] =
            (uint8_t)((left.channels[i] + last->channels[i] + 2 * FULL_WEIGHT) / (4 * FULL_WEIGHT));
    to[3] = UINT8_MAX;
}

static void write_vertex_row(const chunk *piece, int row, holm_point from, const holm_mesh *mesh) {
    const holm_grid *grid = &piece->terrain->grid;
    holm_rect corners = samples_of(piece->shape.cells);
    const uint32_t *number = piece->numbers + index_in(corners, corners.column, row);
    holm_rect mapped = is_endless(piece->terrain) ? piece->shape.cells : all_cells(piece->terrain);
    double z = axis_to_world(&grid->z, row) - from.z;
    float v = (float)(row - mapped.row) / (float)mapped.rows;
    colour_pair last = {.column = INT32_MIN};
    for (int column = corners.column; column < corners.column + corners.columns; column++) {
        size_t at = *number++;
        if (at == UNUSED)
            continue;
        if (mesh->positions) {
            double y = steps_to_height(grid, *sample_in(&piece->samples, column, row));
            put_floats(mesh->positions + 3 * at,
                       (holm_point){axis_to_world(&grid->x, column) - from.x, y - from.y, z});
        }
        if (mesh->normals)
            put_floats(mesh->normals + 3 * at, vertex_normal(piece, column, row));
        if (mesh->colours)
            put_colour(piece, column, row, &last, mesh->colours + 4 * at);
        if (mesh->uvs) {
            mesh->uvs[2 * at] = (float)(column - mapped.column) / (float)mapped.columns;
            mesh->uvs[2 * at + 1] = v;
        }
        if (mesh->samples) {
            mesh->samples[2 * at] = column;
            mesh->samples[2 * at + 1] = row;
        }
    }
}

static bool write_mesh(const chunk *piece, const holm_chunk_def *def, holm_mesh *mesh,
                       holm_error *error) {
    holm_mesh counted = *mesh;
    count_mesh(piece, &counted);
    if (!claim_room(mesh, counted.vertex_count, counted.index_count, def->short_indices,
                    "128x128 cells", error))
        return false;
    holm_rect corners = samples_of(piece->shape.cells);
    for (int row = corners.row; wants_vertices(mesh) && row < corners.row + corners.rows; row++)
        write_vertex_row(piece, row, def->relative_to, mesh);
    if (mesh->indices)
        holm_tessellate(&piece->shape, write_indices,
                        &(index_writer){mesh->indices, def->short_indices, piece->numbers, 0});
    return true;
}

bool holm_make_chunk(const holm_terrain *terrain, const holm_chunk_def *def, holm_mesh *mesh,
                     holm_error *error) {
    const holm_chunk_def defaults = {0};
    def = def ? def : &defaults;
    if (terrain && is_cell_map(terrain))
        return holm_make_lattice(terrain,
                                 &(holm_lattice_def){def->cells, def->relative_to,
                                                     def->short_indices, .level = def->level},
                                 mesh, error);
    if (!check_mesh_call(mesh, def->relative_to, def->level, error))
        return false;
    chunk piece;
    bool ok = open_chunk(&piece, terrain, def->cells, mesh->colours != NULL, error);
    piece.shape.level = def->level;
    ok = ok && write_mesh(&piece, def, mesh, error);
    close_chunk(&piece);
    return ok;
}
