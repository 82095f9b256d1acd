#include "command.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const option COMMON_OPTIONS[] = {
    {"threads", "N", "threads to use (default: one for each core)"},
    {"memory-limit", "MIB", "refuse a terrain that needs more (default: 2048)"},
    {"help", NULL, "show this"},
    {0}};

static void print_options(const option *options) {
    enum { HELP_COLUMN = 26 };
    for (; options && options->name; options++) {
        int width = printf("  --%s %s", options->name, options->value ? options->value : "");
        if (width >= HELP_COLUMN) {
            putchar('\n');
            width = 0;
        }
        printf("%*s%s\n", HELP_COLUMN - width, "", options->help);
    }
}

static _Noreturn void show_help(const command *called) {
    printf("usage: holm %s %s [options]\n\n%s\n\n", called->name, called->operands,
           called->summary);
    if (called->details)
        printf("%s\n", called->details);
    print_options(called->options);
    print_options(COMMON_OPTIONS);
    exit(EXIT_SUCCESS);
}

void refuse_call(const call *given, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("holm: ", stderr);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fprintf(stderr, "\nusage: holm %s %s [options]; --help lists them\n", given->command->name,
            given->command->operands);
    exit(EXIT_WRONG_CALL);
}

static const option *look_up(const option *options, const char *name, size_t length) {
    for (; options && options->name; options++) {
        if (strlen(options->name) == length && !strncmp(options->name, name, length))
            return options;
    }
    return NULL;
}

/* Gives the number of words that it used. */
static int add_option(call *given, const char *word, const char *next) {
    const char *name = word + 2;
    size_t length = strcspn(name, "=");
    const option *found = look_up(given->command->options, name, length);
    found = found ? found : look_up(COMMON_OPTIONS, name, length);
    if (word[1] != '-' || !found)
        refuse_call(given, "%s has no option %.*s", given->command->name, (int)length + 2, word);
    const char *attached = name[length] ? name + length + 1 : NULL;
    if (attached && !found->value)
        refuse_call(given, "--%s takes no value", found->name);
    if (!attached && found->value && !next)
        refuse_call(given, "--%s needs a value: %s", found->name, found->value);
    if (given->option_count == MOST_OPTIONS)
        refuse_call(given, "more than %d options", MOST_OPTIONS);
    given->options[given->option_count].option = found;
    given->options[given->option_count++].value = attached ? attached : found->value ? next : "";
    return !attached && found->value ? 2 : 1;
}

call parse_call(const command *called, int count, char **words) {
    call given = {.command = called};
    int operands = 0;
    bool options_ended = false;
    for (int i = 0; i < count;) {
        const char *word = words[i];
        if (options_ended || word[0] != '-' || !word[1]) {
            if (operands == called->operand_count)
                refuse_call(&given, "one word too many: %s", word);
            given.operands[operands++] = words[i++];
        } else if (!strcmp(word, "--")) {
            options_ended = true;
            i++;
        } else if (!strcmp(word, "--help") || !strcmp(word, "-h")) {
            show_help(called);
        } else {
            i += add_option(&given, word, i + 1 < count ? words[i + 1] : NULL);
        }
    }
    if (operands < called->operand_count)
        refuse_call(&given, "%s needs %s", called->name, called->operands);
    uint64_t cores = (uint64_t)sysconf(_SC_NPROCESSORS_ONLN);
    given.host.tasks.threads = (int)option_whole(&given, "threads", 1, 4096, cores);
    given.host.memory_limit = option_whole(&given, "memory-limit", 1, UINT64_MAX >> 20, 0) << 20;
    return given;
}

const char *nth_option(const call *given, const char *name, int n) {
    for (int i = 0; i < given->option_count; i++) {
        if (!strcmp(given->options[i].option->name, name) && n-- == 0)
            return given->options[i].value;
    }
    return NULL;
}

const char *find_option(const call *given, const char *name) {
    const char *last = NULL;
    for (int n = 0; nth_option(given, name, n); n++)
        last = nth_option(given, name, n);
    return last;
}

static const char *shown_value(const call *given, const char *name) {
    return look_up(given->command->options, name, strlen(name))->value;
}

int option_numbers(const call *given, const char *name, int least, int most, double *numbers) {
    const char *text = find_option(given, name);
    return text ? parse_numbers(given, name, text, least, most, numbers) : 0;
}

int parse_numbers(const call *given, const char *name, const char *text, int least, int most,
                  double *numbers) {
    const char *at = text;
    for (int count = 1; count <= most; count++) {
        char *end;
        numbers[count - 1] = strtod(at, &end);
        if (end == at || !isfinite(numbers[count - 1]))
            break;
        if (!*end && count >= least)
            return count;
        if (*end != ',')
            break;
        at = end + 1;
    }
    refuse_call(given, "--%s takes %s, not \"%s\"", name, shown_value(given, name), text);
}

uint64_t option_whole(const call *given, const char *name, uint64_t least, uint64_t most,
                      uint64_t otherwise) {
    const char *text = find_option(given, name);
    if (!text)
        return otherwise;
    char *end;
    errno = 0;
    uint64_t value = strtoull(text, &end, 10);
    if (!isdigit((unsigned char)*text) || *end || errno || value < least || value > most)
        refuse_call(given, "--%s takes a whole number from %" PRIu64 " to %" PRIu64 ", not \"%s\"",
                    name, least, most, text);
    return value;
}

int option_choice(const call *given, const char *name) {
    const char *text = find_option(given, name);
    if (!text)
        return -1;
    const char *choice = shown_value(given, name);
    for (int index = 0; *choice; index++) {
        size_t length = strcspn(choice, "|");
        if (strlen(text) == length && !strncmp(choice, text, length))
            return index;
        choice += length + (choice[length] == '|');
    }
    refuse_call(given, "--%s takes %s, not \"%s\"", name, shown_value(given, name), text);
}
