/* Each viewer claims the patches around it, by ring. A patch counts its claims, so nothing has to
 * look at viewers that stay where they are. */
#include "base/error.h"
#include "stream/cache.h"
#include "terrain/slots.h"

/* A viewer claims this many cells more than its radius, and claims anew only when it has gone that
 * far. So one that paces across a border changes nothing. */
enum { LEEWAY = 32 };

static double leeway_of(const holm_terrain *terrain) {
    return LEEWAY * min_double(terrain->grid.x.spacing, terrain->grid.z.spacing);
}

static holm_rect patches_near(const holm_terrain *terrain, holm_viewer place) {
    double reach = place.radius + leeway_of(terrain);
    return patches_of(
        holm_cells_around(&terrain->grid, (holm_area){place.x - reach, place.z - reach,
                                                      place.x + reach, place.z + reach}));
}

/* With the cell next door, which queries read. */
static double gap_along(const holm_axis *axis, double position, int patch) {
    double before = axis_to_world(axis, patch * (double)PATCH_CELLS - 1) - position;
    double after = position - axis_to_world(axis, (patch + 1.0) * PATCH_CELLS + 1);
    return max_double(max_double(before, after), 0);
}

/* Rings widen outward. −1 if the viewer does not want the patch. */
static int ring_of(const holm_terrain *terrain, holm_viewer place, int column, int row) {
    const holm_grid *grid = &terrain->grid;
    double x = gap_along(&grid->x, place.x, column), z = gap_along(&grid->z, place.z, row);
    double distance = sqrt(x * x + z * z);
    double cells = distance / max_double(grid->x.spacing, grid->z.spacing);
    return distance > place.radius + leeway_of(terrain)
               ? -1
               : min_int((int)ceil(RINGS * sqrt(cells / HOLM_MAX_VIEWER_CELLS)), RINGS - 1);
}

/* Takes back the claims on the first `count` of its patches. */
static void release_claims(holm_terrain *terrain, holm_viewer place, int count) {
    holm_rect patches = patches_near(terrain, place);
    for (int i = 0; i < min_int(count, (int)area_of(patches)); i++) {
        int column = patches.column + i % patches.columns, row = patches.row + i / patches.columns;
        int ring = ring_of(terrain, place, column, row);
        if (ring < 0)
            continue;
        holm_patch *patch = patch_at(terrain, column, row);
        patch_claim *claim = &notes_of(terrain, patch)->claim;
        if (!--claim->viewers[ring]) {
            claim->rings &= ~(1u << ring);
            holm_requeue(terrain, patch);
        }
    }
}

static bool make_claims(holm_terrain *terrain, holm_viewer place, holm_error *error) {
    holm_rect patches = patches_near(terrain, place);
    for (int i = 0; i < (int)area_of(patches); i++) {
        int column = patches.column + i % patches.columns, row = patches.row + i / patches.columns;
        int ring = ring_of(terrain, place, column, row);
        if (ring < 0)
            continue;
        holm_patch *patch = holm_claim_patch(terrain, column, row, error);
        if (!patch) {
            release_claims(terrain, place, i);
            return false;
        }
        patch_claim *claim = &notes_of(terrain, patch)->claim;
        if (!claim->rings)
            count_lookup(terrain, patch);
        if (!claim->viewers[ring]++) {
            claim->rings |= 1u << ring;
            holm_requeue(terrain, patch);
        }
    }
    return true;
}

/* NULL if there is none. `place` gets where it belongs either way. */
static cache_viewer *find_viewer(const holm_list *list, uint64_t id, size_t *place) {
    cache_viewer *viewers = list->items;
    size_t high = list->count;
    for (*place = 0; *place < high;) {
        size_t middle = (*place + high) / 2;
        if (viewers[middle].id < id)
            *place = middle + 1;
        else
            high = middle;
    }
    return *place < list->count && viewers[*place].id == id ? &viewers[*place] : NULL;
}

static bool check_viewer(const holm_terrain *terrain, holm_viewer viewer, holm_error *error) {
    double most =
        HOLM_MAX_VIEWER_CELLS * min_double(terrain->grid.x.spacing, terrain->grid.z.spacing);
    if (!isfinite(viewer.x) || !isfinite(viewer.z) || !(viewer.radius >= 0))
        return FAIL(error, HOLM_ERROR_ARGUMENT,
                    "a viewer needs a finite place and a radius of 0 or more");
    return viewer.radius <= most || !is_endless(terrain) ||
           FAIL(error, HOLM_ERROR_LIMIT, "a viewer's radius of %g m is past the limit of %g",
                viewer.radius, most);
}

bool holm_set_viewer(holm_terrain *terrain, uint64_t id, holm_viewer viewer, holm_error *error) {
    if (!holm_require_cache(terrain, error) || !check_viewer(terrain, viewer, error))
        return false;
    holm_list *list = &terrain->cache->viewers;
    size_t place;
    cache_viewer *known = find_viewer(list, id, &place);
    if (known) {
        double x = viewer.x - known->place.x, z = viewer.z - known->place.z;
        double change =
            viewer.radius == known->place.radius ? 0 : viewer.radius - known->place.radius;
        if (sqrt(x * x + z * z) + fabs(change) <= leeway_of(terrain))
            return true;
    } else if (list->count == HOLM_MAX_VIEWERS) {
        return FAIL(error, HOLM_ERROR_LIMIT, "a terrain has at most %d viewers", HOLM_MAX_VIEWERS);
    } else if (!holm_reserve(list, &terrain->heap, sizeof *known, 1, error)) {
        return false;
    }
    if (!make_claims(terrain, viewer, error))
        return false;
    if (known)
        release_claims(terrain, known->place, INT32_MAX);
    else
        known = holm_insert(list, &terrain->heap, sizeof *known, place, error);
    *known = (cache_viewer){id, viewer};
    return true;
}

void holm_remove_viewer(holm_terrain *terrain, uint64_t id) {
    size_t place;
    holm_list *list = terrain && terrain->cache ? &terrain->cache->viewers : NULL;
    cache_viewer *known = list ? find_viewer(list, id, &place) : NULL;
    if (!known)
        return;
    release_claims(terrain, known->place, INT32_MAX);
    memmove(known, known + 1, (--list->count - place) * sizeof *known);
}
