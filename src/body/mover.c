/* The character mover. Every change of position is a sweep, so it cannot pass through the surface.
 * A step is cut into strides, and each one walks, and then either keeps to the ground or falls. */
#include "holm/mover.h"

#include "body/kernels.h"

enum { MOST_STRIDES = 64, MOST_SWEEPS = 48 /* of a walk */, MOST_SLIDES = 6 };

static const holm_point UP = {0, 1, 0};

typedef struct {
    const holm_terrain *terrain;
    holm_mover_def def;
    holm_mover now;
    holm_point floor;  /* the normal of the plane that it walks along */
    bool lacks_ground; /* some that is not loaded */
} walker;

static holm_capsule capsule_at(const walker *self, holm_point feet) {
    double radius = self->def.radius, top = max_double(self->def.height - radius, radius);
    return (holm_capsule){point_along(feet, UP, radius), point_along(feet, UP, top), radius};
}

static bool is_hit(walker *self, holm_answer answer) {
    self->lacks_ground |= answer == HOLM_NOT_LOADED;
    return answer == HOLM_HIT;
}

/* Goes as far as it can. True if it met something. */
static bool travel(walker *self, holm_point move, holm_hit *hit) {
    holm_capsule shape = capsule_at(self, self->now.position);
    shape = self->now.is_beneath ? shape : simplest_form(self->terrain, &shape, move);
    bool met = is_hit(self, DISPATCH(self->terrain->cpu, holm_sweep_sheet)(self->terrain, &shape,
                                                                           move, false, hit));
    self->now.position = point_along(self->now.position, move, hit->fraction);
    return met;
}

static holm_point level_part(holm_point of) {
    return (holm_point){of.x, 0, of.z};
}

static bool is_walkable(const walker *self, holm_point normal) {
    return normal.y > 0 &&
           point_length(level_part(normal)) <= normal.y * self->def.max_slope * (1 + 0x1p-30);
}

/* A sliver of level ground on a cliff is not a step. */
static bool has_tread(walker *self, holm_point lip, holm_point inward, double highest) {
    double depth = self->def.radius / 2;
    holm_point at = point_along(lip, inward, depth);
    return !is_hit(self, holm_height(self->terrain, at.x, at.z, &at.y)) ||
           at.y <= max_double(lip.y + depth * self->def.max_slope, highest);
}

/* Whether a steep contact is the face or the lip of a ledge within a step of the feet. It looks
 * just past the contact, and where the face would be a step high. */
static bool find_ledge(walker *self, const holm_hit *hit, double *ledge) {
    double slack = body_slack(&self->terrain->grid);
    double highest = self->now.position.y + self->def.step_height + slack;
    holm_point out = level_part(hit->normal);
    double sine = point_length(out);
    if (hit->normal.y < 0 || hit->point.y > highest || self->def.step_height == 0)
        return false;
    const double distances[] = {0, (highest - hit->point.y) * hit->normal.y / sine};
    for (int i = 0; i < 2; i++) {
        holm_point at = point_along(hit->point, out, -(distances[i] + 4 * slack) / sine);
        holm_surface top;
        if (is_hit(self, holm_surface_at(self->terrain, at.x, at.z, &top)) && top.y <= highest &&
            is_walkable(self, top.normal)) {
            *ledge = top.y;
            return has_tread(self, (holm_point){at.x, top.y, at.z}, point_scale(out, -1 / sine),
                             highest);
        }
    }
    return false;
}

static void stand(walker *self, holm_point point, holm_point normal) {
    self->now.is_on_ground = true;
    self->now.rise = self->now.slide_share = 0;
    self->now.ground_point = point;
    self->now.ground_normal = self->floor = normal;
}

static bool try_to_stand(walker *self, const holm_hit *hit) {
    double ledge;
    bool is_floor = is_walkable(self, hit->normal);
    if (!is_floor && !find_ledge(self, hit, &ledge))
        return false;
    stand(self, hit->point, is_floor ? hit->normal : UP);
    return true;
}

/* The part of a level move that runs along the foot of a wall. */
static holm_point along_wall(holm_point move, holm_point floor, holm_point wall) {
    holm_point line = level_part(point_cross(floor, wall));
    double squared = point_dot(line, line);
    return point_scale(line, squared > 0 ? point_dot(move, line) / squared : 0);
}

/* The most upward normal of the line where two slopes meet. Not finite if they do not. */
static holm_point across_crease(holm_point crease) {
    return point_unit(point_along(UP, crease, -crease.y));
}

