/* Kernel: a road's field, and the heights and paint that it gives. The road itself takes the
 * nearest point of its line. Beside it, every piece in reach has a say, so there is no cliff
 * halfway between the two legs of a bend. The compiler vectorises these loops. */
#include "base/point.h"
#include "edit/road.h"

HOT_INLINE void add_to_row(const road_field *field, const holm_point *piece, holm_rect line,
                           double *restrict distances, double *restrict heights,
                           double *restrict weights, double *restrict weighted_heights) {
    const holm_grid *grid = &field->terrain->grid;
    const holm_point from = piece[0], way = point_sub(piece[1], from);
    const double place = place_in_cell(field->terrain, field->plane), spacing = grid->x.spacing;
    const double z = (line.row + place) * grid->z.spacing - from.z;
    const double squared = way.x * way.x + way.z * way.z, length = sqrt(squared);
    const double per_squared = squared > 0 ? 1 / squared : 0;
    const double half_width = field->half_width, per_blend = 1 / field->blend;
    for (int i = 0; i < line.columns; i++) {
        double x = (line.column + i + place) * spacing - from.x;
        double t = clamp_double((x * way.x + z * way.z) * per_squared, 0, 1);
        double distance =
            sqrt((x - t * way.x) * (x - t * way.x) + (z - t * way.z) * (z - t * way.z));
        double height = from.y + t * way.y;
        heights[i] = distance < distances[i] ? height : heights[i];
        distances[i] = min_double(distance, distances[i]);
        double out = clamp_double((distance - half_width) * per_blend, 0x1p-30, 1);
        double weight = (1 - out) / out;
        weight *= weight * length;
        weights[i] += weight;
        weighted_heights[i] += weight * height;
    }
}

void KERNEL(holm_add_road_piece)(const road_field *field, const holm_point *piece) {
    holm_rect part = holm_intersect(rect_in_reach(field, piece), field->rect);
    for (int row = part.row; row < part.row + part.rows; row++) {
        size_t at = index_in(field->rect, part.column, row);
        add_to_row(field, piece, (holm_rect){part.column, row, part.columns, 1},
                   field->distances + at, field->heights + at, field->weights + at,
                   field->weighted_heights + at);
    }
}

void KERNEL(holm_road_heights)(const void *context, holm_rect line, double *heights) {
    const road_field field = *(const road_field *)context;
    size_t at = index_in(field.rect, line.column, line.row);
    for (int i = 0; i < line.columns; i++, at++) {
        double out = (field.distances[at] - field.half_width) / field.blend;
        if (out >= 1)
            continue;
        double aim = out > 0 && field.weights[at] > 0
                         ? field.weighted_heights[at] / field.weights[at]
                         : field.heights[at];
        if (field.kind == HOLM_CARVED) {
            double across = min_double(field.distances[at] / field.half_width, 1);
            aim = min_double(aim, heights[i]) - field.depth * (1 - across * across);
        }
        heights[i] += (aim - heights[i]) * smoothstep(1 - max_double(out, 0));
    }
}

void KERNEL(holm_road_shares)(const void *context, holm_rect line, double *shares) {
    const road_field *field = context;
    const double *distances = field->distances + index_in(field->rect, line.column, line.row);
    bool is_paint = field->plane == WEIGHTS_PLANE;
    double half_width = is_paint ? field->half_width : cleared_reach(field);
    double per_metre = 1 / paint_fade(field->terrain);
    bool is_whole = !is_paint || is_blocks(field->terrain);
    for (int i = 0; i < line.columns; i++)
        shares[i] = is_whole ? distances[i] <= half_width
                             : clamp_double((half_width - distances[i]) * per_metre + 0.5, 0, 1);
}
