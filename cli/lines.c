#include "lines.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { BUFFER_SIZE = 1 << 16, SHOWN_LENGTH = 60 };

static const char BLANKS[] = " \t";
static const char BYTE_ORDER_MARK[] = "\xef\xbb\xbf";

typedef struct {
    const request_handler *handler;
    double requests[MOST_REQUESTS][MOST_NUMBERS];
    size_t count, line_number;
    bool after_return; /* so that CR LF is one ending */
} request_queue;

static bool answer_queued(request_queue *queue) {
    bool ok = queue->handler->answer(queue->handler->context, queue->requests, queue->count);
    queue->count = 0;
    fflush(stdout);
    return ok;
}

static bool parse_numbers(const char *text, int count, double *numbers) {
    for (int i = 0; i < count; i++) {
        char *end;
        numbers[i] = strtod(text, &end);
        if (end == text || !isfinite(numbers[i]) || !strchr(" \t,", *end))
            return false;
        text = end + strspn(end, BLANKS);
        text += *text == ',';
    }
    return !text[strspn(text, " \t,")];
}

static bool take_line(request_queue *queue, const char *line, size_t length) {
    const request_handler *handler = queue->handler;
    bool is_text = strlen(line) == length;
    if (++queue->line_number == 1 && !strncmp(line, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)))
        line += strlen(BYTE_ORDER_MARK);
    if (is_text && !line[strspn(line, " \t,")])
        return true;
    if (is_text && parse_numbers(line, handler->numbers, queue->requests[queue->count]))
        return ++queue->count < MOST_REQUESTS || answer_queued(queue);
    if (!answer_queued(queue))
        return false;
    if (is_text)
        fprintf(stderr,
                "holm: line %zu: expected %d numbers (%s) apart by spaces or commas, with a point "
                "for decimals, not \"%.*s\"\n",
                queue->line_number, handler->numbers, handler->form, SHOWN_LENGTH, line);
    else
        fprintf(stderr, "holm: line %zu has a zero byte; if it is UTF-16, save it as UTF-8\n",
                queue->line_number);
    return false;
}

/* Takes every whole line, and moves what is left to the front. */
static bool take_lines(request_queue *queue, char *buffer, size_t *filled) {
    size_t start = 0;
    for (size_t at = 0; at < *filled; at++) {
        char ending = buffer[at];
        if (ending != '\n' && ending != '\r')
            continue;
        buffer[at] = 0;
        bool second_half = ending == '\n' && at == start && queue->after_return;
        if (!second_half && !take_line(queue, buffer + start, at - start))
            return false;
        queue->after_return = ending == '\r';
        start = at + 1;
    }
    *filled -= start;
    memmove(buffer, buffer + start, *filled);
    return answer_queued(queue);
}

bool answer_lines(const request_handler *handler) {
    request_queue queue = {.handler = handler};
    char buffer[BUFFER_SIZE];
    size_t filled = 0;
    while (filled < sizeof buffer && !ferror(stdout)) {
        ssize_t got = read(STDIN_FILENO, buffer + filled, sizeof buffer - filled);
        if (got < 0) {
            fprintf(stderr, "holm: cannot read the requests: %s\n", strerror(errno));
            return false;
        }
        if (got == 0)
            buffer[filled++] = '\n';
        filled += (size_t)got;
        if (!take_lines(&queue, buffer, &filled))
            return false;
        if (got == 0)
            return true;
    }
    if (filled == sizeof buffer)
        fprintf(stderr, "holm: line %zu is longer than %d bytes\n", queue.line_number + 1,
                BUFFER_SIZE);
    return false;
}
