#include "output.h"

#include <jansson.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <time.h>
#include <unistd.h>

const char *const DIAGONAL_NAMES[] = {"main", "anti", "alternating"};

number_text exact(double value) {
    number_text number = {"null"};
    for (int digits = 15; isfinite(value) && digits <= 17; digits++) {
        snprintf(number.text, sizeof number.text, "%.*g", digits, value);
        if (strtod(number.text, NULL) == value)
            break;
    }
    return number;
}

name_text quoted(const char *name) {
    name_text result = {"null"}; /* for a name that is not UTF-8 */
    json_t *string = json_string(name);
    if (string)
        result.text[json_dumpb(string, result.text, sizeof result.text - 1, JSON_ENCODE_ANY)] = 0;
    json_decref(string);
    return result;
}

static double seconds_now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static bool draw_progress(void *context, double done) {
    const double patience = 0.3, between_updates = 0.1; /* seconds */
    progress_line *line = context;
    double now = seconds_now();
    if (now - line->started > patience && now - line->last_shown > between_updates) {
        fprintf(stderr, "\r%s %3.0f%%", line->doing, done * 100);
        line->last_shown = now;
        line->showing = true;
    }
    return true;
}

holm_progress show_progress(progress_line *line, const char *doing) {
    *line = (progress_line){.doing = doing, .started = seconds_now()};
    return (holm_progress){isatty(STDERR_FILENO) ? draw_progress : NULL, line};
}

void clear_progress(progress_line *line) {
    if (line->showing)
        fputs("\r\033[K", stderr);
    line->showing = false;
}

int report_failure(const holm_error *error) {
    bool raisable = error->code == HOLM_ERROR_LIMIT && strstr(error->message, "memory limit");
    fprintf(stderr, "holm: %s%s\n", error->message,
            raisable ? "; --memory-limit MIB raises it" : "");
    return EXIT_FAILURE;
}

holm_terrain *open_terrain(const call *given, const char *path) {
    progress_line line;
    holm_error error;
    holm_open_def def = {.host = given->host, .progress = show_progress(&line, "opening")};
    holm_terrain *terrain = holm_open(path, &def, &error);
    clear_progress(&line);
    if (!terrain)
        report_failure(&error);
    return terrain;
}

bool save_terrain(const holm_terrain *terrain, const char *path) {
    progress_line line;
    holm_error error;
    bool saved = holm_save(terrain, path, &(holm_save_def){show_progress(&line, "saving")}, &error);
    clear_progress(&line);
    if (!saved) {
        report_failure(&error);
        return false;
    }
    holm_info info = holm_describe(terrain);
    const holm_settings *settings = &info.settings;
    printf("%s: %dx%d samples, %g by %g m apart, heights from %g to %g m in steps of %g m\n", path,
           settings->columns, settings->rows, settings->spacing_x, settings->spacing_z,
           info.height_min, info.height_max, settings->height_step);
    return true;
}

void require_holm_ending(const call *given, const char *path) {
    const char *ending = strrchr(path, '.');
    if (!ending || strcasecmp(ending, ".holm") != 0)
        refuse_call(given, "%s: the output's name must end in .holm", path);
}
