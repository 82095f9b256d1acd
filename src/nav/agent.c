#include "nav/agent.h"

#include "base/error.h"
#include "holm/generate.h"

static const double DEFAULT_SLOPE = 0.8, DEFAULT_DEPTH = 0.5;
enum { ENDLESS_RANGE = 512, MOST_OBJECT_REACH = 4096 };

/* Each of these, times √2, is within a hundred-thousandth of a whole number, so paths over square
 * cells compare as their true lengths do. The smaller leaves room for costs. */
enum { FINE_SIDE = 15994428, COARSE_SIDE = 80782 };

static bool check_def(const holm_navigator_def *def, holm_error *error) {
    if (isnan(def->max_slope) || isnan(def->max_step) || isnan(def->max_depth))
        return FAIL(error, HOLM_ERROR_ARGUMENT, "max_slope, max_step or max_depth is not a number");
    if (!(def->radius >= 0) || !(def->search_radius >= 0))
        return FAIL(error, HOLM_ERROR_ARGUMENT, "the radius or the search radius is not 0 or more");
    if (def->cell_span < 0 || def->cell_span > HOLM_MAX_CELL_SPAN)
        return FAIL(error, HOLM_ERROR_LIMIT, "a navigation cell spans from 1 to %d cells, not %d",
                    HOLM_MAX_CELL_SPAN, def->cell_span);
    for (int i = 0; i < HOLM_MAX_KINDS; i++) {
        double cost = def->costs[i];
        if (cost != 0 && !(cost >= 1.0 / HOLM_MAX_COST && cost <= HOLM_MAX_COST))
            return FAIL(error, HOLM_ERROR_LIMIT, "material %d costs %g; a cost is from 1/%d to %d",
                        i, cost, HOLM_MAX_COST, HOLM_MAX_COST);
    }
    return true;
}

static double limit_or(double given, double otherwise) {
    return given == 0 ? otherwise : max_double(given, 0);
}

/* A little over, so that a slope that is exactly at the limit passes however it rounds. */
static float squared_slope(double slope) {
    const double steepest = 1e18, leeway = 1 + 0x1p-20;
    slope = min_double(slope, steepest);
    return (float)(slope * slope * leeway);
}

static void set_slopes(nav_agent *agent, double given) {
    const holm_recipe *recipe = given == 0 ? holm_recipe_of(agent->terrain, NULL) : NULL;
    agent->least_slope = agent->most_slope = squared_slope(limit_or(given, DEFAULT_SLOPE));
    for (int i = 0; recipe && i < recipe->biome_count; i++) {
        float slope = squared_slope(limit_or(recipe->biomes[i].walking_slope, DEFAULT_SLOPE));
        agent->biome_slopes[i] = slope;
        agent->least_slope = i && agent->least_slope < slope ? agent->least_slope : slope;
        agent->most_slope = i && agent->most_slope > slope ? agent->most_slope : slope;
    }
}

static bool may_enter(const nav_agent *agent, uint64_t kinds, int material) {
    if (kinds && !(kinds >> material & 1))
        return false;
    if (!is_cell_map(agent->terrain))
        return true;
    const holm_cell_kind *kind = &agent->terrain->table.kinds[material];
    double depth = holm_cell_sizes_of(agent->terrain->settings.spacing_x).wading;
    if (kind->is_sunken && depth > agent->max_depth)
        return false;
    return kinds ? kind->prop == HOLM_NO_PROP || kind->prop == HOLM_PORTAL_PROP
                 : !kind->blocks_walking;
}

static void set_materials(nav_agent *agent, const holm_navigator_def *def) {
    const holm_terrain *terrain = agent->terrain;
    int count = is_cell_map(terrain) ? terrain->table.count : terrain->settings.layer_count;
    agent->least_cost = COST_UNIT;
    for (int i = 0; i < count; i++) {
        if (!may_enter(agent, def->kinds, i)) {
            agent->reads_materials = true;
            continue;
        }
        uint32_t cost = (uint32_t)floor(limit_or(def->costs[i], 1) * COST_UNIT + 0.5);
        agent->has_costs |= agent->kinds && cost != agent->least_cost;
        agent->least_cost = agent->kinds && agent->least_cost < cost ? agent->least_cost : cost;
        agent->costs[i] = cost;
        agent->kinds |= UINT64_C(1) << i;
    }
    agent->reads_materials |= agent->has_costs;
}

/* Jumps rely on a diagonal being longer than either side and shorter than both together. */
static void set_lengths(nav_agent *agent) {
    double longer = max_double(agent->side_x, agent->side_z);
    double units = agent->has_costs ? COARSE_SIDE : FINE_SIDE;
    double x = max_double(floor(agent->side_x / longer * units + 0.5), 2);
    double z = max_double(floor(agent->side_z / longer * units + 0.5), 2);
    double diagonal = clamp_double(floor(sqrt(x * x + z * z) + 0.5), units + 1, x + z - 1);
    for (int i = 0; i < DIRECTIONS; i++)
        agent->lengths[i] = (uint64_t)(i >= STRAIGHTS ? diagonal : i & 1 ? z : x);
    agent->metres_per_unit =
        longer / units / COST_UNIT * (agent->has_costs ? 0.5 : agent->least_cost);
}

