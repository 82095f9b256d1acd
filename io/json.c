#include "json.h"

#include "base/text.h"
#include "choices.h"
#include "whole_file.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

json_t *holm_parse_json(const char *text, size_t size, holm_error *error) {
    size_t mark = size >= 3 && !memcmp(text, "\xef\xbb\xbf", 3) ? 3 : 0;
    json_error_t cause;
    json_t *json = json_loadb(text + mark, size - mark,
                              JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL, &cause);
    if (!json)
        holm_set_error(error, HOLM_ERROR_FORMAT, "line %d, column %d: not JSON in UTF-8: %s",
                       cause.line, cause.column, cause.text);
    return json;
}

json_t *holm_load_json(const char *path, holm_heap *heap, holm_error *error) {
    holm_list text = {0};
    json_t *json = holm_read_whole_file(path, heap, &text, error)
                       ? holm_parse_json(text.items, text.count, error)
                       : NULL;
    holm_release_list(&text, heap);
    return json;
}

bool holm_name_place(holm_error *error, const char *format, ...) {
    char place[64];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(place, sizeof place, format, arguments);
    va_end(arguments);
    holm_name_file(error, place);
    return false;
}

void holm_fail_json(json_reader *in, const char *format, ...) {
    char message[sizeof in->error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    if (!in->failed)
        holm_set_error(in->error, HOLM_ERROR_FORMAT, "%s", message);
    in->failed = true;
}

json_reader holm_read_object(json_t *object, holm_error *error) {
    json_reader in = {object, error, .known_count = 0};
    if (!json_is_object(object))
        holm_fail_json(&in, "it must be an object, in braces");
    return in;
}

json_t *holm_get_member(json_reader *in, const char *name, json_need need) {
    if (in->known_count < MOST_MEMBERS)
        in->known[in->known_count++] = name;
    json_t *member = in->failed ? NULL : json_object_get(in->object, name);
    member = json_is_null(member) ? NULL : member;
    if (!member && need == REQUIRED)
        holm_fail_json(in, "it needs \"%s\"", name);
    return member;
}

static json_t *get_typed(json_reader *in, const char *name, json_need need, json_type type,
                         const char *what) {
    json_t *member = holm_get_member(in, name, need);
    if (!member || json_typeof(member) == type)
        return member;
    holm_fail_json(in, "\"%s\" must be %s", name, what);
    return NULL;
}

bool holm_get_number(json_reader *in, const char *name, json_need need, double *value) {
    json_t *member = get_typed(in, name, need, JSON_REAL, "a number, with no quotes");
    if (member)
        *value = json_real_value(member);
    return member != NULL;
}

bool holm_get_whole(json_reader *in, const char *name, json_need need, int64_t least, int64_t most,
                    int64_t *value) {
    double number;
    if (!holm_get_number(in, name, need, &number))
        return false;
    if (number >= (double)least && number <= (double)most && number == floor(number))
        *value = (int64_t)number;
    else
        holm_fail_json(in, "\"%s\" must be a whole number from %lld to %lld, not %.17g", name,
                       (long long)least, (long long)most, number);
    return !in->failed;
}

bool holm_as_numbers(const json_t *list, size_t count, double *values) {
    bool ok = json_is_array(list) && json_array_size(list) == count;
    for (size_t i = 0; ok && i < count; i++) {
        ok = json_is_real(json_array_get(list, i));
        values[i] = json_real_value(json_array_get(list, i));
    }
    return ok;
}

bool holm_get_numbers(json_reader *in, const char *name, json_need need, size_t count,
                      double *values) {
    json_t *member = holm_get_member(in, name, need);
    if (member && !holm_as_numbers(member, count, values))
        holm_fail_json(in, "\"%s\" must be a list of %zu numbers", name, count);
    return member && !in->failed;
}

bool holm_get_flag(json_reader *in, const char *name, bool *value) {
    json_t *member = holm_get_member(in, name, OPTIONAL);
    if (json_is_boolean(member))
        *value = json_is_true(member);
    else if (member)
        holm_fail_json(in, "\"%s\" must be true or false", name);
    return json_is_boolean(member);
}

const char *holm_get_text(json_reader *in, const char *name, json_need need) {
    return json_string_value(get_typed(in, name, need, JSON_STRING, "text, in quotes"));
}

json_t *holm_get_list(json_reader *in, const char *name, json_need need) {
    return get_typed(in, name, need, JSON_ARRAY, "a list, in brackets");
}

json_t *holm_get_object(json_reader *in, const char *name, json_need need) {
    return get_typed(in, name, need, JSON_OBJECT, "an object, in braces");
}

bool holm_get_name(json_reader *in, const char *name, json_need need, char value[HOLM_NAME_SIZE]) {
    const char *text = holm_get_text(in, name, need);
    if (text && holm_is_name(text))
        snprintf(value, HOLM_NAME_SIZE, "%s", text);
    else if (text)
        holm_fail_json(in, "\"%s\" must be 1 to %d bytes, with no control characters", name,
                       HOLM_NAME_SIZE - 1);
    return text && !in->failed;
}

bool holm_as_colour(const json_t *text, uint32_t *value) {
    const char *digits = json_is_string(text) ? json_string_value(text) : "";
    digits += *digits == '#';
    *value = (uint32_t)strtoul(digits, NULL, 16);
    return strlen(digits) == 6 && strspn(digits, "0123456789abcdefABCDEF") == 6;
}

bool holm_get_colour(json_reader *in, const char *name, json_need need, uint32_t *value) {
    json_t *member = holm_get_member(in, name, need);
    if (member && !holm_as_colour(member, value))
        holm_fail_json(in, "\"%s\" must be six hexadecimal digits in quotes, such as \"6fae4f\"",
                       name);
    return member && !in->failed;
}

int holm_get_choice(json_reader *in, const char *name, json_need need, const char *choices,
                    int otherwise) {
    const char *text = holm_get_text(in, name, need);
    int index = text ? find_choice(choices, text) : otherwise;
    if (text && index < 0)
        holm_fail_json(in, "\"%s\" must be one of %s, not \"%.40s\"", name, choices, text);
    return in->failed ? otherwise : index;
}

bool holm_end_object(json_reader *in) {
    const char *name;
    json_t *member;
    json_object_foreach(in->object, name, member) {
        char known[sizeof in->error->message] = "";
        bool is_known = !strcmp(name, "comment");
        for (int i = 0; !is_known && i < in->known_count; i++)
            is_known = !strcmp(name, in->known[i]);
        for (int i = 0; !is_known && i < in->known_count; i++)
            snprintf(known + strlen(known), sizeof known - strlen(known), " %s", in->known[i]);
        if (!is_known)
            holm_fail_json(in, "it has no use for \"%.40s\"; it takes%s", name, known);
    }
    return !in->failed;
}
