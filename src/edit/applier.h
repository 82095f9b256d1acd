/* A delta on its way into a terrain. */
#ifndef HOLM_APPLIER_H
#define HOLM_APPLIER_H

#include "base/error.h"
#include "edit/delta.h"

/* A patch that the delta names. One that is not loaded, and never will be, is passed over. */
typedef struct {
    holm_patch *patch;
    uint64_t hash; /* that it must end with */
} named_patch;

typedef struct {
    record_kind kind;
    record_list removed, added; /* in the applier's scratch */
    bool is_in_place;           /* so that the list is not yet spliced */
    holm_section_data section;  /* otherwise, its spliced copy */
} record_splice;

typedef struct {
    holm_terrain *terrain;
    byte_reader in;
    unsigned flags;
    holm_draft draft;
    holm_list named; /* of named_patch */
    holm_list scratch;
    holm_section_data *sections; /* to replace the terrain's, or NULL */
    int section_count;
    record_splice splice;            /* or a change to one list, with DELTA_HAS_RECORDS */
    record_list lists[RECORD_KINDS]; /* as they will be */
    holm_error *error;
} applier;

static inline bool fail_damaged(const applier *work, const char *cause) {
    return FAIL(work->error, HOLM_ERROR_FORMAT, "the delta is damaged: %s", cause);
}

static inline bool fail_state(const applier *work, const holm_patch *patch) {
    return FAIL(work->error, HOLM_ERROR_CONFLICT,
                "the patch at column %d, row %d is not in the state that the change was made for",
                patch->cells.column, patch->cells.row);
}

static inline named_patch *named_at(const applier *work, size_t index) {
    return (named_patch *)work->named.items + index;
}

/* Reads the two states of something, and gives them in the order that the delta goes. */
static inline void take_states(applier *work, size_t size, void *before, void *after) {
    const uint8_t *bytes = take_bytes(&work->in, 2 * size);
    bool is_backward = work->flags & DELTA_BACKWARD;
    if (bytes) {
        memcpy(is_backward ? after : before, bytes, size);
        memcpy(is_backward ? before : after, bytes + size, size);
    }
}

/* Each reads its part of the delta, and stages it. */
bool holm_take_patch(applier *work);
bool holm_take_area(applier *work);
bool holm_take_sections(applier *work);
bool holm_take_records(applier *work);

/* Each makes what was staged the terrain's, and gives what it told readers. */
holm_change holm_commit_sections(applier *work, record_list old_zones);
holm_change holm_commit_records(applier *work);

/* Refuses an added zone whose core meets one of another height. */
bool holm_check_cores(const applier *work);

/* A late joiner's delta covers an area, and the patches around it may be behind. This gives them
 * the borders that they share with it, so that the ground has no crack. */
bool holm_stitch_borders(applier *work);

/* Stages the surface of each patch where `zones` differ from the terrain's, and makes them its own.
 * Swapping the draft then shows them. If it fails, the terrain's zones are as they were. */
bool holm_stage_zones(holm_draft *draft, record_list zones, holm_error *error);

/* After that swap. `old` are the zones that it had. */
holm_change holm_publish_zones(const holm_draft *draft, record_list old);

/* Of a patch that cannot be loaded, and has changed: it may now have any height. */
void holm_lose_track(holm_terrain *terrain, holm_patch *patch, uint64_t hash);

#endif
