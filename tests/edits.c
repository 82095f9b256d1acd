#include "edits.h"

#include "edit/objects.h"
#include "terrain/sections.h"

#include <stdlib.h>

static double random_place(rng *random, double origin, double spacing, int cells) {
    int borders[] = {0, cells, cells / 256 * 256};
    double near = random_below(random, 2) ? borders[random_below(random, 3)]
                                          : random_between(random, 0, cells);
    return origin + (near + random_between(random, -3, 3)) * spacing;
}

holm_brush random_brush(const holm_terrain *terrain, rng *random) {
    static const float pixels[] = {0, 1, 0.5f, -1, 0.25f, 2};
    holm_info info = holm_describe(terrain);
    const holm_settings *map = &info.settings;
    holm_brush brush = {.kind = (holm_brush_kind)random_below(random, HOLM_ALLOW_GROWTH + 1),
                        .stamp = {pixels, 3, 2}};
    brush.x = random_place(random, map->origin_x, map->spacing_x, info.cells.columns);
    brush.z = random_place(random, map->origin_z, map->spacing_z, info.cells.rows);
    brush.radius =
        random_between(random, 0.4, random_below(random, 12) ? 20 : 400) * map->spacing_x;
    brush.is_square = random_below(random, 2);
    brush.forward_x = random_below(random, 3);
    brush.forward_z = random_below(random, 3) - 1;
    brush.falloff = (holm_falloff)random_below(random, 3);
    brush.core = random_below(random, 3) / 2.0;
    brush.amount = random_between(random, -1, 1) * map->height_step;
    brush.amount *= random_below(random, 8) ? 900 : 90000;
    brush.strength = random_below(random, 4) / 3.0;
    brush.height = random_between(random, info.height_min - 1, info.height_max + 1);
    brush.layer = random_below(random, map->layer_count);
    brush.seed = (uint32_t)next_random(random);
    return brush;
}

static bool lay_random_road(holm_editor *editor, const holm_terrain *terrain, rng *random,
                            holm_edit_result *result, holm_error *error) {
    holm_point points[4];
    holm_brush at;
    for (size_t i = 0; i < COUNT_OF(points); i++) {
        at = random_brush(terrain, random);
        points[i] = (holm_point){at.x, at.height, at.z};
    }
    holm_road road = {(holm_road_kind)(at.seed % 2),
                      points,
                      2 + at.seed / 2 % 3,
                      at.is_square,
                      at.radius / 16,
                      .is_painted = at.core > 0,
                      .layer = at.layer};
    return holm_lay_road(editor, &road, result, error);
}

static bool make_random_stroke(holm_editor *editor, const holm_terrain *terrain, rng *random,
                               holm_edit_result *result, holm_error *error) {
    holm_brush held = random_brush(terrain, random), other = random_brush(terrain, random);
    bool ok = true;
    for (int frame = 0; ok && frame < 3; frame++) {
        held.x += held.radius / 5;
        ok = holm_hold_brush(editor, &held, 0.1, result, error);
    }
    if (ok && holm_apply_brush(editor, &other, result, error) &&
        holm_end_stroke(editor, result, error))
        return true;
    holm_cancel_stroke(editor, NULL, NULL);
    return false;
}

static holm_cell random_cell(rng *random) {
    int kind = random_below(random, 2) ? HOLM_WATER : random_below(random, HOLM_PORTAL + 1);
    int extra = random_below(random, 40);
    return (holm_cell){(uint8_t)kind, HOLM_ANY_VARIANT, extra == 0, extra == 1};
}

holm_terrain *random_cell_map(int number, const holm_host *host) {
    static const int sizes[][2] = {{1, 1}, {64, 3}, {65, 66}, {2, 130}, {129, 65}};
    static holm_cell cells[129 * 66];
    rng random = {(uint64_t)number};
    for (size_t i = 0; i < COUNT_OF(cells); i++)
        cells[i] = random_cell(&random);
    const int *size = sizes[(size_t)number % COUNT_OF(sizes)];
    return holm_create_cell_map(
        &(holm_cell_map_def){size[0], size[1], number % 2 ? 0.5 : 2, .cells = cells,
                             .host = host ? *host : (holm_host){.memory_limit = 0}},
        NULL);
}

static int random_line(rng *random, int cells) {
    int near_border = random_below(random, 3) * 64 + random_below(random, 4) - 2;
    return near_border >= 0 && near_border < cells ? near_border : random_below(random, cells);
}

