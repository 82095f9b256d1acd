/* Paths, flows and connections against plain Dijkstra, on random ground, before and after edits. */
#include "edits.h"
#include "plain_paths.h"

enum { STARTS = 4, GOALS = 10, SEVERAL = 7 };

typedef struct {
    holm_terrain *terrain;
    holm_navigator_def def;
    holm_navigator *navigator;
    holm_search *search;
    holm_rect cells, starts; /* of navigation: all that a search can see, and where it may start */
    plain_map map;
    rng random;
    int complete, partial;
} trial;

/* Whole units of cost are exact only for square cells. */
static void assert_same_cost(const trial *self, double actual, double expected) {
    assert_near(actual, expected, expected * (self->map.side_x == self->map.side_z ? 1e-9 : 1e-4));
}

static int random_cell(trial *self, holm_rect among, bool prefers_free) {
    for (int tries = 0;; tries++) {
        int column = among.column + random_below(&self->random, among.columns) - self->cells.column;
        int row = among.row + random_below(&self->random, among.rows) - self->cells.row;
        int index = row * self->cells.columns + column;
        if (!prefers_free || tries == 50 || self->map.each[index].is_free)
            return index;
    }
}

static holm_path find(const trial *self, holm_path_def def) {
    holm_path path;
    holm_error error;
    if (!holm_find_path(self->search, &def, &path, &error))
        fail_msg("%s", error.message);
    return path;
}

static double apart(holm_point a, holm_point b) {
    return sqrt((a.x - b.x) * (a.x - b.x) + (a.z - b.z) * (a.z - b.z));
}

/* Every step may be made, and every point stands on the ground. Gives the last cell. */
static int check_walk(const trial *self, const holm_path *path, int start) {
    const plain_map *map = &self->map;
    double cost = 0, length = 0, y = NAN;
    int at = start;
    assert_int_equal(plain_index(map, path->points[0]), start);
    for (size_t i = 0; i < path->count; i++) {
        holm_point point = path->points[i];
        int next = plain_index(map, point), columns = map->cells.columns;
        int x = next % columns - at % columns, z = next / columns - at / columns;
        assert_true(next >= 0 && abs(x) <= 1 && abs(z) <= 1 && (next != at || !i));
        assert_exactly(apart(point, plain_centre(map, next)), 0);
        assert_int_equal(holm_standing_height(self->terrain, point.x, point.z, &y), HOLM_HIT);
        assert_exactly(point.y, y);
        cost += plain_move(map, at, x, z);
        length += hypot(x * map->side_x, z * map->side_z);
        at = next;
    }
    assert_near(path->length, length, 1e-9 * length);
    assert_same_cost(self, path->cost, cost);
    assert_same_cost(self, cost, map->costs[at]);
    return at;
}

static void check_room(const trial *self, holm_point a, holm_point b) {
    holm_obstacle shapes[32];
    size_t count = holm_list_obstacles(self->terrain, NULL, shapes, COUNT_OF(shapes));
    for (const holm_obstacle *each = shapes; each < shapes + count; each++) {
        holm_point start = {each->x, 0, each->z}, end = {each->end_x, 0, each->end_z};
        assert_true(each->shape != HOLM_OBSTACLE_FENCE ||
                    plain_gap(a, b, start, end) >= self->def.radius - 1e-6);
    }
}

/* In many small steps, each of which is a move that may be made, or stays in its cell. */
static void check_smoothed(const trial *self, holm_path_def def, double rough_length, int end) {
    const plain_map *map = &self->map;
    def.is_smoothed = true;
    holm_path path = find(self, def);
    int at = plain_index(map, def.from), columns = map->cells.columns;
    double length = 0;
    for (size_t i = 1; i < path.count; i++) {
        holm_point a = path.points[i - 1], b = path.points[i];
        int steps = 7 * (int)(fabs(b.x - a.x) / map->side_x + fabs(b.z - a.z) / map->side_z + 0.5);
        for (int k = 1; k <= steps; k++) {
            int next = plain_index(
                map, (holm_point){a.x + (b.x - a.x) * k / steps, 0, a.z + (b.z - a.z) * k / steps});
            assert_true(isfinite(
                plain_move(map, at, next % columns - at % columns, next / columns - at / columns)));
            at = next;
        }
        check_room(self, a, b);
        length += apart(a, b);
    }
    assert_int_equal(at, end);
    assert_near(path.length, length, 1e-6 * length);
    assert_true(path.length <= rough_length * (1 + 1e-9));
}

