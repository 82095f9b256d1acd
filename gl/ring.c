/* Which patch each slot of the ring holds. A patch's slot is its place modulo the ring's size, so
 * neighbours on the ground are neighbours in the textures, and filter into each other whichever
 * came first. Neighbours share a line of heights, so a ring that wraps has a slot more than the
 * window along that axis. */
#include "pages.h"

#include "holm/stream.h"
#include "terrain/coordinates.h"

typedef enum { STALE, BLANK, HELD } slot_state;

typedef struct {
    slot_state state;
    int column, row; /* of the patch that is held */
} ring_slot;

static int modulo(int value, int period) {
    return (value % period + period) % period;
}

static ring_slot *slot_at(const patch_ring *ring, int column, int row) {
    return (ring_slot *)ring->slots.items + (ptrdiff_t)modulo(row, ring->rows) * ring->columns +
           modulo(column, ring->columns);
}

static holm_rect whole_patch(int column, int row) {
    return (holm_rect){column * PATCH_CELLS, row * PATCH_CELLS, PATCH_CELLS, PATCH_CELLS};
}

texture_page holm_gl_ring_page(const holm_gl *gl, int column, int row) {
    texture_page page = gl->pages[0];
    page.held.column = column - modulo(column, page.held.columns);
    page.held.row = row - modulo(row, page.held.rows);
    page.drawn = holm_intersect(page.held, gl->window);
    return page;
}

/* Makes the ring anew if the window has grown, and frees the slots of patches that have left it. */
static bool fit_window(holm_gl *gl, holm_error *error) {
    patch_ring *ring = &gl->ring;
    holm_rect patches = patches_of(gl->window);
    int columns = patches.columns + (gl->window.columns < gl->info.cells.columns);
    int rows = patches.rows + (gl->window.rows < gl->info.cells.rows);
    size_t count = (size_t)columns * (size_t)rows;
    holm_rect before = patches_of(ring->window);
    bool is_new =
        patches.columns != before.columns || patches.rows != before.rows || !holm_gl_pages_suit(gl);
    if (!holm_reserve(&ring->slots, &gl->heap, sizeof(ring_slot), count, error))
        return false;
    ring->columns = columns;
    ring->rows = rows;
    ring_slot *slots = ring->slots.items;
    for (size_t i = 0; i < count; i++) {
        if (is_new || (slots[i].state == HELD && !holds(patches, slots[i].column, slots[i].row)))
            slots[i].state = STALE;
    }
    return !is_new || holm_gl_allocate_pages(gl, error);
}

static bool upload_part(uploader to, holm_change change, int column, int row, holm_error *error) {
    change.cells = holm_intersect(change.cells, whole_patch(column, row));
    texture_page page = holm_gl_ring_page(to.gl, change.cells.column, change.cells.row);
    to.page = &page;
    return holm_gl_upload_change(&to, change, error);
}

static bool follow_changes(const uploader *to, holm_error *error) {
    holm_gl *gl = to->gl;
    holm_list changes = {0};
    bool ok = holm_gl_list_changes(gl, &changes, error);
    for (size_t i = 0; ok && i < changes.count; i++) {
        holm_change change = ((holm_change *)changes.items)[i];
        holm_rect patches = patches_of(holm_intersect(change.cells, gl->window));
        for (int k = 0; ok && k < (int)area_of(patches); k++) {
            int column = patches.column + k % patches.columns,
                row = patches.row + k / patches.columns;
            ok = slot_at(&gl->ring, column, row)->state != HELD ||
                 upload_part(*to, change, column, row, error);
        }
    }
    holm_release_list(&changes, &gl->heap);
    return ok;
}

static bool take_arrivals(const uploader *to, holm_error *error) {
    const holm_gl *gl = to->gl;
    const holm_change all = {gl->window,
                             HOLM_CHANGED_HEIGHTS | HOLM_CHANGED_HOLES | HOLM_CHANGED_WEIGHTS};
    holm_rect patches = patches_of(gl->window);
    for (int i = 0; i < (int)area_of(patches); i++) {
        int column = patches.column + i % patches.columns, row = patches.row + i / patches.columns;
        ring_slot *slot = slot_at(&gl->ring, column, row);
        if (slot->state == HELD ||
            !holm_is_resident(gl->terrain, column * PATCH_CELLS, row * PATCH_CELLS))
            continue;
        slot->state = STALE;
        if (!upload_part(*to, all, column, row, error))
            return false;
        *slot = (ring_slot){HELD, column, row};
    }
    return true;
}

/* So that a patch never filters from ground that belongs elsewhere. */
static void blank_borders(uploader to) {
    const patch_ring *ring = &to.gl->ring;
    to.page = to.gl->pages;
    for (int i = 0; i < ring->columns * ring->rows; i++) {
        int column = i % ring->columns, row = i / ring->columns;
        ring_slot *slot = slot_at(ring, column, row);
        for (int k = 0; slot->state == STALE && k < 9; k++) {
            if (slot_at(ring, column + k % 3 - 1, row + k / 3 - 1)->state == HELD) {
                holm_gl_blank_patch(&to, whole_patch(column, row));
                slot->state = BLANK;
            }
        }
    }
}

bool holm_gl_update_ring(holm_gl *gl, holm_gl_stats *stats, holm_error *error) {
    uint64_t revision = holm_revision(gl->terrain);
    if (gl->revision == revision && !memcmp(&gl->ring.window, &gl->window, sizeof gl->window))
        return true;
    size_t size = holm_gl_staging_size(1);
    uploader to = {gl, NULL, holm_allocate(&gl->heap, size, error), stats};
    bool ok = to.staging && fit_window(gl, error) && follow_changes(&to, error) &&
              take_arrivals(&to, error);
    /* After a failure, the next frame starts again. */
    gl->ring.window = ok ? gl->window : (holm_rect){0};
    if (ok) {
        blank_borders(to);
        gl->revision = revision;
    }
    holm_release(&gl->heap, to.staging, size);
    return ok;
}
