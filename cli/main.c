#include "command.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const command *const COMMANDS[] = {&IMPORT_COMMAND,
                                          &GENERATE_COMMAND,
                                          &INFO_COMMAND,
                                          &VERIFY_COMMAND,
                                          &QUERY_COMMAND,
                                          &PATH_COMMAND,
                                          &SCATTER_COMMAND,
                                          &EDIT_COMMAND,
                                          &EXPORT_COMMAND,
                                          &PATCH_COMMAND,
#ifdef HOLM_SDL_LIBRARY
                                          &RENDER_COMMAND,
                                          &VIEW_COMMAND,
#endif
                                          NULL};

static void list_commands(FILE *out) {
    fputs("usage: holm COMMAND [options]\n\n", out);
    for (const command *const *each = COMMANDS; *each; each++)
        fprintf(out, "  %-9s%-18s%s\n", (*each)->name, (*each)->operands, (*each)->summary);
    fputs("\nA FILE or an IN is a path or an HTTP(S) URL. holm COMMAND --help lists a command's "
          "options.\n",
          out);
}

static int run(int count, char **words) {
    const char *name = count ? words[0] : "";
    for (const command *const *each = COMMANDS; *each; each++) {
        if (!strcmp(name, (*each)->name)) {
            call given = parse_call(*each, count - 1, words + 1);
            return (*each)->run(&given);
        }
    }
    if (!strcmp(name, "--version")) {
        printf("holm %s (%s)\n", holm_version(), holm_instruction_set(NULL));
        return EXIT_SUCCESS;
    }
    if (!strcmp(name, "--help") || !strcmp(name, "-h") || !strcmp(name, "help")) {
        list_commands(stdout);
        return EXIT_SUCCESS;
    }
    if (count)
        fprintf(stderr, "holm: there is no command \"%s\"\n", name);
    list_commands(stderr);
    return EXIT_WRONG_CALL;
}

int main(int argc, char **argv) {
    int status = run(argc - 1, argv + 1);
    if (fflush(stdout) == 0 && !ferror(stdout))
        return status;
    fprintf(stderr, "holm: cannot write the output: %s\n", strerror(errno));
    return EXIT_FAILURE;
}
