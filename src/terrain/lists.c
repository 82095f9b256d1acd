#include "terrain/lists.h"

#include "base/hash.h"
#include "terrain/obstacles.h"
#include "terrain/removed.h"

_Static_assert(sizeof(record_head) == 32 && sizeof(obstacle_part) == 80 && sizeof(zone_part) == 96,
               "records have no padding, since they are stored as they are");
_Static_assert((int)HOLM_MAX_ZONE_SIDE <= MAX_REACH_SIDE && (int)HOLM_MAX_MASK_RUNS <= MAX_PARTS &&
                   HOLM_MAX_OBSTACLE_SIDE << MAP_SHIFT <= MAX_REACH_SIDE,
               "the public limits are within those of records");

static bool is_possible_removal(const holm_terrain *terrain, const void *record) {
    const record_head *head = record;
    return area_of(head->reach) == 1 && !head->flags && head->parts_left == 1 &&
           holds(all_cells(terrain), head->reach.column, head->reach.row);
}

const record_type holm_record_types[RECORD_KINDS] = {
    {"holm.zones", "a", "zone", sizeof(zone_part), HOLM_MAX_ZONE_PARTS, true, 0,
     holm_is_possible_zone},
    {"holm.obstacles", "an", "obstacle", sizeof(obstacle_part), HOLM_MAX_OBSTACLE_PARTS, true,
     HOLM_CHANGED_OBSTACLES, holm_is_possible_obstacle},
    {"holm.removed", "a", "removed object", sizeof(record_head), MAX_REMOVED_OBJECTS, false,
     HOLM_CHANGED_OBJECTS, is_possible_removal}};

static bool is_possible_head(const holm_terrain *terrain, const record_head *head) {
    holm_rect reach = head->reach, all = all_samples(terrain);
    return head->parts_left && head->parts_left <= MAX_PARTS && reach.columns > 0 &&
           reach.rows > 0 && max_int(reach.columns, reach.rows) <= MAX_REACH_SIDE &&
           holds(all, reach.column, reach.row) &&
           holds(all, reach.column + reach.columns - 1, reach.row + reach.rows - 1);
}

static bool follows(const record_head *part, const record_head *last) {
    if (last->parts_left == 1)
        return holm_compare_records(last, part) < 0;
    return part->parts_left == last->parts_left - 1 && part->id == last->id &&
           part->flags == last->flags && !memcmp(&part->reach, &last->reach, sizeof part->reach);
}

bool holm_read_list(const holm_terrain *terrain, record_kind kind, const void *bytes, uint64_t size,
                    record_list *list) {
    const record_type *type = &holm_record_types[kind];
    if (size % type->size || size / type->size > type->most)
        return false;
    *list = (record_list){bytes, (size_t)size / type->size, type->size};
    for (size_t i = 0; i < list->count; i++) {
        const record_head *part = record_at(list, i);
        if (!is_possible_head(terrain, part) || !type->is_possible(terrain, part) ||
            (i && !follows(part, record_at(list, i - 1))))
            return false;
    }
    return !list->count || record_at(list, list->count - 1)->parts_left == 1;
}

/* RECORD_KINDS if it holds no list. */
static record_kind kind_of_section(const char *name) {
    record_kind kind = 0;
    while (kind < RECORD_KINDS && strcmp(name, holm_record_types[kind].section) != 0)
        kind++;
    return kind;
}

bool holm_find_lists(const holm_terrain *terrain, const holm_section_data *sections, int count,
                     record_list lists[RECORD_KINDS]) {
    memset(lists, 0, RECORD_KINDS * sizeof *lists);
    for (int i = 0; i < count; i++) {
        record_kind kind = kind_of_section(sections[i].name);
        if (kind == RECORD_KINDS)
            continue;
        if (sections[i].bytes == terrain->lists[kind].records)
            lists[kind] = terrain->lists[kind];
        else if (!holm_read_list(terrain, kind, sections[i].bytes, sections[i].size, &lists[kind]))
            return false;
    }
    return true;
}

