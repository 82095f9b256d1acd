#include "edit/applier.h"
#include "stream/fetch.h"
#include "terrain/cells.h"

static plane_kind shared_plane(const holm_terrain *terrain) {
    return is_cell_map(terrain) ? MAP_PLANE : SAMPLES_PLANE;
}

/* Of the values that are staged for a patch, those that a neighbour holds too. */
static holm_rect staged_border(const holm_terrain *terrain, const patch_draft *item, int right,
                               int down) {
    plane_kind plane = shared_plane(terrain);
    holm_rect cells = {item->patch->cells.column + right * PATCH_CELLS,
                       item->patch->cells.row + down * PATCH_CELLS, PATCH_CELLS, PATCH_CELLS};
    if (!item->values[plane] || !holds(all_cells(terrain), cells.column, cells.row))
        return (holm_rect){0};
    return holm_intersect(item->rects[plane], plane == MAP_PLANE
                                                  ? widened(from_grid(terrain, cells), 1)
                                                  : samples_of(cells));
}

static bool moves_border(const holm_terrain *terrain, const patch_draft *item, holm_rect border) {
    uint16_t old[PATCH_SAMPLES], next[PATCH_SAMPLES];
    plane_kind plane = shared_plane(terrain);
    holm_read_plane(terrain, item->patch, plane, border, old);
    holm_copy_rect(border, sizeof *next, next, border, item->values[plane], item->rects[plane]);
    return memcmp(old, next, area_of(border) * sizeof *old) != 0;
}

enum { AROUND = 9 }; /* a patch and its neighbours, row by row */

static bool stitch_patch(applier *work, holm_patch *patch) {
    holm_terrain *terrain = work->terrain;
    plane_kind plane = shared_plane(terrain);
    const patch_draft *items[AROUND];
    holm_rect borders[AROUND] = {{0}}, all = {0};
    for (int i = 0; i < AROUND; i++) {
        int right = i % 3 - 1, down = i / 3 - 1;
        items[i] = holm_find_drafted(&work->draft, holm_patch_beside(terrain, patch, right, down));
        if (items[i])
            borders[i] = staged_border(terrain, items[i], -right, -down);
        all = holm_enclose(all, borders[i]);
    }
    uint16_t *values =
        holm_reserve(&work->scratch, &terrain->heap, sizeof *values, area_of(all), work->error);
    if (!values)
        return false;
    holm_read_plane(terrain, patch, plane, all, values);
    for (int i = 0; i < AROUND; i++) {
        if (items[i])
            holm_copy_rect(borders[i], sizeof *values, values, all, items[i]->values[plane],
                           items[i]->rects[plane]);
    }
    return plane == MAP_PLANE ? holm_stage_cells(&work->draft, patch, all, values, work->error)
                              : holm_stage(&work->draft, patch, plane, all, values, work->error);
}

bool holm_stitch_borders(applier *work) {
    holm_terrain *terrain = work->terrain;
    for (size_t i = 0; i < work->named.count * AROUND; i++) {
        const holm_patch *patch = named_at(work, i / AROUND)->patch;
        const patch_draft *item = holm_find_drafted(&work->draft, patch);
        int right = (int)(i % 3) - 1, down = (int)(i / 3 % 3) - 1;
        holm_rect border =
            item && (right || down) ? staged_border(terrain, item, right, down) : (holm_rect){0};
        if (!area_of(border) || !moves_border(terrain, item, border))
            continue;
        int column = patch_of(patch->cells.column) + right, row = patch_of(patch->cells.row) + down;
        if (terrain->cache && !holm_fetch_patch(terrain, column, row, work->error))
            return false;
        holm_patch *beside = patch_at(terrain, column, row);
        if (beside->samples && !holm_find_drafted(&work->draft, beside) &&
            !stitch_patch(work, beside))
            return false;
    }
    return true;
}
