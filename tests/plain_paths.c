#include "plain_paths.h"

static double limit_or(double given, double otherwise) {
    return given == 0 ? otherwise : fmax(given, 0);
}

static int count_of(const plain_map *map) {
    return map->cells.columns * map->cells.rows;
}

static plain_map empty_map(const holm_settings *settings, int span, holm_rect cells) {
    size_t count = (size_t)cells.columns * (size_t)cells.rows;
    return (plain_map){cells,
                       settings->origin_x,
                       settings->origin_z,
                       span * settings->spacing_x,
                       span * settings->spacing_z,
                       calloc(count, sizeof(plain_cell)),
                       calloc(count, sizeof(double))};
}

void free_plain_map(plain_map *map) {
    free(map->each);
    free(map->costs);
}

int plain_index(const plain_map *map, holm_point point) {
    double column = floor((point.x - map->origin_x) / map->side_x) - map->cells.column;
    double row = floor((point.z - map->origin_z) / map->side_z) - map->cells.row;
    bool is_inside =
        column >= 0 && column < map->cells.columns && row >= 0 && row < map->cells.rows;
    return is_inside ? (int)(row * map->cells.columns + column) : -1;
}

holm_point plain_centre(const plain_map *map, int index) {
    int column = map->cells.column + index % map->cells.columns;
    int row = map->cells.row + index / map->cells.columns;
    return (holm_point){map->origin_x + (column + 0.5) * map->side_x, 0,
                        map->origin_z + (row + 0.5) * map->side_z};
}

static bool may_enter_kind(const holm_terrain *terrain, const holm_navigator_def *def, int column,
                           int row, int *material) {
    holm_cell_info info;
    if (holm_cell_at(terrain, column, row, &info) != HOLM_HIT || info.cell.is_hole)
        return false;
    holm_cell_prop prop = holm_cell_table_of(terrain)->kinds[ *material = info.cell.kind].prop;
    double depth = 2 * (info.surface.y - info.standing.y);
    return depth <= limit_or(def->max_depth, INFINITY) &&
           (def->kinds ? prop == HOLM_NO_PROP || prop == HOLM_PORTAL_PROP : info.is_walkable);
}

static bool may_stand(const holm_terrain *terrain, const holm_settings *settings,
                      const holm_navigator_def *def, holm_point centre, int *material) {
    holm_surface halves[2];
    for (int i = 0; i < 2; i++) {
        double z = centre.z + (i - 0.5) / 2 * settings->spacing_z;
        if (holm_surface_at(terrain, centre.x, z, &halves[i]) != HOLM_HIT)
            return false;
    }
    *material = halves[0].material;
    double lowest = halves[0].y, y = lowest, slope = fmax(halves[0].slope, halves[1].slope);
    double deepest =
        settings->has_water ? settings->water_level - limit_or(def->max_depth, 0.5) : -INFINITY;
    bool may_be_wet = lowest - 2 * slope * (settings->spacing_x + settings->spacing_z) < deepest;
    for (int i = 0; may_be_wet && settings->style == HOLM_STYLE_SMOOTH && i < 4; i++) {
        const double inside = 0.999999;
        holm_height(terrain, centre.x + ((i & 1) - 0.5) * inside * settings->spacing_x,
                    centre.z + ((i >> 1) - 0.5) * inside * settings->spacing_z, &y);
        lowest = fmin(lowest, y);
    }
    holm_biome_sample biome;
    double usual =
        def->max_slope == 0 && holm_biome_at(terrain, centre.x, centre.z, &biome) == HOLM_HIT
            ? limit_or(biome.biome->walking_slope, 0.8)
            : 0.8;
    return slope <= limit_or(def->max_slope, usual) * (1 + 4e-7) && lowest >= deepest - 1e-5;
}

static void read_ground(plain_map *map, const holm_terrain *terrain,
                        const holm_navigator_def *def) {
    holm_settings settings = holm_describe(terrain).settings;
    double highest = limit_or(def->max_step, fmin(map->side_x, map->side_z)) + 1e-9;
    for (int i = 0; i < count_of(map); i++) {
        plain_cell *cell = &map->each[i];
        holm_point at = plain_centre(map, i);
        int material = 0, column = map->cells.column + i % map->cells.columns;
        cell->is_free = settings.style == HOLM_STYLE_CELLS
                            ? may_enter_kind(terrain, def, column,
                                             map->cells.row + i / map->cells.columns, &material)
                            : may_stand(terrain, &settings, def, at, &material);
        cell->is_free &= !def->kinds || def->kinds >> material & 1;
        cell->cost = limit_or(def->costs[material], 1);
        for (int axis = 0; settings.style == HOLM_STYLE_BLOCKS && axis < 2; axis++) {
            double y;
            cell->is_shut[axis] = holm_height(terrain, at.x, at.z, &at.y) == HOLM_HIT &&
                                  holm_height(terrain, at.x + !axis * map->side_x,
                                              at.z + axis * map->side_z, &y) == HOLM_HIT &&
                                  fabs(y - at.y) > highest;
        }
    }
}

