/* How commands get a terrain, and save one. */
#ifndef HOLM_FILES_H
#define HOLM_FILES_H

#include "command.h"

extern const option PAINT_OPTIONS[];

/* Opens the first operand: a path or a URL, and only its --area if there is one. */
holm_terrain *try_to_open(const call *given, holm_error *error);

/* Reads its header alone. */
bool try_to_peek(const call *given, holm_info *info, holm_error *error);

/* Its budget is half of --memory-limit, if that is given. */
holm_cache_def cache_for(const call *given);

/* These print why they failed. */
holm_terrain *open_terrain(const call *given);
/* With a cache, and nothing loaded. */
holm_terrain *open_streamed(const call *given);
/* For work on all of it: whole if it fits the cache's budget, since that is quickest. */
holm_terrain *open_within(const call *given, const holm_cache_def *cache);
/* The host and the progress are filled in. */
holm_terrain *open_as(const call *given, holm_open_def def);
bool paint_terrain(holm_terrain *terrain);
bool paint_if_asked(const call *given, holm_terrain *terrain);
bool save_terrain(const holm_terrain *terrain, const char *path);

/* A URL can hold a password or a token, so it is not printed. */
const char *shown_name(const char *file);

/* In any letter case. */
bool has_ending(const char *file, const char *ending);

/* Refuses an output path that would put one kind of file in another's place. */
void require_ending(const call *given, const char *path, const char *ending);

#endif
