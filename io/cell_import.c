#include "cell_import.h"

#include "raster.h"
#include "whole_file.h"

static bool is_tiled(const char *path) {
    return holm_has_ending(path, ".json") || holm_has_ending(path, ".tmj");
}

bool holm_is_cell_import(const char *path, const holm_import_def *def) {
    return def->style == HOLM_STYLE_CELLS || def->legend || holm_has_ending(path, ".cells") ||
           holm_has_ending(path, ".tmx") || is_tiled(path);
}

static bool check_options(const char *path, const holm_import_def *def, holm_error *error) {
    bool has_heights = def->height_low != 0 || def->height_high != 0 || def->height_scale != 0 ||
                       def->void_count || def->no_other_voids || def->fill_voids || def->has_water;
    if (has_heights || def->columns || def->byte_order || def->encoding || def->diagonal ||
        def->weights[0] || def->style == HOLM_STYLE_BLOCKS)
        return FAIL(error, HOLM_ERROR_ARGUMENT,
                    "a cell map takes only --spacing or --width, --origin and --legend");
    if (def->spacing_z != 0 && def->spacing_z != def->spacing_x)
        return FAIL(error, HOLM_ERROR_ARGUMENT,
                    "a cell map's cells are square: give one --spacing");
    return !holm_has_ending(path, ".tmx") ||
           FAIL(error, HOLM_ERROR_FORMAT,
                "this is Tiled's XML; export it from Tiled as JSON (.tmj)");
}

static holm_terrain *read_map(const char *path, const holm_list *text, const cell_legend *legend,
                              holm_cell_map_def map, holm_heap *heap, holm_error *error) {
    if (!is_tiled(path))
        return holm_parse_cell_map(text->items, text->count, &legend->legend, &map, error);
    json_t *json = holm_parse_json(text->items, text->count, error);
    holm_terrain *terrain = json ? holm_read_tiled_map(json, legend, map, heap, error) : NULL;
    json_decref(json);
    return terrain;
}

holm_terrain *holm_import_cells(const char *path, const holm_import_def *def, holm_error *error) {
    holm_heap heap;
    holm_list text = {0};
    cell_legend legend = {.json = NULL};
    if (!holm_heap_init(&heap, &def->host, error))
        return NULL;
    holm_terrain *terrain = NULL;
    bool has_legend = holm_read_legend(def->legend, &heap, &legend, error);
    holm_cell_map_def map = {
        .cell = def->spacing_x, .origin = {def->origin_x, 0, def->origin_z}, .host = def->host};
    if (has_legend && check_options(path, def, error) &&
        holm_read_whole_file(path, &heap, &text, error))
        terrain = read_map(path, &text, &legend, map, &heap, error);
    /* The count of columns is known only now. */
    if (terrain && def->width != 0) {
        map.cell = def->width / holm_describe(terrain).cells.columns;
        holm_destroy(terrain);
        terrain = read_map(path, &text, &legend, map, &heap, error);
    }
    holm_release_list(&text, &heap);
    json_decref(legend.json);
    if (!terrain)
        holm_name_file(error, has_legend ? path : def->legend);
    return terrain;
}