static double turn(holm_point a, holm_point b, holm_point c) {
    return (b.x - a.x) * (c.z - a.z) - (b.z - a.z) * (c.x - a.x);
}

static bool do_cross(holm_point a, holm_point b, holm_point c, holm_point d) {
    return turn(a, b, c) * turn(a, b, d) < 0 && turn(c, d, a) * turn(c, d, b) < 0;
}

/* From a point to a box round the origin. */
static double distance_to_box(double x, double z, double half_x, double half_z) {
    x = fabs(x) > half_x ? fabs(x) - half_x : 0;
    z = fabs(z) > half_z ? fabs(z) - half_z : 0;
    return sqrt(x * x + z * z);
}

/* Two convex outlines overlap unless a side of one has all of the other outside it. */
static bool is_parted(const holm_point *sides, const holm_point *corners) {
    for (int i = 0; i < 4; i++) {
        int outside = 0;
        for (int k = 0; k < 4; k++)
            outside += turn(sides[i], sides[(i + 1) % 4], corners[k]) <= 0;
        if (outside == 4)
            return true;
    }
    return false;
}

static bool covers(const plain_map *map, const holm_obstacle *shape, holm_point at) {
    if (shape->shape == HOLM_OBSTACLE_CIRCLE)
        return distance_to_box(shape->x - at.x, shape->z - at.z, map->side_x / 2, map->side_z / 2) <
               shape->radius;
    holm_point cell[4], outline[4];
    for (int i = 0; i < 4; i++) {
        double u = i == 1 || i == 2 ? 0.5 : -0.5, v = i >= 2 ? 0.5 : -0.5;
        cell[i] = (holm_point){at.x + u * map->side_x, 0, at.z + v * map->side_z};
        u *= shape->width;
        v *= shape->length;
        outline[i] = (holm_point){shape->x + u * shape->forward_z + v * shape->forward_x, 0,
                                  shape->z - u * shape->forward_x + v * shape->forward_z};
    }
    return !is_parted(cell, outline) && !is_parted(outline, cell);
}

static void add_shape(plain_map *map, const holm_obstacle *shape) {
    holm_point start = {shape->x, 0, shape->z}, end = {shape->end_x, 0, shape->end_z};
    for (int i = 0; i < count_of(map); i++) {
        holm_point at = plain_centre(map, i);
        if (shape->shape != HOLM_OBSTACLE_FENCE) {
            map->each[i].is_free &= !covers(map, shape, at);
            continue;
        }
        map->each[i].is_shut[0] |=
            do_cross(start, end, at, (holm_point){at.x + map->side_x, 0, at.z});
        map->each[i].is_shut[1] |=
            do_cross(start, end, at, (holm_point){at.x, 0, at.z + map->side_z});
    }
}

static double distance_to_line(holm_point at, holm_point a, holm_point b) {
    double to_a = hypot(at.x - a.x, at.z - a.z), to_b = hypot(at.x - b.x, at.z - b.z);
    double length = hypot(b.x - a.x, b.z - a.z);
    bool is_abreast = fabs(to_a * to_a - to_b * to_b) < length * length;
    return is_abreast ? fabs(turn(a, b, at)) / length : fmin(to_a, to_b);
}

double plain_gap(holm_point a, holm_point b, holm_point c, holm_point d) {
    return do_cross(a, b, c, d) ? 0
                                : fmin(fmin(distance_to_line(a, c, d), distance_to_line(b, c, d)),
                                       fmin(distance_to_line(c, a, b), distance_to_line(d, a, b)));
}

static void keep_from_fence(plain_map *map, const holm_obstacle *fence, double radius) {
    holm_point start = {fence->x, 0, fence->z}, end = {fence->end_x, 0, fence->end_z};
    for (int i = 0; i < count_of(map); i++) {
        holm_point at = plain_centre(map, i);
        holm_point east = {at.x + map->side_x, 0, at.z}, south = {at.x, 0, at.z + map->side_z};
        map->each[i].is_free &= distance_to_line(at, start, end) >= radius;
        map->each[i].is_shut[0] |= plain_gap(at, east, start, end) < radius;
        map->each[i].is_shut[1] |= plain_gap(at, south, start, end) < radius;
    }
    int corners[2];
    for (int i = 0; i < 2; i++) {
        holm_point at = i ? end : start;
        corners[i] =
            plain_index(map, (holm_point){at.x - map->side_x / 2, 0, at.z - map->side_z / 2});
    }
    if (corners[0] >= 0 && corners[0] == corners[1])
        map->each[corners[0]].is_shut[0] = true;
}

