/* What a lattice mesh is made from. Cells, lines and samples here count from the chunk's corner. */
#ifndef HOLM_LATTICE_PLAN_H
#define HOLM_LATTICE_PLAN_H

#include "holm/lattice.h"
#include "mesh/indices.h"
#include "terrain/cells.h"

enum { CELL_LINES = 3, CELL_INDICES = 6 * CELL_LINES * CELL_LINES };

/* A whole cell has all its nine quads. Others are left out, or are part of a fan. */
typedef enum { WHOLE_CELL, HOLE_CELL, PLAIN_CELL, FANNED_CELL } cell_role;

/* A profile says which of a cell's vertices along one line are sunk. */
enum { FIRST_SUNK = 1, INSIDE_SUNK = 2, LAST_SUNK = 4, ALL_SUNK = 7, PROFILES };

static const uint32_t NO_VERTEX = UINT32_MAX;

typedef struct {
    const holm_terrain *terrain;
    holm_lattice_def def;
    holm_rect cells, lines; /* both start at (0, 0) */
    uint8_t *profiles;      /* see profile_row */
    uint64_t *colours;      /* see spread_colour; with a border, which repeats the map's edge */
    uint8_t *roles;         /* for each cell */
    /* For each crossing of lines: its vertex, or NO_VERTEX. NULL if all cells are whole. */
    uint32_t *numbers;
    holm_rect *fans;
    size_t fan_count, vertex_count, index_count;
    /* These have whole cells, so they run two vertices past a row's end. */
    holm_mesh row;  /* room for one row */
    float *xs, *us; /* what the positions and the UVs of all rows have in common */
} lattice_plan;

/* Lines are at 0, 1 and 3 quarters of a cell, so those inside a cell are on odd samples. */
HOT_INLINE int sample_of_line(int line) {
    return line + (line + 1) / CELL_LINES;
}

/* For a row of samples: each cell's, and a level one for the chunk's last vertex. The rows inside a
 * cell are alike. */
HOT_INLINE uint8_t *profile_row(const lattice_plan *plan, int row) {
    size_t index = 2 * (size_t)(row >> MAP_SHIFT) + (size_t)(row & 1);
    return plan->profiles + index * ((size_t)plan->cells.columns + 1);
}

/* The row and the column may be one outside the chunk. */
HOT_INLINE uint64_t *colour_row(const lattice_plan *plan, int row) {
    return plan->colours + index_in(widened(plan->cells, 1), 0, row);
}

/* Red, blue, green and alpha in 16 bits each, so that colours add in one step. */
HOT_INLINE uint64_t spread_colour(uint64_t rgb) {
    return rgb >> 16 | (rgb & 0xff) << 16 | (rgb & 0xff00) << 24 | (uint64_t)UINT8_MAX << 48;
}

/* From a sum of four of those to the bytes of their mean, in RGBA order. */
HOT_INLINE uint32_t mean_colour(uint64_t sum) {
    const uint64_t each = 0x0001000100010001;
    uint64_t mean = (sum + 2 * each) >> 2 & UINT8_MAX * each;
    return (uint32_t)(mean | mean >> 24);
}

static inline int run_length(const uint8_t *roles, uint8_t role, int most) {
    int length = 0;
    while (length < most && roles[length] == role)
        length++;
    return length;
}

void holm_gather_lattice(const lattice_plan *plan);

/* Chooses the fans, numbers the vertices that triangles use, and sets the counts. */
void holm_plan_fans(lattice_plan *plan);

/* With no array, it only counts. */
void holm_write_fans(const lattice_plan *plan, index_writer *out);

DECLARE_KERNEL(void, holm_write_lattice_vertices,
               (const lattice_plan *plan, const holm_mesh *mesh));
DECLARE_KERNEL(void, holm_write_lattice_indices, (const lattice_plan *plan, void *indices));

#endif
