#include "reference_reader.h"

#include "reference_plane.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { SIDE = 256, GEOMETRY_SIZE = 75 };

typedef struct {
    int column, row, columns, rows; /* cells */
    uint64_t key, hash;
    unsigned layers, holed, cleared; /* the last two are squares */
} entry;

static void count_plane(cursor *in, int columns, int rows, int *out, int methods[4]) {
    int method = read_plane(in, columns, rows, out);
    if (method >= 0)
        methods[method]++;
}

static int cell_index(const scene *map, const entry *patch, int column, int row) {
    return (patch->row + row) * scene_cells(map).columns + patch->column + column;
}

static uint64_t read_samples(cursor *in, const entry *patch, scene *map, int methods[4]) {
    static int values[(SIDE + 1) * (SIDE + 1)];
    static uint16_t strip[17 * (SIDE + 1)];
    int columns = (int)fmin(patch->columns + 1, map->settings.columns - patch->column);
    int rows = (int)fmin(patch->rows + 1, map->settings.rows - patch->row);
    count_plane(in, columns, rows, values, methods);
    uint64_t hash = 0;
    for (int first = 0; first < patch->columns; first += 16) {
        int count = 17 * (patch->rows + 1);
        for (int i = 0; i < count; i++) {
            int row = i / 17 < rows ? i / 17 : rows - 1;
            int column = first + i % 17 < columns ? first + i % 17 : columns - 1;
            strip[i] = (uint16_t)values[row * columns + column];
            map->samples[(patch->row + row) * map->settings.columns + patch->column + column] =
                strip[i];
        }
        hash += XXH3_64bits_withSeed(strip, (size_t)count * sizeof *strip, (uint64_t)first / 16);
    }
    return hash;
}

static uint64_t read_flags(cursor *in, const entry *patch, const scene *map, uint64_t seed,
                           uint8_t *flags) {
    uint64_t squares[16][64] = {{0}}, kept[16][64];
    int unchanged = read_number(in);
    for (int i = 0; i < patch->columns * patch->rows; i++) {
        int column = i % patch->columns, row = i / patch->columns;
        bool flag = row && flags[cell_index(map, patch, column, row - 1)];
        if (unchanged-- == 0) {
            flag = !flag;
            unchanged = read_number(in);
        }
        flags[cell_index(map, patch, column, row)] = flag;
        squares[row / 64 * 4 + column / 64][row % 64] |= (uint64_t)flag << column % 64;
    }
    assert_int_equal(unchanged, 0);
    end_bit_stream(in);
    size_t count = 0;
    for (int i = 0; i < 16; i++) {
        if (seed >> i & 1)
            memcpy(kept[count++], squares[i], sizeof *kept);
    }
    return XXH3_64bits_withSeed(kept, count * sizeof *kept, seed);
}

static uint64_t read_weights(cursor *in, const entry *patch, scene *map, int methods[4]) {
    static int values[SIDE * SIDE], left[SIDE * SIDE];
    static uint8_t in_order[SIDE * SIDE * HOLM_MAX_LAYERS];
    int cells = patch->columns * patch->rows, count = __builtin_popcount(patch->layers), rank = 0;
    for (int i = 0; i < cells; i++)
        left[i] = 255;
    for (int layer = 0; layer < map->settings.layer_count; layer++) {
        if (!(patch->layers >> layer & 1))
            continue;
        if (rank < count - 1)
            count_plane(in, patch->columns, patch->rows, values, methods);
        for (int i = 0; i < cells; i++) {
            int weight = rank < count - 1 ? values[i] : left[i];
            int cell = cell_index(map, patch, i % patch->columns, i / patch->columns);
            left[i] -= weight;
            map->weights[cell * map->settings.layer_count + layer] = in_order[i * count + rank] =
                (uint8_t)weight;
        }
        rank++;
    }
    uint64_t seed = UINT64_C(2) << 32 | patch->layers, hash = 0;
    size_t pitch = (size_t)patch->columns * (size_t)count;
    for (size_t row = 0; row < (size_t)patch->rows; row += 8)
        hash += XXH3_64bits_withSeed(in_order + row * pitch,
                                     (size_t)fmin(8, patch->rows - (int)row) * pitch,
                                     seed + (row << 16));
    return count > 1 ? hash : XXH3_64bits_withSeed("", 0, seed);
}

