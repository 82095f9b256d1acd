/* A player runs 20 km across an endless world in 16 MiB, and digs a pit that is still there later.
 */
#include <holm/holm.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    holm_error error;
    holm_terrain *world = holm_generate(
        &(holm_generate_def){
            .seed = 1, .is_endless = true, .cache = &(holm_cache_def){.budget = 16 << 20}},
        &error);
    holm_editor *editor = world ? holm_create_editor(world, NULL, &error) : NULL;
    holm_brush pit = {.kind = HOLM_LOWER, .x = -40, .z = 70, .radius = 10, .amount = 4};
    double before = 0, after = 0;
    bool ok = editor && holm_height(world, pit.x, pit.z, &before) == HOLM_HIT &&
              holm_apply_brush(editor, &pit, NULL, &error);

    for (int x = 0; ok && x < 20000; x += 50)
        ok = holm_set_viewer(world, 1, (holm_viewer){.x = x, .radius = 300}, &error) &&
             holm_update(world, 0.004, &error);

    if (ok) {
        holm_cache_stats cache = holm_describe_cache(world);
        printf("%" PRIu64 " patches were loaded and %" PRIu64 " evicted; the pit takes %" PRIu64
               " bytes\n",
               cache.loads, cache.evictions, cache.edit_bytes);
        holm_height(world, pit.x, pit.z, &after);
        printf("with its patch out of memory, it is %.2f m deep\n", before - after);
    } else {
        fprintf(stderr, "%s\n", error.message);
    }
    holm_destroy_editor(editor);
    holm_destroy(world);
    return ok && after < before ? EXIT_SUCCESS : EXIT_FAILURE;
}
