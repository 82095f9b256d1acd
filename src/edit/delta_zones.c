/* A delta's zones: those that it removes and those that it adds, checked against the terrain's. */
#include "edit/applier.h"
#include "terrain/sections.h"

#include <inttypes.h>
#include <stdlib.h>

static int compare_ids(const void *a, const void *b) {
    uint64_t first = *(const uint64_t *)a, second = *(const uint64_t *)b;
    return (first > second) - (first < second);
}

static bool fail_taken(const applier *work, uint64_t id) {
    return FAIL(work->error, HOLM_ERROR_CONFLICT, "there is already a zone %" PRIu64, id);
}

/* `ids` has room for one for each part that is added. */
static bool check_ids(const applier *work, zone_list added, uint64_t *ids) {
    size_t count = 0, found = 0;
    for (size_t at = 0; at < added.count; at += added.parts[at].parts_left)
        ids[count++] = added.parts[at].id;
    qsort(ids, count, sizeof *ids, compare_ids);
    for (size_t i = 1; i < count; i++) {
        if (ids[i] == ids[i - 1])
            return fail_taken(work, ids[i]);
    }
    for (size_t at = 0; count && at < work->zones.count; at += work->zones.parts[at].parts_left) {
        const zone_part *zone = &work->zones.parts[at];
        bool is_new = found < added.count && zone->id == added.parts[found].id &&
                      zone->reach.column == added.parts[found].reach.column;
        if (is_new)
            found += added.parts[found].parts_left;
        else if (bsearch(&zone->id, ids, count, sizeof *ids, compare_ids))
            return fail_taken(work, zone->id);
    }
    return true;
}

static bool cores_meet(const holm_terrain *terrain, const zone_part *a, const zone_part *b) {
    holm_rect both = holm_intersect(holm_intersect(a->reach, b->reach), all_samples(terrain));
    for (int row = both.row; row < both.row + both.rows; row += STRIP_PITCH) {
        for (int column = both.column; column < both.column + both.columns; column += STRIP_PITCH) {
            holm_rect square = {column, row, STRIP_PITCH, STRIP_PITCH};
            if (holm_cores_meet(terrain, a, b, holm_intersect(square, both)))
                return true;
        }
    }
    return false;
}

static bool check_cores(const applier *work, zone_list added) {
    for (size_t at = 0; at < added.count; at += added.parts[at].parts_left) {
        const zone_part *zone = &added.parts[at], *other = NULL;
        while ((other = holm_next_zone(&work->zones, zone->reach, other))) {
            if (other->height != zone->height && cores_meet(work->terrain, zone, other))
                return FAIL(work->error, HOLM_ERROR_CONFLICT,
                            "zone %" PRIu64 ", at %g m, overlaps zone %" PRIu64 ", at %g m; give "
                            "them one height, or leave a cell between them",
                            zone->id, zone->height, other->id, other->height);
        }
    }
    return true;
}

/* Writes exactly as many parts as the counts say, or fails. */
static bool merge_zones(const applier *work, zone_list removed, zone_list added, zone_part *out) {
    zone_list old = work->terrain->zones;
    size_t room = old.count + added.count - removed.count, gone = 0, put = 0;
    for (size_t at = 0; at < old.count || put < added.count;) {
        bool is_added = put < added.count &&
                        (at == old.count || zone_comes_before(&added.parts[put], &old.parts[at]));
        const zone_part *part = is_added ? &added.parts[put++] : &old.parts[at++];
        if (!is_added && gone < removed.count && is_same_part(part, &removed.parts[gone]))
            gone++;
        else if (room--)
            *out++ = *part;
        else
            return false;
    }
    return gone == removed.count;
}

static bool stage_list(applier *work, zone_list removed, zone_list added) {
    holm_terrain *terrain = work->terrain;
    size_t kept = terrain->zones.count - removed.count;
    if (removed.count <= terrain->zones.count && kept + added.count > HOLM_MAX_ZONE_PARTS)
        return FAIL(work->error, HOLM_ERROR_LIMIT,
                    "a terrain has at most %d zones and runs of masks", HOLM_MAX_ZONE_PARTS);
    holm_section_data *section = &work->zones_section;
    if (removed.count <= terrain->zones.count) {
        if (!holm_stage_section(terrain, ZONES_SECTION, (kept + added.count) * sizeof(zone_part),
                                section, work->error))
            return false;
        if (merge_zones(work, removed, added, section->bytes))
            return holm_read_zone_list(section->bytes, section->size, &work->zones) ||
                   FAIL(work->error, HOLM_ERROR_CONFLICT, "there is already a zone with that id");
    }
    return FAIL(work->error, HOLM_ERROR_CONFLICT,
                "zone %" PRIu64 " is not in the state that the change was made for",
                removed.parts[0].id);
}

bool holm_take_zones(applier *work) {
    uint64_t first = take_uint(&work->in, 4), count = first + take_uint(&work->in, 4);
    if (count > bytes_left(&work->in) / sizeof(zone_part) || is_cell_map(work->terrain))
        return fail_damaged(work, "its zones are impossible");
    size_t size = (size_t)count * sizeof(zone_part);
    zone_part *parts = holm_reserve(&work->scratch, &work->terrain->heap,
                                    sizeof *parts + sizeof(uint64_t), (size_t)count, work->error);
    if (!parts)
        return false;
    memcpy(parts, take_bytes(&work->in, size), size);
    zone_list lists[2];
    if (!holm_read_zone_list(parts, first * sizeof *parts, &lists[0]) ||
        !holm_read_zone_list(parts + first, (count - first) * sizeof *parts, &lists[1]))
        return fail_damaged(work, "its zones are impossible");
    bool is_backward = work->flags & DELTA_BACKWARD;
    zone_list added = lists[!is_backward];
    return stage_list(work, lists[is_backward], added) &&
           check_ids(work, added, (uint64_t *)(parts + count)) && check_cores(work, added);
}
