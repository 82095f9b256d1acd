/* A subcommand, and the words that it was called with. */
#ifndef HOLM_COMMAND_H
#define HOLM_COMMAND_H

#include <holm/download.h>
#include <holm/holm.h>

enum { EXIT_WRONG_CALL = 2, MOST_OPERANDS = 2, MOST_OPTIONS = 64, OPTION_LISTS = 3 };

typedef struct {
    const char *name;  /* without the dashes */
    const char *value; /* as the help shows it, or NULL for a flag */
    const char *help;
} option;

typedef struct call call;

typedef struct {
    const char *name, *operands, *summary;
    int operand_count;
    const option *options[OPTION_LISTS]; /* each up to one with no name */
    const char *details;                 /* for the help; may be NULL */
    int (*run)(const call *given);
} command;

struct call {
    const command *command;
    const char *operands[MOST_OPERANDS];
    struct {
        const option *option;
        const char *value;
    } options[MOST_OPTIONS];
    int option_count;
    holm_host host; /* these two are from the options that every command takes */
    holm_http_def http;
};

extern const command IMPORT_COMMAND, GENERATE_COMMAND, INFO_COMMAND, VERIFY_COMMAND, QUERY_COMMAND,
    EDIT_COMMAND, EXPORT_COMMAND, PATCH_COMMAND, PATH_COMMAND, RENDER_COMMAND, SCATTER_COMMAND,
    VIEW_COMMAND;

/* Everything here that meets a wrong call says why and exits, as does --help. */
call parse_call(const command *called, int count, char **words);
_Noreturn void refuse_call(const call *given, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* The value given the nth time, "" for a flag, or NULL. */
const char *nth_option(const call *given, const char *name, int n);
/* The value given last. */
const char *find_option(const call *given, const char *name);

/* Reads `least` to `most` finite numbers apart by commas. Gives how many, or 0 if it is absent. */
int option_numbers(const call *given, const char *name, int least, int most, double *numbers);
int parse_numbers(const call *given, const char *name, const char *text, int least, int most,
                  double *numbers);
uint64_t option_whole(const call *given, const char *name, uint64_t least, uint64_t most,
                      uint64_t otherwise);
/* These are false, and write nothing, if it is absent. */
bool option_positive(const call *given, const char *name, double *value);
bool option_point(const call *given, const char *name, holm_point *point);
bool option_size(const call *given, const char *name, int32_t *width, int32_t *height);
bool option_area(const call *given, holm_area *area);
/* The index of its value among the choices that its help shows, as in "a|b|c"; or −1. */
int option_choice(const call *given, const char *name);

#endif
