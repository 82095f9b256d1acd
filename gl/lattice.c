/* A cell map, as a style of chunks. */
#include "chunks.h"

#include "holm/lattice.h"
#include "mesh/indices.h"

#include <string.h>

enum { WATER_LOOK = 0, DRY_LOOK = 128, LAVA_LOOK = 255 }; /* as in lattice.frag */
enum { SKIRT_VERTICES = 2 };                              /* at most, for each corner of a cell */
enum { LAST_MERGED_LEVEL = 2 }; /* past it, merging breaks up more squares than it saves */
enum { SKIRT_COLOUR = 0x7a5638 };

static const double SKIRT_DEPTH = 0.8; /* cells */

static uint8_t look_at(const holm_terrain *terrain, int column, int row) {
    holm_cell_info info;
    holm_cell_at(terrain, column, row, &info);
    const char *name = holm_material_name(terrain, info.cell.kind);
    return !strcmp(name, "water") ? WATER_LOOK : !strcmp(name, "lava") ? LAVA_LOOK : DRY_LOOK;
}

static void set_looks(const holm_terrain *terrain, holm_rect cells, double cell,
                      const holm_mesh *mesh) {
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        const float *at = mesh->positions + 3 * i;
        mesh->colours[4 * i + 3] =
            at[1] < 0
                ? look_at(terrain, cells.column + min_int((int)(at[0] / cell), cells.columns - 1),
                          cells.row + min_int((int)(at[2] / cell), cells.rows - 1))
                : DRY_LOOK;
    }
}

/* A wall of earth under an edge of a triangle. */
static void add_wall(holm_mesh *mesh, index_writer *out, const size_t ends[2], float bottom) {
    static const uint8_t earth[4] = {SKIRT_COLOUR >> 16, SKIRT_COLOUR >> 8 & 0xff,
                                     SKIRT_COLOUR & 0xff, DRY_LOOK};
    uint32_t first = (uint32_t)mesh->vertex_count;
    for (int i = 0; i < 4; i++) {
        size_t from = ends[i & 1], to = mesh->vertex_count++;
        memcpy(mesh->positions + 3 * to, mesh->positions + 3 * from, 3 * sizeof(float));
        memcpy(mesh->normals + 3 * to, mesh->normals + 3 * from, 3 * sizeof(float));
        memcpy(mesh->colours + 4 * to, earth, sizeof earth);
        if (i >= 2)
            mesh->positions[3 * to + 1] = bottom;
    }
    write_indices(out, (uint32_t[]){first, first + 2, first + 1, first + 1, first + 2, first + 3},
                  6);
}

/* A bit for each edge of the map that a vertex is on. */
static int edges_at(const float *at, holm_rect map, double cell) {
    const double near = 0.1; /* cells: less than from one line to the next */
    double x = at[0] / cell - map.column, z = at[2] / cell - map.row;
    return (x < near) | (z < near) << 1 | (x > map.columns - near) << 2 |
           (z > map.rows - near) << 3;
}

/* Makes the map a slab, which hides the legs of a wader at its edge. `map` counts from the chunk.
 */
static void add_skirt(holm_rect map, double cell, bool is_short, holm_mesh *mesh) {
    index_writer out = {mesh->indices, is_short, .count = mesh->index_count};
    for (size_t i = 0; i < mesh->index_count; i++) {
        size_t ends[2] = {i, i % 3 == 2 ? i - 2 : i + 1};
        for (int k = 0; k < 2; k++)
            ends[k] = is_short ? ((uint16_t *)mesh->indices)[ends[k]]
                               : ((uint32_t *)mesh->indices)[ends[k]];
        if (edges_at(mesh->positions + 3 * ends[0], map, cell) &
            edges_at(mesh->positions + 3 * ends[1], map, cell))
            add_wall(mesh, &out, ends, (float)(-SKIRT_DEPTH * cell));
    }
    mesh->index_count = out.count;
}

static bool mesh_lattice(const holm_terrain *terrain, const holm_chunk_def *chunk, holm_mesh *mesh,
                         holm_error *error) {
    holm_rect cells = chunk->cells;
    holm_lattice_def def = {cells, chunk->relative_to, chunk->short_indices,
                            chunk->level <= LAST_MERGED_LEVEL, chunk->level};
    if (!holm_make_lattice(terrain, &def, mesh, error))
        return false;
    holm_settings map = holm_describe(terrain).settings;
    set_looks(terrain, cells, map.spacing_x, mesh);
    if (!cells.column || !cells.row || cells.column + cells.columns == map.columns ||
        cells.row + cells.rows == map.rows)
        add_skirt((holm_rect){-cells.column, -cells.row, map.columns, map.rows}, map.spacing_x,
                  chunk->short_indices, mesh);
    return true;
}

/* A chunk lies in one patch, so one cell tells whether it is loaded. */
static bool find_top(const holm_gl *gl, holm_rect cells, void *scratch, double *top) {
    (void)scratch;
    *top = gl->info.settings.height_offset;
    return holm_cell_at(gl->terrain, cells.column, cells.row, &(holm_cell_info){0}) == HOLM_HIT;
}

const chunk_style holm_gl_lattice_chunks = {mesh_lattice,
                                            find_top,
                                            HOLM_MOST_LATTICE_VERTICES + SKIRT_VERTICES,
                                            HOLM_MOST_LATTICE_INDICES,
                                            .largest_chunk = 64,
                                            .has_props = true};
