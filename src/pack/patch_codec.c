#include "pack/patch_codec.h"

#include "pack/bits.h"
#include "terrain/cells.h"
#include "terrain/weights.h"

static holm_rect own_samples(const holm_patch *patch) {
    return from_corner(patch, patch_samples(patch));
}

static void size_plane(holm_plane *plane, holm_rect rect) {
    plane->columns = rect.columns;
    plane->rows = rect.rows;
}

/* What a plane covers when it holds a rectangle, as a row-by-row array. */
static holm_rect in_plane(holm_rect rect) {
    return (holm_rect){rect.column, rect.row, PLANE_PITCH, rect.rows};
}

/* Flags are the gaps between the cells that differ from the cell above, row after row. A last gap
 * runs to the end of the patch. */
static void encode_flags(const holm_patch *patch, plane_kind plane, byte_writer *out) {
    flag_map map;
    holm_spread_flags(patch, plane, &map);
    bit_writer bits = {.out = out};
    int next = 0;
    for (int row = 0; row < patch->cells.rows; row++) {
        for (int word = 0; word < (int)COUNT_OF(map.rows[0]); word++) {
            uint64_t changed = map.rows[row][word] ^ (row ? map.rows[row - 1][word] : 0);
            for (; changed; changed &= changed - 1) {
                int cell = row * patch->cells.columns + word * HOLE_SQUARE + lowest_bit(changed);
                put_number(&bits, (uint32_t)(cell - next));
                next = cell + 1;
            }
        }
    }
    put_number(&bits, (uint32_t)((int)area_of(patch->cells) - next));
    end_bits(&bits);
}

static bool decode_flags(holm_patch *patch, plane_kind plane, byte_reader *in) {
    flag_map map = {{{0}}};
    bit_reader bits = {.in = in};
    int columns = patch->cells.columns, cells = (int)area_of(patch->cells);
    int cell = (int)take_number(&bits);
    for (; cell < cells && !in->failed; cell += 1 + (int)take_number(&bits))
        put_flag(&map, cell % columns, cell / columns, true);
    for (int row = 1; row < patch->cells.rows; row++) {
        for (size_t word = 0; word < COUNT_OF(map.rows[0]); word++)
            map.rows[row][word] ^= map.rows[row - 1][word];
    }
    holm_gather_flags(patch, plane, &map);
    return cell == cells && holm_find_flag_squares(&map) == flag_squares(patch, plane);
}

static void encode_weights(const holm_patch *patch, holm_cpu cpu, holm_plane_encoder *encoder,
                           byte_writer *out) {
    int count = count_bits(patch->summary.layers);
    size_plane(&encoder->plane, patch->cells);
    for (int layer = 0; layer < count - 1; layer++) {
        const uint8_t *weight = patch->weights + layer;
        for (int row = 0; row < patch->cells.rows; row++) {
            uint16_t *values = plane_row(&encoder->plane, row);
            for (int column = 0; column < patch->cells.columns; column++, weight += count)
                values[column] = *weight;
        }
        DISPATCH(cpu, holm_encode_plane)(encoder, out);
    }
}

/* Moves a decoded plane into one layer, and takes it from what is left for the last. False if that
 * runs out, or if the layer has no weight anywhere. */
static bool take_layer(holm_patch *patch, holm_plane *plane, int layer, int count) {
    uint8_t *weights = patch->weights;
    int columns = plane->columns, any = 0, signs = 0;
    for (int row = 0; row < plane->rows; row++) {
        const uint16_t *values = plane_row(plane, row);
        for (int column = 0; column < columns; column++, weights += count) {
            int weight = values[column], left = (layer ? weights[count - 1] : FULL_WEIGHT) - weight;
            weights[layer] = (uint8_t)weight;
            weights[count - 1] = (uint8_t)left;
            any |= weight;
            signs |= left;
        }
    }
    return any && signs >= 0;
}

