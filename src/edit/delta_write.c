#include "base/hash.h"
#include "edit/delta.h"
#include "pack/header.h"

uint64_t holm_terrain_identity(const holm_terrain *terrain) {
    holm_settings fixed = terrain->settings;
    fixed.height_step = fixed.height_offset = 0;
    uint8_t bytes[GEOMETRY_SIZE];
    holm_put_geometry(&(byte_writer){bytes}, &fixed);
    return holm_hash_materials(terrain, hash_bytes(terrain->cpu, bytes, sizeof bytes, 0));
}

uint8_t *holm_delta_room(delta_writer *writer, size_t size) {
    uint8_t *room =
        writer->failed ? NULL : holm_reserve(writer->bytes, writer->heap, 1, size, writer->error);
    writer->failed = !room;
    return room;
}

enum { LARGEST_HEAD = 64 }; /* of the delta, a patch or a plane */

void holm_begin_delta(delta_writer *writer, unsigned flags, const double before[2]) {
    const holm_settings *settings = &writer->terrain->settings;
    writer->bytes->count = 0;
    byte_writer out = {holm_delta_room(writer, LARGEST_HEAD)};
    if (!out.at)
        return;
    put_bytes(&out, DELTA_MAGIC, DELTA_MAGIC_SIZE);
    put_uint(&out, DELTA_VERSION, 1);
    put_uint(&out, flags, 1);
    put_uint(&out, holm_terrain_identity(writer->terrain), 8);
    const double scales[] = {before[0], before[1], settings->height_step, settings->height_offset};
    put_bytes(&out, scales, sizeof scales);
    end_writing(writer, out);
    writer->count_at = writer->bytes->count;
    writer->bytes->count += sizeof writer->patch_count;
}

void holm_put_patch(delta_writer *writer, const holm_patch *patch, uint64_t hash_before,
                    unsigned planes) {
    byte_writer out = {holm_delta_room(writer, LARGEST_HEAD)};
    if (!out.at)
        return;
    put_uint(&out, patch_key(patch), 8);
    put_uint(&out, hash_before, 8);
    put_uint(&out, patch->summary.hash, 8);
    put_uint(&out, planes, 1);
    end_writing(writer, out);
    writer->patch_count++;
}

/* `before` may be NULL. */
static void subtract_channel(channel which, const uint8_t *now, const uint8_t *before, size_t count,
                             uint16_t *restrict out) {
    if (which.bits == 16) {
        memcpy(out, now, count * sizeof *out);
        for (size_t i = 0; before && i < count; i++)
            out[i] = (uint16_t)(out[i] - ((const uint16_t *)before)[i]);
        return;
    }
    for (size_t i = 0, at = which.first; i < count; i++, at += which.stride)
        out[i] = (uint16_t)(now[at] - (before ? before[at] : 0));
}

static void put_values(delta_writer *writer, const holm_patch *patch, plane_kind plane,
                       holm_rect rect, unsigned layers, const patch_draft *before) {
    const holm_terrain *terrain = writer->terrain;
    size_t count = area_of(rect), size = (size_t)heap_cost(count * holm_value_size(terrain, plane));
    byte_writer out = {
        holm_delta_room(writer, (size_t)count_bits(layers) * values_size_bound(count))};
    uint8_t *now =
        out.at ? holm_reserve(&writer->scratch, writer->heap, 1,
                              2 * size + (count + VALUE_GROUP) * sizeof(uint16_t), writer->error)
               : NULL;
    if ((writer->failed = !now))
        return;
    uint8_t *old = before ? now + size : NULL;
    holm_read_plane(terrain, patch, plane, rect, now);
    if (before)
        holm_read_drafted(terrain, before, plane, old);
    for (; layers; layers &= layers - 1) {
        channel which = channel_of(terrain, plane, lowest_bit(layers));
        value_grid grid = {(uint16_t *)(now + 2 * size), (size_t)rect.columns, count, which.bits};
        subtract_channel(which, now, old, count, grid.values);
        holm_put_values(&out, grid);
    }
    end_writing(writer, out);
}

void holm_put_plane(delta_writer *writer, const holm_patch *patch, plane_kind plane,
                    const holm_rect *rects, int count, const patch_draft *before) {
    unsigned layers = plane != WEIGHTS_PLANE ? 1
                      : before               ? patch->summary.layers | before->other.summary.layers
                                             : patch->summary.layers;
    byte_writer out = {holm_delta_room(writer, LARGEST_HEAD + (size_t)count * 8)};
    if (!out.at)
        return;
    put_uint(&out, layers, 2);
    put_uint(&out, (uint64_t)count, 1);
    for (int i = 0; i < count; i++) {
        holm_rect rect = rects[i], all = plane_rect(patch, plane);
        const uint16_t numbers[] = {(uint16_t)(rect.column - all.column),
                                    (uint16_t)(rect.row - all.row), (uint16_t)rect.columns,
                                    (uint16_t)rect.rows};
        put_bytes(&out, numbers, sizeof numbers);
    }
    end_writing(writer, out);
    for (int i = 0; i < count; i++)
        put_values(writer, patch, plane, rects[i], layers, before);
}

static void seal(const holm_terrain *terrain, uint8_t *bytes, size_t size) {
    size -= CHECKSUM_SIZE;
    put_uint(&(byte_writer){bytes + size}, hash_bytes(terrain->cpu, bytes, size, 0), CHECKSUM_SIZE);
}

bool holm_end_delta(delta_writer *writer) {
    holm_release_list(&writer->scratch, writer->heap);
    holm_list *bytes = writer->bytes;
    if (!holm_delta_room(writer, CHECKSUM_SIZE))
        return false;
    put_uint(&(byte_writer){(uint8_t *)bytes->items + writer->count_at}, writer->patch_count, 4);
    bytes->count += CHECKSUM_SIZE;
    seal(writer->terrain, bytes->items, bytes->count);
    return true;
}

bool holm_write_delta(const holm_draft *draft, holm_list *bytes, holm_error *error) {
    holm_terrain *terrain = draft->terrain;
    const holm_settings *settings = &terrain->settings;
    delta_writer writer = {terrain, &terrain->heap, bytes, .error = error};
    holm_begin_delta(&writer, 0,
                     draft->has_scale
                         ? (const double[]){draft->height_step, draft->height_offset}
                         : (const double[]){settings->height_step, settings->height_offset});
    for (size_t i = 0; i < draft->patches.count; i++) {
        const patch_draft *item = drafted(draft, i);
        unsigned planes = 0;
        for (plane_kind plane = 0; plane < PLANES; plane++)
            planes |= (unsigned)is_changed(item, plane) << plane;
        /* Zones must be laid again over samples that a new scale leaves as they were. */
        planes = (planes | (unsigned)draft->has_scale << SAMPLES_PLANE) & stored_planes(terrain);
        if (planes || draft->has_scale)
            holm_put_patch(&writer, item->patch, item->other.summary.hash, planes);
        for (; planes; planes &= planes - 1) {
            plane_kind plane = (plane_kind)lowest_bit(planes);
            holm_put_plane(&writer, item->patch, plane, &item->rects[plane], 1, item);
        }
    }
    bool ok = holm_end_delta(&writer);
    bytes->count = ok && writer.patch_count ? bytes->count : 0;
    return ok;
}

void holm_reverse_delta(const holm_terrain *terrain, uint8_t *bytes, size_t size) {
    bytes[DELTA_FLAGS_AT] ^= DELTA_BACKWARD;
    seal(terrain, bytes, size);
}
