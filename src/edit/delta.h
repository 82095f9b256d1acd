/* What writing and applying deltas share. docs/file-format.md describes the bytes.
 *
 * An edit's delta holds differences, so it can be applied backward too, and history is a list of
 * them. A late joiner's holds the values themselves, since the old ones are gone. */
#ifndef HOLM_EDIT_DELTA_H
#define HOLM_EDIT_DELTA_H

#include "base/values.h"
#include "holm/delta.h"
#include "terrain/draft.h"

#define DELTA_MAGIC "\x89HD"

enum { DELTA_MAGIC_SIZE = 3, DELTA_VERSION = 1, DELTA_FLAGS_AT = 4, CHECKSUM_SIZE = 8 };
enum {
    DELTA_BACKWARD = 1,
    DELTA_ABSOLUTE = 2,
    DELTA_HAS_SECTIONS = 4,
    DELTA_HAS_RECORDS = 8,
    DELTA_FROM_SOURCE = 16 /* on endless terrain: what it leaves out of an area is as generated */
};

/* The hash of the settings that no edit changes. */
uint64_t holm_terrain_identity(const holm_terrain *terrain);

/* One layer of weights, or all of another plane, in an array as holm_read_plane lays it out. */
typedef struct {
    size_t first, stride; /* bytes */
    int bits;
} channel;

static inline channel channel_of(const holm_terrain *terrain, plane_kind plane, int layer) {
    return (channel){(size_t)layer, holm_value_size(terrain, plane),
                     plane == SAMPLES_PLANE || plane == MAP_PLANE ? 16 : 8};
}

typedef struct {
    const holm_terrain *terrain;
    holm_heap *heap;
    holm_list *bytes, scratch;
    holm_error *error;
    bool failed; /* after which the calls below do nothing */
    size_t count_at;
    uint32_t patch_count;
} delta_writer;

/* Room at the end of the bytes, to fill and then end. NULL on failure. */
uint8_t *holm_delta_room(delta_writer *writer, size_t size);

static inline void end_writing(const delta_writer *writer, byte_writer out) {
    writer->bytes->count = (size_t)(out.at - (uint8_t *)writer->bytes->items);
}

/* `before` gives the step and the offset that the terrain had. */
void holm_begin_delta(delta_writer *writer, unsigned flags, const double before[2]);

/* Each plane in `planes` must follow, in order. */
void holm_put_patch(delta_writer *writer, const holm_patch *patch, uint64_t hash_before,
                    unsigned planes);

/* With no `before`, the values themselves; otherwise its one rectangle's differences. */
void holm_put_plane(delta_writer *writer, const holm_patch *patch, plane_kind plane,
                    const holm_rect *rects, int count, const patch_draft *before);

bool holm_end_delta(delta_writer *writer);

/* Of a draft that has been swapped in. The list is left empty if it changed nothing. */
bool holm_write_delta(const holm_draft *draft, holm_list *bytes, holm_error *error);

/* Turns an edit's delta into the one that takes it back. */
void holm_reverse_delta(const holm_terrain *terrain, uint8_t *bytes, size_t size);

#endif
