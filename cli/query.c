#include "base/point.h"
#include "ground.h"
#include "lines.h"
#include "output.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const option OPTIONS[] = {{"radius", "R", "of the sphere that sweep moves, in metres"},
                                 {"colour", NULL, "give each height's colour too"},
                                 {0}};

/* Fifteen digits are a hundredth of a micrometre, 10,000 km from the origin. */
#define LENGTH "%.15g"
#define DIRECTION "[%.9g,%.9g,%.9g]"

static unsigned colour_byte(float channel) {
    return (unsigned)lroundf(channel * UINT8_MAX);
}

typedef union {
    holm_surface surfaces[MOST_REQUESTS];
    holm_hit hits[MOST_REQUESTS];
    holm_answer answers[MOST_REQUESTS];
} answer_list;

typedef struct query_kind query_kind;

typedef struct {
    const query_kind *kind;
    ground ground;
    bool has_colour;
    name_text layer_names[HOLM_MAX_KINDS];
    answer_list batch, single;
} answerer;

/* Every request is a line; a height's has no length. There is at least one to ask. */
struct query_kind {
    const char *name, *form;
    int numbers;
    void (*ask)(const ground *from, const holm_ray *lines, size_t count, answer_list *out);
    holm_answer (*answer_at)(const answer_list *list, size_t index);
    void (*print)(const answerer *from, const answer_list *list, size_t index);
};

static void ask_heights(const ground *from, const holm_ray *lines, size_t count, answer_list *out) {
    holm_point points[MOST_REQUESTS];
    size_t i = 0;
    do {
        points[i] = lines[i].from;
    } while (++i < count);
    (find_option(from->given, "colour") ? holm_surfaces : holm_slopes)(from->terrain, points,
                                                                       out->surfaces, count);
}

static void ask_rays(const ground *from, const holm_ray *lines, size_t count, answer_list *out) {
    holm_cast_rays(from->terrain, lines, out->hits, count);
}

static void ask_sight(const ground *from, const holm_ray *lines, size_t count, answer_list *out) {
    holm_rays_blocked(from->terrain, lines, out->answers, count);
}

static void ask_sweeps(const ground *from, const holm_ray *lines, size_t count, answer_list *out) {
    holm_capsule spheres[MOST_REQUESTS];
    holm_point moves[MOST_REQUESTS];
    size_t i = 0;
    do {
        spheres[i] = (holm_capsule){lines[i].from, lines[i].from, from->radius};
        moves[i] = point_sub(lines[i].to, lines[i].from);
    } while (++i < count);
    holm_sweeps(from->terrain, spheres, moves, out->hits, count);
}

static holm_answer surface_answer(const answer_list *list, size_t index) {
    return list->surfaces[index].answer;
}

static holm_answer hit_answer(const answer_list *list, size_t index) {
    return list->hits[index].answer;
}

static holm_answer plain_answer(const answer_list *list, size_t index) {
    return list->answers[index];
}

static void print_height(const answerer *from, const answer_list *list, size_t index) {
    const holm_surface *at = &list->surfaces[index];
    if (at->answer != HOLM_HIT) {
        puts("{\"y\":null,\"normal\":null,\"material\":null}");
        return;
    }
    printf("{\"y\":" LENGTH ",\"normal\":" DIRECTION ",\"material\":%d,\"material_name\":%s", at->y,
           at->normal.x, at->normal.y, at->normal.z, at->material,
           from->layer_names[at->material].text);
    if (from->has_colour)
        printf(",\"colour\":\"%06x\"", colour_byte(at->colour[0]) << 16 |
                                           colour_byte(at->colour[1]) << 8 |
                                           colour_byte(at->colour[2]));
    puts("}");
}

static void print_hit(const answerer *from, const answer_list *list, size_t index) {
    const holm_hit *hit = &list->hits[index];
    if (hit->answer != HOLM_HIT) {
        puts("{\"hit\":false,\"fraction\":null,\"point\":null,\"normal\":null}");
        return;
    }
    printf("{\"hit\":true,\"fraction\":%.17g,\"point\":[" LENGTH "," LENGTH "," LENGTH "],"
           "\"normal\":" DIRECTION ",\"underside\":%s",
           hit->fraction, hit->point.x, hit->point.y, hit->point.z, hit->normal.x, hit->normal.y,
           hit->normal.z, hit->underside ? "true" : "false");
    if (from->kind->ask == ask_sweeps)
        printf(",\"depth\":" LENGTH, hit->depth);
    puts("}");
}