/* The terrain's cells, and the agent's. */
typedef struct {
    plain_map *fine, *coarse;
    double radius;
} both_maps;

static void add_small_object(plain_map *map, holm_point at, double reach) {
    int most = (int)(reach / fmin(map->side_x, map->side_z)) + 1;
    for (int z = -most; z <= most; z++) {
        for (int x = -most; x <= most; x++) {
            int i =
                plain_index(map, (holm_point){at.x + x * map->side_x, 0, at.z + z * map->side_z});
            if (i >= 0 &&
                hypot(plain_centre(map, i).x - at.x, plain_centre(map, i).z - at.z) < reach)
                map->each[i].is_free = false;
        }
    }
}

static bool add_objects(void *context, const holm_object *objects, size_t count) {
    const both_maps *maps = context;
    plain_map *map = maps->fine;
    for (const holm_object *each = objects; each < objects + count; each++) {
        if (each->radius == 0)
            continue;
        if (2.0 * each->radius < fmin(maps->coarse->side_x, maps->coarse->side_z) / 5) {
            add_small_object(maps->coarse, each->point, each->radius + maps->radius);
            continue;
        }
        holm_obstacle disc = {0, HOLM_OBSTACLE_CIRCLE, each->point.x, each->point.z,
                              .radius = each->radius};
        int reach = (int)(disc.radius / fmin(map->side_x, map->side_z)) + 1;
        for (int z = -reach; z <= reach; z++) {
            for (int x = -reach; x <= reach; x++) {
                int i = plain_index(
                    map, (holm_point){disc.x + x * map->side_x, 0, disc.z + z * map->side_z});
                if (i >= 0 && covers(map, &disc, plain_centre(map, i)))
                    map->each[i].is_free = false;
            }
        }
    }
    return true;
}

static void add_blockers(both_maps *maps, const holm_terrain *terrain,
                         const holm_scatter *scatter) {
    plain_map *map = maps->fine;
    holm_obstacle shapes[64];
    size_t count = holm_list_obstacles(terrain, NULL, shapes, COUNT_OF(shapes));
    assert_true(count <= COUNT_OF(shapes));
    for (size_t i = 0; i < count; i++) {
        add_shape(map, &shapes[i]);
        if (shapes[i].shape == HOLM_OBSTACLE_FENCE && maps->radius > 0)
            keep_from_fence(maps->coarse, &shapes[i], maps->radius);
    }
    holm_point low = plain_centre(map, 0), high = plain_centre(map, count_of(map) - 1);
    double more =
        scatter ? holm_describe_scatter(scatter).largest_radius + map->side_x + map->side_z : 0;
    holm_area area = {low.x - more, low.z - more, high.x + more, high.z + more};
    assert_true(!scatter || holm_visit_objects(scatter, area, add_objects, maps, NULL));
}

static bool has_room(const plain_map *map, int index, double radius, int margin) {
    for (int z = -margin; z <= margin; z++) {
        for (int x = -margin; x <= margin; x++) {
            const plain_cell *other = &map->each[index + z * map->cells.columns + x];
            double dx = x * map->side_x, dz = z * map->side_z;
            double half_x = map->side_x / 2, half_z = map->side_z / 2;
            if ((!other->is_free && distance_to_box(dx, dz, half_x, half_z) < radius) ||
                (other->is_shut[0] && distance_to_box(dx + half_x, dz, 0, half_z) < radius) ||
                (other->is_shut[1] && distance_to_box(dx, dz + half_z, half_x, 0) < radius))
                return false;
        }
    }
    return map->each[index].is_free;
}

plain_map make_plain_map(const holm_terrain *terrain, const holm_navigator_def *def,
                         holm_rect cells) {
    holm_settings settings = holm_describe(terrain).settings;
    int span = def->cell_span ? def->cell_span : 1;
    int margin = (int)ceil(def->radius / fmin(settings.spacing_x, settings.spacing_z));
    plain_map fine =
        empty_map(&settings, 1,
                  (holm_rect){cells.column * span - margin, cells.row * span - margin,
                              cells.columns * span + 2 * margin, cells.rows * span + 2 * margin});
    read_ground(&fine, terrain, def);
    plain_map map = empty_map(&settings, span, cells);
    for (int i = 0; i < count_of(&map); i++)
        map.each[i].is_free = true;
    add_blockers(&(both_maps){&fine, &map, def->radius}, terrain, def->scatter);
    for (int i = 0; i < count_of(&map); i++) {
        plain_cell *cell = &map.each[i];
        for (int k = 0; k < span * span; k++) {
            int within[2] = {k % span, k / span};
            int at = (i / cells.columns * span + within[1] + margin) * fine.cells.columns +
                     i % cells.columns * span + within[0] + margin;
            cell->is_free &= has_room(&fine, at, def->radius, margin);
            cell->cost = fmax(cell->cost, fine.each[at].cost);
            for (int axis = 0; axis < 2; axis++) {
                cell->is_shut[axis] |= fine.each[at].is_shut[axis];
                cell->is_free &= !fine.each[at].is_shut[axis] || within[axis] == span - 1;
            }
        }
    }
    free_plain_map(&fine);
    return map;
}

