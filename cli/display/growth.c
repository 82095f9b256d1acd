#include "growth.h"

#include "base/error.h"
#include "base/list.h"
#include "base/maths.h"
#include "mesh/camera.h"
#include "terrain/terrain.h"

/* A part that would look smaller than the first is left out, and a ball smaller than the second is
 * drawn as a cone, which has a third of its triangles. */
static const double LEAST_PIXELS = 0.9, LEAST_BALL_PIXELS = 4;
static const double CANDIDATES_IN_A_TILE = 8192; /* at most */
static const double WIDEST_TILE = 1024;          /* cells */
static const double LONGEST_SHADOW = 5;          /* in a part's heights */

enum { LEVELS_IN_A_DOUBLING = 2, MOST_SPLITS = 6, MOST_CHANGES = 256 };

typedef struct {
    double column, row;
    int level; /* of the pixel's size */
    bool is_fresh;
    holm_point centre, reach; /* of its parts and their shadows */
    holm_list instances;      /* in order of shape */
} tile;

struct growth {
    const holm_terrain *terrain;
    const holm_scatter *scatter;
    holm_heap heap;
    double side; /* of a tile, in metres */
    uint64_t revision;
    holm_list parts;          /* of the tile being made */
    tile tiles[GROWTH_TILES]; /* a window that wraps */
};

growth *create_growth(const holm_terrain *terrain, const holm_scatter *scatter, holm_error *error) {
    holm_heap heap = heap_beside(terrain);
    growth *self = holm_allocate_zeroed(&heap, sizeof *self, error);
    if (!self)
        return NULL;
    self->terrain = terrain;
    self->scatter = scatter;
    self->heap = heap;
    double cell = min_double(terrain->grid.x.spacing, terrain->grid.z.spacing);
    double side = sqrt(CANDIDATES_IN_A_TILE / holm_describe_scatter(scatter).density);
    self->side = exp2(floor(log2(min_double(side, WIDEST_TILE * cell))));
    return self;
}

void destroy_growth(growth *self) {
    if (!self)
        return;
    holm_heap heap = self->heap;
    for (int i = 0; i < GROWTH_TILES; i++)
        holm_release_list(&self->tiles[i].instances, &heap);
    holm_release_list(&self->parts, &heap);
    holm_release(&heap, self, sizeof *self);
}

double pixel_size(const holm_camera *camera, double distance) {
    const float *matrix = camera->view_projection;
    double zoom = hypotf(hypotf(matrix[1], matrix[5]), matrix[9]);
    return (matrix[15] != 0 ? 1 : distance) * 2 / (zoom * camera->height);
}

static holm_area area_of_tile(const growth *self, const tile *square) {
    return (holm_area){square->column * self->side, square->row * self->side,
                       (square->column + 1) * self->side, (square->row + 1) * self->side};
}

static void follow_changes(growth *self) {
    holm_change changes[MOST_CHANGES];
    size_t count = holm_changes_since(self->terrain, self->revision, changes, MOST_CHANGES);
    double reach = holm_describe_scatter(self->scatter).reach;
    self->revision = holm_revision(self->terrain);
    for (tile *each = self->tiles; count && each < self->tiles + GROWTH_TILES; each++) {
        holm_area area = area_of_tile(self, each);
        holm_rect cells = widened(
            holm_cells_in(self->terrain, (holm_area){area.min_x - reach, area.min_z - reach,
                                                     area.max_x + reach, area.max_z + reach}),
            1);
        each->is_fresh &= count <= MOST_CHANGES;
        for (size_t i = 0; each->is_fresh && i < count; i++)
            each->is_fresh = !area_of(holm_intersect(cells, changes[i].cells));
    }
}

typedef struct {
    growth *owner;
    holm_point centre;
    double pixel;
    bool has_failed;
    holm_error *error;
} gatherer;

static bool add_parts(void *context, const holm_object *objects, size_t count) {
    gatherer *self = context;
    holm_list *list = &self->owner->parts;
    holm_instance *next = holm_reserve(list, &self->owner->heap, sizeof *next,
                                       count * HOLM_MAX_OBJECT_PARTS, self->error);
    self->has_failed = !next;
    for (size_t i = 0; next && i < count; i++) {
        holm_instance parts[HOLM_MAX_OBJECT_PARTS];
        int part_count = holm_object_parts(self->owner->scatter, &objects[i], self->centre, parts);
        for (holm_instance *part = parts; part < parts + part_count; part++) {
            double pixels = sqrt((double)part->scale[0] * part->scale[1]) / self->pixel;
            if (part->shape == HOLM_SHAPE_BALL && pixels < LEAST_BALL_PIXELS)
                part->shape = HOLM_SHAPE_CONE;
            if (pixels >= LEAST_PIXELS) {
                *next++ = *part;
                list->count++;
            }
        }
    }
    return !self->has_failed;
}

