/* Sculpts hills on a board with a pond and a stone path. To see it:
 *
 *     holm render design.holm design.png --with board.holm
 */
#include <holm/holm.h>
#include <stdio.h>
#include <stdlib.h>

enum { GRASS, SAND, WATER, STONE, DIRT, SNOW };

static holm_error error;

static void check(bool ok) {
    if (!ok) {
        fprintf(stderr, "%s\n", error.message);
        exit(EXIT_FAILURE);
    }
}

static holm_terrain *make_board(void) {
    holm_terrain *board = holm_create(
        &(holm_terrain_def){.settings = {.columns = 13, .rows = 13, .spacing_x = 4}}, &error);
    check(board != NULL);
    const uint8_t water[][7] = {{[WATER] = 1}, {[WATER] = 1}, {[WATER] = 1}},
                  stone[7] = {[STONE] = 1};
    check(holm_write_weights(board, (holm_rect){2, 8, 3, 1}, water[0], &error));
    check(holm_write_weights(board, (holm_rect){3, 9, 2, 1}, water[0], &error));
    for (int row = 6; row < 12; row++)
        check(holm_write_weights(board, (holm_rect){8, row, 1, 1}, stone, &error));
    return board;
}

/* As a player would, at 60 frames a second. */
static void drag(holm_editor *editor, holm_brush brush, double to_x, double to_z, int frames) {
    double x = brush.x, z = brush.z;
    for (int frame = 0; frame <= frames; frame++) {
        brush.x = x + (to_x - x) * frame / frames;
        brush.z = z + (to_z - z) * frame / frames;
        check(holm_hold_brush(editor, &brush, 1.0 / 60, NULL, &error));
    }
    check(holm_end_stroke(editor, NULL, &error));
}

int main(void) {
    holm_terrain *board = make_board();
    holm_sculptor *sculptor = holm_create_sculptor(board, NULL, &error);
    holm_editor *editor = sculptor ? holm_open_draft(sculptor, &error) : NULL;
    check(editor != NULL);

    drag(editor, (holm_brush){HOLM_RAISE, 12, 14, .radius = 13}, 22, 11, 330);
    drag(editor, (holm_brush){HOLM_RAISE, 34, 14, .radius = 10}, 38, 40, 400);
    drag(editor, (holm_brush){HOLM_RAISE, 8, .z = 30}, 22, 32, 120);
    drag(editor, (holm_brush){HOLM_PAINT, 14, 13, 7, .layer = STONE}, 20, 12, 10);
    drag(editor, (holm_brush){HOLM_PAINT, 16, 13, 3, .layer = SNOW}, 18, 12, 10);
    drag(editor, (holm_brush){HOLM_PAINT, 9, 39, 5, .layer = SAND}, 20, 40, 10);
    drag(editor, (holm_brush){HOLM_PAINT, 25, 20, 1.2, .layer = WATER}, 25, 47, 10);
    check(holm_apply_draft(sculptor, &error));

    holm_anchor anchor;
    holm_anchor_on_blocks(sculptor, 17, 12, 0.5, &anchor);
    printf("a figure on the peak stands at %.2f m, on %d supports\n", anchor.y, anchor.supports);

    holm_sculptor_info shown = holm_describe_sculptor(sculptor);
    check(holm_save(shown.blocks, "design.holm", NULL, &error));
    check(holm_save(shown.board, "board.holm", NULL, &error));
    holm_destroy_sculptor(sculptor);
    holm_destroy(board);
    return anchor.supports == 5 ? EXIT_SUCCESS : EXIT_FAILURE;
}
