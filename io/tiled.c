/* A cell map from Tiled's JSON. Its visible tile layers are laid down from the bottom up, and a
 * place with no tile is a hole. */
#include "base/list.h"
#include "cell_import.h"
#include "terrain/rect.h"

#include <string.h>
#include <zlib.h>

/* The top four bits of a tile's number flip and turn it. */
enum { TILE_NUMBER_BITS = 0x0fffffff };

typedef struct {
    json_t *map;
    holm_heap *heap;
    holm_rect bounds;
    holm_cell *cells; /* NULL while the bounds are being found */
    holm_list table, numbers, bytes;
    holm_error *error;
} tiled_map;

typedef struct {
    double x, y;
} layer_offset;

static const char *text_of(const json_t *object, const char *name) {
    const char *text = json_string_value(json_object_get(object, name));
    return text ? text : "";
}

static double number_of(const json_t *object, const char *name) {
    return json_real_value(json_object_get(object, name));
}

static bool lay_tile(tiled_map *work, uint32_t number, int column, int row) {
    const tile_meaning *meaning = holm_meaning_of_tile(&work->table, number);
    if (!meaning)
        return FAIL(work->error, HOLM_ERROR_FORMAT,
                    "column %d, row %d: tile %lu is not in the legend; give --legend a file with "
                    "{\"tiles\": {\"%lu\": \"grass\"}}",
                    column, row, (unsigned long)number, (unsigned long)number);
    holm_cell *cell = &work->cells[index_in(work->bounds, column, row)], under = *cell;
    *cell = meaning->has_kind ? meaning->cell : under;
    cell->has_portal = under.has_portal || meaning->cell.has_portal;
    cell->is_hole |= meaning->cell.is_hole;
    return true;
}

/* Skips what is not of its alphabet. Gives the count of bytes. */
static size_t decode_base64(const char *text, uint8_t *out) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    size_t count = 0;
    for (unsigned waiting = 0, bits = 0; *text; text++) {
        const char *digit = strchr(digits, *text);
        waiting = digit ? waiting << 6 | (unsigned)(digit - digits) : waiting;
        if (digit && (bits += 6) >= 8)
            out[count++] = (uint8_t)(waiting >> (bits -= 8));
    }
    return count;
}

static bool unpack_numbers(tiled_map *work, const char *text, const char *compression,
                           uint32_t *numbers, size_t size) {
    if (*compression && strcmp(compression, "zlib") != 0 && strcmp(compression, "gzip") != 0)
        return FAIL(
            work->error, HOLM_ERROR_FORMAT,
            "%.20s compression is not read; in Tiled, set the map's Tile Layer Format to CSV",
            compression);
    uint8_t *bytes = holm_reserve(&work->bytes, work->heap, 1, strlen(text), work->error);
    if (!bytes)
        return false;
    size_t count = decode_base64(text, bytes);
    z_stream stream = {bytes, (uInt)count, .next_out = (Bytef *)numbers, .avail_out = (uInt)size};
    enum { EITHER_HEADER = 32 };
    bool ok = *compression ? inflateInit2(&stream, MAX_WBITS + EITHER_HEADER) == Z_OK &&
                                 inflate(&stream, Z_FINISH) == Z_STREAM_END && !stream.avail_out
                           : count == size && memcpy(numbers, bytes, size);
    inflateEnd(&stream);
    return ok ||
           FAIL(work->error, HOLM_ERROR_FORMAT, "its data is damaged, or does not fit its size");
}

static bool list_numbers(tiled_map *work, const json_t *data, uint32_t *numbers, size_t count) {
    bool ok = json_array_size(data) == count;
    for (size_t i = 0; ok && i < count; i++) {
        double number = json_real_value(json_array_get(data, i));
        ok = json_is_real(json_array_get(data, i)) && number >= 0 && number <= UINT32_MAX;
        numbers[i] = ok ? (uint32_t)number : 0;
    }
    return ok || FAIL(work->error, HOLM_ERROR_FORMAT, "its data is not %zu tile numbers", count);
}

