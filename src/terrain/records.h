/* Things that lie on the terrain and belong to no patch: zones, obstacles and removed objects.
 *
 * Each kind is a sorted list of records of one size, in a section of its own. A thing is one record
 * or several in a row, its parts. They are sorted by class of size, then by bands of rows as high
 * as the class, then by column, row and id. So those in a place are found by halving, however large
 * some others are, and the order of adding leaves no trace. */
#ifndef HOLM_RECORDS_H
#define HOLM_RECORDS_H

#include "terrain/rect.h"

#include <string.h>

typedef enum { ZONE_RECORDS, OBSTACLE_RECORDS, REMOVED_RECORDS, RECORD_KINDS } record_kind;

enum { MAX_REACH_SIDE = 8192, MAX_PARTS = 16384 };

/* How every record starts. A record's bytes are the same in memory, in a file and in a delta. */
typedef struct {
    uint64_t id;
    holm_rect reach; /* of the whole thing */
    uint32_t flags;
    uint32_t parts_left; /* of the thing, with this one */
} record_head;

typedef struct {
    const void *records;
    size_t count;
    size_t size; /* of each */
} record_list;

static inline const record_head *record_at(const record_list *list, size_t index) {
    return (const record_head *)((const char *)list->records + index * list->size);
}

static inline size_t index_of_record(const record_list *list, const void *record) {
    return (size_t)((const char *)record - (const char *)list->records) / list->size;
}

/* Each is a first part. */
static inline bool is_same_thing(const record_head *a, const record_head *b, size_t size) {
    return a->parts_left == b->parts_left && !memcmp(a, b, a->parts_left * size);
}

/* As qsort asks. The parts of a thing are equal. */
int holm_compare_records(const record_head *a, const record_head *b);
void holm_sort_records(void *records, size_t count, size_t size);

/* The first part of the thing that has the same place in the order, or NULL. */
const record_head *holm_find_record(const record_list *list, const record_head *like);

/* The first part of the next thing that reaches a rectangle, or NULL. Start with NULL. */
const void *holm_next_record(const record_list *list, holm_rect rect, const void *after);

typedef struct {
    record_list lists[2];
    size_t at[2];
} list_comparison;

/* The reach of the next thing that only one list has. Empty at the end. */
holm_rect holm_next_difference(list_comparison *both);

/* In place, with room for the result. All that is removed is there, and nothing added then is. */
void holm_splice_records(void *records, size_t count, const record_list *removed,
                         const record_list *added);

/* Each kind logs where it changed, whether patches are in memory there or not. */
enum { LOGGED_REACHES = 64 };

typedef struct {
    uint64_t revision; /* the terrain's, after it; 0 for none */
    holm_rect reach;
} logged_reach;

/* Newest first. A full log merges two of its older half, so a rectangle may be far larger than what
 * changed: cut it to what you hold before you walk it. */
typedef struct {
    logged_reach entries[LOGGED_REACHES];
} reach_log;

/* How many of the first entries cover all that changed after a revision. They may overlap. */
static inline int reaches_since(const reach_log *log, uint64_t revision) {
    int count = 0;
    while (count < LOGGED_REACHES && log->entries[count].revision > revision)
        count++;
    return count;
}

#endif
