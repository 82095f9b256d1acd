#include "choices.h"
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
    {"timeout", "S", "how long a download may stall (default: 10)"},
    {"attempts", "N", "how often in a row it may fail (default: 4)"},
    {"ca-file", "PEM", "certificates to trust for HTTPS, instead of the system's"},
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
    for (int i = 0; i < OPTION_LISTS; i++)
        print_options(called->options[i]);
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

static const option *look_up(const command *called, const char *name, size_t length) {
    for (int i = 0; i <= OPTION_LISTS; i++) {
        const option *each = i < OPTION_LISTS ? called->options[i] : COMMON_OPTIONS;
        for (; each && each->name; each++) {
            if (strlen(each->name) == length && !strncmp(each->name, name, length))
                return each;
        }
    }
    return NULL;
}

/* Gives the number of words that it used. */
static int add_option(call *given, const char *word, const char *next) {
    const char *name = word + 2;
    size_t length = strcspn(name, "=");
    const option *found = look_up(given->command, name, length);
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
            bool is_output = !strcmp(word, "-o") && look_up(called, "output", strlen("output"));
            i += add_option(&given, is_output ? "--output" : word,
                            i + 1 < count ? words[i + 1] : NULL);
        }
    }
    if (operands < called->operand_count)
        refuse_call(&given, "%s needs %s", called->name, called->operands);
    uint64_t cores = (uint64_t)sysconf(_SC_NPROCESSORS_ONLN);
    given.host.tasks.threads = (int)option_whole(&given, "threads", 1, 4096, cores);
    given.host.memory_limit = option_whole(&given, "memory-limit", 1, UINT64_MAX >> 20, 0) << 20;
    option_positive(&given, "timeout", &given.http.timeout);
    given.http.attempts = (int)option_whole(&given, "attempts", 1, 1000, 0);
    given.http.ca_file = find_option(&given, "ca-file");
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
    return look_up(given->command, name, strlen(name))->value;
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

bool option_positive(const call *given, const char *name, double *value) {
    bool found = option_numbers(given, name, 1, 1, value);
    if (found && *value <= 0)
        refuse_call(given, "--%s must be more than 0", name);
    return found;
}

bool option_point(const call *given, const char *name, holm_point *point) {
    double numbers[3];
    if (!option_numbers(given, name, 3, 3, numbers))
        return false;
    *point = (holm_point){numbers[0], numbers[1], numbers[2]};
    return true;
}

bool option_size(const call *given, const char *name, int32_t *width, int32_t *height) {
    const char *text = find_option(given, name);
    if (!text)
        return false;
    char *end;
    long columns = strtol(text, &end, 10), rows = columns;
    if (*end == 'x' || *end == 'X')
        rows = strtol(end + 1, &end, 10);
    if (*end || columns < 1 || rows < 1 || columns > INT32_MAX || rows > INT32_MAX)
        refuse_call(given, "--%s takes WxH, such as 505x253, not \"%s\"", name, text);
    *width = (int32_t)columns;
    *height = (int32_t)rows;
    return true;
}

bool option_area(const call *given, holm_area *area) {
    double numbers[4];
    if (!option_numbers(given, "area", 4, 4, numbers))
        return false;
    *area = (holm_area){numbers[0], numbers[1], numbers[2], numbers[3]};
    if (area->min_x >= area->max_x || area->min_z >= area->max_z)
        refuse_call(given, "--area X0,Z0,X1,Z1 needs X0 below X1, and Z0 below Z1");
    return true;
}

int option_choice(const call *given, const char *name) {
    const char *text = find_option(given, name);
    if (!text)
        return -1;
    int index = find_choice(shown_value(given, name), text);
    if (index >= 0)
        return index;
    refuse_call(given, "--%s takes %s, not \"%s\"", name, shown_value(given, name), text);
}