static double distance_to_nearest(const plain_map *map, holm_point goal, bool must_be_reached) {
    double least = INFINITY;
    for (int i = 0; i < map->cells.columns * map->cells.rows; i++) {
        if (must_be_reached ? isfinite(map->costs[i]) : map->each[i].is_free)
            least = fmin(least, apart(plain_centre(map, i), goal));
    }
    return least;
}

static void check_goal(trial *self, int start, int goal) {
    const plain_map *map = &self->map;
    holm_path_def def = {plain_centre(map, start), plain_centre(map, goal),
                         .goal_distance = random_below(&self->random, 2) * 3.3 * map->side_x};
    bool is_reached = isfinite(map->costs[goal]), are_connected;
    assert_true(holm_are_connected(self->search, def.from, def.to, &are_connected, NULL));
    assert_int_equal(are_connected, is_reached);
    holm_path path = find(self, def);
    if (!map->each[start].is_free) {
        assert_true(path.status == HOLM_PATH_NONE && !path.count);
        return;
    }
    assert_int_equal(path.status, is_reached ? HOLM_PATH_COMPLETE : HOLM_PATH_PARTIAL);
    int end = check_walk(self, &path, start);
    double short_by = apart(plain_centre(map, end), def.to), slack = 1e-6 * map->side_x;
    assert_near(short_by, is_reached ? 0 : distance_to_nearest(map, def.to, true), slack);
    if (path.shortfall == HOLM_GOAL_MOVED)
        assert_true(short_by <=
                    fmin(def.goal_distance, distance_to_nearest(map, def.to, false)) + slack);
    ++*(is_reached ? &self->complete : &self->partial);
    check_smoothed(self, def, path.length, end);
}

static void check_several_goals(trial *self, int start) {
    holm_point goals[SEVERAL];
    size_t count = 2 + (size_t)random_below(&self->random, SEVERAL - 1);
    double least = INFINITY, closest = INFINITY;
    for (size_t i = 0; i < count; i++) {
        int goal = random_cell(self, self->cells, false);
        goals[i] = plain_centre(&self->map, goal);
        least = fmin(least, self->map.costs[goal]);
        closest = fmin(closest, distance_to_nearest(&self->map, goals[i], true));
    }
    holm_path path = find(self, (holm_path_def){plain_centre(&self->map, start), .goals = goals,
                                                .goal_count = count});
    int end = check_walk(self, &path, start);
    assert_int_equal(path.status, isfinite(least) ? HOLM_PATH_COMPLETE : HOLM_PATH_PARTIAL);
    assert_near(apart(plain_centre(&self->map, end), goals[path.goal]), closest,
                1e-6 * self->map.side_x);
    if (isfinite(least))
        assert_same_cost(self, path.cost, least);
}

static void check_flow(trial *self) {
    plain_map *map = &self->map;
    int cells[] = {random_cell(self, self->starts, true), random_cell(self, self->cells, false)};
    holm_point goals[] = {plain_centre(map, cells[0]), plain_centre(map, cells[1])};
    spread_from(map, cells, 2);
    assert_true(holm_begin_flow(self->search, &(holm_flow_def){goals, 2, 0}, NULL));
    for (int i = 0; i < 300; i++) {
        int at = i < 2 ? cells[i] : random_cell(self, self->cells, false);
        holm_point point = plain_centre(map, at);
        holm_flow_step step;
        assert_true(holm_read_flow(self->search, &point, &step, 1, NULL));
        assert_int_equal(step.has_way, isfinite(map->costs[at]));
        if (!step.has_way)
            continue;
        int next = plain_index(map, (holm_point){step.next_x, 0, step.next_z});
        assert_int_equal(next == at, map->costs[at] == 0);
        assert_same_cost(self, step.cost, map->costs[at]);
        assert_same_cost(self, map->costs[next] + plain_move(map, at, step.step_x, step.step_z),
                         map->costs[at]);
    }
}

