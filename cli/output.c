#include "output.h"

#include <jansson.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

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
    name_text result = {{0}};
    json_t *string = json_string(name);
    json_dumpb(string, result.text, sizeof result.text - 1, JSON_ENCODE_ANY);
    json_decref(string);
    return result;
}

int report_failure(const holm_error *error) {
    bool raisable = error->code == HOLM_ERROR_MEMORY_LIMIT;
    fprintf(stderr, "holm: %s%s\n", error->message,
            raisable ? "; --memory-limit MIB raises it" : "");
    return EXIT_FAILURE;
}

holm_terrain *open_terrain(const call *given, const char *path) {
    progress_line line;
    holm_error error;
    holm_open_def def = {.host = given->host, .progress = begin_progress(&line, "opening")};
    holm_terrain *terrain = holm_open(path, &def, &error);
    end_progress(&line);
    if (!terrain)
        report_failure(&error);
    return terrain;
}

bool save_terrain(const holm_terrain *terrain, const char *path) {
    progress_line line;
    holm_error error;
    bool saved =
        holm_save(terrain, path, &(holm_save_def){begin_progress(&line, "saving")}, &error);
    end_progress(&line);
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
