#include "path.h"

#include "files.h"
#include "lines.h"
#include "output.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const option OPTIONS[] = {
    {"max-slope", "S", "the steepest rise over run; by default the biome's, or 0.8"},
    {"max-step", "M", "the highest step between blocks; by default one block"},
    {"max-depth", "M", "the deepest water; by default 0.5, and a cell map's kinds decide"},
    {"radius", "R", "metres to keep from all that blocks"},
    {"avoid", "MATERIAL", "a layer or a kind not to enter, by name or number; may be repeated"},
    {"allow", "MATERIAL", "a kind to enter though it blocks walking; may be repeated"},
    {"cost", "MATERIAL=C", "the cost of a metre on it, in place of 1; may be repeated"},
    {"avoid-objects", NULL, "go round the terrain's scattered trees and rocks"},
    {"cell-span", "N", "the terrain's cells along a navigation cell"},
    {"search-radius", "M", "how far to look from the start; on endless terrain, 512 cells"},
    {"goal-distance", "M", "how far a blocked goal may move to a free cell"},
    {"max-length", "M", "cut each path after this many metres"},
    {"smooth", NULL, "give straight runs, in place of a point in each cell"},
    {0}};

/* Fifteen digits are a hundredth of a micrometre, 10,000 km from the origin. */
#define LENGTH "%.15g"

static double option_metres(const call *given, const char *name) {
    double value = 0;
    if (option_numbers(given, name, 1, 1, &value) && value < 0)
        refuse_call(given, "--%s must be 0 or more", name);
    return value;
}

/* Here 0 means none, which a def spells as less than 0. */
static double option_limit(const call *given, const char *name) {
    double value = option_metres(given, name);
    return value == 0 && find_option(given, name) ? -1 : value;
}

/* A name comes before a number that is spelt the same. */
static int find_material(const call *given, const holm_terrain *terrain, const char *text,
                         size_t length) {
    int found = -1;
    const char *name;
    for (int i = 0; (name = holm_material_name(terrain, i)) != NULL; i++) {
        if (strlen(name) == length && !strncmp(name, text, length))
            return i;
        number_text number = exact(i);
        found = strlen(number.text) == length && !strncmp(number.text, text, length) ? i : found;
    }
    if (found < 0)
        refuse_call(given, "the terrain has no material \"%.*s\"; holm info lists them",
                    (int)length, text);
    return found;
}

static uint64_t named_materials(const call *given, const holm_terrain *terrain, const char *name) {
    uint64_t materials = 0;
    const char *text;
    for (int n = 0; (text = nth_option(given, name, n)) != NULL; n++)
        materials |= UINT64_C(1) << find_material(given, terrain, text, strlen(text));
    return materials;
}

static void read_materials(const call *given, const holm_terrain *terrain,
                           holm_navigator_def *def) {
    const holm_cell_table *table = holm_cell_table_of(terrain);
    for (int i = 0; holm_material_name(terrain, i); i++)
        def->kinds |= (uint64_t)(!table || !table->kinds[i].blocks_walking) << i;
    def->kinds |= named_materials(given, terrain, "allow");
    def->kinds &= ~named_materials(given, terrain, "avoid");
    if (!def->kinds && find_option(given, "avoid"))
        refuse_call(given, "--avoid leaves nothing to walk on");
    const char *text;
    for (int n = 0; (text = nth_option(given, "cost", n)) != NULL; n++) {
        const char *equals = strrchr(text, '=');
        if (!equals)
            refuse_call(given, "--cost takes a material and its cost, such as dirt=0.5");
        double *cost = &def->costs[find_material(given, terrain, text, (size_t)(equals - text))];
        parse_numbers(given, "cost", equals + 1, 1, 1, cost);
        if (*cost <= 0)
            refuse_call(given, "--cost must be more than 0");
    }
}

/* Each try starts the search again, so the ground loaded round a miss grows with their number. */
static bool load_round(holm_terrain *terrain, holm_area area, unsigned tries, holm_error *error) {
    const double most = 8, growth = fmin(tries / 2.0, most);
    double x = (area.max_x - area.min_x) * growth, z = (area.max_z - area.min_z) * growth;
    holm_area wider = {area.min_x - x, area.min_z - z, area.max_x + x, area.max_z + z};
    return holm_load_area(terrain, wider, NULL) || holm_load_area(terrain, area, error);
}

static bool is_same_area(holm_area a, holm_area b) {
    return a.min_x == b.min_x && a.min_z == b.min_z && a.max_x == b.max_x && a.max_z == b.max_z;
}