static holm_point beside_fence(trial *self, const holm_obstacle *fence) {
    double share = random_between(&self->random, 0, 1);
    double x = random_between(&self->random, -0.6, 0.6) * self->map.side_x;
    double z = random_between(&self->random, -0.6, 0.6) * self->map.side_z;
    return (holm_point){fence->x + share * (fence->end_x - fence->x) + x, 0,
                        fence->z + share * (fence->end_z - fence->z) + z};
}

static void check_ends_beside(trial *self, const holm_obstacle *fence) {
    plain_map *map = &self->map;
    int start = random_cell(self, self->starts, true);
    holm_point from = plain_centre(map, start);
    spread_from(map, &start, 1);
    for (int i = 0; i < 20; i++) {
        holm_point to = beside_fence(self, fence);
        if (plain_index(map, to) < 0)
            continue;
        int end = plain_place(map, self->terrain, to);
        bool is_reached = end >= 0 && isfinite(map->costs[end]), are_connected;
        assert_true(holm_are_connected(self->search, from, to, &are_connected, NULL));
        assert_int_equal(are_connected, is_reached);
        holm_path path = find(self, (holm_path_def){.from = from, .to = to});
        assert_int_equal(path.status == HOLM_PATH_COMPLETE, is_reached);
        assert_true(!is_reached || check_walk(self, &path, start) == end);
        holm_flow_step step;
        assert_true(holm_begin_flow(self->search, &(holm_flow_def){&from, 1, 0}, NULL));
        assert_true(holm_read_flow(self->search, &to, &step, 1, NULL));
        assert_int_equal(step.has_way, is_reached);
        assert_same_cost(self, step.cost, is_reached ? map->costs[end] : 0);
    }
}

static void check_everything(trial *self) {
    plain_map *map = &self->map;
    *map = make_plain_map(self->terrain, &self->def, self->cells);
    for (int i = 0; i < self->cells.columns * self->cells.rows; i++) {
        bool is_walkable;
        assert_true(holm_is_walkable(self->navigator, plain_centre(map, i), &is_walkable, NULL));
        assert_int_equal(is_walkable, map->each[i].is_free);
    }
    for (int i = 0; i < STARTS; i++) {
        int start = random_cell(self, self->starts, i > 0);
        spread_from(map, &start, 1);
        for (int k = 0; k < GOALS; k++)
            check_goal(self, start, random_cell(self, self->cells, k > 2));
        if (map->each[start].is_free)
            check_several_goals(self, start);
    }
    check_flow(self);
    holm_obstacle shapes[32];
    size_t count = holm_list_obstacles(self->terrain, NULL, shapes, COUNT_OF(shapes));
    for (size_t i = 0; i < count; i++) {
        if (shapes[i].shape == HOLM_OBSTACLE_FENCE)
            check_ends_beside(self, &shapes[i]);
    }
    free_plain_map(map);
}

static holm_point random_place(trial *self) {
    holm_rect all = self->cells;
    double column = random_between(&self->random, all.column, all.column + all.columns - 0.9);
    double row = random_between(&self->random, all.row, all.row + all.rows - 0.9);
    return (holm_point){self->map.origin_x + column * self->map.side_x, 0,
                        self->map.origin_z + row * self->map.side_z};
}

static bool harvest(void *context, const holm_object *objects, size_t count) {
    uint64_t *ids = context;
    for (size_t i = 0; i < count && ids[0] < 100; i += 3)
        ids[++ids[0]] = objects[i].id;
    return true;
}