/* Turns to follow a wall. False in a corner; but a gully between two walls can be a floor. */
static bool meet_wall(walker *self, holm_point wanted, holm_point *wall, holm_point next) {
    holm_point last = *wall;
    *wall = next;
    self->now.is_blocked = true;
    if (point_dot(level_part(last), next) < 0) {
        holm_point gully = across_crease(point_unit(point_cross(last, next)));
        self->floor = is_walkable(self, gully) ? gully : self->floor;
    }
    bool is_along_both = fabs(point_dot(point_cross(last, next), self->floor)) < 0x1p-30;
    return is_along_both || point_dot(along_wall(wanted, self->floor, next), last) >= 0;
}

/* Covers a distance on the map, rising and falling with the floor. Gives how far it stepped up. */
static double walk(walker *self, holm_point wanted, bool may_step) {
    holm_point wall = {0, 0, 0};
    double stepped = 0, ledge, slack = body_slack(&self->terrain->grid);
    for (int sweeps = 0, walls = 0; sweeps < MOST_SWEEPS && walls < MOST_SLIDES; sweeps++) {
        holm_point move = walls ? along_wall(wanted, self->floor, wall) : wanted;
        move.y = -point_dot(move, self->floor) / self->floor.y;
        holm_hit hit;
        if (point_dot(move, move) == 0 || !travel(self, move, &hit))
            break;
        wanted = point_scale(wanted, 1 - hit.fraction);
        if (is_walkable(self, hit.normal)) {
            self->floor = hit.normal;
        } else if (may_step && stepped == 0 && find_ledge(self, &hit, &ledge)) {
            stepped = max_double(ledge - self->now.position.y, 0) + 2 * slack;
            travel(self, point_scale(UP, stepped), &hit);
            self->floor = UP;
        } else if (meet_wall(self, wanted, &wall, hit.normal)) {
            walls++;
        } else {
            break;
        }
    }
    return stepped;
}

/* Slides down what is too steep to stand on. Between two such slopes it follows their crease, or
 * stands on it if that is gentle; between three it is wedged. `drop` is what a free fall would
 * cover. Gives the share of that by which it slides down at the end, or 0 if it met nothing. */
static double fall(walker *self, double drop, double first_share) {
    holm_point move = point_scale(UP, -drop * first_share), slopes[2] = {UP, UP}; /* the last two */
    double share = 0;
    for (int slide = 0; slide < MOST_SLIDES; slide++) {
        holm_hit hit;
        if (!travel(self, move, &hit) || try_to_stand(self, &hit))
            return share;
        drop *= 1 - hit.fraction;
        holm_point downhill = point_along(point_scale(hit.normal, hit.normal.y), UP, -1);
        if (slide && point_dot(downhill, slopes[0]) < 0) {
            holm_point crease = point_unit(point_cross(hit.normal, slopes[0]));
            downhill = point_scale(crease, -crease.y);
            bool is_wedged = !is_finite_point(crease) ||
                             (slide > 1 && point_dot(downhill, slopes[1]) < -0x1p-30);
            if (is_wedged || is_walkable(self, across_crease(crease))) {
                stand(self, hit.point, is_wedged ? UP : across_crease(crease));
                break;
            }
        }
        slopes[1] = slopes[0];
        slopes[0] = hit.normal;
        share = -downhill.y;
        move = point_scale(downhill, drop * min_double(first_share / share, 1));
    }
    return share;
}

/* Walks, and comes back down onto the ground. If there is none to stand on, it stays where the walk
 * left it, to fall; the result is then false if it got there only by a step up, or by being turned
 * aside. */
static bool walk_on_ground(walker *self, holm_point wanted, bool may_step) {
    holm_mover *now = &self->now;
    double start = now->position.y, stepped = walk(self, wanted, may_step);
    holm_point walked = now->position;
    double steepest_drop = self->def.max_slope * point_length(wanted);
    /* Past a crest, the ground may drop as steeply as the mover was rising. */
    double reach =
        max_double(self->def.step_height, self->def.radius / 8) + stepped + 2 * steepest_drop;
    holm_hit hit;
    if (travel(self, point_scale(UP, -reach), &hit) && try_to_stand(self, &hit))
        return true;
    bool is_misled = stepped > 0 || (now->is_blocked && start - now->position.y <= steepest_drop);
    now->position = walked;
    now->is_on_ground = false;
    return !is_misled;
}

/* A slide gains speed as a free fall would, and descends by a share of it. */
static void fly(walker *self, double seconds) {
    holm_mover *now = &self->now;
    double share =
        now->rise < 0 && now->slide_share > 0x1p-20 ? min_double(now->slide_share, 1) : 1;
    double rise = now->rise / share - self->def.gravity * seconds;
    double climb = (rise + self->def.gravity * seconds / 2) * seconds;
    double next_share = climb < 0 ? fall(self, -climb, share) : 0;
    holm_hit hit;
    if (climb > 0 && travel(self, point_scale(UP, climb), &hit))
        rise = min_double(rise, 0);
    if (!now->is_on_ground) {
        now->rise = rise * (next_share > 0 ? min_double(next_share, share) : share);
        now->slide_share = next_share;
    }
}

