#include "progress.h"

#include "base/clock.h"

#include <signal.h>
#include <stdio.h>
#include <unistd.h>

/* A signal cancels the work under way, which removes a half-written file, and then takes effect. */
static const int STOP_SIGNALS[] = {SIGINT, SIGTERM, SIGHUP};
static volatile sig_atomic_t interruption;

static void note_interruption(int number) {
    interruption = number;
}

static void swap_handlers(void (*from)(int), void (*to)(int)) {
    for (size_t i = 0; i < sizeof STOP_SIGNALS / sizeof *STOP_SIGNALS; i++) {
        struct sigaction action;
        if (sigaction(STOP_SIGNALS[i], NULL, &action) == 0 && action.sa_handler == from) {
            action.sa_handler = to;
            sigaction(STOP_SIGNALS[i], &action, NULL);
        }
    }
}

static bool draw_progress(void *context, double done) {
    const double patience = 0.3, between_updates = 0.1; /* seconds */
    progress_line *line = context;
    double now = holm_seconds();
    if (line->on_terminal && now - line->started > patience &&
        now - line->last_shown > between_updates) {
        fprintf(stderr, "\r%s %3.0f%%", line->doing, done * 100);
        line->last_shown = now;
        line->showing = true;
    }
    return !interruption;
}

holm_progress begin_progress(progress_line *line, const char *doing) {
    *line = (progress_line){
        .doing = doing, .started = holm_seconds(), .on_terminal = isatty(STDERR_FILENO)};
    swap_handlers(SIG_DFL, note_interruption);
    return (holm_progress){draw_progress, line};
}

void end_progress(progress_line *line) {
    if (line->showing)
        fputs("\r\033[K", stderr);
    swap_handlers(note_interruption, SIG_DFL);
    if (interruption)
        raise(interruption);
}
