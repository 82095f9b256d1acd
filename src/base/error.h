#ifndef HOLM_ERROR_H
#define HOLM_ERROR_H

#include "base/platform.h"

PRINTF_LIKE(3)
void holm_set_error(holm_error *error, holm_error_code code, const char *format, ...);

/* Fills the error and is false, for `return FAIL(...)`. A macro, so that analysers see
 * the false. */
#define FAIL(...) (holm_set_error(__VA_ARGS__), false)

/* Puts "path: " before the message. */
void holm_name_file(holm_error *error, const char *path);

/* False, with the error filled, if the host cancels. */
bool holm_report_progress(const holm_progress *progress, double done, holm_error *error);

#endif
