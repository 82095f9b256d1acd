#include "nav/navigator.h"

#include "base/error.h"
#include "terrain/changes.h"

#include <inttypes.h>

static const uint64_t DEFAULT_BUDGET = 128 << 20;

holm_navigator *holm_create_navigator(const holm_terrain *terrain, const holm_navigator_def *def,
                                      holm_error *error) {
    holm_navigator_def given = def ? *def : (holm_navigator_def){0};
    nav_agent agent;
    if (!terrain) {
        holm_set_error(error, HOLM_ERROR_ARGUMENT, "the terrain is NULL");
        return NULL;
    }
    holm_heap heap = heap_beside(terrain);
    uint64_t half_left = (heap.limit - heap.used) / 2;
    if (!holm_make_agent(terrain, &given, &agent, error) ||
        !holm_heap_has_room(&heap, given.budget, error))
        return NULL;
    if (!given.budget)
        given.budget = DEFAULT_BUDGET < half_left ? DEFAULT_BUDGET : half_left;
    holm_navigator *navigator = holm_allocate(&heap, sizeof *navigator, error);
    if (!navigator)
        return NULL;
    *navigator = (holm_navigator){agent, given.budget, .heap = heap, .trim_at = given.budget};
    if ((navigator->lock = holm_create_lock(&navigator->heap, error)) != NULL &&
        holm_make_sheet(&agent, &navigator->sheet, &navigator->heap, error))
        return navigator;
    holm_destroy_navigator(navigator);
    return NULL;
}

static shared_tile **cached_tiles(const holm_navigator *navigator) {
    return navigator->tiles.items;
}

void holm_destroy_navigator(holm_navigator *navigator) {
    if (!navigator)
        return;
    for (size_t i = 0; i < navigator->tiles.count; i++)
        holm_let_tile_go(navigator, cached_tiles(navigator)[i]);
    holm_heap heap = navigator->heap;
    holm_release_list(&navigator->tiles, &heap);
    holm_release_tile_index(&navigator->index, &heap);
    holm_release_sheet(&navigator->sheet, &heap);
    holm_destroy_lock(navigator->lock, &heap);
    holm_release(&heap, navigator, sizeof *navigator);
}

void holm_let_tile_go(holm_navigator *navigator, shared_tile *shared) {
    if (--shared->holders)
        return;
    navigator->bytes -= heap_cost(sizeof *shared + shared->size);
    holm_release(&navigator->heap, shared, sizeof *shared + shared->size);
}

/* Down to three quarters of the budget, those not lately used first. What searches hold stays, and
 * then the next trim waits, so that it does not come with every tile. */
static void trim(holm_navigator *navigator) {
    const uint64_t slack = navigator->budget / 4;
    shared_tile **tiles = cached_tiles(navigator);
    for (int pass = 0; pass < 2 && navigator->bytes > navigator->budget - slack; pass++) {
        size_t kept = 0;
        holm_clear_tile_index(&navigator->index);
        for (size_t i = 0; i < navigator->tiles.count; i++) {
            shared_tile *shared = tiles[i];
            if (shared->holders == 1 && !shared->was_used &&
                navigator->bytes > navigator->budget - slack) {
                holm_let_tile_go(navigator, shared);
                continue;
            }
            shared->was_used = false;
            holm_index_tile(&navigator->index, shared->place, (int)kept);
            tiles[kept++] = shared;
        }
        navigator->tiles.count = kept;
    }
    navigator->trim_at = navigator->bytes + slack;
}

/* A load brings no news, unless the tile was made without it. */
static bool has_patch_changed(const holm_terrain *terrain, const holm_patch *patch,
                              const shared_tile *shared, holm_rect reach) {
    if (patch == &holm_absent_patch)
        return false;
    if (tile_in(shared)->has_unsure && notes_of(terrain, patch)->loaded_revision > shared->revision)
        return true;
    holm_change changes[LOGGED_CHANGES];
    int count = holm_patch_changes_since(terrain, patch, shared->revision, FOR_DELTAS, changes);
    while (count && !area_of(holm_intersect(changes[count - 1].cells, reach)))
        count--;
    return count;
}

/* Zones are logged by their samples. */
static bool has_list_changed(const reach_log *log, uint64_t revision, holm_rect cells) {
    int count = reaches_since(log, revision);
    while (count && !wide_area_of(holm_intersect(log->entries[count - 1].reach, samples_of(cells))))
        count--;
    return count;
}

/* It reads the logs of patches that have left memory too. */
static bool may_be_stale(const nav_agent *agent, const shared_tile *shared) {
    const holm_terrain *terrain = agent->terrain;
    if (shared->revision == terrain->revision)
        return false;
    holm_rect reach = holm_tile_reach(agent, shared->place), patches = patches_of(reach);
    bool is_stale = terrain->scale_revision > shared->revision;
    for (record_kind kind = 0; kind < RECORD_KINDS; kind++) {
        if (kind != REMOVED_RECORDS || agent->scatter)
            is_stale |= has_list_changed(&terrain->list_logs[kind], shared->revision, reach);
    }
    for (int i = 0; !is_stale && i < (int)area_of(patches); i++)
        is_stale = has_patch_changed(terrain, patch_in(terrain, patches, i), shared, reach);
    return is_stale;
}

