/* A percentage on a terminal, once the work has taken long enough to need one, and Ctrl-C. */
#ifndef HOLM_PROGRESS_H
#define HOLM_PROGRESS_H

#include <holm/base.h>

typedef struct {
    const char *doing;
    double started, last_shown;
    bool on_terminal, showing;
} progress_line;

holm_progress begin_progress(progress_line *line, const char *doing);

/* Does not return if the work was interrupted. */
void end_progress(progress_line *line);

#endif
