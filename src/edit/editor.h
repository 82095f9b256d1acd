/* What every kind of edit goes through: it stages patches in the editor's draft, and commits. */
#ifndef HOLM_EDITOR_H
#define HOLM_EDITOR_H

#include "edit/history.h"
#include "holm/edit.h"
#include "terrain/draft.h"

/* What rounding has left over in one plane of a patch, in 65536ths, for the rest of a stroke. */
typedef struct {
    const holm_patch *patch;
    plane_kind plane;
    holm_rect staged; /* the part of `next` that replaces `kept` if the edit is committed */
    int16_t *kept, *next;
} remainder_plane;

typedef struct {
    bool is_open, is_clamped;
    uint64_t revision; /* the terrain's, at its start */
    holm_draft before; /* each patch as the stroke found it */
    holm_list remainders;
    bool is_held, is_flattening;
    double held_x, held_z, flat_height;
} edit_stroke;

struct holm_editor {
    holm_terrain *terrain;
    holm_editor_def def;
    holm_draft draft;
    bool is_clamped; /* of the draft */
    edit_stroke stroke;
    edit_history history;
    holm_list delta, scratch;
};

/* Clears the result. False if there is no editor or no `what`. */
bool holm_begin_edit(holm_editor *editor, const void *what, holm_edit_result *result,
                     holm_error *error);

/* Applies the draft if staging went well, and empties it either way. */
bool holm_commit_edit(holm_editor *editor, bool is_staged, holm_edit_result *result,
                      holm_error *error);

/* For an edit that has been written as the editor's delta instead. */
bool holm_commit_delta(holm_editor *editor, holm_edit_result *result, holm_error *error);

/* Comes before a patch is staged. In a stroke, and unless `remainders` is NULL, gives those of the
 * plane, which are valid until the next call; otherwise NULL. */
bool holm_prepare_patch(holm_editor *editor, holm_patch *patch, plane_kind plane,
                        remainder_plane **remainders, holm_error *error);

bool holm_check_no_stroke(const holm_editor *editor, holm_error *error);

#endif
