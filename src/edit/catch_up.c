/* One delta for all that has changed since a revision, made from the patches' logs. */
#include "base/error.h"
#include "edit/delta.h"
#include "terrain/changes.h"

typedef struct {
    const holm_terrain *terrain;
    uint64_t revision;
    uint8_t *is_chosen; /* for each patch */
    int *waiting, waiting_count;
} chooser;

static void choose(chooser *work, int column, int row) {
    const holm_terrain *terrain = work->terrain;
    holm_rect patches = patches_of(all_cells(terrain));
    if (!holds(patches, column, row))
        return;
    size_t index = index_in(patches, column, row);
    if (!work->is_chosen[index])
        work->waiting[work->waiting_count++] = (int)index;
    work->is_chosen[index] = true;
}

/* A patch whose border moved brings its neighbour along, or the two would not meet. */
static void choose_neighbours(chooser *work, const holm_patch *patch) {
    holm_change changes[LOGGED_CHANGES];
    int count = holm_patch_changes_since(work->terrain, patch, work->revision, changes);
    int column = patch_of(patch->cells.column), row = patch_of(patch->cells.row);
    for (int i = 0; patch->samples && i < count; i++) {
        holm_rect rect = from_corner(patch, changes[i].cells);
        if (!(changes[i].changed & (HOLM_CHANGED_HEIGHTS | HOLM_CHANGED_KINDS)))
            continue;
        choose(work, column - !rect.column, row);
        choose(work, column, row - !rect.row);
        choose(work, column + (rect.column + rect.columns == PATCH_CELLS), row);
        choose(work, column, row + (rect.row + rect.rows == PATCH_CELLS));
    }
}

static void put_changes(delta_writer *writer, const holm_patch *patch, uint64_t revision) {
    holm_change changes[LOGGED_CHANGES];
    int count = holm_patch_changes_since(writer->terrain, patch, revision, changes);
    unsigned planes = holm_patch_change_since(writer->terrain, patch, revision).changed &
                      stored_planes(writer->terrain);
    holm_put_patch(writer, patch, 0, planes);
    for (; planes; planes &= planes - 1) {
        plane_kind plane = (plane_kind)lowest_bit(planes);
        holm_rect rects[LOGGED_CHANGES];
        int used = 0;
        for (int i = 0; i < count; i++) {
            if (changes[i].changed >> plane & 1)
                rects[used++] = plane_under(writer->terrain, patch, plane, changes[i].cells);
        }
        holm_put_plane(writer, patch, plane, rects, used, NULL);
    }
}

static void put_sections(delta_writer *writer, uint64_t revision) {
    const holm_terrain *terrain = writer->terrain;
    const holm_section_data *sections = terrain->sections;
    size_t most = 2;
    for (int i = 0; i < terrain->section_count; i++)
        most += sizeof *sections + (sections[i].revision > revision ? (size_t)sections[i].size : 0);
    byte_writer out = {holm_delta_room(writer, most)};
    if (!out.at)
        return;
    put_uint(&out, (uint64_t)terrain->section_count, 2);
    for (int i = 0; i < terrain->section_count; i++) {
        size_t size = sections[i].revision > revision ? (size_t)sections[i].size : 0;
        put_uint(&out, sections[i].hash, 8);
        put_name(&out, sections[i].name);
        put_uint(&out, size, 8);
        put_bytes(&out, sections[i].bytes, size);
    }
    end_writing(writer, out);
}

static bool write_chosen(delta_writer *writer, const chooser *chosen) {
    const holm_terrain *terrain = writer->terrain;
    bool has_sections = terrain->sections_revision > chosen->revision || !chosen->revision;
    holm_begin_delta(writer, DELTA_ABSOLUTE | (has_sections ? DELTA_HAS_SECTIONS : 0),
                     (const double[]){0, 0});
    int count = patch_count(terrain);
    for (int i = -1; (i = holm_next_changed_patch(terrain, chosen->revision, i + 1)) < count;) {
        if (chosen->is_chosen[i])
            put_changes(writer, &terrain->patches[i], chosen->revision);
    }
    if (has_sections)
        put_sections(writer, chosen->revision);
    return holm_end_delta(writer);
}

bool holm_make_delta(const holm_terrain *terrain, const holm_area *area, uint64_t revision,
                     holm_bytes *delta, holm_error *error) {
    if (!terrain || !delta)
        return FAIL(error, HOLM_ERROR_ARGUMENT, "the terrain or the delta is NULL");
    if (area && !holm_check_area(*area, error))
        return false;
    if (revision > terrain->revision)
        return FAIL(error, HOLM_ERROR_ARGUMENT,
                    "the terrain has not reached that revision; give one from its holm_revision");
    holm_heap heap = heap_beside(terrain);
    size_t count = (size_t)patch_count(terrain), size = count * (sizeof(int) + 1);
    chooser work = {terrain, revision, .waiting = holm_allocate(&heap, size, error)};
    if (!work.waiting)
        return false;
    /* A new step or offset changes what every sample means. */
    bool is_all = !area || terrain->scale_revision > revision;
    work.is_chosen = memset(work.waiting + count, is_all, count);
    holm_rect patches =
        is_all ? (holm_rect){0} : patches_of(holm_cells_around(&terrain->grid, *area));
    for (int i = 0; i < (int)area_of(patches); i++)
        choose(&work, patches.column + i % patches.columns, patches.row + i / patches.columns);
    while (work.waiting_count)
        choose_neighbours(&work, &terrain->patches[work.waiting[--work.waiting_count]]);

    holm_list bytes = {0};
    bool ok = write_chosen(&(delta_writer){terrain, &heap, &bytes, .error = error}, &work);
    if (ok)
        *delta = (holm_bytes){bytes.items, bytes.count, bytes.capacity, heap.allocator};
    else
        holm_release_list(&bytes, &heap);
    holm_release(&heap, work.waiting, size);
    return ok;
}

void holm_release_bytes(holm_bytes *bytes) {
    if (!bytes || !bytes->data)
        return;
    bytes->allocator.release(bytes->allocator.context, bytes->data, bytes->capacity);
    *bytes = (holm_bytes){0};
}