/* Only ground that is in memory is drawn, so an area that is partly so is split. */
static void gather(gatherer *self, holm_area area, int splits) {
    const holm_terrain *terrain = self->owner->terrain;
    holm_rect patches = patches_of(holm_cells_overlapping(&terrain->grid, area));
    int count = (int)area_of(patches), resident = 0;
    for (int i = 0; i < count; i++)
        resident += patch_in(terrain, patches, i)->samples != NULL;
    if (self->has_failed || !resident ||
        (resident == count &&
         holm_visit_objects(self->owner->scatter, area, add_parts, self, NULL)))
        return;
    const double xs[] = {area.min_x, (area.min_x + area.max_x) / 2, area.max_x};
    const double zs[] = {area.min_z, (area.min_z + area.max_z) / 2, area.max_z};
    for (int i = 0; splits && i < 4; i++)
        gather(self, (holm_area){xs[i % 2], zs[i / 2], xs[i % 2 + 1], zs[i / 2 + 1]}, splits - 1);
}

static holm_point reach_of(const holm_instance *parts, size_t count) {
    double reach[3] = {0};
    for (const holm_instance *part = parts; count--; part++) {
        double size = part->scale[0] + LONGEST_SHADOW * part->scale[1];
        for (int axis = 0; axis < 3; axis++)
            reach[axis] = max_double(fabsf(part->position[axis]) + size, reach[axis]);
    }
    return (holm_point){reach[0], reach[1], reach[2]};
}

static bool make_tile(growth *self, tile *square, holm_error *error) {
    gatherer work = {self, square->centre, exp2((double)square->level / LEVELS_IN_A_DOUBLING),
                     false, error};
    self->parts.count = 0;
    gather(&work, area_of_tile(self, square), MOST_SPLITS);
    holm_release_list(&square->instances, &self->heap);
    square->instances = (holm_list){0};
    const holm_instance *parts = self->parts.items;
    if (work.has_failed ||
        (self->parts.count &&
         !holm_reserve(&square->instances, &self->heap, sizeof *parts, self->parts.count, error)))
        return false;
    holm_instance *sorted = square->instances.items;
    for (holm_shape shape = 0; shape < HOLM_SHAPE_COUNT; shape++) {
        for (size_t i = 0; i < self->parts.count; i++) {
            if (parts[i].shape == shape)
                sorted[square->instances.count++] = parts[i];
        }
    }
    square->reach = reach_of(parts, self->parts.count);
    square->is_fresh = true;
    return true;
}

static int wrapped(double index) {
    return (int)(index - floor(index / GROWTH_SIDE) * GROWTH_SIDE);
}

/* Its slot in the window, which is stale unless it holds that tile at the level that it needs. */
static tile *claim_tile(growth *self, const holm_camera *camera, tile wanted) {
    holm_area area = area_of_tile(self, &wanted);
    holm_point eye = camera->position, near = {clamp_double(eye.x, area.min_x, area.max_x), eye.y,
                                               clamp_double(eye.z, area.min_z, area.max_z)};
    tile *slot = &self->tiles[wrapped(wanted.row) * GROWTH_SIDE + wrapped(wanted.column)];
    if (slot->column != wanted.column || slot->row != wanted.row || !slot->is_fresh) {
        wanted.instances = slot->instances;
        wanted.centre =
            (holm_point){(area.min_x + area.max_x) / 2, self->terrain->settings.height_offset,
                         (area.min_z + area.max_z) / 2};
        holm_height(self->terrain, wanted.centre.x, wanted.centre.z, &wanted.centre.y);
        *slot = wanted;
    }
    double above = max_double(fabs(eye.y - slot->centre.y) - self->side, 0);
    double distance =
        max_double(hypot(hypot(near.x - eye.x, near.z - eye.z), above), self->side / 4);
    int level = (int)clamp_double(floor(log2(pixel_size(camera, distance)) * LEVELS_IN_A_DOUBLING),
                                  -99, 99);
    slot->is_fresh &= slot->level == level;
    slot->level = level;
    return slot;
}

/* It keeps to the terrain, so that one which fits is all in it, wherever the camera is. */
static double first_in_window(const growth *self, const holm_axis *axis, double eye) {
    const int before = GROWTH_SIDE / 2;
    double first = min_double(floor(eye / self->side) - before,
                              floor(axis->edge / self->side) - (GROWTH_SIDE - 1));
    return max_double(first, floor(axis->start / self->side));
}

bool show_growth(growth *self, const holm_camera *camera, double radius, holm_gl_batch *batches,
                 size_t *count, holm_error *error) {
    const holm_grid *grid = &self->terrain->grid;
    holm_point eye = camera->position;
    double first_column = first_in_window(self, &grid->x, eye.x),
           first_row = first_in_window(self, &grid->z, eye.z);
    frustum view = frustum_of(camera);
    follow_changes(self);
    *count = 0;
    for (int row = 0; row < GROWTH_SIDE; row++) {
        for (int column = 0; column < GROWTH_SIDE; column++) {
            tile wanted = {first_column + column, .row = first_row + row};
            if (hypot((wanted.column + 0.5) * self->side - eye.x,
                      (wanted.row + 0.5) * self->side - eye.z) > radius + self->side)
                continue;
            tile *square = claim_tile(self, camera, wanted);
            if (!square->is_fresh && !make_tile(self, square, error))
                return false;
            if (square->instances.count &&
                is_in_view(&view, &(view_box){point_sub(square->centre, eye), square->reach}))
                batches[(*count)++] = (holm_gl_batch){
                    square->instances.items, square->instances.count, square->centre, true};
        }
    }
    return true;
}