bool load_and_find(pathfinder *self, holm_path *path, holm_error *error) {
    enum { PATIENCE = 16 };
    holm_area earlier = {0}; /* a miss that is remembered for twice as long each time */
    for (unsigned tries = 0; !holm_find_path(self->search, &self->request, path, error); tries++) {
        holm_area missing = holm_missing_ground(self->search);
        if (error->code != HOLM_ERROR_NOT_LOADED)
            return false;
        if (tries > PATIENCE && is_same_area(missing, earlier)) {
            snprintf(error->message, sizeof error->message,
                     "the ground under the path does not fit in memory; raise --memory-limit");
            return false;
        }
        earlier = tries & (tries - 1) ? earlier : missing;
        if (!load_round(self->terrain, missing, tries, error))
            return false;
    }
    return true;
}

static void print_path(const holm_path *path) {
    static const char *const statuses[] = {"none", "partial", "complete"};
    static const char *const shortfalls[] = {"null", "\"goal_moved\"", "\"unreachable\"",
                                             "\"cut\""};
    printf("{\"status\":\"%s\",\"shortfall\":%s,\"length\":" LENGTH ",\"cost\":" LENGTH
           ",\"points\":[",
           statuses[path->status], shortfalls[path->shortfall], path->length, path->cost);
    for (size_t i = 0; i < path->count; i++)
        printf("%s[" LENGTH "," LENGTH "," LENGTH "]", i ? "," : "", path->points[i].x,
               path->points[i].y, path->points[i].z);
    puts("]}");
}

static bool answer_paths(void *context, double (*requests)[MOST_NUMBERS], size_t count) {
    pathfinder *self = context;
    for (size_t i = 0; i < count; i++) {
        holm_path path;
        holm_error error;
        self->request.from = (holm_point){requests[i][0], 0, requests[i][1]};
        self->request.to = (holm_point){requests[i][2], 0, requests[i][3]};
        if (!load_and_find(self, &path, &error)) {
            report_failure(&error);
            return false;
        }
        print_path(&path);
    }
    return true;
}

static int answer_with(pathfinder *self, const holm_navigator_def *def) {
    holm_error error;
    holm_navigator *navigator = holm_create_navigator(self->terrain, def, &error);
    int status;
    if (!navigator || !(self->search = holm_create_search(navigator, &error)))
        status = report_failure(&error);
    else
        status = answer_lines(&(request_handler){4, "x z x z", answer_paths, self}) ? EXIT_SUCCESS
                                                                                    : EXIT_FAILURE;
    holm_destroy_search(self->search);
    holm_destroy_navigator(navigator);
    return !navigator && error.code == HOLM_ERROR_LIMIT ? EXIT_WRONG_CALL : status;
}

static int run(const call *given) {
    holm_navigator_def def = {.max_slope = option_limit(given, "max-slope"),
                              .max_step = option_limit(given, "max-step"),
                              .max_depth = option_limit(given, "max-depth"),
                              .radius = option_metres(given, "radius"),
                              .cell_span =
                                  (int)option_whole(given, "cell-span", 1, HOLM_MAX_CELL_SPAN, 1)};
    pathfinder self = {.request = {.goal_distance = option_metres(given, "goal-distance"),
                                   .is_smoothed = find_option(given, "smooth") != NULL}};
    option_positive(given, "search-radius", &def.search_radius);
    option_positive(given, "max-length", &self.request.max_length);
    if (!(self.terrain = open_streamed(given)))
        return EXIT_FAILURE;
    read_materials(given, self.terrain, &def);
    holm_error error;
    bool avoids_objects = find_option(given, "avoid-objects") != NULL;
    holm_scatter *scatter = avoids_objects ? holm_create_scatter(self.terrain, NULL, &error) : NULL;
    def.scatter = scatter;
    int status = avoids_objects && !scatter ? report_failure(&error) : answer_with(&self, &def);
    holm_destroy_scatter(scatter);
    holm_destroy(self.terrain);
    return status;
}

const command PATH_COMMAND = {
    .name = "path",
    .operands = "FILE",
    .operand_count = 1,
    .summary = "Find shortest paths for requests from standard input",
    .details =
        "Each line is x z x z, a start and a goal apart by spaces or commas, and gets one line\n"
        "of JSON:\n\n"
        "  status     complete; partial, if it stops short of the goal; or none, if the start\n"
        "             is not walkable\n"
        "  shortfall  why it is partial: goal_moved, unreachable or cut; otherwise null\n"
        "  length     on the map, in metres\n"
        "  cost       the length, with each metre at its --cost\n"
        "  points     the centres of its cells, at standing height\n",
    .options = {OPTIONS},
    .run = run};
