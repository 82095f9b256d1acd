#include "terrain/changes.h"

#include "terrain/lists.h"
#include "terrain/sections.h"

static holm_logged_change *log_of(const holm_terrain *terrain, const holm_patch *patch) {
    return notes_of(terrain, patch)->log;
}

static holm_logged_change to_entry(holm_change change, uint64_t revision) {
    holm_rect cells = change.cells;
    return (holm_logged_change){revision,
                                (uint8_t)within_patch(cells.column),
                                (uint8_t)within_patch(cells.row),
                                (uint8_t)within_patch(cells.column + cells.columns - 1),
                                (uint8_t)within_patch(cells.row + cells.rows - 1),
                                (uint8_t)change.changed};
}

static holm_change from_entry(const holm_patch *patch, holm_logged_change entry) {
    return (holm_change){
        {patch->cells.column + entry.first_column, patch->cells.row + entry.first_row,
         entry.last_column - entry.first_column + 1, entry.last_row - entry.first_row + 1},
        entry.changed};
}

/* How many more cells a reader from between two entries is sent, if they merge. */
static int growth(holm_logged_change newer, holm_logged_change older) {
    int columns = max_int(newer.last_column, older.last_column) -
                  min_int(newer.first_column, older.first_column) + 1;
    int rows =
        max_int(newer.last_row, older.last_row) - min_int(newer.first_row, older.first_row) + 1;
    return columns * rows -
           (newer.last_column - newer.first_column + 1) * (newer.last_row - newer.first_row + 1);
}

/* Gives the place that it frees. The newest entries stay exact, for readers that keep up; and so
 * does the oldest, so that those who began from the same file are never sent all of it. */
static int merge_closest(const holm_patch *patch, holm_logged_change *log) {
    enum { FIRST_MERGED = 3 };
    int best = FIRST_MERGED, least = INT32_MAX;
    for (int i = FIRST_MERGED; i < LOGGED_CHANGES - 2; i++) {
        int cost = growth(log[i], log[i + 1]);
        best = cost <= least ? i : best;
        least = min_int(cost, least);
    }
    log[best + 1] =
        to_entry(merge_changes(from_entry(patch, log[best]), from_entry(patch, log[best + 1])),
                 log[best].revision);
    return best;
}

void holm_log_change(holm_terrain *terrain, const holm_patch *patch, holm_change change) {
    holm_logged_change *log = log_of(terrain, patch);
    int moved = log[LOGGED_CHANGES - 1].revision ? merge_closest(patch, log) : LOGGED_CHANGES - 1;
    memmove(log + 1, log, (size_t)moved * sizeof *log);
    change.cells = holm_intersect(change.cells, patch->cells);
    log[0] = to_entry(change, ++terrain->revision);
    page_of(terrain, patch->slot)->revision = terrain->revision;
}

void holm_log_load(holm_terrain *terrain, const holm_patch *patch) {
    page_of(terrain, patch->slot)->revision = notes_of(terrain, patch)->loaded_revision =
        ++terrain->revision;
}

int holm_next_changed_patch(const holm_terrain *terrain, uint64_t revision, int first) {
    for (int slot = first; slot < patch_count(terrain); slot++) {
        const patch_notes *notes = notes_in_slot(terrain, slot);
        if (page_of(terrain, slot)->revision <= revision)
            slot |= PAGE_SLOTS - 1;
        else if ((notes->log[0].revision > revision || notes->loaded_revision > revision) &&
                 patch_in_slot(terrain, slot)->samples)
            return slot;
    }
    return patch_count(terrain);
}

int holm_patch_changes_since(const holm_terrain *terrain, const holm_patch *patch,
                             uint64_t revision, change_audience audience,
                             holm_change changes[LOGGED_CHANGES]) {
    const holm_logged_change *log = log_of(terrain, patch);
    if (audience == FOR_READERS && notes_of(terrain, patch)->loaded_revision > revision) {
        changes[0] = (holm_change){patch->cells, ALL_PLANES};
        return 1;
    }
    int count = 0;
    for (int i = 0; i < LOGGED_CHANGES && log[i].revision > revision; i++) {
        holm_change next = from_entry(patch, log[i]);
        if (audience == FOR_READERS && next.changed & CHANGED_BY_ZONES)
            next.changed |= HOLM_CHANGED_HEIGHTS;
        if (!(next.changed &= ALL_PLANES))
            continue;
        for (int k = 0; k < count; k++) {
            if (area_of(holm_intersect(next.cells, changes[k].cells))) {
                next = merge_changes(next, changes[k]);
                changes[k] = changes[--count];
                k = -1; /* it has grown, and may now overlap an earlier one */
            }
        }
        changes[count++] = next;
    }
    return count;
}