static bool is_in_sight(const holm_terrain *terrain, holm_point from, holm_point to) {
    holm_obstacle shapes[64];
    size_t count = holm_list_obstacles(terrain, NULL, shapes, COUNT_OF(shapes));
    for (const holm_obstacle *each = shapes; each < shapes + count; each++) {
        if (each->shape == HOLM_OBSTACLE_FENCE &&
            do_cross(from, to, (holm_point){each->x, 0, each->z},
                     (holm_point){each->end_x, 0, each->end_z}))
            return false;
    }
    return true;
}

int plain_place(const plain_map *map, const holm_terrain *terrain, holm_point point) {
    holm_point own = plain_centre(map, plain_index(map, point));
    int best = -1, seen = 0;
    double least = INFINITY;
    for (int steps = 0; steps <= 2 && !seen; steps++) {
        for (int i = 0; i < 9; i++) {
            int x = i % 3 - 1, z = i / 3 - 1;
            holm_point centre = {own.x + x * map->side_x, 0, own.z + z * map->side_z};
            if (abs(x) + abs(z) != steps || !is_in_sight(terrain, point, centre))
                continue;
            seen++;
            int index = plain_index(map, centre);
            double distance = hypot(centre.x - point.x, centre.z - point.z);
            if (index >= 0 && map->each[index].is_free && distance < least) {
                least = distance;
                best = index;
            }
        }
    }
    return best;
}

static bool is_open(const plain_map *map, int a, int b, int axis) {
    return a == b || (map->each[a].is_free && map->each[b].is_free &&
                      !map->each[a < b ? a : b].is_shut[axis]);
}

double plain_move(const plain_map *map, int index, int x, int z) {
    int columns = map->cells.columns, column = index % columns + x, row = index / columns + z;
    if (column < 0 || column >= columns || row < 0 || row >= map->cells.rows)
        return INFINITY;
    int beside = index + x, below = index + z * columns, to = below + x;
    if (!is_open(map, index, beside, 0) || !is_open(map, below, to, 0) ||
        !is_open(map, index, below, 1) || !is_open(map, beside, to, 1))
        return INFINITY;
    double dx = x * map->side_x, dz = z * map->side_z;
    return sqrt(dx * dx + dz * dz) * (map->each[index].cost + map->each[to].cost) / 2;
}

typedef struct {
    double cost;
    int index;
} waiting;

static void push(waiting *heap, size_t *count, waiting next) {
    size_t at = ++*count;
    for (; at > 1 && heap[at / 2].cost > next.cost; at /= 2)
        heap[at] = heap[at / 2];
    heap[at] = next;
}

static waiting pop(waiting *heap, size_t *count) {
    waiting first = heap[1], last = heap[(*count)--];
    size_t at = 1;
    for (size_t child; (child = 2 * at) <= *count; at = child) {
        child += child < *count && heap[child + 1].cost < heap[child].cost;
        if (heap[child].cost >= last.cost)
            break;
        heap[at] = heap[child];
    }
    heap[at] = last;
    return first;
}

void spread_from(plain_map *map, const int *sources, int count) {
    waiting *heap = malloc((size_t)(8 * count_of(map) + count + 1) * sizeof *heap);
    size_t size = 0;
    for (int i = 0; i < count_of(map); i++)
        map->costs[i] = INFINITY;
    for (int i = 0; i < count; i++) {
        if (map->each[sources[i]].is_free)
            push(heap, &size, (waiting){map->costs[sources[i]] = 0, sources[i]});
    }
    while (size) {
        waiting at = pop(heap, &size);
        for (int i = 0; i < 9 && at.cost == map->costs[at.index]; i++) {
            double cost = at.cost + plain_move(map, at.index, i % 3 - 1, i / 3 - 1);
            int to = at.index + (i / 3 - 1) * map->cells.columns + i % 3 - 1;
            if (isfinite(cost) && cost < map->costs[to])
                push(heap, &size, (waiting){map->costs[to] = cost, to});
        }
    }
    free(heap);
}