static bool edit_cells(holm_editor *editor, const holm_terrain *terrain, rng *random,
                       holm_edit_result *result, holm_error *error) {
    holm_rect all = holm_describe(terrain).cells,
              rect = {random_line(random, all.columns), 0, 1, 1};
    rect.row = random_line(random, all.rows);
    rect.columns += rect.column + 1 < all.columns && random_below(random, 2);
    holm_cell cells[2];
    for (int i = 0; i < 2; i++)
        cells[i] = random_cell(random);
    if (random_below(random, 4))
        return holm_set_cells(editor, rect, cells, result, error);
    holm_brush brush = random_brush(terrain, random);
    brush.kind = (holm_brush_kind)(HOLM_PAINT + brush.seed % 3);
    brush.layer = cells[1].kind;
    brush.radius /= 8;
    return holm_hold_brush(editor, &brush, 0.1, result, error) &&
           holm_set_cells(editor, rect, cells, result, error) &&
           holm_end_stroke(editor, result, error);
}

static holm_obstacle random_obstacle(const holm_terrain *terrain, rng *random,
                                     const uint8_t *mask) {
    holm_info info = holm_describe(terrain);
    holm_obstacle out = {next_random(random), .mask = mask, .cells = {0, 0, 20, 3}};
    out.shape = (holm_obstacle_shape)random_below(random, HOLM_OBSTACLE_FENCE + 1);
    out.cells.column = random_below(random, info.cells.columns);
    out.cells.row = random_below(random, info.cells.rows);
    out.x = info.settings.origin_x + (out.cells.column + 0.5) * info.settings.spacing_x;
    out.z = info.settings.origin_z + (out.cells.row + 0.5) * info.settings.spacing_z;
    out.width = out.radius = random_between(random, 0.1, 9) * info.settings.spacing_x;
    out.length = random_between(random, 0.1, 200) * info.settings.spacing_x;
    out.forward_x = random_below(random, 3);
    out.forward_z = random_below(random, 3) - 1;
    out.end_x = out.x + out.width;
    out.end_z = out.z - out.width;
    return out;
}

bool random_marks(holm_editor *editor, const holm_terrain *terrain, rng *random,
                  holm_edit_result *result, holm_error *error) {
    enum { MOST = 4 };
    static const uint8_t mask[20 * 3] = {1, 0, 1, [38] = 1, [45] = 1};
    int choice = random_below(random, 6);
    size_t count = 1 + (size_t)random_below(random, MOST);
    holm_obstacle obstacles[MOST];
    object_entry objects[MOST];
    uint64_t ids[MOST];
    size_t there = holm_list_obstacles(terrain, NULL, obstacles, MOST);
    if (choice == 0 && there >= count) {
        for (size_t i = 0; i < count; i++)
            ids[i] = obstacles[i].id;
        return holm_remove_obstacles(editor, ids, count, result, error);
    }
    for (size_t i = 0; i < count; i++) {
        obstacles[i] = random_obstacle(terrain, random, mask);
        /* Few, so that some of those that are restored had been removed. */
        objects[i] = (object_entry){obstacles[i].id % 3, obstacles[i].cells.column % 2, 0};
    }
    return choice < 3 ? holm_add_obstacles(editor, obstacles, count, result, error)
                      : holm_mark_objects(editor, objects, count, choice < 5, result, error);
}

bool random_edit(holm_editor *editor, const holm_terrain *terrain, rng *random,
                 holm_edit_result *result, holm_error *error) {
    if (!random_below(random, 5))
        return random_marks(editor, terrain, random, result, error);
    if (holm_cell_table_of(terrain))
        return edit_cells(editor, terrain, random, result, error);
    int choice = random_below(random, 24);
    if (choice < 3)
        return lay_random_road(editor, terrain, random, result, error);
    if (choice < 7)
        return make_random_stroke(editor, terrain, random, result, error);
    holm_brush brush = random_brush(terrain, random);
    double far = holm_describe(terrain).settings.height_step * random_between(random, -4e4, 4e4);
    return choice == 7 ? holm_rerange(editor, brush.height + far, brush.height + far, result, error)
                       : holm_apply_brush(editor, &brush, result, error);
}

void copy_sections(holm_terrain *to, const holm_terrain *from) {
    const char *name;
    for (int i = 0; (name = holm_section_name(from, i)); i++) {
        size_t size;
        const void *bytes = holm_section(from, name, &size);
        holm_put_section(to, name, bytes, size, NULL);
    }
}

scene rebuilt_scene(const holm_terrain *terrain) {
    holm_info info = holm_describe(terrain);
    scene map = plan_scene(info.settings, FLAT, 0, 0);
    holm_read_samples(terrain, (holm_rect){0, 0, info.settings.columns, info.settings.rows},
                      map.samples, NULL);
    holm_read_holes(terrain, info.cells, map.holes, NULL);
    holm_read_weights(terrain, info.cells, map.weights, NULL);
    build_scene(&map, NULL);
    uint8_t *cleared = malloc(area_of(info.cells));
    holm_read_cleared(terrain, info.cells, cleared, NULL);
    holm_write_cleared(map.terrain, info.cells, cleared, NULL);
    free(cleared);
    copy_sections(map.terrain, terrain);
    return map;
}