/* A layer, or one chunk of an infinite map's. */
static bool take_tiles(tiled_map *work, const json_t *layer, const json_t *part,
                       layer_offset tiles) {
    const double farthest = 1e9;
    double x = number_of(part, "x") + tiles.x, y = number_of(part, "y") + tiles.y;
    double width = number_of(part, "width"), height = number_of(part, "height");
    if (!(width >= 1 && height >= 1 && fabs(x) + fabs(y) < farthest &&
          width + height < farthest / 100))
        return FAIL(work->error, HOLM_ERROR_FORMAT, "its place or size is impossible");
    holm_rect rect = {(int32_t)x, (int32_t)y, (int32_t)width, (int32_t)height};
    if (!work->cells) {
        work->bounds = holm_enclose(work->bounds, rect);
        return max_int(work->bounds.columns, work->bounds.rows) <= HOLM_MAX_MAP_SIDE ||
               FAIL(work->error, HOLM_ERROR_LIMIT, "a cell map has at most %d cells a side",
                    HOLM_MAX_MAP_SIDE);
    }
    const json_t *data = json_object_get(part, "data");
    uint32_t *numbers =
        holm_reserve(&work->numbers, work->heap, sizeof *numbers, area_of(rect), work->error);
    bool ok = numbers &&
              (json_is_string(data)
                   ? unpack_numbers(work, json_string_value(data), text_of(layer, "compression"),
                                    numbers, area_of(rect) * sizeof *numbers)
                   : list_numbers(work, data, numbers, area_of(rect)));
    for (int row = rect.row; ok && row < rect.row + rect.rows; row++) {
        for (int column = rect.column; ok && column < rect.column + rect.columns; column++) {
            uint32_t number = *numbers++ & TILE_NUMBER_BITS;
            ok = !number || lay_tile(work, number, column, row);
        }
    }
    return ok;
}

static bool take_tile_layer(tiled_map *work, const json_t *layer, layer_offset pixels) {
    layer_offset tiles = {pixels.x != 0 ? pixels.x / number_of(work->map, "tilewidth") : 0,
                          pixels.y != 0 ? pixels.y / number_of(work->map, "tileheight") : 0};
    if (!strcmp(text_of(work->map, "orientation"), "isometric"))
        tiles = (layer_offset){tiles.y + tiles.x, tiles.y - tiles.x};
    if (tiles.x != floor(tiles.x) || tiles.y != floor(tiles.y))
        return FAIL(
            work->error, HOLM_ERROR_FORMAT,
            "its offset of %g, %g pixels is not whole tiles; change it in Tiled, or hide the layer",
            pixels.x, pixels.y);
    size_t i;
    json_t *chunks = json_object_get(layer, "chunks"), *chunk;
    bool ok = chunks || take_tiles(work, layer, layer, tiles);
    json_array_foreach(chunks, i, chunk) ok = ok && take_tiles(work, layer, chunk, tiles);
    return ok;
}

/* A group's offset, in pixels, adds to its layers'. */
static bool take_layers(tiled_map *work, const json_t *group, layer_offset outer) {
    size_t i;
    json_t *layer;
    json_array_foreach(json_object_get(group, "layers"), i, layer) {
        if (json_is_false(json_object_get(layer, "visible")))
            continue;
        layer_offset pixels = {outer.x + number_of(layer, "offsetx"),
                               outer.y + number_of(layer, "offsety")};
        bool ok = strcmp(text_of(layer, "type"), "tilelayer") != 0
                      ? take_layers(work, layer, pixels)
                      : take_tile_layer(work, layer, pixels);
        if (!ok)
            return holm_name_place(work->error, "layer \"%.40s\"", text_of(layer, "name"));
    }
    return true;
}

static bool measure_map(tiled_map *work) {
    const char *orientation = text_of(work->map, "orientation");
    if (!json_is_array(json_object_get(work->map, "layers")))
        return FAIL(work->error, HOLM_ERROR_FORMAT,
                    "this JSON is not a map from Tiled: it has no layers");
    if (!strcmp(orientation, "staggered") || !strcmp(orientation, "hexagonal"))
        return FAIL(work->error, HOLM_ERROR_FORMAT, "a %s map is not a grid of squares",
                    orientation);
    return take_layers(work, work->map, (layer_offset){0}) &&
           (area_of(work->bounds) ||
            FAIL(work->error, HOLM_ERROR_FORMAT, "it has no visible tile layer"));
}

holm_terrain *holm_read_tiled_map(json_t *json, const cell_legend *legend, holm_cell_map_def def,
                                  holm_heap *heap, holm_error *error) {
    tiled_map work = {json, heap, .error = error};
    if (!measure_map(&work))
        return NULL;
    size_t count = area_of(work.bounds);
    def.cells = work.cells = holm_allocate(heap, count * sizeof *work.cells, error);
    for (size_t i = 0; work.cells && i < count; i++)
        work.cells[i] = (holm_cell){.is_hole = true};
    def.columns = work.bounds.columns;
    def.rows = work.bounds.rows;
    def.table = &legend->legend.table;
    double cell = def.cell != 0 ? def.cell : 1;
    def.origin.x += work.bounds.column * cell;
    def.origin.z += work.bounds.row * cell;
    bool ok = work.cells && holm_make_tile_table(legend, json, heap, &work.table, error) &&
              take_layers(&work, json, (layer_offset){0});
    holm_terrain *terrain = ok ? holm_create_cell_map(&def, error) : NULL;
    holm_release(heap, work.cells, count * sizeof *work.cells);
    holm_release_list(&work.table, heap);
    holm_release_list(&work.numbers, heap);
    holm_release_list(&work.bytes, heap);
    return terrain;
}