static entry read_patch(cursor *index, cursor *in, scene *map, uint8_t *cleared, int methods[4]) {
    entry patch = {.key = read_bits(index, 64)};
    patch.column = (int)(patch.key & UINT32_MAX) * SIDE;
    patch.row = (int)(patch.key >> 32) * SIDE;
    patch.columns = (int)fmin(SIDE, scene_cells(map).columns - patch.column);
    patch.rows = (int)fmin(SIDE, scene_cells(map).rows - patch.row);
    size_t size = read_bits(index, 32);
    read_bits(index, 32);
    patch.layers = (unsigned)read_bits(index, 16);
    patch.holed = (unsigned)read_bits(index, 16);
    patch.cleared = (unsigned)read_bits(index, 16);
    patch.hash = read_bits(index, 64);
    assert_int_equal(read_bits(index, 64), XXH3_64bits(in->at, size));
    const uint8_t *end = in->at + size;
    uint64_t hash = read_samples(in, &patch, map, methods);
    if (patch.holed)
        hash += read_flags(in, &patch, map, UINT64_C(1) << 32 | patch.holed, map->holes);
    hash += read_weights(in, &patch, map, methods);
    if (patch.cleared)
        hash += read_flags(in, &patch, map, UINT64_C(3) << 32 | patch.cleared, cleared);
    assert_int_equal(hash, patch.hash);
    assert_ptr_equal(in->at, end);
    return patch;
}

static holm_settings read_settings(cursor *in) {
    holm_settings settings = {.style = (holm_style)read_bits(in, 8)};
    settings.diagonal = (holm_diagonal)read_bits(in, 8);
    settings.has_water = read_bits(in, 8);
    settings.columns = (int32_t)read_bits(in, 32);
    settings.rows = (int32_t)read_bits(in, 32);
    double *numbers[] = {&settings.spacing_x,   &settings.spacing_z,   &settings.origin_x,
                         &settings.origin_z,    &settings.height_step, &settings.height_offset,
                         &settings.water_level, &settings.skirt};
    for (size_t i = 0; i < COUNT_OF(numbers); i++, in->at += 8)
        memcpy(numbers[i], in->at, 8);
    settings.layer_count = (int)read_bits(in, 8);
    for (int i = 0; i < settings.layer_count; i++) {
        settings.layers[i].colour = (uint32_t)read_bits(in, 24);
        memcpy(settings.layers[i].name, in->at + 1, *in->at);
        in->at += 1 + *in->at;
    }
    return settings;
}

static uint64_t hash_layer(const holm_layer *layer, uint64_t hash) {
    uint8_t bytes[9 + UINT8_MAX] = {[8] = (uint8_t)strlen(layer->name)};
    memcpy(bytes, &layer->colour, sizeof layer->colour);
    memcpy(bytes + 9, layer->name, bytes[8]);
    return XXH3_64bits_withSeed(bytes, 9u + bytes[8], hash);
}

/* `name` starts with its length. */
static uint64_t hash_section(const uint8_t *name, const uint8_t *bytes, size_t size) {
    static const struct {
        const char *name;
        size_t record_size;
    } lists[] = {{"holm.zones", 96}, {"holm.obstacles", 80}, {"holm.removed", 32}};
    size_t each = size;
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        if (*name == strlen(lists[i].name) && !memcmp(name + 1, lists[i].name, *name))
            each = lists[i].record_size;
    }
    uint64_t sum = 0;
    for (size_t at = 0; at < size; at += each)
        sum += XXH3_64bits(bytes + at, each);
    return sum;
}

scene read_by_the_book(buffer file, uint8_t *cleared, int methods[4]) {
    assert_memory_equal(file.bytes, "\x89HOLM\r\n\x1a\1\0\0\0", 12);
    cursor header = {file.bytes + 12, 0};
    size_t header_size = read_bits(&header, 32);
    assert_int_equal(read_bits(&header, 64), file.size);
    assert_int_equal(read_bits(&header, 64), XXH3_64bits(file.bytes + 40, header_size));
    assert_int_equal(read_bits(&header, 64), XXH3_64bits(file.bytes, 32));
    cursor body = {header.at + header_size, 0};
    uint64_t content_hash = read_bits(&header, 64), sum = 0;
    const uint8_t *geometry = header.at;
    scene map = plan_scene(read_settings(&header), FLAT, 0, 0);
    memset(map.weights, 0,
           (size_t)map.settings.columns * (size_t)(map.settings.rows * map.settings.layer_count));

    size_t section_count = read_bits(&header, 16);
    cursor sections = header;
    const uint8_t *section_bytes = body.at;
    for (size_t i = 0; i < section_count; i++) {
        body.at += read_bits(&header, 64);
        header.at += 9 + header.at[8];
    }
    unsigned layers = 0;
    for (uint64_t left = read_bits(&header, 32); left > 0; left--) {
        entry patch = read_patch(&header, &body, &map, cleared, methods);
        sum += XXH3_64bits_withSeed(&patch.hash, 8, patch.key);
        layers |= patch.layers;
    }
    uint64_t hash = XXH3_64bits_withSeed(geometry, GEOMETRY_SIZE, sum);
    for (int i = 0; i < map.settings.layer_count; i++)
        hash = layers >> i & 1 ? hash_layer(&map.settings.layers[i], hash) : hash;
    for (size_t i = 0; i < section_count; i++) {
        size_t size = read_bits(&sections, 64);
        hash = XXH3_64bits_withSeed(sections.at, 9u + sections.at[8], hash);
        uint64_t claimed = read_bits(&sections, 64);
        assert_int_equal(claimed, hash_section(sections.at, section_bytes, size));
        sections.at += 1 + *sections.at;
        section_bytes += size;
    }
    assert_ptr_equal(body.at, file.bytes + file.size);
    assert_int_equal(hash, content_hash);
    return map;
}

