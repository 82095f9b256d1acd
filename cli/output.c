#include "output.h"

#include <jansson.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *const STYLE_NAMES[] = {"smooth", "blocks", "cells"};
const char *const SAMPLE_NAMES[] = {"samples", "blocks", "cells"};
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
