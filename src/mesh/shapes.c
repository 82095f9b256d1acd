/* The library's shapes. Each is an outline that is turned about the y axis, as on a lathe. */
#include "mesh/instance_check.h"
#include "mesh/mesh_call.h"

enum { MOST_RINGS = 7, MOST_SIDES = 12 };

static const double WHOLE_TURN = 6.283185307179586;

typedef struct {
    double radius, y;
    double turn; /* of its first corner, in sides; a half makes triangles of the band below */
    uint8_t shade;
} outline_ring;

/* Rings run from the middle of the underside, outward and up. */
typedef struct {
    int sides, ring_count;
    bool is_rugged;
    outline_ring rings[MOST_RINGS];
} outline;

#define BOX_RADIUS 0.7071067811865475
/* clang-format off */
static const outline OUTLINES[HOLM_SHAPE_COUNT] = {
    [HOLM_SHAPE_CONE] = {6, 4, true,
        {{0, 0, 0, 205}, {0.5, 0, 0, 205}, {0.29, 0.47, 0.5, 230}, {0, 1, 0.5, 255}}},
    [HOLM_SHAPE_VOLCANO] = {6, 5, true,
        {{0, 0, 0, 205}, {0.5, 0, 0, 205}, {0.32, 0.42, 0.5, 235}, {0.2, 0.8, 1, 255}, {0, 0.8, 1, 255}}},
    [HOLM_SHAPE_CRATER] = {6, 5, true,
        {{0, 0.78, 1, 150}, {0.22, 0.78, 1, 150}, {0.16, 1, 1.5, 215}, {0.12, 0.98, 1.5, 235}, {0, 0.88, 1.5, 255}}},
    [HOLM_SHAPE_BOX] = {4, 5, false,
        {{0, 0, 0.5, 205}, {BOX_RADIUS, 0, 0.5, 205}, {BOX_RADIUS, 0.93, 0.5, 240}, {0.62, 1, 0.5, 255}, {0, 1, 0.5, 255}}},
    [HOLM_SHAPE_RING] = {12, 5, false,
        {{0.34, 0, 0, 205}, {0.5, 0, 0, 205}, {0.47, 1, 0, 255}, {0.37, 1, 0, 255}, {0.34, 0, 0, 205}}},
    [HOLM_SHAPE_BALL] = {8, 7, false,
        {{0, 0, 0, 255}, {0.25, 0.067, 0, 255}, {0.433, 0.25, 0.5, 255}, {0.5, 0.5, 1, 255},
         {0.433, 0.75, 1.5, 255}, {0.25, 0.933, 2, 255}, {0, 1, 2, 255}}},
    [HOLM_SHAPE_COLUMN] = {8, 4, false,
        {{0, 0, 0.5, 230}, {0.5, 0, 0.5, 230}, {0.5, 1, 0.5, 255}, {0, 1, 0.5, 255}}}};
/* clang-format on */

/* A point at that distance along x, turned counter-clockwise from above. By Taylor's series, since
 * libm's results differ between machines. */
static holm_point turned(double distance, double turns) {
    double angle = (turns - floor(turns + 0.5)) * WHOLE_TURN, sine = 1, cosine = 1;
    UNROLL
    for (int power = 24; power > 0; power -= 2) {
        cosine = 1 - cosine * (angle * angle * (1.0 / (power * (power - 1))));
        sine = 1 - sine * (angle * angle * (1.0 / (power * (power + 1))));
    }
    return (holm_point){distance * cosine, 0, -distance * sine * angle};
}

typedef struct {
    holm_point at[MOST_RINGS][MOST_SIDES];
} corner_grid;

static void find_corners(const outline *shape, corner_grid *corners) {
    static const double ruggedness[] = {1, 0.86, 0.97, 0.8, 1, 0.91, 0.84};
    for (int i = 0; i < shape->ring_count; i++) {
        const outline_ring *ring = &shape->rings[i];
        for (int side = 0; side < shape->sides; side++) {
            bool is_uneven = shape->is_rugged && ring->y > 0 && ring->y < 0.5;
            double radius = ring->radius * (is_uneven ? ruggedness[side] : 1);
            corners->at[i][side] = turned(radius, (side + ring->turn) / shape->sides);
            corners->at[i][side].y = ring->y * (is_uneven ? ruggedness[side + 1] : 1);
        }
    }
}

