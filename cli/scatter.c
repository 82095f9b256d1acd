#include "files.h"
#include "output.h"

#include <holm/scatter_file.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static const option OPTIONS[] = {
    {"area", "X0,Z0,X1,Z1", "where, in metres (default: all of a bounded terrain)"},
    {"rules", "FILE", "JSON, in place of the terrain's own rules"},
    {"seed", "N", "in place of the rules' own"},
    {"keep", "OUT.holm", "list nothing, and save the terrain with these as its own rules"},
    {0}};

/* Of the grid. A tile and its border are all that need be in memory. */
enum { TILE_CELLS = 2 * HOLM_PATCH_SIZE, MOST_TILES = 1 << 14 };

typedef struct {
    name_text kinds[HOLM_MAX_SCATTER_RULES * HOLM_MAX_RULE_KINDS];
} printer;

static bool print_objects(void *context, const holm_object *objects, size_t count) {
    const printer *names = context;
    for (const holm_object *each = objects; each < objects + count; each++)
        printf("{\"id\":\"%016" PRIx64 "\",\"kind\":%s,\"point\":[%.17g,%.17g,%.17g],\"yaw\":%.7g,"
               "\"scale\":%.7g,\"radius\":%.7g}\n",
               each->id, names->kinds[each->kind].text, each->point.x, each->point.y, each->point.z,
               each->yaw, each->scale, each->radius);
    return !ferror(stdout);
}

/* Tiles along one axis, which start where patches do. */
typedef struct {
    double low, high, origin, side;
    double first, count;
} tile_axis;

static tile_axis cut_axis(double low, double high, double origin, double spacing,
                          int32_t first_cell, int32_t cells, int32_t tile_cells) {
    tile_axis axis = {fmax(low, origin + first_cell * spacing),
                      fmin(high, origin + (first_cell + cells) * spacing), origin,
                      .side = tile_cells * spacing};
    axis.first = floor((axis.low - origin) / axis.side);
    axis.count =
        axis.low < axis.high ? fmax(ceil((axis.high - origin) / axis.side) - axis.first, 1) : 0;
    return axis;
}

static double border_of(const tile_axis *axis, int index) {
    double line = axis->origin + (axis->first + index) * axis->side;
    return index == 0             ? axis->low
           : index == axis->count ? axis->high
                                  : fmin(fmax(line, axis->low), axis->high);
}

static bool print_tiles(holm_terrain *terrain, const holm_scatter *scatter, const tile_axis *x,
                        const tile_axis *z, holm_error *error) {
    holm_scatter_info info = holm_describe_scatter(scatter);
    printer names;
    for (int i = 0; i < info.kind_count; i++)
        names.kinds[i] = quoted(holm_kind_name(scatter, i));
    for (int i = 0; i < x->count * z->count && !ferror(stdout); i++) {
        int column = i % (int)x->count, row = i / (int)x->count;
        holm_area tile = {border_of(x, column), border_of(z, row), border_of(x, column + 1),
                          border_of(z, row + 1)};
        holm_area needed = {tile.min_x - info.reach, tile.min_z - info.reach,
                            tile.max_x + info.reach, tile.max_z + info.reach};
        if (!holm_load_area(terrain, needed, error) ||
            !holm_visit_objects(scatter, tile, print_objects, &names, error))
            return false;
    }
    return true;
}

static int list_area(const call *given, holm_terrain *terrain, const holm_scatter_rules *rules,
                     holm_area area) {
    holm_info info = holm_describe(terrain);
    const holm_settings *settings = &info.settings;
    int tile_cells = settings->style == HOLM_STYLE_CELLS ? TILE_CELLS / 4 : TILE_CELLS;
    tile_axis x = cut_axis(area.min_x, area.max_x, settings->origin_x, settings->spacing_x,
                           info.cells.column, info.cells.columns, tile_cells);
    tile_axis z = cut_axis(area.min_z, area.max_z, settings->origin_z, settings->spacing_z,
                           info.cells.row, info.cells.rows, tile_cells);
    if (x.count * z.count > MOST_TILES)
        refuse_call(given, "an endless terrain needs an --area of at most 2^32 cells");
    holm_error error;
    holm_scatter *scatter = holm_create_scatter(terrain, rules, &error);
    bool ok = scatter && print_tiles(terrain, scatter, &x, &z, &error);
    holm_destroy_scatter(scatter);
    return ok ? EXIT_SUCCESS : report_failure(&error);
}

static int keep_rules(holm_terrain *terrain, const holm_scatter_rules *rules, const char *path) {
    holm_error error;
    if (!holm_keep_scatter_rules(terrain, rules, &error))
        return report_failure(&error);
    return save_terrain(terrain, path) ? EXIT_SUCCESS : EXIT_FAILURE;
}

static int run(const call *given) {
    const char *path = find_option(given, "rules"), *out = find_option(given, "keep");
    holm_area area = {-INFINITY, -INFINITY, INFINITY, INFINITY};
    uint64_t seed = option_whole(given, "seed", 0, UINT64_MAX, 0);
    if (option_area(given, &area) && out)
        refuse_call(given, "--keep saves all of the terrain, and takes no --area");
    if (out)
        require_ending(given, out, ".holm");
    holm_terrain *terrain = open_streamed(given);
    if (!terrain)
        return EXIT_FAILURE;
    holm_scatter_rules rules;
    holm_error error;
    int status;
    if (path ? holm_read_scatter_rules(path, terrain, &given->host, &rules, &error)
             : holm_scatter_rules_of(terrain, &rules, &error)) {
        rules.seed = find_option(given, "seed") ? seed : rules.seed;
        status = out ? keep_rules(terrain, &rules, out) : list_area(given, terrain, &rules, area);
    } else {
        status = report_failure(&error);
    }
    holm_destroy(terrain);
    return status;
}

const command SCATTER_COMMAND = {.name = "scatter",
                                 .operands = "FILE",
                                 .operand_count = 1,
                                 .summary = "List the trees, rocks and fishing spots of an area",
                                 .details =
                                     "It prints a line of JSON for each: id, kind, point, yaw, "
                                     "scale, and the radius in which it\nblocks paths.\n",
                                 .options = {OPTIONS},
                                 .run = run};
