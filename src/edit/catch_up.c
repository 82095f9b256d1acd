/* One delta for all that has changed since a revision, made from the patches' logs. */
#include "base/error.h"
#include "edit/delta.h"
#include "stream/home.h"
#include "stream/load.h"
#include "terrain/changes.h"
#include "terrain/slots.h"
#include "terrain/squares.h"

static bool is_from_source(const holm_terrain *terrain, uint64_t revision) {
    return is_endless(terrain) && !revision;
}

static int rects_to_send(const holm_terrain *terrain, const holm_patch *patch, plane_kind plane,
                         uint64_t revision, holm_rect rects[LOGGED_CHANGES]) {
    int used = 0;
    if (is_from_source(terrain, revision)) {
        used = holm_marked_cells(&notes_of(terrain, patch)->edited, patch, plane, rects);
    } else {
        holm_change changes[LOGGED_CHANGES];
        int count = holm_patch_changes_since(terrain, patch, revision, FOR_DELTAS, changes);
        for (int i = 0; i < count; i++) {
            if (changes[i].changed >> plane & 1)
                rects[used++] = changes[i].cells;
        }
    }
    for (int i = 0; i < used; i++)
        rects[i] = plane_under(terrain, patch, plane, rects[i]);
    return used;
}

static void put_changes(delta_writer *writer, const holm_patch *patch, uint64_t revision) {
    holm_rect rects[PLANES][LOGGED_CHANGES];
    int counts[PLANES] = {0};
    unsigned planes = 0;
    for (plane_kind plane = 0; plane < PLANES; plane++) {
        if (stored_planes(writer->terrain) >> plane & 1)
            counts[plane] = rects_to_send(writer->terrain, patch, plane, revision, rects[plane]);
        planes |= (unsigned)(counts[plane] > 0) << plane;
    }
    holm_put_patch(writer, patch, 0, planes);
    for (plane_kind plane = 0; plane < PLANES; plane++) {
        if (counts[plane])
            holm_put_plane(writer, patch, plane, rects[plane], counts[plane], NULL);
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

static bool has_changed(const holm_terrain *terrain, const holm_patch *patch, const void *since) {
    uint64_t revision = *(const uint64_t *)since;
    if (is_from_source(terrain, revision))
        return !is_as_generated(terrain, patch);
    return page_of(terrain, patch->slot)->revision > revision &&
           (patch->samples || terrain->cache) &&
           holm_patch_change_since(terrain, patch, revision, FOR_DELTAS).changed;
}

/* The stroke's own delta starts from the state before it, so nobody may be sent the one between. */
static bool put_patch(delta_writer *writer, const holm_patch *patch, uint64_t revision) {
    holm_patch loaded;
    if ((patch->samples && !holm_may_change(writer->terrain, patch, NULL, writer->error)) ||
        !holm_borrow_patch(writer->terrain, writer->heap, patch, &loaded, writer->error))
        return false;
    put_changes(writer, &loaded, revision);
    holm_release_patch(&loaded, writer->heap);
    return !writer->failed;
}

static bool write_changes(delta_writer *writer, holm_rect around, const holm_list *patches,
                          uint64_t revision) {
    bool has_area = is_from_source(writer->terrain, revision);
    bool has_sections = writer->terrain->sections_revision > revision || !revision;
    holm_begin_delta(writer,
                     DELTA_ABSOLUTE | (has_sections ? DELTA_HAS_SECTIONS : 0) |
                         (has_area ? DELTA_FROM_SOURCE : 0),
                     (const double[]){0, 0});
    for (size_t i = 0; !writer->failed && i < patches->count; i++)
        writer->failed = !put_patch(writer, ((const holm_patch **)patches->items)[i], revision);
    byte_writer out = {has_area ? holm_delta_room(writer, sizeof around) : NULL};
    if (out.at) {
        put_bytes(&out, &around, sizeof around);
        end_writing(writer, out);
    }
    if (has_sections)
        put_sections(writer, revision);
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
    /* A new step or offset changes what every sample means. */
    holm_rect around = !area || terrain->scale_revision > revision
                           ? all_patches(terrain)
                           : patches_of(holm_cells_around(&terrain->grid, *area));
    holm_list patches = {0}, bytes = {0};
    bool ok = holm_list_patches(terrain, around, has_changed, &revision, &patches, &heap, error) &&
              write_changes(&(delta_writer){terrain, &heap, &bytes, .error = error}, around,
                            &patches, revision);
    if (ok)
        *delta = (holm_bytes){bytes.items, bytes.count, bytes.capacity, heap.allocator};
    else
        holm_release_list(&bytes, &heap);
    holm_release_list(&patches, &heap);
    return ok;
}

void holm_release_bytes(holm_bytes *bytes) {
    if (!bytes || !bytes->data)
        return;
    bytes->allocator.release(bytes->allocator.context, bytes->data, bytes->capacity);
    *bytes = (holm_bytes){0};
}
