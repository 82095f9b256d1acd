/* Where a ray meets one block, in double precision: what segment.h does for a smooth cell.
 *
 * Each face is thickened by the slack into a thin box, and a hit is the ray's first entry into any
 * of them. The boxes overlap along every edge, and a time depends only on the plane crossed, not on
 * whose it is, so no ray passes between them. One of the boxes entered first is entered head-on,
 * through a broad side; it wins, so the normal faces the ray and the side is never in doubt. */
#ifndef HOLM_FACE_HITS_H
#define HOLM_FACE_HITS_H

#include "query/faces.h"
#include "query/segment.h"

/* When a ray is within some reach of a face along x, y and z, and along all three. */
typedef struct {
    interval along[3], all;
} face_crossing;

HOT_INLINE face_crossing cross_face(const segment *ray, const face_extent *face, holm_point reach) {
    interval x = cross_slab(ray->from.x, ray->per.x, face->low.x - reach.x, face->high.x + reach.x);
    interval y = cross_slab(ray->from.y, ray->per.y, face->low.y - reach.y, face->high.y + reach.y);
    interval z = cross_slab(ray->from.z, ray->per.z, face->low.z - reach.z, face->high.z + reach.z);
    return (face_crossing){{x, y, z}, narrow(narrow(x, y), narrow(z, (interval){0, 1}))};
}

/* Of x, y and z, the one that a face is flat along. */
HOT_INLINE int flat_axis(int side) {
    static const uint8_t axes[FACE_COUNT] = {1, 0, 2, 0, 2};
    return axes[side];
}

/* How a ray enters a face's box, from the surest to the least sure. */
enum { HEAD_ON, AT_RIM, EDGEWISE };

HOT_INLINE bool meet_face(const holm_terrain *terrain, const segment *ray, const spot *at, int side,
                          meeting *met) {
    double slack = terrain->grid.cell_slack;
    face_extent face;
    bool exists = find_face(terrain, at, side, &face);
    face_crossing way =
        cross_face(ray, &face, (holm_point){slack, terrain->grid.step_slack, slack});
    int axis = flat_axis(side);
    double t = way.all.enter;
    bool is_head_on = way.along[axis].enter == t;
    int ways_in = (way.along[0].enter == t) + (way.along[1].enter == t) + (way.along[2].enter == t);
    int entry = !is_head_on ? EDGEWISE : ways_in > 1 ? AT_RIM : HEAD_ON;
    const double planes[] = {(face.low.x - ray->from.x) * ray->per.x,
                             (face.low.y - ray->from.y) * ray->per.y,
                             (face.low.z - ray->from.z) * ray->per.z};
    holm_point point = segment_point(ray, t);
    bool from_inside = is_head_on & (point_dot(ray->move, outward_normal(side)) > 0);
    bool near_x = is_near_border(&terrain->grid, point.x - at->column);
    bool near_z = is_near_border(&terrain->grid, point.z - at->row);
    bool is_on_edge = ((axis != 0) & near_x) | ((axis != 2) & near_z);
    *met = (meeting){.t = t,
                     .t_on_face = is_head_on ? clamp_double(planes[axis], t, way.all.leave) : t,
                     .at = *at,
                     .rank = entry * FACE_COUNT + side,
                     .from_below = from_inside,
                     .ambiguous = is_on_edge | from_inside | (entry != HEAD_ON)};
    return exists & (t <= way.all.leave);
}

/* The side by which a ray would come into a block from outside. */
HOT_INLINE int side_of_entry(const segment *ray, const spot *at) {
    int back_x = ray->per.x < 0, back_z = ray->per.z < 0;
    double x = (at->column + back_x - ray->from.x) * ray->per.x;
    double z = (at->row + back_z - ray->from.z) * ray->per.z;
    double y = (spot_top(at) - ray->from.y) * ray->per.y;
    int wall = x > z ? WALL_MINUS_X + 2 * back_x : WALL_MINUS_Z - 2 * back_z;
    bool is_from_above = (ray->per.y < 0) & (y >= max_double(x, z));
    return is_from_above ? TOP : wall;
}

/* The earliest meeting with any face of a solid block. */
bool holm_meet_any_face(const holm_terrain *terrain, const segment *ray, const spot *at,
                        meeting *met);

/* Most rays come from outside and meet the face that they enter by, clear of its edges. */
HOT_INLINE bool meet_block(const holm_terrain *terrain, const segment *ray, spot at, meeting *met) {
    if (meet_face(terrain, ray, &at, side_of_entry(ray, &at), met) && !met->ambiguous)
        return true;
    return holm_meet_any_face(terrain, ray, &at, met);
}

/* The point is put on the face exactly, so that a height lookup finds the block there. */
HOT_INLINE void describe_block_hit(const holm_terrain *terrain, const holm_ray *world,
                                   const segment *ray, const meeting *met, holm_hit *hit) {
    const holm_grid *grid = &terrain->grid;
    ray_part part = part_in_use(terrain, world, ray);
    int side = met->rank % FACE_COUNT, top = spot_top(&met->at);
    face_extent face =
        extent_of_face(met->at.column, met->at.row, side, side == TOP ? top : terrain->base, top);
    holm_point point =
        point_along(part.ray.from, point_sub(part.ray.to, part.ray.from), met->t_on_face);
    *hit = (holm_hit){.answer = HOLM_HIT,
                      .underside = met->from_below,
                      .fraction = fraction_of_whole(&part, met->t_on_face),
                      .point = clamp_point(point, point_to_world(grid, face.low),
                                           point_to_world(grid, face.high)),
                      .normal = outward_normal(side)};
}

#endif