/* A step or a slide that finds no footing is taken back, or a mover that pushes at a hillside would
 * hop on the spot. */
static void stride(walker *self, holm_point wanted, double seconds) {
    holm_mover *now = &self->now;
    const holm_mover before = *now;
    holm_point floor =
        now->is_on_ground && is_walkable(self, now->ground_normal) ? now->ground_normal : UP;
    self->floor = floor;
    if (!now->is_on_ground)
        walk(self, wanted, false);
    for (int may_step = 1;
         before.is_on_ground && may_step >= 0 && !walk_on_ground(self, wanted, may_step);
         may_step--) {
        *now = before;
        now->is_blocked = true;
        self->floor = floor;
    }
    if (!now->is_on_ground)
        fly(self, seconds);
}

/* Straight up if it can, so that it keeps its place on the map. */
static void free_from_ground(walker *self) {
    holm_capsule shape = capsule_at(self, self->now.position);
    holm_contact deepest;
    size_t count;
    if (!is_hit(self, holm_contacts(self->terrain, &shape, &deepest, 1, &count)))
        return;
    holm_hit rest;
    if (!is_walkable(self, deepest.normal) && deepest.depth < self->def.radius / 8) {
        self->now.position = point_along(self->now.position, deepest.normal, deepest.depth);
    } else if (is_hit(self, holm_lift_out(self->terrain, &shape, &rest))) {
        self->now.position.y += rest.depth;
        if (self->now.rise <= 0)
            try_to_stand(self, &rest);
    }
}

static double setting(double given, double otherwise) {
    return given == 0 ? otherwise : given < 0 ? 0 : given;
}

static bool start_step(walker *self, const holm_mover_def *def, const holm_mover_input *input) {
    const double largest = 1e12; /* of any number, so that no product of them overflows */
    holm_mover_def given = def ? *def : (holm_mover_def){0};
    self->def = (holm_mover_def){setting(given.radius, 0.4), setting(given.height, 1.8),
                                 setting(given.step_height, 0.4), setting(given.max_slope, 0.8),
                                 setting(given.gravity, 9.81)};
    const double steepest_bank = 1.5; /* at a pond's corner; a cell map's banks stop nobody */
    self->def.max_slope = min_double(
        1e3, max_double(is_cell_map(self->terrain) ? steepest_bank : 0, self->def.max_slope));
    double sum = self->def.radius + self->def.height + self->def.step_height + self->def.max_slope +
                 self->def.gravity + input->seconds + fabs(input->speed_x) + fabs(input->speed_z) +
                 fabs(input->jump) + fabs(self->now.rise);
    return input->seconds >= 0 && sum < largest && is_finite_point(self->now.position);
}

static void report_ground(walker *self) {
    holm_mover *now = &self->now;
    holm_surface surface = {0};
    if (now->is_on_ground)
        holm_surface_at(self->terrain, now->ground_point.x, now->ground_point.z, &surface);
    else
        now->ground_point = now->ground_normal = (holm_point){0, 0, 0};
    now->material = surface.material;
}

holm_answer holm_move(const holm_terrain *terrain, const holm_mover_def *def,
                      const holm_mover_input *input, holm_mover *mover) {
    walker self = {.terrain = terrain, .now = *mover};
    if (!start_step(&self, def, input))
        return HOLM_MISS;
    self.now.is_blocked = false;
    if (!self.now.is_beneath)
        free_from_ground(&self);
    if (self.now.is_on_ground && input->jump > 0)
        self.now.rise = input->jump;
    self.now.is_on_ground &= self.now.rise <= 0;

    holm_point wanted = {input->speed_x * input->seconds, 0, input->speed_z * input->seconds};
    double cell = min_double(terrain->grid.x.spacing, terrain->grid.z.spacing);
    double longest = max_double(self.def.radius, cell / 4);
    double strides = clamp_double(ceil(point_length(wanted) / longest), 1, MOST_STRIDES);
    for (int i = 0; i < strides && input->seconds > 0; i++) {
        stride(&self, point_scale(wanted, 1 / strides), input->seconds / strides);
        self.now.is_beneath =
            is_hit(&self, is_buried(terrain, capsule_at(&self, self.now.position).a));
    }
    report_ground(&self);
    if (self.lacks_ground)
        return HOLM_NOT_LOADED;
    *mover = self.now;
    return mover->is_on_ground ? HOLM_HIT : HOLM_MISS;
}
