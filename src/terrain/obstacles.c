#include "terrain/obstacles.h"

static holm_rect cells_of_tile(const holm_terrain *terrain, const obstacle_tile *tile) {
    holm_rect cells = {0}, all = public_cells(terrain);
    if (!holds(all, tile->column, tile->row))
        return cells;
    for (int row = 0; row < MASK_TILE; row++) {
        unsigned bits = tile->rows[row];
        int first = bits ? lowest_bit(bits) : 0, end = first;
        while (bits >> end)
            end++;
        cells =
            holm_enclose(cells, (holm_rect){tile->column + first, tile->row + row, end - first, 1});
    }
    return cells;
}

/* A step that crosses it has both its ends within a cell. */
static holm_area area_round_fence(const holm_terrain *terrain, const obstacle_fence *fence) {
    double x = terrain->settings.spacing_x, z = terrain->settings.spacing_z;
    return (holm_area){
        min_double(fence->x, fence->end_x) - x, min_double(fence->z, fence->end_z) - z,
        max_double(fence->x, fence->end_x) + x, max_double(fence->z, fence->end_z) + z};
}

holm_rect holm_reach_of_part(const holm_terrain *terrain, const obstacle_part *part) {
    if (part->head.flags == HOLM_OBSTACLE_MASK)
        return to_grid(terrain, cells_of_tile(terrain, &part->tile));
    return to_grid(terrain, holm_cells_in(terrain, part->head.flags == HOLM_OBSTACLE_FENCE
                                                       ? area_round_fence(terrain, &part->fence)
                                                       : area_round(&part->footprint, 0)));
}

static bool is_zero_after(const obstacle_part *part, size_t used) {
    static const uint8_t ZEROS[sizeof(footprint)];
    return !memcmp((const uint8_t *)part + sizeof part->head + used, ZEROS, sizeof ZEROS - used);
}

bool holm_is_possible_shape(const obstacle_part *part) {
    const footprint *shape = &part->footprint;
    const obstacle_fence *fence = &part->fence;
    switch (part->head.flags) {
    case HOLM_OBSTACLE_RECTANGLE:
        return is_possible_footprint(shape);
    case HOLM_OBSTACLE_CIRCLE:
        return is_possible_footprint(shape) && shape->half_width == shape->half_length &&
               shape->forward_z == 1;
    case HOLM_OBSTACLE_MASK:
        return is_zero_after(part, sizeof part->tile);
    case HOLM_OBSTACLE_FENCE:
        return fabs(fence->x) + fabs(fence->z) + fabs(fence->end_x) + fabs(fence->end_z) < 1e30 &&
               (fence->x != fence->end_x || fence->z != fence->end_z) &&
               is_zero_after(part, sizeof *fence);
    default:
        return false;
    }
}

bool holm_is_possible_obstacle(const holm_terrain *terrain, const void *record) {
    const obstacle_part *part = record;
    if (!holm_is_possible_shape(part))
        return false;
    holm_rect own = holm_reach_of_part(terrain, part), reach = part->head.reach;
    return wide_area_of(own) && wide_area_of(holm_intersect(own, reach)) == wide_area_of(own) &&
           area_of(holm_intersect(reach, all_cells(terrain))) == area_of(reach) &&
           (part->head.flags == HOLM_OBSTACLE_MASK ||
            (part->head.parts_left == 1 && area_of(own) == area_of(reach)));
}

static holm_obstacle describe_obstacle(const holm_terrain *terrain, const obstacle_part *part) {
    holm_obstacle out = {part->head.id, (holm_obstacle_shape)part->head.flags,
                         .cells = from_grid(terrain, part->head.reach)};
    const footprint *shape = &part->footprint;
    if (out.shape == HOLM_OBSTACLE_FENCE) {
        out.x = part->fence.x;
        out.z = part->fence.z;
        out.end_x = part->fence.end_x;
        out.end_z = part->fence.end_z;
    } else if (out.shape != HOLM_OBSTACLE_MASK) {
        out.x = shape->x;
        out.z = shape->z;
    }
    if (out.shape == HOLM_OBSTACLE_CIRCLE) {
        out.radius = shape->half_width;
    } else if (out.shape == HOLM_OBSTACLE_RECTANGLE) {
        out.width = 2 * shape->half_width;
        out.length = 2 * shape->half_length;
        out.forward_x = shape->forward_x;
        out.forward_z = shape->forward_z;
    }
    return out;
}

size_t holm_list_obstacles(const holm_terrain *terrain, const holm_area *area,
                           holm_obstacle *obstacles, size_t capacity) {
    holm_rect cells = area ? holm_cells_overlapping(&terrain->grid, *area) : all_cells(terrain);
    size_t count = 0;
    for (const obstacle_part *each = NULL; (each = next_obstacle(terrain, cells, each)); count++) {
        if (obstacles && count < capacity)
            obstacles[count] = describe_obstacle(terrain, each);
    }
    return count;
}