/* Some are refused, such as a zone on a cell map, and that must change nothing either. */
static void edit_at_random(trial *self, holm_editor *editor, uint64_t id) {
    rng *random = &self->random;
    holm_point at = random_place(self), end = random_place(self);
    double size = random_between(random, 1, 15) * self->map.side_x;
    static const holm_brush_kind kinds[] = {HOLM_LOWER, HOLM_SMOOTH, HOLM_CUT_HOLES, HOLM_PAINT,
                                            HOLM_FILL_HOLES};
    holm_brush brush = {kinds[random_below(random, COUNT_OF(kinds))],
                        at.x,
                        at.z,
                        size,
                        .amount = size,
                        .layer = random_below(random, 7)};
    holm_obstacle obstacle = {id,
                              id % 2                    ? HOLM_OBSTACLE_FENCE
                              : random_below(random, 2) ? HOLM_OBSTACLE_CIRCLE
                                                        : HOLM_OBSTACLE_RECTANGLE,
                              at.x,
                              at.z,
                              size,
                              size / 3,
                              end.x - at.x,
                              end.z - at.z,
                              size / 2,
                              end.x,
                              end.z,
                              .mask = NULL};
    holm_zone zone = {id, HOLM_ZONE_CIRCLE, end.x, end.z, .radius = size};
    uint64_t ids[101] = {0};
    switch (random_below(random, 7)) {
    case 0:
    case 1:
        holm_add_obstacles(editor, &obstacle, 1, NULL, NULL);
        break;
    case 2:
        holm_height(self->terrain, end.x, end.z, &zone.height);
        holm_add_zones(editor, &zone, 1, NULL, NULL);
        break;
    case 3:
        holm_undo(editor, NULL, NULL);
        break;
    default:
        holm_apply_brush(editor, &brush, NULL, NULL);
    }
    if (self->def.scatter && id % 2) {
        holm_area area = {at.x - size, at.z - size, at.x + size, at.z + size};
        assert_true(holm_visit_objects(self->def.scatter, area, harvest, ids, NULL));
        assert_true(!ids[0] || holm_remove_objects(editor, ids + 1, ids[0], NULL, NULL));
    }
}

static holm_navigator_def numbered_agent(const holm_terrain *terrain, int number) {
    holm_settings settings = holm_describe(terrain).settings;
    double cell = fmin(settings.spacing_x, settings.spacing_z);
    holm_navigator_def def = {.radius = number % 4 == 1 ? cell * (0.45 + 0.37 * (number % 5)) : 0,
                              .cell_span = number % 7 == 3 ? 2 + number % 2 : 0,
                              .max_depth = number % 6 == 2 ? -1 : 0,
                              .kinds = number % 5 == 4 ? ~UINT64_C(4) : 0,
                              .budget = number % 2 ? 30000 : 0};
    for (int i = 0; number % 3 == 2 && i < HOLM_MAX_KINDS; i++)
        def.costs[i] = (i * 7 + number) % 5 * (number % 2 ? 0.25 : 13);
    return def;
}

/* Takes the terrain. */
static void try_out(trial *self, int number, bool has_objects) {
    holm_info info = holm_describe(self->terrain);
    int span = self->def.cell_span ? self->def.cell_span : 1;
    if (!info.settings.is_endless)
        self->cells = self->starts = (holm_rect){0, 0, (info.cells.columns + span - 1) / span,
                                                 (info.cells.rows + span - 1) / span};
    holm_scatter *scatter = has_objects ? holm_create_scatter(self->terrain, NULL, NULL) : NULL;
    self->def.scatter = scatter;
    self->random = (rng){(uint64_t)number};
    self->navigator = holm_create_navigator(self->terrain, &self->def, NULL);
    self->search = holm_create_search(self->navigator, NULL);
    holm_editor *editor = holm_create_editor(self->terrain, NULL, NULL);
    assert_true(self->search && editor && has_objects == (scatter != NULL));
    check_everything(self);
    for (uint64_t id = 0; id < 16; id++) {
        edit_at_random(self, editor, id);
        if (id % 8 == 7)
            check_everything(self);
    }
    holm_destroy_editor(editor);
    holm_destroy_search(self->search);
    holm_destroy_navigator(self->navigator);
    holm_destroy_scatter(scatter);
    holm_destroy(self->terrain);
}

