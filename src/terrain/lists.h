/* A terrain's lists of records: their kinds, their sections, and the logs of where they changed. */
#ifndef HOLM_LISTS_H
#define HOLM_LISTS_H

#include "terrain/terrain.h"

typedef struct {
    const char *section;
    const char *article, *noun; /* for messages */
    size_t size, most;
    bool has_unique_ids; /* otherwise an id may recur in another place */
    unsigned changed;    /* what readers are told; zones tell them through the patches */
    bool (*is_possible)(const holm_terrain *terrain, const void *record);
} record_type;

extern const record_type holm_record_types[RECORD_KINDS];

/* Safe on any bytes that are aligned for a double. False if they are not such a list. */
bool holm_read_list(const holm_terrain *terrain, record_kind kind, const void *bytes, uint64_t size,
                    record_list *list);

/* All the lists in a table of sections. False if one is impossible. */
bool holm_find_lists(const holm_terrain *terrain, const holm_section_data *sections, int count,
                     record_list lists[RECORD_KINDS]);

/* A sum over the records, so that a change need only hash those that it touches. */
uint64_t holm_hash_records(holm_cpu cpu, const record_list *list);

/* For any section: that sum if it is a list's. */
uint64_t holm_hash_section(holm_cpu cpu, const char *name, const void *bytes, size_t size);

/* A terrain has these empty logs until it needs its own, which most never do. */
extern const reach_log holm_empty_logs[RECORD_KINDS];

/* Gives it its own, if it is to have any record in these lists. */
bool holm_reserve_logs(holm_terrain *terrain, const record_list lists[RECORD_KINDS],
                       holm_error *error);

/* For a snapshot, whose logs are empty. */
bool holm_copy_logs(holm_terrain *copy, const reach_log *logs, holm_error *error);
void holm_release_logs(const reach_log *logs, holm_heap *heap);

/* Logs where two lists of a kind differ, under the terrain's revision as it stands. Gives what
 * readers are told, as the public calls count cells. */
holm_change holm_log_differences(holm_terrain *terrain, record_kind kind, record_list before,
                                 record_list after);

#endif
