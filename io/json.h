/* JSON that people write. Each getter leaves its value alone if the member is absent. The first
 * fault is kept and the rest are skipped, so one check serves a run of reads. */
#ifndef HOLM_JSON_H
#define HOLM_JSON_H

#include "base/error.h"
#include "base/heap.h"
#include "holm/terrain.h"

#include <jansson.h>

/* Every number is a real. */
json_t *holm_parse_json(const char *text, size_t size, holm_error *error);

json_t *holm_load_json(const char *path, holm_heap *heap, holm_error *error);

/* Puts a place, such as "entry 3", before the message. Returns false. */
PRINTF_LIKE(2)
bool holm_name_place(holm_error *error, const char *format, ...);

enum { MOST_MEMBERS = 48 };

typedef struct {
    json_t *object;
    holm_error *error;
    bool failed;
    const char *known[MOST_MEMBERS]; /* those that were asked for */
    int known_count;
} json_reader;

json_reader holm_read_object(json_t *object, holm_error *error);

PRINTF_LIKE(2)
void holm_fail_json(json_reader *in, const char *format, ...);

typedef enum { OPTIONAL, REQUIRED } json_need;

/* NULL if it is absent or null, or after a fault. */
json_t *holm_get_member(json_reader *in, const char *name, json_need need);

/* These tell whether they wrote. */
bool holm_get_number(json_reader *in, const char *name, json_need need, double *value);
bool holm_get_whole(json_reader *in, const char *name, json_need need, int64_t least, int64_t most,
                    int64_t *value);
bool holm_get_numbers(json_reader *in, const char *name, json_need need, size_t count,
                      double *values);
bool holm_get_flag(json_reader *in, const char *name, bool *value);
bool holm_get_name(json_reader *in, const char *name, json_need need, char value[HOLM_NAME_SIZE]);
bool holm_get_colour(json_reader *in, const char *name, json_need need, uint32_t *value);

/* These give NULL if it is absent. */
const char *holm_get_text(json_reader *in, const char *name, json_need need);
json_t *holm_get_list(json_reader *in, const char *name, json_need need);
json_t *holm_get_object(json_reader *in, const char *name, json_need need);

/* The index among choices such as "a|b|c", or `otherwise`. */
int holm_get_choice(json_reader *in, const char *name, json_need need, const char *choices,
                    int otherwise);

/* False after a fault, or if the object has a member that was not asked for, such as a misspelling.
 * Any may have a "comment". */
bool holm_end_object(json_reader *in);

/* Whether it is a list of that many numbers. */
bool holm_as_numbers(const json_t *list, size_t count, double *values);

/* Whether it is text such as "6fae4f" or "#6FAE4F". */
bool holm_as_colour(const json_t *text, uint32_t *value);

#endif