uint64_t holm_hash_records(holm_cpu cpu, const record_list *list) {
    uint64_t sum = 0;
    for (size_t i = 0; i < list->count; i++)
        sum += hash_bytes(cpu, record_at(list, i), list->size, 0);
    return sum;
}

uint64_t holm_hash_section(holm_cpu cpu, const char *name, const void *bytes, size_t size) {
    record_kind kind = kind_of_section(name);
    size_t each = kind < RECORD_KINDS ? holm_record_types[kind].size : 0;
    return each && size % each == 0
               ? holm_hash_records(cpu, &(record_list){bytes, size / each, each})
               : hash_bytes(cpu, bytes, size, 0);
}

const reach_log holm_empty_logs[RECORD_KINDS] = {0};

static bool own_logs(holm_terrain *terrain, const reach_log *logs, holm_error *error) {
    void *own = holm_allocate(&terrain->heap, sizeof holm_empty_logs, error);
    if (own)
        terrain->list_logs = memcpy(own, logs, sizeof holm_empty_logs);
    return own != NULL;
}

bool holm_reserve_logs(holm_terrain *terrain, const record_list lists[RECORD_KINDS],
                       holm_error *error) {
    size_t count = 0;
    for (record_kind kind = 0; kind < RECORD_KINDS; kind++)
        count += lists[kind].count;
    return !count || terrain->list_logs != holm_empty_logs ||
           own_logs(terrain, holm_empty_logs, error);
}

bool holm_copy_logs(holm_terrain *copy, const reach_log *logs, holm_error *error) {
    return logs == holm_empty_logs || own_logs(copy, logs, error);
}

void holm_release_logs(const reach_log *logs, holm_heap *heap) {
    if (logs != holm_empty_logs)
        holm_release(heap, (void *)logs, sizeof holm_empty_logs);
}

/* The oldest entry joins the one that it adds least to, which keeps far places apart. */
static void merge_oldest(logged_reach *entries) {
    holm_rect oldest = entries[LOGGED_REACHES - 1].reach;
    uint64_t least = UINT64_MAX;
    int best = 0;
    for (int i = LOGGED_REACHES / 2; i < LOGGED_REACHES - 1; i++) {
        uint64_t growth =
            wide_area_of(holm_enclose(entries[i].reach, oldest)) - wide_area_of(entries[i].reach);
        if (growth <= least) {
            least = growth;
            best = i;
        }
    }
    entries[best].reach = holm_enclose(entries[best].reach, oldest);
}

static void log_reach(reach_log *log, logged_reach entry) {
    if (log->entries[LOGGED_REACHES - 1].revision)
        merge_oldest(log->entries);
    memmove(log->entries + 1, log->entries, (LOGGED_REACHES - 1) * sizeof entry);
    log->entries[0] = entry;
}

/* A large change is logged as groups of neighbours in the order, which fill half the log at most.
 */
holm_change holm_log_differences(holm_terrain *terrain, record_kind kind, record_list before,
                                 record_list after) {
    size_t count = 0;
    list_comparison both = {{before, after}, {0, 0}};
    while (area_of(holm_next_difference(&both)))
        count++;
    both = (list_comparison){{before, after}, {0, 0}};
    holm_rect all = {0};
    for (size_t groups = LOGGED_REACHES / 2; groups && count; groups--) {
        holm_rect group = {0};
        for (size_t left = (count + groups - 1) / groups; left; left--, count--)
            group = holm_enclose(group, holm_next_difference(&both));
        group = holm_intersect(group, all_cells(terrain));
        log_reach((reach_log *)&terrain->list_logs[kind], (logged_reach){terrain->revision, group});
        all = holm_enclose(all, group);
    }
    unsigned changed = holm_record_types[kind].changed;
    return changed && wide_area_of(all) ? (holm_change){from_grid(terrain, all), changed}
                                        : (holm_change){0};
}
