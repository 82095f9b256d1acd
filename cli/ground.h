/* A terrain that loads what each request needs, and no more. */
#ifndef HOLM_CLI_GROUND_H
#define HOLM_CLI_GROUND_H

#include "command.h"

typedef struct {
    const call *given;
    holm_terrain *terrain; /* a load may replace it with the whole of the same terrain */
    holm_info info;
    double radius;       /* of what moves along a request's line */
    bool reads_one_cell; /* each request, unless it is on the rim of a hole or a block */
    bool has_tried_whole;
    uint64_t computed; /* the cache's count, when loading ahead was last tried */
} ground;

/* Puts a request along a line to the terrain. False if the answer is HOLM_NOT_LOADED. */
typedef bool line_asker(void *context, const holm_ray *line);

/* Before some requests, at least one. It only saves time, and changes no answer. */
void load_ahead(ground *from, const holm_ray *lines, size_t count);

/* These print why they failed. */
bool open_ground(const call *given, double radius, ground *from);
/* After it succeeds, the last question was the line itself, and was answered. */
bool load_to_answer(ground *from, const holm_ray *line, line_asker *ask, void *context);

#endif
