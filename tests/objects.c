#include "objects.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool append(void *context, const holm_object *objects, size_t count) {
    object_list *list = context;
    holm_object *grown = realloc(list->all, (list->count + count) * sizeof *objects);
    if (!grown)
        abort();
    memcpy(grown + list->count, objects, count * sizeof *objects);
    *list = (object_list){grown, list->count + count};
    return true;
}

static int by_id(const void *first, const void *second) {
    const holm_object *a = first, *b = second;
    return (a->id > b->id) - (a->id < b->id);
}

bool add_objects(object_list *list, const holm_scatter *scatter, holm_area area) {
    bool ok = holm_visit_objects(scatter, area, append, list, NULL);
    if (list->all)
        qsort(list->all, list->count, sizeof *list->all, by_id);
    return ok;
}

object_list objects_of(const holm_terrain *terrain, const holm_scatter_rules *rules,
                       holm_area area) {
    holm_error error = {0};
    holm_scatter *scatter = holm_create_scatter(terrain, rules, &error);
    object_list list = {malloc(sizeof *list.all), 0}; /* never NULL, so that its end can be found */
    if (!scatter || !add_objects(&list, scatter, area)) {
        fprintf(stderr, "the objects cannot be listed: %s\n", error.message);
        abort();
    }
    holm_destroy_scatter(scatter);
    return list;
}

holm_scatter_rules mixed_rules(double cell, uint64_t seed) {
    return (holm_scatter_rules){
        seed,
        3,
        {[TREE_RULE] = {2,
                        {{"pine", 3, 0.5}, {"oak", 1, 0.75}},
                        0.03 / (cell * cell),
                        2.5 * cell,
                        .clustering = 0.5,
                        .scale = {0.5, 2}},
         [HERB_RULE] = {1, {{.name = "herb"}}, 0.02 / (cell * cell), .yaw = {1, 2}},
         [FISHING_RULE] = {1,
                           {{.name = HOLM_FISHING}},
                           .spacing = 2 * cell,
                           .depth = 2 * cell,
                           .shore = 3 * cell}}};
}

holm_area whole_area(const holm_terrain *terrain) {
    holm_info info = holm_describe(terrain);
    const holm_settings *settings = &info.settings;
    return (holm_area){settings->origin_x, settings->origin_z,
                       settings->origin_x + info.cells.columns * settings->spacing_x,
                       settings->origin_z + info.cells.rows * settings->spacing_z};
}
