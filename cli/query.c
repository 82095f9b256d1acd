#include "files.h"
#include "lines.h"
#include "output.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const option OPTIONS[] = {{"radius", "R", "of the sphere that sweep moves, in metres"}, {0}};

typedef struct {
    const holm_terrain *terrain;
    double radius;
    name_text layer_names[HOLM_MAX_KINDS];
} answerer;

/* Fifteen digits are a hundredth of a micrometre, 10,000 km from the origin. */
#define LENGTH "%.15g"
#define DIRECTION "[%.9g,%.9g,%.9g]"

static unsigned colour_byte(float channel) {
    return (unsigned)lroundf(channel * UINT8_MAX);
}

static void answer_heights(void *context, double (*requests)[MOST_NUMBERS], size_t count) {
    const answerer *from = context;
    holm_point points[MOST_REQUESTS] = {0};
    holm_surface surfaces[MOST_REQUESTS];
    for (size_t i = 0; i < count; i++)
        points[i] = (holm_point){requests[i][0], 0, requests[i][1]};
    holm_surfaces(from->terrain, points, surfaces, count);
    for (const holm_surface *at = surfaces; at < surfaces + count; at++) {
        if (at->answer != HOLM_HIT) {
            puts("{\"y\":null,\"normal\":null,\"material\":null}");
            continue;
        }
        printf("{\"y\":" LENGTH ",\"normal\":" DIRECTION ",\"material\":%d,\"material_name\":%s,"
               "\"colour\":\"%06x\"}\n",
               at->y, at->normal.x, at->normal.y, at->normal.z, at->material,
               from->layer_names[at->material].text,
               colour_byte(at->colour[0]) << 16 | colour_byte(at->colour[1]) << 8 |
                   colour_byte(at->colour[2]));
    }
}

static const holm_ray *to_rays(double (*requests)[MOST_NUMBERS], size_t count, holm_ray *rays) {
    for (size_t i = 0; i < count; i++) {
        const double *at = requests[i];
        rays[i] = (holm_ray){{at[0], at[1], at[2]}, {at[3], at[4], at[5]}};
    }
    return rays;
}

static void print_hit(const holm_hit *hit, bool has_depth) {
    if (hit->answer != HOLM_HIT) {
        puts("{\"hit\":false,\"fraction\":null,\"point\":null,\"normal\":null}");
        return;
    }
    printf("{\"hit\":true,\"fraction\":%.17g,\"point\":[" LENGTH "," LENGTH "," LENGTH "],"
           "\"normal\":" DIRECTION ",\"underside\":%s",
           hit->fraction, hit->point.x, hit->point.y, hit->point.z, hit->normal.x, hit->normal.y,
           hit->normal.z, hit->underside ? "true" : "false");
    if (has_depth)
        printf(",\"depth\":" LENGTH, hit->depth);
    puts("}");
}

static void answer_rays(void *context, double (*requests)[MOST_NUMBERS], size_t count) {
    const answerer *from = context;
    holm_ray rays[MOST_REQUESTS] = {0};
    holm_hit hits[MOST_REQUESTS];
    holm_cast_rays(from->terrain, to_rays(requests, count, rays), hits, count);
    for (size_t i = 0; i < count; i++)
        print_hit(&hits[i], false);
}

static void answer_sweeps(void *context, double (*requests)[MOST_NUMBERS], size_t count) {
    const answerer *from = context;
    holm_capsule spheres[MOST_REQUESTS] = {0};
    holm_point moves[MOST_REQUESTS] = {0};
    holm_hit hits[MOST_REQUESTS];
    for (size_t i = 0; i < count; i++) {
        const double *at = requests[i];
        holm_point centre = {at[0], at[1], at[2]};
        spheres[i] = (holm_capsule){centre, centre, from->radius};
        moves[i] = (holm_point){at[3] - at[0], at[4] - at[1], at[5] - at[2]};
    }
    holm_sweeps(from->terrain, spheres, moves, hits, count);
    for (size_t i = 0; i < count; i++)
        print_hit(&hits[i], true);
}

static void answer_sight(void *context, double (*requests)[MOST_NUMBERS], size_t count) {
    const answerer *from = context;
    holm_ray rays[MOST_REQUESTS] = {0};
    holm_answer answers[MOST_REQUESTS];
    holm_rays_blocked(from->terrain, to_rays(requests, count, rays), answers, count);
    for (size_t i = 0; i < count; i++)
        puts(answers[i] == HOLM_MISS ? "{\"clear\":true}" : "{\"clear\":false}");
}

static request_handler choose_handler(const call *given) {
    const char *kind = given->operands[1], *ends = "x y z x y z";
    if (!strcmp(kind, "sweep") != (find_option(given, "radius") != NULL))
        refuse_call(given, "sweep needs --radius R, and no other query takes it");
    if (!strcmp(kind, "sweep"))
        return (request_handler){6, ends, answer_sweeps, NULL};
    if (!strcmp(kind, "height"))
        return (request_handler){2, "x z", answer_heights, NULL};
    if (!strcmp(kind, "ray"))
        return (request_handler){6, ends, answer_rays, NULL};
    if (!strcmp(kind, "sight"))
        return (request_handler){6, ends, answer_sight, NULL};
    refuse_call(given, "there is no query \"%s\"", kind);
}

static int run(const call *given) {
    request_handler handler = choose_handler(given);
    double radius = 0;
    if (option_numbers(given, "radius", 1, 1, &radius) && !(radius >= 0 && radius < 1e15))
        refuse_call(given, "--radius must be 0 or more, and less than 1e15");
    holm_terrain *terrain = open_terrain(given);
    if (!terrain)
        return EXIT_FAILURE;
    answerer from = {.terrain = terrain, .radius = radius};
    for (int i = 0; holm_material_name(terrain, i); i++)
        from.layer_names[i] = quoted(holm_material_name(terrain, i));
    handler.context = &from;
    bool ok = answer_lines(&handler);
    holm_destroy(terrain);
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
        "  height  x z            y (null where there is no ground), normal, material, colour\n"
        "  ray     x y z x y z    hit, fraction, point, normal, underside\n"
        "  sight   x y z x y z    clear\n"
        "  sweep   x y z x y z    as ray, for a sphere's centre; and depth, if it starts inside\n",
    .options = {OPTIONS},
    .run = run};
