#include "files.h"

#include "output.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

const option PAINT_OPTIONS[] = {{"paint", NULL, "give it sand, stone and snow by height and slope"},
                                {0}};

const char *shown_name(const char *file) {
    return holm_is_url(file) ? "the download" : file;
}

static holm_terrain *open_operand(const call *given, holm_open_def def, holm_error *error) {
    const char *file = given->operands[0];
    progress_line line;
    def.host = given->host;
    def.progress = begin_progress(&line, holm_is_url(file) ? "downloading" : "opening");
    holm_terrain *terrain = holm_is_url(file) ? holm_open_url(file, &def, &given->http, error)
                                              : holm_open(file, &def, error);
    end_progress(&line);
    return terrain;
}

holm_terrain *try_to_open(const call *given, holm_error *error) {
    holm_area area;
    return open_operand(given, (holm_open_def){.area = option_area(given, &area) ? &area : NULL},
                        error);
}

holm_terrain *open_as(const call *given, holm_open_def def) {
    holm_error error;
    holm_terrain *terrain = open_operand(given, def, &error);
    if (!terrain)
        report_failure(&error);
    return terrain;
}

holm_terrain *open_terrain(const call *given) {
    holm_area area;
    return open_as(given, (holm_open_def){.area = option_area(given, &area) ? &area : NULL});
}

holm_terrain *open_streamed(const call *given) {
    return open_as(given, (holm_open_def){.cache = &(holm_cache_def){0}});
}

bool paint_terrain(holm_terrain *terrain) {
    holm_error error;
    return holm_paint(terrain, NULL, &error) || !report_failure(&error);
}

bool paint_if_asked(const call *given, holm_terrain *terrain) {
    return !find_option(given, "paint") || paint_terrain(terrain);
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
    printf("%s: %dx%d %s, %g by %g m apart, heights from %g to %g m in steps of %g m\n", path,
           settings->columns, settings->rows, SAMPLE_NAMES[settings->style], settings->spacing_x,
           settings->spacing_z, info.height_min, info.height_max, settings->height_step);
    return true;
}

bool has_ending(const char *file, const char *ending) {
    size_t length = holm_is_url(file) ? strcspn(file, "?#") : strlen(file), tail = strlen(ending);
    return length >= tail && !strncasecmp(file + length - tail, ending, tail);
}

void require_ending(const call *given, const char *path, const char *ending) {
    if (!has_ending(path, ending))
        refuse_call(given, "%s: the output's name must end in %s", path, ending);
}
