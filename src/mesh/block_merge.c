/* Merges the tops that have no drop into rectangles. Two such tops side by side are level, or the
 * higher would have one, so only their layers are compared. */
#include "mesh/block_plan.h"

static void list_unmerged(const int32_t *levels, const uint8_t *layers, const uint8_t *exposure,
                          int32_t base, int count, uint8_t *restrict unmerged) {
    for (int i = 0; i < count; i++) {
        uint8_t top = (uint8_t)(layers[i] + 1);
        unmerged[i] = ((exposure[i] != 0) | (levels[i] == base)) ? 0 : top;
    }
}

static void mark_exposed(const uint8_t *near, const uint8_t *far, int count,
                         uint8_t *restrict is_vertex) {
    for (int i = 0; i < count; i++)
        is_vertex[i] = near[i] | near[i + 1] | far[i] | far[i + 1];
}

/* The chunk's border has every corner, since what lies beyond it is not known. */
static void mark_vertices(const block_plan *plan) {
    for (int row = 0; row <= plan->rows; row++) {
        ptrdiff_t at = corner_index(plan, 0, row);
        uint8_t *line = plan->is_vertex + at;
        if (row == 0 || row == plan->rows)
            memset(line, 1, (size_t)plan->columns);
        else
            mark_exposed(plan->exposure + at, plan->exposure + at + plan->pitch, plan->columns,
                         line);
        line[0] = line[plan->columns] = 1;
    }
}

/* As wide as it can be, and then as long. */
static holm_rect take_flat(const block_plan *plan, int column, int row) {
    uint8_t *first = plan->unmerged + block_index(plan, column, row);
    holm_rect flat = {column, row, 1, 1};
    while (column + flat.columns < plan->columns && first[flat.columns] == *first)
        flat.columns++;
    for (uint8_t *line = first + plan->pitch;
         row + flat.rows < plan->rows && !memcmp(line, first, (size_t)flat.columns);
         line += plan->pitch, flat.rows++)
        memset(line, 0, (size_t)flat.columns);
    for (int k = 0; k < CORNERS; k++)
        plan->is_vertex[corner_index(plan, column + corner_column(k) * flat.columns,
                                     row + corner_row(k) * flat.rows)] = 1;
    return flat;
}

void holm_merge_flats(block_plan *plan) {
    mark_vertices(plan);
    for (int row = 0; row < plan->rows; row++) {
        ptrdiff_t at = block_index(plan, 0, row);
        list_unmerged(plan->levels + at, plan->layers + at, plan->exposure + at, plan->base,
                      plan->columns, plan->unmerged + at);
    }
    for (int row = 0; row < plan->rows; row++) {
        const uint8_t *line = plan->unmerged + block_index(plan, 0, row);
        for (int column = 0; column < plan->columns; column++) {
            if (!line[column])
                continue;
            holm_rect flat = take_flat(plan, column, row);
            plan->flats[plan->flat_count++] = flat;
            column += flat.columns - 1;
        }
    }
}