static bool decode_weights(holm_patch *patch, holm_cpu cpu, holm_plane_decoder *decoder,
                           byte_reader *in) {
    int count = count_bits(patch->summary.layers);
    size_plane(&decoder->plane, patch->cells);
    for (int layer = 0; layer < count - 1; layer++) {
        if (!DISPATCH(cpu, holm_decode_plane)(decoder, in) ||
            !take_layer(patch, &decoder->plane, layer, count))
            return false;
    }
    for (size_t end = holm_plane_size(patch, WEIGHTS_PLANE); end > 0; end -= (size_t)count) {
        if (patch->weights[end - 1])
            return true;
    }
    return false;
}

size_t holm_patch_size_bound(const holm_patch *patch) {
    enum { LAST_GAP_SIZE = 6 };
    if (area_of(patch->map))
        return plane_size_bound(area_of(patch->map), 2);
    size_t cells = area_of(patch->cells);
    size_t flag_planes =
        (size_t)(patch->summary.hole_squares != 0) + (patch->summary.cleared_squares != 0);
    size_t weight_planes = (size_t)count_bits(patch->summary.layers) - 1;
    return plane_size_bound(area_of(own_samples(patch)), 2) +
           flag_planes * (cells / 4 + LAST_GAP_SIZE) + weight_planes * plane_size_bound(cells, 1);
}

void holm_encode_patch(const holm_patch *patch, holm_cpu cpu, holm_plane_encoder *encoder,
                       byte_writer *out) {
    if (patch->map_cells) {
        size_plane(&encoder->plane, patch->map);
        holm_copy_rect(patch->map, sizeof(uint16_t), plane_row(&encoder->plane, 0),
                       in_plane(patch->map), patch->map_cells, patch->map);
        DISPATCH(cpu, holm_encode_plane)(encoder, out);
        return;
    }
    size_plane(&encoder->plane, own_samples(patch));
    holm_patch_read_unzoned(patch, own_samples(patch), plane_row(&encoder->plane, 0), PLANE_PITCH);
    DISPATCH(cpu, holm_encode_plane)(encoder, out);
    if (patch->holes)
        encode_flags(patch, HOLES_PLANE, out);
    if (patch->weights)
        encode_weights(patch, cpu, encoder, out);
    if (patch->cleared)
        encode_flags(patch, CLEARED_PLANE, out);
}

static bool decode_map(const holm_terrain *terrain, holm_patch *patch, holm_plane_decoder *decoder,
                       byte_reader *in) {
    size_plane(&decoder->plane, patch->map);
    if (!DISPATCH(terrain->cpu, holm_decode_plane)(decoder, in))
        return false;
    holm_copy_rect(patch->map, sizeof(uint16_t), patch->map_cells, patch->map,
                   plane_row(&decoder->plane, 0), in_plane(patch->map));
    return holm_are_packed_cells(&terrain->table, patch->map_cells, area_of(patch->map)) &&
           holm_derive_patch(&terrain->table, patch);
}

static bool decode_ground(const holm_terrain *terrain, holm_patch *patch,
                          holm_plane_decoder *decoder, byte_reader *in) {
    size_plane(&decoder->plane, own_samples(patch));
    if (!DISPATCH(terrain->cpu, holm_decode_plane)(decoder, in))
        return false;
    holm_patch_write(patch, own_samples(patch), plane_row(&decoder->plane, 0), PLANE_PITCH);
    return (!patch->holes || decode_flags(patch, HOLES_PLANE, in)) &&
           (!patch->weights || decode_weights(patch, terrain->cpu, decoder, in)) &&
           (!patch->cleared || decode_flags(patch, CLEARED_PLANE, in)) &&
           (!is_blocks(terrain) || holm_has_one_layer_a_cell(patch));
}

bool holm_decode_patch(const holm_terrain *terrain, holm_patch *patch, holm_plane_decoder *decoder,
                       byte_reader *in) {
    if (!(is_cell_map(terrain) ? decode_map : decode_ground)(terrain, patch, decoder, in) ||
        in->failed || bytes_left(in))
        return false;
    holm_patch_summary promised = patch->summary;
    holm_refresh_patch(terrain, patch);
    return patch->summary.hash == promised.hash && patch->summary.span.low == promised.span.low &&
           patch->summary.span.high == promised.span.high;
}
