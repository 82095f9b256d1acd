#include "ground.h"

#include "base/error.h"
#include "base/maths.h"
#include "base/point.h"
#include "files.h"
#include "output.h"

enum {
    STEP_CELLS = 32,     /* of a line, that are loaded at a time */
    LONGEST_WALK = 65536 /* cells; only endless terrain has more */
};

bool open_ground(const call *given, double radius, ground *from) {
    holm_cache_def cache = cache_for(given);
    cache.ray_reach = INFINITY;
    *from = (ground){given, open_as(given, (holm_open_def){.cache = &cache}), .radius = radius};
    if (from->terrain)
        from->info = holm_describe(from->terrain);
    return from->terrain != NULL;
}

/* The memory limit may refuse it, and the file may have been replaced. */
static bool load_whole(ground *from) {
    if (from->has_tried_whole || from->info.settings.is_endless)
        return false;
    from->has_tried_whole = true;
    holm_terrain *whole = try_to_open(from->given, NULL);
    bool is_same = whole && holm_describe(whole).hash == from->info.hash;
    holm_destroy(is_same ? from->terrain : whole);
    from->terrain = is_same ? whole : from->terrain;
    return is_same;
}

/* One request and all threads beat a patch at a time. But past the budget, that is worth its memory
 * only when the cache has done as much work already. */
static bool is_worth_loading_whole(const ground *from) {
    enum { FEW_LOADS = 32 };
    holm_cache_stats cache = holm_describe_cache(from->terrain);
    uint64_t patches = (uint64_t)divide_up(from->info.samples.columns - 1, HOLM_PATCH_SIZE) *
                       (uint64_t)divide_up(from->info.samples.rows - 1, HOLM_PATCH_SIZE);
    if (cache.loads <= FEW_LOADS || !cache.resident)
        return false;
    bool fits = cache.bytes / cache.resident * patches <= cache.budget;
    return cache.loads > (fits ? patches / 4 : patches);
}

typedef struct {
    ground *from;
    const holm_ray *line;
    line_asker *ask;
    void *context;
    bool is_answered;
} request;

static holm_area area_of_terrain(const holm_info *info) {
    const holm_settings *settings = &info->settings;
    holm_rect cells = info->cells;
    return (holm_area){settings->origin_x + cells.column * settings->spacing_x,
                       settings->origin_z + cells.row * settings->spacing_z,
                       settings->origin_x + (cells.column + cells.columns) * settings->spacing_x,
                       settings->origin_z + (cells.row + cells.rows) * settings->spacing_z};
}

static void clip_shares(double from, double to, double low, double high, double shares[2]) {
    if (from == to)
        return;
    double first = (low - from) / (to - from), second = (high - from) / (to - from);
    shares[0] = fmax(shares[0], fmin(first, second));
    shares[1] = fmin(shares[1], fmax(first, second));
}

static holm_point point_on(holm_ray line, double share) {
    return point_add(point_scale(line.from, 1 - share), point_scale(line.to, share));
}

/* The ends are held to the terrain, since rounding can put those of a vast line anywhere. */
static holm_ray part_near(const holm_info *info, holm_ray line, double margin) {
    holm_area all = area_of_terrain(info);
    all =
        (holm_area){all.min_x - margin, all.min_z - margin, all.max_x + margin, all.max_z + margin};
    double shares[2] = {0, 1};
    clip_shares(line.from.x, line.to.x, all.min_x, all.max_x, shares);
    clip_shares(line.from.z, line.to.z, all.min_z, all.max_z, shares);
    holm_point ends[2];
    for (int i = 0; i < 2; i++) {
        ends[i] = point_on(line, shares[i]);
        ends[i].x = fmin(fmax(ends[i].x, all.min_x), all.max_x);
        ends[i].z = fmin(fmax(ends[i].z, all.min_z), all.max_z);
    }
    return (holm_ray){ends[0], ends[1]};
}

static holm_area area_around(holm_ray step, double margin) {
    return (holm_area){fmin(step.from.x, step.to.x) - margin, fmin(step.from.z, step.to.z) - margin,
                       fmax(step.from.x, step.to.x) + margin,
                       fmax(step.from.z, step.to.z) + margin};
}

static double cell_size(const holm_info *info) {
    return fmin(info->settings.spacing_x, info->settings.spacing_z);
}

/* Endless ground is computed where it is not loaded. Once that has cost as much as loading the area
 * of these requests would, more like them are likely. */
