/* Where things stand on a sculpted board. */
#include "sculpt/sculptor.h"

holm_answer holm_blocks_at(const holm_sculptor *sculptor, double x, double z,
                           holm_surface *surface) {
    *surface = (holm_surface){.answer = HOLM_MISS};
    return sculptor->shown ? holm_surface_at(sculptor->shown, x, z, surface) : HOLM_MISS;
}

holm_answer holm_blocks_on_tile(const holm_sculptor *sculptor, int32_t column, int32_t row,
                                double offset_x, double offset_z, holm_surface *surface) {
    const holm_settings *board = &sculptor->board->settings;
    return holm_blocks_at(sculptor, board->origin_x + (column + 0.5 + offset_x) * board->spacing_x,
                          board->origin_z + (row + 0.5 + offset_z) * board->spacing_z, surface);
}

holm_answer holm_anchor_on_blocks(const holm_sculptor *sculptor, double x, double z, double radius,
                                  holm_anchor *anchor) {
    const double probes[][2] = {
        {x, z}, {x - radius, z}, {x + radius, z}, {x, z - radius}, {x, z + radius}};
    *anchor = (holm_anchor){0};
    for (size_t i = 0; sculptor->shown && i < COUNT_OF(probes); i++) {
        double y;
        if (holm_height(sculptor->shown, probes[i][0], probes[i][1], &y) == HOLM_HIT)
            anchor->y = anchor->supports++ ? max_double(y, anchor->y) : y;
    }
    return anchor->supports ? HOLM_HIT : HOLM_MISS;
}

holm_answer holm_sculpted_height(const holm_sculptor *sculptor, double x, double z, double *y) {
    return sculptor->shown && holm_height(sculptor->shown, x, z, y) == HOLM_HIT
               ? HOLM_HIT
               : holm_height(shown_board(sculptor), x, z, y);
}

/* A tile that shows through may stand in front of the blocks. They win a tie. */
holm_answer holm_sculpted_ray(const holm_sculptor *sculptor, const holm_ray *ray, holm_hit *hit) {
    holm_hit on_blocks;
    holm_cast_ray(shown_board(sculptor), ray, hit);
    if (sculptor->shown && holm_cast_ray(sculptor->shown, ray, &on_blocks) == HOLM_HIT &&
        on_blocks.fraction <= hit->fraction)
        *hit = on_blocks;
    return hit->answer;
}