static void compare_map_patch(cursor *in, int column, int row, const holm_terrain *terrain) {
    static int values[66 * 66];
    static holm_cell cells[66 * 66];
    holm_rect all = holm_describe(terrain).cells,
              part = {column * 64 - !!column, row * 64 - !!row, 0, 0};
    part.columns = (int)fmin(column * 64 + 65, all.columns) - part.column;
    part.rows = (int)fmin(row * 64 + 65, all.rows) - part.row;
    read_plane(in, part.columns, part.rows, values);
    assert_true(holm_read_cells(terrain, part, cells, NULL));
    for (int i = 0; i < part.columns * part.rows; i++)
        assert_int_equal(values[i], cells[i].kind + 256 * cells[i].variant +
                                        4096 * cells[i].has_portal + 8192 * cells[i].is_hole);
}

static void read_values(cursor *in, int side, int *values) {
    for (int at = 0, sum = 0; at < side * side;) {
        int width = (int)read_bits(in, 8);
        for (int i = 0; i < (width > 16 ? width - 16 : 1) * 16; i++, at++) {
            int folded = width > 16 ? 0 : (int)read_bits(in, width);
            sum += folded % 2 ? -(folded + 1) / 2 : folded / 2;
            if (at < side * side)
                values[at] = sum + (at < side ? 0 : values[at - side]);
        }
    }
}

static void compare_tile(cursor *in, int plane, holm_rect tile, const holm_terrain *terrain) {
    int values[17 * 17] = {0},
                    channels = plane == 2 ? holm_describe(terrain).settings.layer_count : 1;
    uint16_t samples[17 * 17];
    uint8_t bytes[16 * 16 * HOLM_MAX_LAYERS];
    assert_true(
        holm_read_samples(terrain, (holm_rect){tile.column, tile.row, 17, 17}, samples, NULL));
    assert_true((plane == 1   ? holm_read_holes
                 : plane == 2 ? holm_read_weights
                              : holm_read_cleared)(terrain, tile, bytes, NULL));
    for (int channel = 0; channel < channels; channel++) {
        read_values(in, plane ? 16 : 17, values);
        for (int i = 0; i < (plane ? 16 * 16 : 17 * 17); i++)
            assert_int_equal(values[i] & (plane ? 255 : 65535),
                             plane ? bytes[i * channels + channel] : samples[i]);
    }
}

static int compare_endless_patch(cursor *in, int column, int row, const holm_terrain *terrain) {
    cursor mask = *in, ends = {in->at + 128, 0};
    int count = 0;
    for (int i = 0; i < 4 * 256; i++)
        count += (int)read_bits(in, 1);
    const uint8_t *start = in->at += (ptrdiff_t)4 * count;
    for (int i = 0; i < 4 * 256; i++) {
        if (!read_bits(&mask, 1))
            continue;
        compare_tile(
            in, i / 256,
            (holm_rect){column * SIDE + i % 16 * 16, row * SIDE + i / 16 % 16 * 16, 16, 16},
            terrain);
        assert_int_equal(in->at - start, read_bits(&ends, 32));
    }
    return count;
}

int compare_by_the_book(buffer file, const holm_terrain *terrain) {
    cursor header = {file.bytes + 48, 0};
    cursor body = {file.bytes + 40 + read_bits(&(cursor){file.bytes + 12, 0}, 32), 0};
    bool is_map = read_settings(&header).style == HOLM_STYLE_CELLS;
    for (int kind = 0, count = is_map ? (int)read_bits(&header, 8) : 0; kind < count; kind++) {
        assert_memory_equal(header.at + 1, holm_material_name(terrain, kind), *header.at);
        header.at += 3 + *header.at;
        header.at += 1 + 3 * *header.at;
    }
    for (uint64_t left = read_bits(&header, 16); left > 0; left--) {
        body.at += read_bits(&header, 64);
        header.at += 9 + header.at[8];
    }
    int compared = 0;
    for (uint64_t left = read_bits(&header, 32); left > 0; left--) {
        int column = (int32_t)read_bits(&header, 32), row = (int32_t)read_bits(&header, 32);
        const uint8_t *end = body.at + read_bits(&header, 32);
        header.at += is_map ? 26 : 34;
        if (is_map)
            compare_map_patch(&body, column, row, terrain);
        compared += is_map ? 1 : compare_endless_patch(&body, column, row, terrain);
        assert_ptr_equal(body.at, end);
    }
    assert_ptr_equal(body.at, file.bytes + file.size);
    return compared;
}
