#include "terrain/changes.h"

#include "terrain/terrain.h"

static holm_logged_change to_log(const holm_patch *patch, holm_change change, uint64_t revision) {
    holm_rect part = holm_intersect(change.cells, patch->cells);
    return (holm_logged_change){revision,
                                (uint8_t)within_patch(part.column),
                                (uint8_t)within_patch(part.row),
                                (uint8_t)within_patch(part.column + part.columns - 1),
                                (uint8_t)within_patch(part.row + part.rows - 1),
                                (uint8_t)change.changed};
}

/* Merges the entries from `first` on that came after a revision. */
static holm_change merge_log(const holm_patch *patch, int first, uint64_t revision) {
    holm_change merged = {0};
    for (int i = first; i < LOGGED_CHANGES && patch->log[i].revision > revision; i++) {
        const holm_logged_change *entry = &patch->log[i];
        holm_rect cells = {
            patch->cells.column + entry->first_column, patch->cells.row + entry->first_row,
            entry->last_column - entry->first_column + 1, entry->last_row - entry->first_row + 1};
        merged = (holm_change){holm_enclose(merged.cells, cells), merged.changed | entry->changed};
    }
    return merged;
}

void holm_log_change(holm_patch *patch, holm_change change, uint64_t revision) {
    holm_logged_change *log = patch->log;
    const int kept = LOGGED_CHANGES - 2;
    if (log[kept].revision)
        log[kept] = to_log(patch, merge_log(patch, kept, 0), log[kept].revision);
    memmove(log + 1, log, (LOGGED_CHANGES - 1) * sizeof *log);
    log[0] = to_log(patch, change, revision);
}

holm_change holm_patch_change_since(const holm_patch *patch, uint64_t revision) {
    return patch->samples ? merge_log(patch, 0, revision) : (holm_change){0};
}

static bool continues(holm_change run, holm_change next) {
    return run.changed == next.changed && run.cells.row == next.cells.row &&
           run.cells.rows == next.cells.rows &&
           run.cells.column + run.cells.columns == next.cells.column;
}

size_t holm_changes_since(const holm_terrain *terrain, uint64_t revision, holm_change *changes,
                          size_t capacity) {
    size_t count = 0;
    holm_change run = {0};
    for (int i = 0; revision < terrain->revision && i < patch_count(terrain); i++) {
        holm_change next = holm_patch_change_since(&terrain->patches[i], revision);
        if (!next.changed)
            continue;
        if (continues(run, next)) {
            run.cells.columns += next.cells.columns;
        } else {
            run = next;
            count++;
        }
        if (changes && count <= capacity)
            changes[count - 1] = run;
    }
    return count;
}