static const int SIZES[][2] = {{150, 140}, {1, 1},    {270, 66}, {64, 128}, {8192, 2},
                               {3, 300},   {97, 131}, {65, 65},  {129, 70}};

static holm_settings numbered_settings(holm_style style, int number) {
    static const double spacings[][2] = {{1, 1}, {2, 2}, {0.7, 1.1}, {1, 1}, {68.4992, 21.5}};
    const int *size = SIZES[(size_t)number % COUNT_OF(SIZES)], more = style == HOLM_STYLE_SMOOTH;
    const double *spacing = spacings[(size_t)number % COUNT_OF(spacings)];
    return (holm_settings){style,
                           size[0] + more,
                           size[1] + more,
                           spacing[0],
                           spacing[1],
                           .origin_x = number % 3 * -1e5,
                           .origin_z = number % 2 * 37.3,
                           .height_step = spacing[0] / 1024,
                           .diagonal = (holm_diagonal)(number % 3),
                           .has_water = number % 2 == 0,
                           .water_level = -9 * spacing[0],
                           .layer_count = 7};
}

static void try_style(holm_style style) {
    static const double hole_shares[] = {0.03, 0, 0.15, 0.3};
    trial self = {0};
    for (int number = 0; number < 22; number++) {
        scene map =
            plan_scene(numbered_settings(style, number), number % 5 == 1 ? TERRACES : HILLS,
                       number % 4 == 1 ? 0.002 : hole_shares[number / 2 % 4], (uint64_t)number);
        build_scene(&map, &(holm_host){.baseline_cpu = number % 2});
        self.def = numbered_agent(self.terrain = map.terrain, number);
        self.def.max_slope = number % 2 ? 0.41 : 0;
        self.def.max_step = number % 2 ? 0.2 * map.settings.spacing_x : 0;
        try_out(&self, number, false);
        map.terrain = NULL;
        free_scene(&map);
    }
    assert_true(self.complete > 400 && self.partial > 400);
}

TEST(smooth_terrain_agrees) {
    try_style(HOLM_STYLE_SMOOTH);
}

TEST(blocks_agree) {
    try_style(HOLM_STYLE_BLOCKS);
}

TEST(cell_maps_agree) {
    trial self = {0};
    for (int number = 0; number < 18; number++) {
        holm_settings plan = numbered_settings(HOLM_STYLE_CELLS, number);
        holm_cell *cells = calloc((size_t)plan.columns * (size_t)plan.rows, sizeof *cells);
        for (int i = 0; i < plan.columns * plan.rows; i++) {
            bool is_any = random_below(&self.random, 100) < (number % 4 == 1 ? 1 : 5 + number * 4);
            cells[i] = (holm_cell){
                (uint8_t)(is_any ? random_below(&self.random, HOLM_PORTAL + 1) : i / 9 % 2),
                .is_hole = random_below(&self.random, 500) == 0};
        }
        self.terrain = holm_create_cell_map(&(holm_cell_map_def){plan.columns,
                                                                 plan.rows,
                                                                 plan.spacing_x,
                                                                 {plan.origin_x, 5, plan.origin_z},
                                                                 .cells = cells},
                                            NULL);
        free(cells);
        self.def = numbered_agent(self.terrain, number);
        try_out(&self, number, false);
    }
    assert_true(self.complete > 400 && self.partial > 400);
}

TEST(islands_with_biomes_and_forests_agree) {
    trial self = {0};
    for (int number = 0; number < 6; number++) {
        holm_style style = number == 4 ? HOLM_STYLE_BLOCKS : HOLM_STYLE_SMOOTH;
        self.terrain =
            holm_generate(&(holm_generate_def){280, (uint64_t)number, .style = style}, NULL);
        self.def = numbered_agent(self.terrain, number);
        try_out(&self, number, number != 1);
    }
    assert_true(self.complete > 100 && self.partial > 100);
}