static void place_corners(const holm_instance *item, const corner_grid *own, corner_grid *placed) {
    const outline *shape = &OUTLINES[item->shape];
    holm_point x_axis = turned(1, item->yaw / WHOLE_TURN), z_axis = {-x_axis.z, 0, x_axis.x};
    for (int i = 0; i < shape->ring_count; i++) {
        for (int side = 0; side < shape->sides; side++) {
            holm_point at = own->at[i][side];
            placed->at[i][side] = point_along(point_scale(x_axis, at.x * item->scale[0]), z_axis,
                                              at.z * item->scale[2]);
            placed->at[i][side].y = at.y * item->scale[1];
        }
    }
}

typedef struct {
    int ring, side;
} corner_name;

static void write_triangle(const holm_instance *item, const corner_grid *corners,
                           const corner_name names[3], const holm_mesh *mesh, size_t vertex) {
    holm_point at[3], position = {item->position[0], item->position[1], item->position[2]};
    for (int k = 0; k < 3; k++)
        at[k] = corners->at[names[k].ring][names[k].side];
    holm_point normal = point_unit(point_cross(point_sub(at[1], at[0]), point_sub(at[2], at[0])));
    for (int k = 0; k < 3; k++, vertex++) {
        int shade = OUTLINES[item->shape].rings[names[k].ring].shade;
        if (mesh->positions)
            put_floats(mesh->positions + 3 * vertex, point_add(position, at[k]));
        if (mesh->normals)
            put_floats(mesh->normals + 3 * vertex, normal);
        for (size_t i = 0; mesh->colours && i < 4; i++)
            mesh->colours[4 * vertex + i] =
                (uint8_t)(i < 3 ? (item->colour[i] * shade + UINT8_MAX / 2) / UINT8_MAX
                                : UINT8_MAX);
        if (mesh->indices)
            ((uint32_t *)mesh->indices)[vertex] = (uint32_t)vertex;
    }
}

/* A ring has a triangle on each of its sides towards the next ring, and one towards the last. */
static size_t count_vertices(const outline *shape) {
    size_t bands = 0;
    for (int i = 1; i < shape->ring_count; i++)
        bands += (size_t)(shape->rings[i - 1].radius > 0) + (shape->rings[i].radius > 0);
    return 3 * bands * (size_t)shape->sides;
}

/* Gives the next vertex. */
static size_t write_instance(const holm_instance *item, const corner_grid *own,
                             const holm_mesh *mesh, size_t vertex) {
    const outline *shape = &OUTLINES[item->shape];
    corner_grid corners;
    place_corners(item, own, &corners);
    for (int high = 1, low = 0; high < shape->ring_count; high++, low++) {
        for (int side = 0; side < shape->sides; side++) {
            int next = (side + 1) % shape->sides;
            const corner_name halves[2][3] = {{{low, side}, {low, next}, {high, side}},
                                              {{low, next}, {high, next}, {high, side}}};
            for (int i = 0; i < 2; i++) {
                if (shape->rings[low + i].radius == 0)
                    continue;
                write_triangle(item, &corners, halves[i], mesh, vertex);
                vertex += 3;
            }
        }
    }
    return vertex;
}

bool holm_mesh_instances(const holm_instance *instances, size_t count, holm_mesh *mesh,
                         holm_error *error) {
    if (!mesh || mesh->uvs || mesh->samples)
        return FAIL(error, HOLM_ERROR_ARGUMENT,
                    "the mesh is NULL, or asks for uvs or samples, which shapes do not have");
    if (!check_instances(instances, count, error))
        return false;
    uint64_t vertices = 0;
    for (size_t i = 0; i < count; i++)
        vertices += count_vertices(&OUTLINES[instances[i].shape]);
    if (vertices > UINT32_MAX)
        return FAIL(error, HOLM_ERROR_LIMIT, "%zu instances do not fit 32-bit indices", count);
    if (!claim_room(mesh, (size_t)vertices, (size_t)vertices, false, "", error))
        return false;
    corner_grid own;
    for (size_t i = 0, vertex = 0; (wants_vertices(mesh) || mesh->indices) && i < count; i++) {
        if (!i || instances[i].shape != instances[i - 1].shape)
            find_corners(&OUTLINES[instances[i].shape], &own);
        vertex = write_instance(&instances[i], &own, mesh, vertex);
    }
    return true;
}

bool holm_make_shape(holm_shape shape, holm_mesh *mesh, holm_error *error) {
    holm_instance plain = {shape, .scale = {1, 1, 1}, .colour = {UINT8_MAX, UINT8_MAX, UINT8_MAX}};
    return holm_mesh_instances(&plain, 1, mesh, error);
}