static void print_sight(const answerer *from, const answer_list *list, size_t index) {
    (void)from;
    puts(list->answers[index] == HOLM_MISS ? "{\"clear\":true}" : "{\"clear\":false}");
}

static const query_kind KINDS[] = {
    {"height", "x z", 2, ask_heights, surface_answer, print_height},
    {"ray", "x y z x y z", 6, ask_rays, hit_answer, print_hit},
    {"sight", "x y z x y z", 6, ask_sight, plain_answer, print_sight},
    {"sweep", "x y z x y z", 6, ask_sweeps, hit_answer, print_hit}};

static bool ask_one(void *context, const holm_ray *line) {
    answerer *from = context;
    from->kind->ask(&from->ground, line, 1, &from->single);
    return from->kind->answer_at(&from->single, 0) != HOLM_NOT_LOADED;
}

/* A request that lacked ground is answered as soon as that is loaded, since the next load may take
 * its place. */
static bool answer_requests(void *context, double (*requests)[MOST_NUMBERS], size_t count) {
    answerer *from = context;
    const query_kind *kind = from->kind;
    holm_ray lines[MOST_REQUESTS];
    if (!count)
        return true;
    for (size_t i = 0; i < count; i++) {
        const double *at = requests[i];
        lines[i] = kind->numbers == 2 ? (holm_ray){{at[0], 0, at[1]}, {at[0], 0, at[1]}}
                                      : (holm_ray){{at[0], at[1], at[2]}, {at[3], at[4], at[5]}};
    }
    load_ahead(&from->ground, lines, count);
    kind->ask(&from->ground, lines, count, &from->batch);
    for (size_t i = 0; i < count; i++) {
        if (kind->answer_at(&from->batch, i) != HOLM_NOT_LOADED)
            kind->print(from, &from->batch, i);
        else if (load_to_answer(&from->ground, &lines[i], ask_one, from))
            kind->print(from, &from->single, 0);
        else
            return false;
    }
    return true;
}

static const query_kind *choose_kind(const call *given) {
    const char *name = given->operands[1];
    if (!strcmp(name, "sweep") != (find_option(given, "radius") != NULL))
        refuse_call(given, "sweep needs --radius R, and no other query takes it");
    if (strcmp(name, "height") != 0 && find_option(given, "colour"))
        refuse_call(given, "only height takes --colour");
    for (size_t i = 0; i < COUNT_OF(KINDS); i++) {
        if (!strcmp(name, KINDS[i].name))
            return &KINDS[i];
    }
    refuse_call(given, "there is no query \"%s\"", name);
}

static int run(const call *given) {
    answerer from = {.kind = choose_kind(given), .has_colour = find_option(given, "colour")};
    double radius = 0;
    if (option_numbers(given, "radius", 1, 1, &radius) && !(radius >= 0 && radius < 1e15))
        refuse_call(given, "--radius must be 0 or more, and less than 1e15");
    if (!open_ground(given, radius, &from.ground))
        return EXIT_FAILURE;
    from.ground.reads_one_cell = from.kind->ask == ask_heights && !from.has_colour;
    for (int i = 0; holm_material_name(from.ground.terrain, i); i++)
        from.layer_names[i] = quoted(holm_material_name(from.ground.terrain, i));
    bool ok = answer_lines(
        &(request_handler){from.kind->numbers, from.kind->form, answer_requests, &from});
    holm_destroy(from.ground.terrain);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}

const command QUERY_COMMAND = {
    .name = "query",
    .operands = "FILE QUERY",
    .operand_count = 2,
    .summary = "Answer requests from standard input",
    .details =
        "Each line is a request, with its numbers apart by spaces or commas, and gets one line\n"
        "of JSON.\n\n"
        "  height  x z            y (null where there is no ground), normal, material\n"
        "  ray     x y z x y z    hit, fraction, point, normal, underside\n"
        "  sight   x y z x y z    clear\n"
        "  sweep   x y z x y z    as ray, for a sphere's centre; and depth, if it starts inside\n",
    .options = {OPTIONS},
    .run = run};