holm_change holm_patch_change_since(const holm_terrain *terrain, const holm_patch *patch,
                                    uint64_t revision, change_audience audience) {
    holm_change changes[LOGGED_CHANGES], merged = {0};
    for (int i = holm_patch_changes_since(terrain, patch, revision, audience, changes); i--;)
        merged = merge_changes(merged, changes[i]);
    return merged;
}

holm_change holm_rules_change_since(const holm_terrain *terrain, uint64_t revision) {
    const holm_section_data *rules =
        terrain->sections_revision > revision ? holm_find_section(terrain, SCATTER_SECTION) : NULL;
    return rules && rules->revision > revision
               ? (holm_change){public_cells(terrain), HOLM_CHANGED_OBJECTS | HOLM_CHANGED_RULES}
               : (holm_change){0};
}

typedef struct {
    holm_change *changes;
    size_t capacity, count;
    holm_change run;
} change_list;

static void list_change(change_list *list, holm_change next) {
    holm_change *run = &list->run;
    if (run->changed == next.changed && run->cells.row == next.cells.row &&
        run->cells.rows == next.cells.rows &&
        run->cells.column + run->cells.columns == next.cells.column) {
        run->cells.columns += next.cells.columns;
    } else {
        *run = next;
        list->count++;
    }
    if (list->changes && list->count <= list->capacity)
        list->changes[list->count - 1] = *run;
}

/* The patch's share of the border, and its squares that have holes. */
static void list_base_walls(change_list *list, holm_rect all, const holm_patch *patch) {
    const holm_rect sides[] = {{0, 0, all.columns, 1},
                               {0, all.rows - 1, all.columns, 1},
                               {0, 0, 1, all.rows},
                               {all.columns - 1, 0, 1, all.rows}};
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        holm_rect part = holm_intersect(sides[i], patch->cells);
        if (area_of(part))
            list_change(list, (holm_change){part, HOLM_CHANGED_BASE});
    }
    for (unsigned left = patch->summary.hole_squares; left; left &= left - 1) {
        holm_rect square = {patch->cells.column + lowest_bit(left) % BLOCK_SIDE * HOLE_SQUARE,
                            patch->cells.row + lowest_bit(left) / BLOCK_SIDE * HOLE_SQUARE,
                            HOLE_SQUARE, HOLE_SQUARE};
        list_change(list, (holm_change){holm_intersect(square, all), HOLM_CHANGED_BASE});
    }
}

static void list_changes_away(change_list *list, const holm_terrain *terrain, uint64_t revision) {
    for (int slot = 0; slot < patch_count(terrain); slot++) {
        const holm_patch *patch = patch_in_slot(terrain, slot);
        holm_change found[LOGGED_CHANGES];
        if (page_of(terrain, slot)->revision <= revision)
            slot |= PAGE_SLOTS - 1;
        int count = patch->samples
                        ? 0
                        : holm_patch_changes_since(terrain, patch, revision, FOR_DELTAS, found);
        for (int k = 0; k < count; k++)
            list_change(list, (holm_change){found[k].cells, found[k].changed | HOLM_CHANGED_AWAY});
    }
    const reach_log *zones = &terrain->list_logs[ZONE_RECORDS];
    for (int i = reaches_since(zones, revision); i--;)
        list_change(list,
                    (holm_change){holm_cells_touching(&terrain->grid, zones->entries[i].reach),
                                  HOLM_CHANGED_HEIGHTS | HOLM_CHANGED_AWAY});
}

size_t holm_changes_since(const holm_terrain *terrain, uint64_t revision, holm_change *changes,
                          size_t capacity) {
    change_list list = {.changes = changes, .capacity = capacity};
    int count = patch_count(terrain);
    for (int i = -1; (i = holm_next_changed_patch(terrain, revision, i + 1)) < count;) {
        holm_change found[LOGGED_CHANGES];
        int found_count = holm_patch_changes_since(terrain, patch_in_slot(terrain, i), revision,
                                                   FOR_READERS, found);
        for (int k = 0; k < found_count; k++)
            list_change(&list, (holm_change){from_grid(terrain, found[k].cells), found[k].changed});
    }
    for (int i = 0; revision && terrain->base_revision > revision && i < count; i++) {
        if (terrain->patches[i].samples)
            list_base_walls(&list, all_cells(terrain), &terrain->patches[i]);
    }
    holm_change rules = holm_rules_change_since(terrain, revision);
    if (revision && rules.changed)
        list_change(&list, rules);
    if (revision && is_endless(terrain))
        list_changes_away(&list, terrain, revision);
    for (record_kind kind = 0; kind < RECORD_KINDS; kind++) {
        const reach_log *log = &terrain->list_logs[kind];
        unsigned changed = holm_record_types[kind].changed;
        for (int i = changed ? reaches_since(log, revision) : 0; i--;)
            list_change(&list, (holm_change){from_grid(terrain, log->entries[i].reach), changed});
    }
    return list.count;
}
