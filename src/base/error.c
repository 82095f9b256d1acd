#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void holm_set_error(holm_error *error, holm_error_code code, const char *format, ...) {
    if (!error)
        return;
    va_list arguments;
    va_start(arguments, format);
    error->code = code;
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}

void holm_name_file(holm_error *error, const char *path) {
    enum { LONGEST_SHOWN = 160 }; /* a long path must not push the cause out */
    if (!error)
        return;
    size_t length = strlen(path);
    const char *shown = length > LONGEST_SHOWN ? path + length - LONGEST_SHOWN : path;
    holm_error cause = *error;
    holm_set_error(error, cause.code, "%s%s: %s", shown == path ? "" : "...", shown, cause.message);
}

bool holm_report_progress(const holm_progress *progress, double done, holm_error *error) {
    if (progress->report && !progress->report(progress->context, done))
        return FAIL(error, HOLM_ERROR_CANCELLED, "cancelled");
    return true;
}
