/* A terrain's lists of records: their kinds, their sections, and the logs of where they changed. */
#ifndef HOLM_LISTS_H
#define HOLM_LISTS_H

#include "terrain/terrain.h"

typedef struct {
    const char *section;
    const char *noun; /* for messages */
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

/* Logs where two lists of a kind differ, under the terrain's revision as it stands. Gives what
 * readers are told, as the public calls count cells. */
holm_change holm_log_differences(holm_terrain *terrain, record_kind kind, record_list before,
                                 record_list after);

#endif