static bool set_reaches(nav_agent *agent, double search_radius, holm_error *error) {
    const holm_settings *settings = &agent->terrain->settings;
    double most = HOLM_MAX_AGENT_RADIUS * min_double(settings->spacing_x, settings->spacing_z);
    if (agent->radius > most)
        return FAIL(error, HOLM_ERROR_LIMIT, "the radius is past the limit of %d cells, or %g m",
                    HOLM_MAX_AGENT_RADIUS, most);
    agent->margin_x = (int)ceil(agent->radius / settings->spacing_x - 0.5);
    agent->margin_z = (int)ceil(agent->radius / settings->spacing_z - 0.5);

    most = HOLM_MAX_SEARCH_RADIUS * min_double(agent->side_x, agent->side_z);
    if (search_radius > most)
        return FAIL(error, HOLM_ERROR_LIMIT,
                    "the search radius is past the limit of %d navigation cells, or %g m",
                    HOLM_MAX_SEARCH_RADIUS, most);
    if (search_radius > 0) {
        agent->range_x = max_int((int)ceil(search_radius / agent->side_x), 1);
        agent->range_z = max_int((int)ceil(search_radius / agent->side_z), 1);
    } else if (is_endless(agent->terrain)) {
        agent->range_x = agent->range_z = ENDLESS_RANGE;
    }
    return true;
}

static bool set_scatter(nav_agent *agent, const holm_scatter *scatter, holm_error *error) {
    const holm_grid *grid = &agent->terrain->grid;
    holm_scatter_info info = holm_describe_scatter(scatter);
    if (info.terrain != agent->terrain)
        return FAIL(error, HOLM_ERROR_ARGUMENT, "the scatter is of another terrain");
    /* A scatter reads the cells next to those in its reach too. */
    double cells =
        (info.reach + info.largest_radius) / min_double(grid->x.spacing, grid->z.spacing) + 2;
    if (info.largest_radius > 0 && cells > MOST_OBJECT_REACH)
        return FAIL(error, HOLM_ERROR_LIMIT,
                    "the scatter's objects reach past the limit of %d cells", MOST_OBJECT_REACH);
    if (info.largest_radius > 0) {
        agent->scatter = scatter;
        agent->object_reach = (int)ceil(cells);
    }
    return true;
}

bool holm_make_agent(const holm_terrain *terrain, const holm_navigator_def *def, nav_agent *agent,
                     holm_error *error) {
    if (!check_def(def, error))
        return false;
    const holm_settings *settings = &terrain->settings;
    int span = max_int(def->cell_span, 1);
    *agent = (nav_agent){
        .terrain = terrain,
        .max_step = limit_or(def->max_step, min_double(settings->spacing_x, settings->spacing_z)),
        .max_depth = limit_or(def->max_depth, is_cell_map(terrain) ? INFINITY : DEFAULT_DEPTH),
        .radius = def->radius,
        .span = span,
        .side_x = span * settings->spacing_x,
        .side_z = span * settings->spacing_z};
    agent->tiles = holm_tiles_over(agent, public_cells(terrain));
    set_slopes(agent, def->max_slope);
    set_materials(agent, def);
    set_lengths(agent);
    return set_reaches(agent, def->search_radius, error) &&
           (!def->scatter || set_scatter(agent, def->scatter, error));
}

bool holm_check_place(holm_point point, const char *what, holm_error *error) {
    return (isfinite(point.x) && isfinite(point.z)) ||
           FAIL(error, HOLM_ERROR_ARGUMENT, "%s has an x or a z that is not finite", what);
}

static int divide_down(int value, int divisor) {
    return value / divisor - (value % divisor < 0);
}

static int cell_along(const nav_agent *agent, const holm_axis *axis, double position) {
    const double far = ENDLESS_CELLS + (1 << 20);
    double cells = axis_to_grid(axis, position);
    int cell = axis_contains(axis, position) ? axis_nearest_cell(axis, cells)
               : position < axis->start ? round_down(clamp_double(cells, -far, axis->first - 1))
                                        : round_down(clamp_double(cells, axis->cells, far));
    return divide_down(cell, agent->span << (is_cell_map(agent->terrain) ? MAP_SHIFT : 0));
}

nav_cell holm_cell_under(const nav_agent *agent, holm_point point) {
    const holm_grid *grid = &agent->terrain->grid;
    return (nav_cell){cell_along(agent, &grid->x, point.x), cell_along(agent, &grid->z, point.z)};
}

holm_rect holm_tiles_over(const nav_agent *agent, holm_rect cells) {
    if (!wide_area_of(cells))
        return (holm_rect){0};
    int side = TILE * agent->span;
    int column = divide_down(cells.column, side), row = divide_down(cells.row, side);
    return (holm_rect){column, row,
                       divide_down(cells.column + cells.columns - 1, side) - column + 1,
                       divide_down(cells.row + cells.rows - 1, side) - row + 1};
}

holm_rect holm_tile_sheet(const nav_agent *agent, holm_tile tile) {
    int span = agent->span;
    return (holm_rect){(tile.column * TILE - 1) * span - agent->margin_x,
                       (tile.row * TILE - 1) * span - agent->margin_z,
                       (TILE + 2) * span + 2 * agent->margin_x,
                       (TILE + 2) * span + 2 * agent->margin_z};
}

holm_rect holm_tile_reach(const nav_agent *agent, holm_tile tile) {
    const holm_terrain *terrain = agent->terrain;
    holm_rect cells = to_grid(terrain, holm_tile_sheet(agent, tile));
    return holm_intersect(widened(cells, agent->object_reach), all_cells(terrain));
}
