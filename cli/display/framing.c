#include "framing.h"

#include "base/point.h"
#include "streaming.h"

enum { PROBES = 65 }; /* a side */

static holm_area whole_area(const holm_info *info) {
    const holm_settings *settings = &info->settings;
    holm_rect cells = info->cells;
    return (holm_area){settings->origin_x + cells.column * settings->spacing_x,
                       settings->origin_z + cells.row * settings->spacing_z,
                       settings->origin_x + (cells.column + cells.columns) * settings->spacing_x,
                       settings->origin_z + (cells.row + cells.rows) * settings->spacing_z};
}

static holm_point middle_of(holm_area area) {
    return (holm_point){(area.min_x + area.max_x) / 2, 0, (area.min_z + area.max_z) / 2};
}

bool shows_vista(const call *given, const holm_terrain *terrain) {
    return !find_option(given, "area") && isfinite(view_radius(given, terrain));
}

holm_area shown_area(const call *given, const holm_terrain *terrain) {
    holm_info info = holm_describe(terrain);
    holm_area whole = whole_area(&info), area;
    if (!option_area(given, &area)) {
        holm_point middle = middle_of(whole);
        double half = view_radius(given, terrain) / 2;
        if (isinf(half))
            return whole;
        area = (holm_area){middle.x - half, middle.z - half, middle.x + half, middle.z + half};
    }
    if (!holm_cells_in(terrain, area).columns)
        refuse_call(given, "--area is off the terrain, which covers %.10g,%.10g,%.10g,%.10g",
                    whole.min_x, whole.min_z, whole.max_x, whole.max_z);
    return (holm_area){fmax(area.min_x, whole.min_x), fmax(area.min_z, whole.min_z),
                       fmin(area.max_x, whole.max_x), fmin(area.max_z, whole.max_z)};
}

double height_of_props(const holm_info *info) {
    const holm_settings *settings = &info->settings;
    return settings->style == HOLM_STYLE_CELLS ? holm_cell_sizes_of(settings->spacing_x).peak : 0;
}

/* Points of the ground above a height. Where there is no ground, they are at that height. */
static int probe_land(const holm_terrain *terrain, holm_area area, double above, bool keep_all,
                      holm_point *points) {
    int count = 0;
    for (int row = 0; row < PROBES; row++) {
        for (int column = 0; column < PROBES; column++) {
            holm_point at = {area.min_x + (area.max_x - area.min_x) * column / (PROBES - 1), above,
                             area.min_z + (area.max_z - area.min_z) * row / (PROBES - 1)};
            holm_height(terrain, at.x, at.z, &at.y);
            if (at.y > above || keep_all)
                points[count++] = (holm_point){at.x, fmax(at.y, above), at.z};
        }
    }
    return count;
}

static holm_point mean_of(const holm_point *points, int count) {
    holm_point sum = {0};
    for (int i = 1; i < count; i++)
        sum = point_add(sum, point_sub(points[i], points[0]));
    return point_along(points[0], sum, 1.0 / count);
}

/* Slides two opposite sides of the view in until each touches a point. Gives how far back from the
 * target that puts the camera, and how far to the side. */
static double fit_sides(const holm_point *points, int count, holm_point target, holm_point ahead,
                        holm_point side, double spread, double *aside) {
    double high = -INFINITY, low = -INFINITY;
    for (int i = 0; i < count; i++) {
        holm_point offset = point_sub(points[i], target);
        high = fmax(high, point_dot(offset, side) - spread * point_dot(offset, ahead));
        low = fmax(low, -point_dot(offset, side) - spread * point_dot(offset, ahead));
    }
    *aside = (high - low) / 2;
    return (high + low) / (2 * spread);
}

static void frame_area(const call *given, const holm_terrain *terrain, holm_camera_def *def) {
    static holm_point points[PROBES * PROBES + 8];
    const double filled = 0.92; /* of the picture */
    holm_info info = holm_describe(terrain);
    holm_area area = shown_area(given, terrain);
    bool has_sea = info.settings.has_water && !find_option(given, "no-water");
    double shore = has_sea ? info.settings.water_level : info.height_min;
    int count = probe_land(terrain, area, shore, false, points);
    if (count < 4 * PROBES || !has_sea)
        count = probe_land(terrain, area, shore, true, points);
    holm_point middle = mean_of(points, count);
    bool has_target = find_option(given, "target");
    def->target = has_target ? def->target : middle;
    if (find_option(given, "camera"))
        return;

    /* The walls at the border of blocks and of cell maps reach below all the ground. */
    double props = height_of_props(&info), bottom = info.base - props / 3;
    for (int i = 0; i < (props > 0 ? 8 : 4) && !has_sea && bottom < info.height_min; i++)
        points[count++] =
            (holm_point){i & 1 ? area.min_x : area.max_x, i & 4 ? info.height_max + props : bottom,
                         i & 2 ? area.min_z : area.max_z};

    /* Peaks in a sea look best from low enough to have the horizon behind them. */
    bool is_low = has_sea && info.height_max - shore > (area.max_x - area.min_x) / 20;
    double pitch = (is_low      ? 15
                    : props > 0 ? 42
                                : 35) *
                   DEGREE,
           yaw = (props > 0 ? 10 : 20) * DEGREE;
    holm_point right = {cos(yaw), 0, -sin(yaw)};
    holm_point ahead = {-sin(yaw) * cos(pitch), -sin(pitch), -cos(yaw) * cos(pitch)};
    holm_point up = point_cross(right, ahead);
    double spread = filled * tan(def->field_of_view / 2 * DEGREE), across, above;
    double back = fmax(
        fit_sides(points, count, middle, ahead, right, spread * def->width / def->height, &across),
        fit_sides(points, count, middle, ahead, up, spread, &above));
    if (!has_target)
        def->target = point_along(point_along(middle, right, across), up, above);
    def->position = point_along(def->target, ahead, -back);
}

