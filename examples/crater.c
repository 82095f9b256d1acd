/* A server digs two craters. One client follows each edit, and another joins afterwards. */
#include <holm/holm.h>
#include <stdio.h>
#include <stdlib.h>

static holm_error error;

static void check(bool ok) {
    if (!ok) {
        fprintf(stderr, "%s\n", error.message);
        exit(EXIT_FAILURE);
    }
}

static holm_terrain *make_island(void) {
    holm_terrain *island = holm_generate(&(holm_generate_def){.size = 513, .seed = 1}, &error);
    check(island != NULL);
    return island;
}

int main(void) {
    holm_terrain *server = make_island(), *client = make_island(), *joiner = make_island();
    uint64_t start = holm_revision(server);
    holm_editor *editor = holm_create_editor(server, NULL, &error);
    check(editor != NULL);

    for (int i = 0; i < 2; i++) {
        holm_brush crater = {
            .kind = HOLM_LOWER, .x = 200 + 56 * i, .z = 250, .radius = 16, .amount = 5};
        holm_edit_result result;
        check(holm_apply_brush(editor, &crater, &result, &error));
        check(holm_apply_delta(client, result.delta, result.delta_size, NULL, &error));
        printf("a crater is %zu bytes\n", result.delta_size);
    }

    holm_bytes missed;
    check(holm_make_delta(server, NULL, start, &missed, &error));
    check(holm_apply_delta(joiner, missed.data, missed.size, NULL, &error));
    printf("catching up is %zu bytes\n", missed.size);
    holm_release_bytes(&missed);

    uint64_t hash = holm_describe(server).hash;
    bool all_agree = holm_describe(client).hash == hash && holm_describe(joiner).hash == hash;
    puts(all_agree ? "all three have the same hash" : "the hashes differ");
    holm_destroy_editor(editor);
    holm_destroy(server);
    holm_destroy(client);
    holm_destroy(joiner);
    return all_agree ? EXIT_SUCCESS : EXIT_FAILURE;
}
