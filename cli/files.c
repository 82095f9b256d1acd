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

bool try_to_peek(const call *given, holm_info *info, holm_error *error) {
    const char *file = given->operands[0];
    return holm_is_url(file) ? holm_peek_url(file, &(holm_open_def){.host = given->host},
                                             &given->http, info, error)
                             : holm_peek(file, &given->host, info, error);
}

holm_cache_def cache_for(const call *given) {
    const uint64_t usual = 256 << 20;
    return (holm_cache_def){.budget =
                                given->host.memory_limit ? given->host.memory_limit / 2 : usual};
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
    holm_cache_def cache = cache_for(given);
    return open_as(given, (holm_open_def){.cache = &cache});
}

holm_terrain *open_within(const call *given, const holm_cache_def *cache) {
    holm_info info;
    holm_error error;
    if (!try_to_peek(given, &info, &error)) {
        report_failure(&error);
        return NULL;
    }
    bool fits = !info.settings.is_endless && info.memory <= cache->budget;
    return open_as(given, (holm_open_def){.cache = fits ? NULL : cache});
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
    if (settings->is_endless)
        printf("%s: endless, with", path);
    else
        printf("%s: %dx%d", path, settings->columns, settings->rows);
    printf(" %s, %g by %g m apart, heights from %g to %g m in steps of %g m\n",
           SAMPLE_NAMES[settings->style], settings->spacing_x, settings->spacing_z, info.height_min,
           info.height_max, settings->height_step);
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
