/* A walker crosses endless plains. A fence goes up in its way, and the next path goes round. */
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

int main(void) {
    holm_recipe plains;
    check(holm_preset("plains", 0, &plains, &error));
    holm_terrain *land = holm_generate(
        &(holm_generate_def){.seed = 1, .recipe = &plains, .is_endless = true}, &error);
    check(land != NULL);
    holm_navigator *walker =
        holm_create_navigator(land, &(holm_navigator_def){.radius = 0.4}, &error);
    check(walker != NULL);
    holm_search *search = holm_create_search(walker, &error);
    check(search != NULL);

    holm_path_def request = {.from = {-40, 0, 0}, .to = {40, 0, 0}, .is_smoothed = true};
    holm_path path;
    check(holm_find_path(search, &request, &path, &error));
    printf("the way is %.1f m long, with %zu points\n", path.length, path.count);
    double before = path.length;

    holm_editor *editor = holm_create_editor(land, NULL, &error);
    check(editor != NULL);
    holm_obstacle fence = {.id = 1, .shape = HOLM_OBSTACLE_FENCE, .z = -30, .end_z = 30};
    check(holm_add_obstacles(editor, &fence, 1, NULL, &error));

    check(holm_find_path(search, &request, &path, &error));
    printf("round the fence it is %.1f m:\n", path.length);
    for (size_t i = 0; i < path.count; i++)
        printf("  %6.1f %6.2f %6.1f\n", path.points[i].x, path.points[i].y, path.points[i].z);

    holm_destroy_editor(editor);
    holm_destroy_search(search);
    holm_destroy_navigator(walker);
    holm_destroy(land);
    return path.status == HOLM_PATH_COMPLETE && path.length > before ? EXIT_SUCCESS : EXIT_FAILURE;
}
