#include "figure.h"

#include "base/point.h"

enum { SKIN = 0xf2c49b, SHIRT = 0xd9483b, TROUSERS = 0x34406b, STRAW = 0xf0cf65, EYES = 0x2a2226 };

/* Lengths are in cells. The legs end below the surface when it wades. */
typedef struct {
    holm_shape shape;
    float x, y, z, width, height;
    uint32_t colour;
    float swing; /* forward and back, in a stride */
} body_part;

static const body_part BODY[FIGURE_PARTS] = {
    {HOLM_SHAPE_COLUMN, -0.07f, 0, 0, 0.12f, 0.24f, TROUSERS, 0.07f},
    {HOLM_SHAPE_COLUMN, 0.07f, 0, 0, 0.12f, 0.24f, TROUSERS, -0.07f},
    {HOLM_SHAPE_COLUMN, 0, 0.22f, 0, 0.3f, 0.33f, SHIRT, 0},
    {HOLM_SHAPE_COLUMN, -0.185f, 0.3f, 0, 0.09f, 0.22f, SKIN, -0.05f},
    {HOLM_SHAPE_COLUMN, 0.185f, 0.3f, 0, 0.09f, 0.22f, SKIN, 0.05f},
    {HOLM_SHAPE_BALL, 0, 0.52f, 0, 0.32f, 0.31f, SKIN, 0},
    {HOLM_SHAPE_BALL, -0.055f, 0.65f, 0.14f, 0.04f, 0.055f, EYES, 0},
    {HOLM_SHAPE_BALL, 0.055f, 0.65f, 0.14f, 0.04f, 0.055f, EYES, 0},
    {HOLM_SHAPE_BALL, 0, 0.72f, -0.01f, 0.27f, 0.19f, STRAW, 0},
    {HOLM_SHAPE_COLUMN, 0, 0.77f, -0.02f, 0.42f, 0.025f, STRAW, 0}};

bool place_figure(figure *person, const holm_terrain *terrain, double x, double z) {
    holm_point feet = {x, 0, z};
    if (holm_standing_height(terrain, x, z, &feet.y) != HOLM_HIT)
        return false;
    *person = (figure){terrain, .feet = feet};
    return true;
}

holm_rect cell_under(const holm_terrain *terrain, holm_point place) {
    holm_settings map = holm_describe(terrain).settings;
    return (holm_rect){
        (int)clamp_double((place.x - map.origin_x) / map.spacing_x, 0, map.columns - 1),
        (int)clamp_double((place.z - map.origin_z) / map.spacing_z, 0, map.rows - 1), 1, 1};
}

bool place_figure_near(figure *person, const holm_terrain *terrain, holm_point place) {
    holm_rect start = cell_under(terrain, place), all = holm_describe(terrain).cells;
    for (int reach = 0; reach < max_int(all.columns, all.rows); reach++) {
        for (int down = -reach; down <= reach; down++) {
            int step = down == -reach || down == reach ? 1 : 2 * reach;
            for (int across = -reach; across <= reach; across += step) {
                holm_cell_info info;
                holm_cell_at(terrain, start.column + across, start.row + down, &info);
                if (info.is_walkable)
                    return place_figure(person, terrain, info.standing.x, info.standing.z);
            }
        }
    }
    return false;
}

static void head_for(figure *person, int column, int row, holm_point way) {
    person->column = column;
    person->row = row;
    person->yaw = atan2(way.x, way.z);
    person->is_walking = true;
}

void send_figure(figure *person, holm_point place) {
    holm_rect cell = cell_under(person->terrain, place);
    head_for(person, cell.column, cell.row, point_sub(place, person->feet));
}

void step_figure(figure *person, holm_point way) {
    if (person->is_walking)
        return;
    holm_rect cell = cell_under(person->terrain, person->feet);
    way = fabs(way.x) > fabs(way.z) ? (holm_point){copysign(1, way.x), 0, 0}
                                    : (holm_point){0, 0, copysign(1, way.z)};
    head_for(person, cell.column + (int)way.x, cell.row + (int)way.z, way);
}

void advance_figure(figure *person, double cells) {
    const double stride_per_cell = 6.28;
    if (!person->is_walking)
        return;
    double metres = cells * holm_describe(person->terrain).settings.spacing_x;
    person->is_walking = holm_glide(person->terrain, person->column, person->row, metres,
                                    &person->feet) == HOLM_GLIDING;
    person->stride = person->is_walking ? person->stride + cells * stride_per_cell : 0;
}

holm_gl_batch pose_figure(figure *person) {
    const float metres_elsewhere = 2; /* for a cell, on other styles */
    if (!person->terrain)
        return (holm_gl_batch){0};
    holm_settings settings = holm_describe(person->terrain).settings;
    float unit = settings.style == HOLM_STYLE_CELLS ? (float)settings.spacing_x : metres_elsewhere;
    float yaw = (float)person->yaw, sine = unit * sinf(yaw), cosine = unit * cosf(yaw);
    for (int i = 0; i < FIGURE_PARTS; i++) {
        const body_part *part = &BODY[i];
        float z = part->z + part->swing * (float)sin(person->stride);
        person->parts[i] = (holm_instance){
            part->shape,
            {part->x * cosine + z * sine, part->y * unit, z * cosine - part->x * sine},
            {part->width * unit, part->height * unit, part->width * unit},
            yaw,
            .colour = {(uint8_t)(part->colour >> 16), (uint8_t)(part->colour >> 8),
                       (uint8_t)part->colour}};
    }
    return (holm_gl_batch){person->parts, FIGURE_PARTS, person->feet, .casts_shadows = true};
}
