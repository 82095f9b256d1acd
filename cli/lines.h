/* Requests from standard input: a line each, of numbers apart by spaces or commas. */
#ifndef HOLM_LINES_H
#define HOLM_LINES_H

#include <stdbool.h>
#include <stddef.h>

enum { MOST_REQUESTS = 1024, MOST_NUMBERS = 6 };

typedef struct {
    int numbers;      /* in each request */
    const char *form; /* for messages, such as "x z" */
    /* Prints the answers to `count` requests, or stops at one and says why. */
    bool (*answer)(void *context, double (*requests)[MOST_NUMBERS], size_t count);
    void *context;
} request_handler;

/* Answers whatever has arrived before waiting for more, so a program can talk to it through pipes.
 * Stops at a line that is not a request, and says why. */
bool answer_lines(const request_handler *handler);

#endif