/* Gives `old`, which may be NULL, if that is still what the ground makes. */
static shared_tile *make_tile(holm_navigator *navigator, holm_tile place, shared_tile *old,
                              holm_error *error) {
    const nav_tile *made = navigator->sheet.tile;
    if (!holm_survey(&navigator->agent, place, &navigator->sheet, error))
        return NULL;
    navigator->surveys++;
    size_t size = tile_size(made->first_runs[TILE], navigator->agent.has_costs);
    if (old && old->size == size && !memcmp((const void *)tile_in(old), (const void *)made, size))
        return old;
    shared_tile *shared = holm_allocate(&navigator->heap, sizeof *shared + size, error);
    if (!shared)
        return NULL;
    *shared = (shared_tile){.place = place, .size = size, .holders = 1};
    memcpy(tile_in(shared), made, size);
    navigator->bytes += heap_cost(sizeof *shared + size);
    if (old)
        holm_let_tile_go(navigator, old);
    return shared;
}

static int add_tile(holm_navigator *navigator, holm_tile place, holm_error *error) {
    if (navigator->bytes > navigator->trim_at)
        trim(navigator);
    shared_tile **slot =
        holm_reserve(&navigator->tiles, &navigator->heap, sizeof(shared_tile *), 1, error);
    if (!slot || !holm_grow_tile_index(&navigator->index, &navigator->heap, error) ||
        !(*slot = make_tile(navigator, place, NULL, error)))
        return NO_TILE;
    (*slot)->revision = navigator->agent.terrain->revision;
    holm_index_tile(&navigator->index, place, (int)navigator->tiles.count);
    return (int)navigator->tiles.count++;
}

shared_tile *holm_hold_tile(holm_navigator *navigator, holm_tile place, holm_error *error) {
    int number = holm_tile_number(&navigator->index, place);
    if (number == NO_TILE && (number = add_tile(navigator, place, error)) == NO_TILE)
        return NULL;
    shared_tile *shared = cached_tiles(navigator)[number];
    if (may_be_stale(&navigator->agent, shared) &&
        !(shared = make_tile(navigator, place, shared, error)))
        return NULL;
    shared->revision = navigator->agent.terrain->revision;
    shared->was_used = true;
    shared->holders++;
    return cached_tiles(navigator)[number] = shared;
}

holm_area holm_fail_unsure(const nav_agent *agent, nav_cell cell, holm_error *error) {
    const holm_grid *grid = &agent->terrain->grid;
    holm_point centre = centre_of(agent, cell);
    holm_rect reach = holm_tile_reach(agent, tile_of(cell));
    holm_set_error(error, HOLM_ERROR_NOT_LOADED,
                   "the answer depends on ground that is not loaded, near x %.15g, z %.15g",
                   centre.x, centre.z);
    return area_of_cells(grid, reach);
}

/* Tells whether one of a tile's cells is free, and whether it is unsure. */
static bool look_at(holm_navigator *navigator, nav_cell cell, bool *is_free, bool *is_unsure,
                    holm_error *error) {
    holm_take_lock(navigator->lock);
    shared_tile *shared = holm_hold_tile(navigator, tile_of(cell), error);
    if (shared) {
        *is_free = has_bit(tile_in(shared)->free, index_in_tile(cell));
        *is_unsure = has_bit(tile_in(shared)->unsure, index_in_tile(cell));
        holm_let_tile_go(navigator, shared);
    }
    holm_drop_lock(navigator->lock);
    return shared != NULL;
}

bool holm_prepare_navigator(holm_navigator *navigator, const holm_area *area, holm_error *error) {
    if (!navigator)
        return FAIL(error, HOLM_ERROR_ARGUMENT, "the navigator is NULL");
    if (area && !holm_check_area(*area, error))
        return false;
    const nav_agent *agent = &navigator->agent;
    holm_rect tiles =
        area ? holm_tiles_over(agent, holm_cells_in(agent->terrain, *area)) : agent->tiles;
    if (wide_area_of(tiles) > navigator->budget / tile_size(TILE, agent->has_costs))
        return FAIL(error, HOLM_ERROR_MEMORY_LIMIT,
                    "%dx%d tiles are past the navigator's budget of %" PRIu64
                    " bytes; give a smaller area, or leave it to the searches",
                    tiles.columns, tiles.rows, navigator->budget);
    bool ok = true, is_free, is_unsure;
    for (int row = tiles.row; ok && row < tiles.row + tiles.rows; row++) {
        for (int column = tiles.column; ok && column < tiles.column + tiles.columns; column++)
            ok = look_at(navigator, (nav_cell){column * TILE, row * TILE}, &is_free, &is_unsure,
                         error);
    }
    return ok;
}

bool holm_is_walkable(holm_navigator *navigator, holm_point point, bool *is_walkable,
                      holm_error *error) {
    if (!navigator || !is_walkable)
        return FAIL(error, HOLM_ERROR_ARGUMENT,
                    "the navigator or the place for the answer is NULL");
    if (!holm_check_place(point, "the point", error))
        return false;
    nav_cell cell = holm_cell_under(&navigator->agent, point);
    bool is_free = false, is_unsure = false;
    if (holds(navigator->agent.tiles, tile_of(cell).column, tile_of(cell).row) &&
        !look_at(navigator, cell, &is_free, &is_unsure, error))
        return false;
    if (is_unsure)
        holm_fail_unsure(&navigator->agent, cell, error);
    else
        *is_walkable = is_free;
    return !is_unsure;
}

holm_navigator_info holm_describe_navigator(holm_navigator *navigator) {
    if (!navigator)
        return (holm_navigator_info){0};
    holm_take_lock(navigator->lock);
    holm_navigator_info info = {navigator->agent.side_x, navigator->agent.side_z,
                                navigator->tiles.count, navigator->bytes, navigator->surveys};
    holm_drop_lock(navigator->lock);
    return info;
}
