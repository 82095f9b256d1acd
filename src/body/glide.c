/* Standing and gliding on a cell map, which go by its kinds and not by its slopes. */
#include "base/maths.h"
#include "terrain/cells.h"

holm_answer holm_cell_at(const holm_terrain *terrain, int32_t column, int32_t row,
                         holm_cell_info *info) {
    *info = (holm_cell_info){0};
    if (!is_cell_map(terrain) || !holds(public_cells(terrain), column, row))
        return HOLM_MISS;
    const holm_patch *patch = patch_over(terrain, column << MAP_SHIFT, row << MAP_SHIFT);
    if (!patch->samples)
        return HOLM_NOT_LOADED;
    const holm_settings *map = &terrain->settings;
    uint16_t packed = packed_cell(patch, column, row);
    bool is_sunken = kind_of(terrain, packed)->is_sunken;
    holm_cell_sizes sizes = holm_cell_sizes_of(is_sunken ? map->spacing_x : 0);
    double x = map->origin_x + (column + 0.5) * map->spacing_x,
           z = map->origin_z + (row + 0.5) * map->spacing_z;
    *info = (holm_cell_info){unpack_cell(packed),
                             is_sunken,
                             is_walkable_cell(terrain, packed),
                             {x, map->height_offset - sizes.sunk, z},
                             {x, map->height_offset - sizes.wading, z}};
    return HOLM_HIT;
}

holm_answer holm_standing_height(const holm_terrain *terrain, double x, double z, double *y) {
    holm_answer answer = holm_height(terrain, x, z, y);
    if (answer == HOLM_HIT && is_cell_map(terrain)) {
        holm_cell_sizes sizes = holm_cell_sizes_of(1);
        double level = terrain->settings.height_offset;
        *y = level + (*y - level) * (sizes.wading / sizes.sunk);
    }
    return answer;
}

holm_answer holm_snap_to_cell(const holm_terrain *terrain, int32_t column, int32_t row,
                              holm_point *body) {
    holm_cell_info info;
    holm_answer answer = holm_cell_at(terrain, column, row, &info);
    if (answer == HOLM_HIT)
        *body = info.standing;
    return answer;
}

static bool may_enter(const holm_terrain *terrain, int column, int row) {
    holm_cell_info info;
    return holm_cell_at(terrain, column, row, &info) == HOLM_HIT && info.is_walkable;
}

/* One axis of a line from a body to the middle of its target, in cells. */
typedef struct {
    double from, way;
    int cell, step, target;
} course;

static course make_course(double position, double origin, double cell, int count, int target) {
    double from = (position - origin) / cell, way = target + 0.5 - from;
    return (course){from, way, (int)clamp_double(from, 0, count - 1), way < 0 ? -1 : 1, target};
}

/* The share of the line at which it leaves its cell along this axis. */
static double leaving(const course *axis) {
    return axis->cell == axis->target ? INFINITY
                                      : (axis->cell + (axis->step > 0) - axis->from) / axis->way;
}

/* The share of the line that is free, if that is less than `ahead`; otherwise 1. Through a corner,
 * it needs both cells beside it. */
static double free_share(const holm_terrain *terrain, course x, course z, double ahead) {
    const double squared = x.way * x.way + z.way * z.way, corner = 0x1p-16 / sqrt(squared);
    for (double entered = 0;;) {
        double next = min_double(leaving(&x), leaving(&z));
        if (next > ahead)
            return 1;
        int column = x.cell + (leaving(&x) <= next + corner ? x.step : 0);
        int row = z.cell + (leaving(&z) <= next + corner ? z.step : 0);
        bool is_diagonal = column != x.cell && row != z.cell;
        if (!may_enter(terrain, column, row) ||
            (is_diagonal &&
             !(may_enter(terrain, column, z.cell) && may_enter(terrain, x.cell, row)))) {
            double nearest =
                ((x.cell + 0.5 - x.from) * x.way + (z.cell + 0.5 - z.from) * z.way) / squared;
            return max_double(clamp_double(nearest, entered, next - corner), 0);
        }
        entered = next;
        x.cell = column;
        z.cell = row;
    }
}

holm_glide_state holm_glide(const holm_terrain *terrain, int32_t column, int32_t row, double metres,
                            holm_point *body) {
    const holm_settings *map = &terrain->settings;
    double ground;
    if (!is_cell_map(terrain) || !(metres >= 0) ||
        holm_height(terrain, body->x, body->z, &ground) != HOLM_HIT)
        return HOLM_STOPPED;
    course x = make_course(body->x, map->origin_x, map->spacing_x, map->columns, column);
    course z = make_course(body->z, map->origin_z, map->spacing_z, map->rows, row);
    double length = sqrt(x.way * x.way + z.way * z.way), wanted = metres / map->spacing_x / length;
    const double look_ahead = 2; /* cells: more than one cell's diagonal */
    double limit = free_share(terrain, x, z, min_double(wanted + look_ahead / length, 1));
    bool is_done = !(wanted < limit - 0x1p-30 / length);
    if (is_done && limit == 1) {
        holm_snap_to_cell(terrain, column, row, body);
        return HOLM_ARRIVED;
    }
    body->x += x.way * (is_done ? limit : wanted) * map->spacing_x;
    body->z += z.way * (is_done ? limit : wanted) * map->spacing_z;
    holm_standing_height(terrain, body->x, body->z, &body->y);
    return is_done ? HOLM_STOPPED : HOLM_GLIDING;
}