TEST(forests_agree_on_wide_cells) {
    trial self = {0};
    for (int number = 0; number < 3; number++) {
        self.terrain =
            holm_generate(&(holm_generate_def){.size = 280, .seed = (uint64_t)number}, NULL);
        self.def = (holm_navigator_def){INFINITY, .max_depth = INFINITY, .radius = 1.3 * number,
                                        .cell_span = 8 - 2 * number};
        try_out(&self, number, true);
    }
    assert_true(self.complete > 100);
}

TEST(wide_agents_agree_among_fences) {
    trial self = {0};
    for (int number = 0; number < 12; number++) {
        self.terrain =
            holm_create(&(holm_terrain_def){.settings = {.columns = 81,
                                                         .rows = 71,
                                                         .spacing_x = 1,
                                                         .spacing_z = number % 3 ? 1 : 1.4}},
                        NULL);
        holm_editor *editor = holm_create_editor(self.terrain, NULL, NULL);
        for (uint64_t id = 100; id < 112; id++) {
            double x = random_between(&self.random, 45, 75),
                   z = random_between(&self.random, 40, 68);
            double size = id % 2 ? 15 : 0.4;
            holm_obstacle fence = {id, HOLM_OBSTACLE_FENCE, x, z, .mask = NULL};
            fence.end_x = x + random_between(&self.random, -size, size);
            fence.end_z = z + random_between(&self.random, -size, size);
            assert_true(holm_add_obstacles(editor, &fence, 1, NULL, NULL));
        }
        holm_destroy_editor(editor);
        self.def = (holm_navigator_def){.radius = 0.05 + 0.13 * number,
                                        .cell_span = number % 4 == 1 ? 2 : 1};
        try_out(&self, number, false);
    }
    assert_true(self.complete > 400);
}

/* A start in the middle tile sees three by three of them. The cache holds next to nothing, so
 * edited patches leave memory before the navigator hears of them. */
TEST(endless_terrain_agrees_at_any_place) {
    static const int middles[][2] = {
        {0, -1}, {-4, 3}, {(1 << 24) - 7, 7 - (1 << 24)}, {-1, 0}, {156250, 11}};
    const int tile = HOLM_NAVIGATION_TILE;
    trial self = {0};
    for (int number = 0; number < (int)COUNT_OF(middles); number++) {
        holm_recipe recipe;
        assert_true(holm_preset(number % 2 ? "mainland" : "mountains", 0, &recipe, NULL));
        self.terrain = holm_generate(&(holm_generate_def){.seed = (uint64_t)number,
                                                          .recipe = &recipe,
                                                          .is_endless = true,
                                                          .cache = &(holm_cache_def){.budget = 1}},
                                     NULL);
        self.def = numbered_agent(self.terrain, number);
        self.def.max_depth = number > 1 ? INFINITY : 0;
        self.def.max_slope = number % 2 ? 0.15 : number ? 0.3 : 0;
        self.def.search_radius = tile * fmax(self.def.cell_span, 1);
        self.starts = (holm_rect){middles[number][0] * tile, middles[number][1] * tile, tile, tile};
        self.cells =
            (holm_rect){self.starts.column - tile, self.starts.row - tile, 3 * tile, 3 * tile};
        try_out(&self, number, number == 1);
    }

    assert_true(self.complete > 100 && self.partial > 20);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(smooth_terrain_agrees),
        cmocka_unit_test(blocks_agree),
        cmocka_unit_test(cell_maps_agree),
        cmocka_unit_test(islands_with_biomes_and_forests_agree),
        cmocka_unit_test(forests_agree_on_wide_cells),
        cmocka_unit_test(wide_agents_agree_among_fences),
        cmocka_unit_test(endless_terrain_agrees_at_any_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