/* Of the ground or the sea, whichever is higher. Where there is neither, of the lowest ground. */
static bool find_height(holm_terrain *terrain, holm_point *at) {
    holm_info info = holm_describe(terrain);
    at->y = info.height_min;
    if (!load_for_queries(terrain, (holm_area){at->x, at->z, at->x, at->z}))
        return false;
    holm_height(terrain, at->x, at->z, &at->y);
    at->y = info.settings.has_water ? fmax(at->y, info.settings.water_level) : at->y;
    return true;
}

/* Looks across the land to the horizon, from above the ground ahead. Lengths
 * are shares of the view's radius. */
static bool frame_vista(const call *given, holm_terrain *terrain, holm_camera_def *def) {
    const double back = 0.35, above = 0.05, pitch = 12 * DEGREE, yaw = 20 * DEGREE;
    /* The ground is probed along a fan, which reaches this many times as far as the target. */
    const double spread = 0.2, beyond = 1.6;
    const int lines = 5;
    double radius = view_radius(given, terrain);
    holm_point way = {-sin(yaw) * back * radius, 0, -cos(yaw) * back * radius};
    bool has_camera = find_option(given, "camera");
    if (!find_option(given, "target")) {
        def->target =
            has_camera ? point_add(def->position, way) : middle_of(shown_area(given, terrain));
        if (!find_height(terrain, &def->target))
            return false;
    }
    if (has_camera)
        return true;
    def->position = point_sub(def->target, way);
    holm_point aside = {-way.z, 0, way.x};
    for (int i = 0; i < lines * PROBES; i++) {
        int line = i / PROBES - lines / 2;
        holm_point along = point_along(way, aside, spread * line);
        holm_point at = point_along(def->position, along, beyond * (i % PROBES) / (PROBES - 1));
        if (!find_height(terrain, &at))
            return false;
        def->position.y = fmax(def->position.y, at.y);
    }
    def->position.y += above * radius;
    if (!find_option(given, "target"))
        def->target.y = def->position.y - tan(pitch) * back * radius;
    return true;
}

bool place_camera(const call *given, holm_terrain *terrain, holm_camera_def *def) {
    const double clear = 0.75; /* of the radius: past it, fog hides more than half */
    if (shows_vista(given, terrain))
        return frame_vista(given, terrain, def);
    holm_area area = shown_area(given, terrain);
    if (find_option(given, "camera") && find_option(given, "target"))
        return true;
    if (!load_for_queries(terrain, area))
        return false;
    frame_area(given, terrain, def);
    holm_point way = point_sub(def->target, def->position);
    if (!find_option(given, "camera") && hypot(way.x, way.z) > clear * view_radius(given, terrain))
        refuse_call(given,
                    "--area would be lost in fog from where it fits the picture; give a smaller "
                    "one, a larger --radius, or --camera");
    return true;
}

double clearance(const holm_terrain *terrain, holm_point position) {
    holm_info info = holm_describe(terrain);
    holm_area area = whole_area(&info);
    holm_point nearest = {clamp_double(position.x, area.min_x, area.max_x),
                          clamp_double(position.y, info.height_min, info.height_max),
                          clamp_double(position.z, area.min_z, area.max_z)};
    holm_height(terrain, nearest.x, nearest.z, &nearest.y);
    double distance = point_length(point_sub(position, nearest));
    if (info.settings.has_water)
        distance = fmin(distance, fabs(position.y - info.settings.water_level));
    return fmax(distance, fmin(info.settings.spacing_x, 1));
}

bool finish_camera(const holm_terrain *terrain, holm_camera_def def, holm_camera *camera,
                   holm_error *error) {
    def.near_distance = clearance(terrain, def.position) / 20;
    return holm_make_camera(&def, camera, error);
}