void load_ahead(ground *from, const holm_ray *lines, size_t count) {
    const double pieces_for_a_patch = 500;
    uint64_t computed = holm_describe_cache(from->terrain).computed;
    if (!from->info.settings.is_endless || computed == from->computed)
        return;
    holm_area all = area_around(lines[0], 0);
    for (size_t i = 1; i < count; i++) {
        holm_area each = area_around(lines[i], 0);
        all = (holm_area){fmin(all.min_x, each.min_x), fmin(all.min_z, each.min_z),
                          fmax(all.max_x, each.max_x), fmax(all.max_z, each.max_z)};
    }
    double side = HOLM_PATCH_SIZE * cell_size(&from->info);
    double patches = ((all.max_x - all.min_x) / side + 1) * ((all.max_z - all.min_z) / side + 1);
    if ((double)(computed - from->computed) < patches * pieces_for_a_patch)
        return;
    from->computed = computed;
    holm_load_area(from->terrain, all, NULL);
}

/* Loads a step at a time, until the request is answered. A step that can be answered by itself, as
 * one that is high over a patch can, may be passed over. */
static bool walk_line(request *asked, double margin, bool passes_over, holm_error *error) {
    const holm_info *info = &asked->from->info;
    holm_ray part = part_near(info, *asked->line, margin);
    double cells =
        fmax(fabs(part.to.x - part.from.x) / (info->settings.spacing_x + margin / STEP_CELLS),
             fabs(part.to.z - part.from.z) / (info->settings.spacing_z + margin / STEP_CELLS));
    double steps = floor(cells / STEP_CELLS) + 1;
    for (int i = 0; i < steps && !asked->is_answered; i++) {
        if (info->settings.is_endless && i * STEP_CELLS > LONGEST_WALK)
            return FAIL(error, HOLM_ERROR_LIMIT,
                        "a request on endless terrain may pass over %d cells at most",
                        LONGEST_WALK);
        holm_ray step = {point_on(part, i / steps), point_on(part, (i + 1) / steps)};
        if (passes_over && steps > 1 && asked->ask(asked->context, &step))
            continue;
        if (!holm_load_area(asked->from->terrain, area_around(step, margin), error))
            return false;
        asked->is_answered = asked->ask(asked->context, asked->line);
    }
    return true;
}

static double patch_middle(double position, double low, double high, double side) {
    return fmin(low + (floor((position - low) / side) + 0.5) * side, high);
}

/* An area brings the patches next to it, which a point on a border seldom needs. */
static bool load_own_patch(request *asked, holm_error *error) {
    const holm_info *info = &asked->from->info;
    holm_area all = area_of_terrain(info);
    double cells = HOLM_PATCH_SIZE / (info->settings.style == HOLM_STYLE_CELLS ? 4.0 : 1.0);
    double x =
        patch_middle(asked->line->from.x, all.min_x, all.max_x, cells * info->settings.spacing_x);
    double z =
        patch_middle(asked->line->from.z, all.min_z, all.max_z, cells * info->settings.spacing_z);
    if (!holm_load_area(asked->from->terrain, (holm_area){x, z, x, z}, error))
        return false;
    asked->is_answered = asked->ask(asked->context, asked->line);
    return true;
}

/* The first walk nearly always does. The second keeps what the first pushed out of the cache. Wider
 * ones find the way out for a sphere that is buried, and end at the budget if at nothing else. */
static bool walk_until_answered(request *asked, holm_error *error) {
    double radius = asked->from->radius, wider = 0;
    if ((asked->from->reads_one_cell && !load_own_patch(asked, error)) ||
        !walk_line(asked, radius, true, error))
        return false;
    while (!asked->is_answered) {
        if (!walk_line(asked, radius + wider, false, error))
            return false;
        wider = 4 * wider + STEP_CELLS * cell_size(&asked->from->info);
    }
    return true;
}

bool load_to_answer(ground *from, const holm_ray *line, line_asker *ask, void *context) {
    if (is_worth_loading_whole(from))
        load_whole(from);
    request asked = {from, line, ask, context, ask(context, line)};
    holm_error error;
    if (asked.is_answered || walk_until_answered(&asked, &error) ||
        (error.code == HOLM_ERROR_MEMORY_LIMIT && load_whole(from) && ask(context, line)))
        return true;
    if (!holm_is_url(from->given->operands[0]))
        holm_name_file(&error, from->given->operands[0]);
    report_failure(&error);
    return false;
}
