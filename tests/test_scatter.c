#include "objects.h"
#include "support.h"
#include "terrain/sections.h"
#include "worlds.h"

static const holm_area EVERYWHERE = {-INFINITY, -INFINITY, INFINITY, INFINITY};

/* It frees the first. */
static void assert_same_objects(object_list actual, object_list expected) {
    assert_int_equal(actual.count, expected.count);
    if (actual.count)
        assert_memory_equal(actual.all, expected.all, actual.count * sizeof *actual.all);
    free(actual.all);
}

static double gap_between(holm_point a, holm_point b) {
    return hypot(a.x - b.x, a.z - b.z);
}

static holm_terrain *island(int size, holm_style style) {
    holm_recipe recipe;
    assert_true(holm_preset("island", size - 1, &recipe, NULL));
    recipe.level_step = 0.3;
    recipe.water_level = 10;
    return holm_generate(&(holm_generate_def){size, 3, .recipe = &recipe, .style = style}, NULL);
}

static holm_terrain *plain(int side, double origin) {
    return holm_create(&(holm_terrain_def){.settings = {.columns = side + 1,
                                                        .rows = side + 1,
                                                        .origin_x = origin,
                                                        .origin_z = origin}},
                       NULL);
}

/* Ponds, walls, lava, portals and holes, over a patch border. */
static holm_terrain *board(void) {
    enum { SIDE = 90 };
    static holm_cell cells[SIDE * SIDE];
    rng random = {5};
    for (int i = 0; i < SIDE * SIDE; i++) {
        bool is_pond = i % SIDE % 16 < 5 && i / SIDE % 16 < 6;
        int kind = random_below(&random, 2) ? HOLM_GRASS : random_below(&random, HOLM_PORTAL + 1);
        cells[i] = (holm_cell){(uint8_t)(is_pond ? HOLM_WATER : kind), 0,
                               !random_below(&random, 20), !random_below(&random, 20)};
    }
    return holm_create_cell_map(&(holm_cell_map_def){SIDE, SIDE, 2, {-70, 5, 31}, .cells = cells},
                                NULL);
}

static void check_spacing(object_list list, const holm_scatter_rules *rules) {
    for (const holm_object *a = list.all; a < list.all + list.count; a++) {
        double least = rules->rules[a->rule].spacing;
        for (const holm_object *b = a + 1;
             least > 0 && b < list.all + list.count && b->rule == a->rule; b++) {
            if (fabs(a->point.x - b->point.x) < least)
                assert_true(gap_between(a->point, b->point) >= least);
        }
    }
}

static bool has_dry_ground_near(const holm_terrain *terrain, holm_point at, double distance) {
    for (int i = 0; i < 16; i++) {
        double y, angle = i * M_PI / 4, metres = (i < 8 ? distance : distance / 2) * 0.99999;
        if (holm_height(terrain, at.x + metres * cos(angle), at.z + metres * sin(angle), &y) ==
                HOLM_HIT &&
            y > at.y - distance * 1e-3)
            return true;
    }
    return false;
}

static void check_standing(const holm_terrain *terrain, const holm_scatter_rule *rule,
                           const holm_object *object) {
    holm_settings settings = holm_describe(terrain).settings;
    holm_point at = object->point;
    double y;
    holm_surface surface;
    assert_int_equal(holm_height(terrain, at.x, at.z, &y), HOLM_HIT);
    assert_int_equal(holm_surface_at(terrain, at.x, at.z, &surface), HOLM_HIT);
    const char *material = holm_material_name(terrain, surface.material);
    if (strcmp(rule->kinds[0].name, HOLM_FISHING) != 0) {
        assert_same_bits(at.y, y);
        assert_true(!settings.has_water || y > settings.water_level);
        assert_true(strcmp(material, "water") != 0 && strcmp(material, "lava") != 0);
    } else if (settings.style == HOLM_STYLE_CELLS) {
        assert_same_bits(at.y, y);
        assert_string_equal(material, "water");
    } else {
        assert_true(settings.has_water && at.y == settings.water_level);
        assert_true(y <= at.y && y >= at.y - (rule->depth > 0 ? rule->depth : 2));
        assert_true(has_dry_ground_near(terrain, at, rule->shore > 0 ? rule->shore : 3));
    }
    assert_true(!rule->materials || rule->materials >> surface.material & 1);
}

/* Cuts an area at random, with parts that go from one object's place, and asks for them in any
 * order. */
static void add_parts(object_list *list, const holm_scatter *scatter, holm_area area,
                      object_list whole, int cuts, rng *random) {
    if (!cuts || !whole.count) {
        assert_true(add_objects(list, scatter, area));
        return;
    }
    holm_point at = whole.all[random_below(random, (int)whole.count)].point;
    holm_area parts[2] = {area, area};
    if (cuts % 2)
        parts[0].max_x = parts[1].min_x = fmin(fmax(at.x, area.min_x), area.max_x);
    else
        parts[0].max_z = parts[1].min_z = fmin(fmax(at.z, area.min_z), area.max_z);
    int first = random_below(random, 2);
    add_parts(list, scatter, parts[first], whole, cuts - 1, random);
    add_parts(list, scatter, parts[!first], whole, cuts - 1, random);
}

/* Adds to the counts of each rule's objects. */
static void check_area(const holm_terrain *terrain, const holm_scatter_rules *rules, holm_area area,
                       size_t *counts) {
    holm_scatter *scatter = holm_create_scatter(terrain, rules, NULL);
    object_list whole = objects_of(terrain, rules, area), parts = {0};
    rng random = {whole.count};
    add_parts(&parts, scatter, area, whole, 6, &random);
    assert_same_objects(parts, whole);
    check_spacing(whole, rules);
    for (const holm_object *each = whole.all; each < whole.all + whole.count; each++) {
        holm_object found;
        assert_true(each == whole.all || each[-1].id != each->id);
        assert_int_equal(holm_find_object(scatter, each->id, &found, NULL), HOLM_HIT);
        assert_same_bits(found, *each);
        assert_true(each->radius <= holm_describe_scatter(scatter).largest_radius);
        check_standing(terrain, &rules->rules[each->rule], each);
        counts[each->rule]++;
    }
    holm_destroy_scatter(scatter);
    free(whole.all);
}

TEST(an_area_is_the_union_of_its_parts_and_objects_stand_on_the_surface) {
    for (holm_style style = HOLM_STYLE_SMOOTH; style <= HOLM_STYLE_BLOCKS; style++) {
        size_t counts[3] = {0};
        for (int number = 0; number < 24; number++) {
            scene map = styled_scene(style, number, NULL);
            holm_settings settings = holm_describe(map.terrain).settings;
            holm_scatter_rules rules =
                mixed_rules(sqrt(settings.spacing_x * settings.spacing_z), (uint64_t)number);
            check_area(map.terrain, &rules, EVERYWHERE, counts);
            free_scene(&map);
        }
        holm_terrain *land = island(600, style);
        holm_scatter_rules rules = mixed_rules(1, 9);
        check_area(land, &rules, EVERYWHERE, counts);
        holm_destroy(land);
        assert_true(counts[TREE_RULE] > 3000 && counts[HERB_RULE] > 3000 &&
                    counts[FISHING_RULE] > 100);
    }
}

TEST(a_cell_map_has_objects_only_on_plain_cells_and_in_its_water) {
    holm_terrain *map = board();
    holm_scatter_rules rules = mixed_rules(1, 1);
    size_t counts[3] = {0};
    check_area(map, &rules, EVERYWHERE, counts);
    assert_true(counts[TREE_RULE] > 200 && counts[FISHING_RULE] > 100);
    for (int is_default = 0; is_default < 2; is_default++) {
        object_list list = objects_of(map, is_default ? NULL : &rules, EVERYWHERE);
        assert_true(list.count > 200);
        for (const holm_object *each = list.all; each < list.all + list.count; each++) {
            holm_cell_info info;
            holm_cell_at(map, (int)((each->point.x + 70) / 2), (int)((each->point.z - 31) / 2),
                         &info);
            assert_true(info.is_walkable && !info.cell.has_portal && info.cell.kind != HOLM_PORTAL);
            assert_exactly(each->point.y, info.surface.y);
        }
        free(list.all);
    }
    holm_destroy(map);
}

TEST(density_weights_scale_and_yaw_are_as_asked) {
    holm_terrain *flat = plain(1000, -500);
    const struct {
        double density, spacing, clustering, expected;
    } cases[] = {{0.05, 0, 0, 0.05}, {0.05, 1, 0, 0.05}, {0.05, 2.5, 0, 0.05},
                 {0.05, 1, 1, 0.05}, {0, 3, 0, 0.04},    {9, 3, 0, 0.04}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        holm_scatter_rules rules = {i,
                                    1,
                                    {{2,
                                      {{"a", 3, 2}, {.name = "b"}},
                                      cases[i].density,
                                      cases[i].spacing,
                                      cases[i].clustering,
                                      .scale = {2, 4},
                                      .yaw = {-1, 0}}}};
        object_list list = objects_of(flat, &rules, EVERYWHERE);
        double first = 0, scale = 0, yaw = 0, count = (double)list.count;
        for (const holm_object *each = list.all; each < list.all + list.count; each++) {
            assert_true(each->scale >= 2 && each->scale <= 4 && each->yaw >= -1 && each->yaw <= 0);
            assert_exactly(each->radius, each->kind ? 0 : 2 * each->scale);
            first += !each->kind;
            scale += each->scale;
            yaw += each->yaw;
        }
        assert_near(count / 1e6 / cases[i].expected, 1, cases[i].clustering > 0 ? 0.06 : 0.015);
        assert_near(first / count, 0.75, 0.01);
        assert_near(scale / count, 3, 0.02);
        assert_near(yaw / count, -0.5, 0.01);
        free(list.all);
    }
    holm_destroy(flat);
}

TEST(clustering_leaves_bare_ground) {
    holm_terrain *flat = plain(600, 0);
    for (int clustering = 0; clustering < 2; clustering++) {
        holm_scatter_rules rules = {
            1, 1, {{1, {{.name = "a"}}, 0.2, .clustering = clustering, .cluster_size = 50}}};
        object_list list = objects_of(flat, &rules, EVERYWHERE);
        bool is_taken[60 * 60] = {false};
        int bare = 60 * 60;
        for (const holm_object *each = list.all; each < list.all + list.count; each++) {
            bool *square = &is_taken[(int)each->point.z / 10 * 60 + (int)each->point.x / 10];
            bare -= !*square;
            *square = true;
        }
        assert_in_range(bare, clustering ? 500 : 0, clustering ? 1800 : 0);
        free(list.all);
    }
    holm_destroy(flat);
}

/* With no tests, a rule gives every candidate on dry ground, which the public queries then sift. */
static void check_filters(const holm_terrain *terrain, holm_area area, holm_scatter_rule tests) {
    holm_scatter_rules rules = {4, 1, {tests}},
                       bare = {4, 1, {{1, {{.name = "a"}}, tests.density, .materials = 0}}};
    object_list expected = objects_of(terrain, &bare, area);
    size_t kept = 0;
    for (const holm_object *each = expected.all; each < expected.all + expected.count; each++) {
        holm_surface surface;
        holm_biome_sample biome;
        holm_surface_at(terrain, each->point.x, each->point.z, &surface);
        holm_biome_at(terrain, each->point.x, each->point.z, &biome);
        if (tests.biomes >> biome.index & 1 && tests.materials >> surface.material & 1 &&
            surface.y >= tests.height.low && surface.y <= tests.height.high &&
            surface.slope >= tests.slope.low && surface.slope <= tests.slope.high)
            expected.all[kept++] = *each;
    }
    assert_in_range(kept, 200, expected.count - 200);
    expected.count = kept;
    assert_same_objects(objects_of(terrain, &rules, area), expected);
    free(expected.all);
}

TEST(biome_material_height_and_slope_agree_with_queries) {
    const holm_band any = {-INFINITY, INFINITY, 0, 0};
    const uint64_t layers = 0x3bb; /* all but water and lava */
    for (int i = 0; i < 3; i++) {
        holm_recipe recipe;
        holm_preset("island", 520, &recipe, NULL);
        recipe.moisture.turned = 2;
        recipe.origin_x = -1e7;
        holm_terrain *land =
            i < 2 ? island(520, (holm_style)i)
                  : holm_generate(&(holm_generate_def){520, 8, .recipe = &recipe}, NULL);
        holm_scatter_rule rule = {
            1,           {{.name = "a"}}, 0.2, .biomes = 0x55, .materials = layers, .height = any,
            .slope = any};
        check_filters(land, EVERYWHERE, rule);
        rule.biomes = 0xff;
        rule.materials = 0x89;
        rule.height = (holm_band){12, 40, 0, 0};
        rule.slope = (holm_band){i == HOLM_STYLE_BLOCKS ? 0 : 0.1, 0.7, 0, 0};
        check_filters(land, EVERYWHERE, rule);
        holm_destroy(land);
    }
}

TEST(a_band_fades_across_its_blend) {
    holm_terrain *flat = plain(500, 0);
    for (int i = 0; i <= 4; i++) {
        holm_scatter_rules rules = {
            1, 1, {{1, {{.name = "a"}}, 0.1, .height = {i - 2.0, INFINITY, 4, 0}}}};
        object_list list = objects_of(flat, &rules, EVERYWHERE);
        assert_near((double)list.count / 25000, 1 - i / 4.0, 0.02);
        free(list.all);
    }
    holm_destroy(flat);
}

TEST(default_rules_grow_each_biomes_kinds_and_fish_eight_metres_apart) {
    holm_terrain *land = island(1025, HOLM_STYLE_SMOOTH);
    holm_scatter_rules rules;
    size_t counts[HOLM_MAX_SCATTER_RULES] = {0};
    assert_true(holm_scatter_rules_of(land, &rules, NULL));
    rules.rules[rules.rule_count - 1].spacing = 8;
    check_area(land, &rules, EVERYWHERE, counts);
    assert_true(counts[rules.rule_count - 1] > 20);
    holm_scatter *scatter = holm_create_scatter(land, NULL, NULL);
    object_list list = objects_of(land, NULL, EVERYWHERE);
    assert_same_objects(objects_of(land, &rules, EVERYWHERE), list);
    for (const holm_object *each = list.all; each < list.all + list.count; each++) {
        const char *kind = holm_kind_name(scatter, each->kind);
        holm_biome_sample sample;
        holm_biome_at(land, each->point.x, each->point.z, &sample);
        bool grows = !strcmp(kind, HOLM_FISHING);
        for (int i = 0; i < sample.biome->growth_count; i++)
            grows |= !strcmp(sample.biome->growth[i].kind, kind);
        assert_true(grows);
        holm_instance parts[HOLM_MAX_OBJECT_PARTS];
        int count = holm_object_parts(scatter, each, each->point, parts);
        assert_true(count > 0 && holm_mesh_instances(parts, (size_t)count, &(holm_mesh){0}, NULL));
    }
    free(list.all);
    holm_destroy_scatter(scatter);
    holm_destroy(land);
}

static size_t count_in(const holm_terrain *terrain, holm_area area) {
    object_list list = objects_of(terrain, NULL, area);
    free(list.all);
    return list.count;
}

TEST(paint_yields_nothing_unless_a_rule_says_so) {
    holm_terrain *land = island(513, HOLM_STYLE_SMOOTH);
    holm_editor *editor = holm_create_editor(land, NULL, NULL);
    holm_brush brush = {HOLM_PAINT, 256, 256, 400, .falloff = HOLM_FALLOFF_NONE, .layer = 4};
    holm_scatter_rules rules = {0, 1, {{1, {{.name = "clay"}}, 0.01, .materials = 1 << 4}}};
    assert_same_objects(objects_of(land, &rules, EVERYWHERE), (object_list){0});
    assert_true(holm_apply_brush(editor, &brush, NULL, NULL));
    object_list own = objects_of(land, NULL, EVERYWHERE),
                clay = objects_of(land, &rules, EVERYWHERE);
    for (size_t i = 0; i < own.count; i++)
        assert_exactly(own.all[i].point.y, 10);
    assert_true(clay.count > 300);
    free(own.all);
    free(clay.all);
    holm_destroy_editor(editor);
    holm_destroy(land);
}

TEST(the_default_rules_put_nothing_on_a_sculptors_blocks) {
    holm_terrain *map = holm_create_cell_map(&(holm_cell_map_def){12, 12, .cell = 20}, NULL);
    holm_sculptor *sculptor = holm_create_sculptor(map, NULL, NULL);
    assert_true(holm_open_draft(sculptor, NULL) && holm_resample_draft(sculptor, 4, NULL) &&
                holm_apply_draft(sculptor, NULL));
    holm_sculptor_info info = holm_describe_sculptor(sculptor);
    assert_true(count_in(map, EVERYWHERE) > 10);
    assert_int_equal(count_in(info.blocks, EVERYWHERE) + count_in(info.board, EVERYWHERE), 0);
    holm_scatter_rules rules = mixed_rules(1, 0);
    object_list asked_for = objects_of(info.blocks, &rules, EVERYWHERE);
    assert_true(asked_for.count > 1000);
    free(asked_for.all);
    holm_destroy_sculptor(sculptor);
    holm_destroy(map);
}

static void keep_outside(object_list *list, holm_area area) {
    size_t kept = 0;
    for (const holm_object *each = list->all; each < list->all + list->count; each++) {
        holm_point at = each->point;
        if (at.x < area.min_x || at.x > area.max_x || at.z < area.min_z || at.z > area.max_z)
            list->all[kept++] = *each;
    }
    list->count = kept;
}

TEST(an_edit_changes_only_the_objects_within_reach_of_it) {
    holm_terrain *land = island(400, HOLM_STYLE_SMOOTH);
    holm_editor *editor = holm_create_editor(land, NULL, NULL);
    holm_scatter_rules rules = mixed_rules(1, 2);
    holm_scatter *scatter = holm_create_scatter(land, &rules, NULL);
    double reach = holm_describe_scatter(scatter).reach;
    const holm_brush_kind kinds[] = {HOLM_RAISE, HOLM_LOWER, HOLM_PAINT, HOLM_CUT_HOLES,
                                     HOLM_CLEAR_GROWTH};
    rng random = {7};
    for (int i = 0; i < 30; i++) {
        object_list before = {0}, after = {0};
        assert_true(add_objects(&before, scatter, EVERYWHERE));
        holm_point at = before.all[random_below(&random, (int)before.count)].point;
        holm_edit_result result;
        assert_true(holm_apply_brush(
            editor, &(holm_brush){kinds[i % 5], at.x, at.z, 14, .amount = 4, .layer = 2}, &result,
            NULL));
        assert_true(add_objects(&after, scatter, EVERYWHERE));
        assert_true(
            i % 5 > 1 || before.count != after.count ||
            memcmp((void *)before.all, (void *)after.all, after.count * sizeof *after.all) != 0);
        holm_rect cells = result.change.cells;
        holm_area near = {cells.column - reach, cells.row - reach,
                          cells.column + cells.columns + reach, cells.row + cells.rows + reach};
        keep_outside(&before, near);
        keep_outside(&after, near);
        assert_same_objects(after, before);
        free(before.all);
    }
    size_t counts[3] = {0};
    check_area(land, &rules, EVERYWHERE, counts);
    holm_destroy_scatter(scatter);
    holm_destroy_editor(editor);
    holm_destroy(land);
}

/* A road along z = 0, a zone that bars growth, one that allows it, and a hole. */
static void build_around(holm_terrain *terrain, double x, double z) {
    holm_editor *editor = holm_create_editor(terrain, NULL, NULL);
    double y;
    assert_int_equal(holm_height(terrain, x, z, &y), HOLM_HIT);
    const holm_point line[] = {{x - 90, 0, z}, {x + 90, 0, z}};
    const holm_zone zones[] = {
        {1, HOLM_ZONE_CIRCLE, x - 40, z + 40, .radius = 20, .height = y},
        {2, HOLM_ZONE_CIRCLE, x + 40, z + 40, .radius = 20, .height = y, .allows_growth = true}};
    assert_true(
        holm_lay_road(editor, &(holm_road){.points = line, .count = 2, .width = 12}, NULL, NULL));
    assert_true(holm_add_zones(editor, zones, 2, NULL, NULL));
    assert_true(holm_apply_brush(editor, &(holm_brush){HOLM_CUT_HOLES, x, z - 40, .radius = 20},
                                 NULL, NULL));
    assert_true(holm_apply_brush(editor, &(holm_brush){HOLM_PAINT, x + 50, z - 50, 20, .layer = 2},
                                 NULL, NULL));
    holm_destroy_editor(editor);
}

static bool is_built_on(double x, double z) {
    return (fabs(z) < 5 && fabs(x) < 90) || hypot(x + 40, z - 40) < 20 || hypot(x, z + 40) < 19;
}

static void check_built_around(object_list list, double x, double z) {
    int in_garden = 0;
    for (const holm_object *each = list.all; each < list.all + list.count; each++) {
        assert_false(is_built_on(each->point.x - x, each->point.z - z));
        in_garden += hypot(each->point.x - x - 40, each->point.z - z - 40) < 20;
    }
    assert_true(in_garden > 10);
}

TEST(nothing_stands_in_a_road_a_zone_or_a_hole) {
    for (holm_style style = HOLM_STYLE_SMOOTH; style <= HOLM_STYLE_BLOCKS; style++) {
        holm_terrain *flat =
            holm_create(&(holm_terrain_def){.settings = {style, 400, .rows = 400}}, NULL);
        holm_scatter_rules rules = mixed_rules(0.5, 3);
        build_around(flat, 250, 250);
        object_list list = objects_of(flat, &rules, EVERYWHERE);
        check_built_around(list, 250, 250);
        free(list.all);
        holm_destroy(flat);
    }
}

static void make_mask(const holm_terrain *terrain, holm_area area, int side, uint8_t *mask) {
    assert_true(
        holm_grass_mask(terrain, &(holm_grass_def){area, side, side, .steepest = 20}, mask, NULL));
}

TEST(an_endless_world_is_the_same_anywhere_whatever_its_cache_holds) {
    const double places[] = {0, -3000.25, 1e7, -1e7};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        double x = places[i], z = -x;
        holm_area area = {x - 130, z - 130, x + 130, z + 130};
        holm_terrain *world = endless_hills((holm_diagonal)(i % 3), NULL, (holm_host){0});
        holm_scatter_rules rules = mixed_rules(1, i);
        static uint8_t masks[2][2][300 * 300];
        build_around(world, x, z);
        assert_true(holm_load_area(world, area, NULL));
        object_list loaded = objects_of(world, &rules, area);
        check_built_around(loaded, x, z);
        make_mask(world, area, 300, masks[0][0]);
        make_mask(world, area, 20, masks[0][1]);

        buffer file = save_to_memory(world, NULL);
        static const hills same = {0};
        holm_terrain *cold = holm_open_memory(
            file.bytes, file.size, &(holm_open_def){.generator = hills_generator(&same)}, NULL);
        size_t counts[3] = {0};
        check_area(cold, &rules, area, counts);
        assert_int_equal(holm_describe_cache(cold).resident, 0);
        assert_same_objects(objects_of(cold, &rules, area), loaded);
        make_mask(cold, area, 300, masks[1][0]);
        make_mask(cold, area, 20, masks[1][1]);
        assert_same_bits(masks[0], masks[1]);
        assert_true(holm_load_area(cold, (holm_area){x + 99, z + 99, x + 100, z + 100}, NULL));
        assert_same_objects(objects_of(cold, &rules, area), loaded);
        free(loaded.all);
        free(file.bytes);
        holm_destroy(cold);
        holm_destroy(world);
    }
}

TEST(a_part_of_a_generated_world_has_the_worlds_objects) {
    holm_recipe recipe;
    holm_preset("archipelago", 0, &recipe, NULL);
    holm_terrain *world =
        holm_generate(&(holm_generate_def){.recipe = &recipe, .is_endless = true}, NULL);
    recipe.origin_x = recipe.origin_z = -700;
    holm_terrain *part = holm_generate(&(holm_generate_def){1025, .recipe = &recipe}, NULL);
    holm_area area = {-690, -690, 300, 300};
    object_list all = objects_of(world, NULL, area), some = objects_of(part, NULL, area);
    assert_true(all.count > 1000);
    assert_int_equal(some.count, all.count);
    for (const holm_object *each = all.all; each < all.all + all.count; each++) {
        const holm_object *same = some.all;
        while (same < some.all + some.count - 1 && gap_between(same->point, each->point) > 0)
            same++;
        assert_true(same->kind == each->kind && same->scale == each->scale &&
                    same->point.x == each->point.x);
    }
    assert_true(holm_load_area(world, area, NULL));
    assert_same_objects(objects_of(world, NULL, area), all);
    free(all.all);
    free(some.all);
    holm_destroy(part);
    holm_destroy(world);
}

static bool stop_at_once(void *context, const holm_object *objects, size_t count) {
    (void)objects, (void)count;
    ++*(int *)context;
    return false;
}

TEST(ground_that_is_not_loaded_is_said_to_be_so) {
    holm_terrain *land = island(800, HOLM_STYLE_SMOOTH);
    buffer file = save_to_memory(land, NULL);
    holm_terrain *streamed = holm_open_memory(
        file.bytes, file.size, &(holm_open_def){.cache = &(holm_cache_def){0}}, NULL);
    holm_scatter *scatter = holm_create_scatter(streamed, NULL, NULL);
    holm_area inner = {260, 260, 507, 507}, edge = {260, 260, 509.5, 507};
    object_list expected = objects_of(land, NULL, inner);
    holm_error error;
    int visits = 0;
    uint8_t texel;
    assert_int_equal(holm_find_object(scatter, expected.all[0].id, NULL, NULL), HOLM_NOT_LOADED);
    assert_false(holm_grass_mask(streamed, &(holm_grass_def){inner, 1, .rows = 1}, &texel, &error));
    assert_error(error, HOLM_ERROR_NOT_LOADED, "");
    assert_true(holm_load_area(streamed, inner, NULL));
    assert_same_objects(objects_of(streamed, NULL, inner), expected);
    assert_false(holm_visit_objects(scatter, edge, stop_at_once, &visits, &error));
    assert_error(error, HOLM_ERROR_NOT_LOADED, "");
    assert_int_equal(visits, 0);
    assert_true(holm_visit_objects(scatter, inner, stop_at_once, &visits, NULL));
    assert_int_equal(visits, 1);
    holm_destroy_scatter(scatter);
    holm_destroy(streamed);

    hills failing = {.fails = true};
    holm_terrain *world = holm_create(
        &(holm_terrain_def){{.is_endless = true}, .generator = hills_generator(&failing)}, NULL);
    scatter = holm_create_scatter(world, NULL, NULL);
    assert_false(holm_visit_objects(scatter, inner, stop_at_once, &visits, &error));
    assert_error(error, HOLM_ERROR_NOT_LOADED, "");
    assert_int_equal(visits, 1);
    holm_destroy_scatter(scatter);
    holm_destroy(world);
    holm_destroy(land);
    free(expected.all);
    free(file.bytes);
}

static holm_terrain *reopened(const holm_terrain *terrain) {
    buffer file = save_to_memory(terrain, NULL);
    holm_terrain *opened = holm_open_memory(file.bytes, file.size, NULL, NULL);
    free(file.bytes);
    return opened;
}

static void check_harvest(holm_terrain *terrain, holm_area area) {
    holm_terrain *peer = reopened(terrain);
    holm_editor *editor = holm_create_editor(terrain, NULL, NULL);
    holm_scatter *scatter = holm_create_scatter(terrain, NULL, NULL);
    object_list all = objects_of(terrain, NULL, area);
    assert_true(all.count > 20);
    const object_list rest = {all.all + 2, all.count - 2};
    const uint64_t ids[] = {all.all[0].id, all.all[1].id}, untouched = holm_describe(terrain).hash;
    holm_edit_result result;
    bool is_removed = false;
    assert_true(holm_remove_objects(editor, ids, 2, &result, NULL));
    assert_true(holm_apply_delta(peer, result.delta, result.delta_size, NULL, NULL));
    holm_terrain *saved = reopened(terrain);
    assert_same_objects(objects_of(terrain, NULL, area), rest);
    assert_same_objects(objects_of(peer, NULL, area), rest);
    assert_same_objects(objects_of(saved, NULL, area), rest);
    assert_true(holm_find_object(scatter, ids[1], NULL, &is_removed) == HOLM_HIT && is_removed);

    assert_true(holm_undo(editor, NULL, NULL));
    assert_same_objects(objects_of(terrain, NULL, area), all);
    assert_true(holm_redo(editor, NULL, NULL) &&
                holm_restore_objects(editor, ids + 1, 1, NULL, NULL));
    assert_same_objects(objects_of(terrain, NULL, area), (object_list){all.all + 1, all.count - 1});
    assert_true(holm_restore_objects(editor, ids, 2, NULL, NULL));
    assert_true(holm_describe(terrain).hash == untouched);

    holm_error error;
    assert_false(
        holm_remove_objects(editor, (const uint64_t[]){ids[0], UINT64_MAX}, 2, NULL, &error));
    assert_error(error, HOLM_ERROR_ARGUMENT, "no object ffffffffffffffff");
    assert_true(holm_describe(terrain).hash == untouched);
    free(all.all);
    holm_destroy_scatter(scatter);
    holm_destroy_editor(editor);
    holm_destroy(saved);
    holm_destroy(peer);
    holm_destroy(terrain);
}

TEST(a_harvest_is_an_edit_that_is_saved_sent_and_undone) {
    check_harvest(island(300, HOLM_STYLE_SMOOTH), EVERYWHERE);
    check_harvest(island(300, HOLM_STYLE_BLOCKS), EVERYWHERE);
    check_harvest(board(), EVERYWHERE);
    holm_recipe plains;
    holm_preset("plains", 0, &plains, NULL);
    check_harvest(holm_generate(&(holm_generate_def){.recipe = &plains, .is_endless = true}, NULL),
                  (holm_area){-1e7, 1e7, -1e7 + 300, 1e7 + 300});
}

TEST(kept_rules_are_saved_and_cannot_orphan_a_removed_object) {
    holm_terrain *land = island(300, HOLM_STYLE_SMOOTH);
    holm_editor *editor = holm_create_editor(land, NULL, NULL);
    holm_scatter_rules rules = mixed_rules(1, UINT64_MAX), read;
    rules.rules[HERB_RULE].biomes = 3;
    rules.rules[HERB_RULE].height = (holm_band){12, INFINITY, 2, 1};
    object_list all = objects_of(land, &rules, EVERYWHERE);
    holm_error error;
    assert_false(holm_remove_objects(editor, &all.all[0].id, 1, NULL, &error));
    assert_error(error, HOLM_ERROR_ARGUMENT, "own rules");
    assert_true(holm_keep_scatter_rules(land, &rules, NULL));
    holm_terrain *saved = reopened(land);
    assert_same_objects(objects_of(saved, NULL, EVERYWHERE), all);
    assert_true(holm_scatter_rules_of(saved, &read, NULL) && read.seed == UINT64_MAX);

    assert_true(holm_remove_objects(editor, &all.all[0].id, 1, NULL, NULL));
    rules.rules[TREE_RULE].scale.high = 3;
    rules.rules[HERB_RULE].density = 0.001;
    assert_true(holm_keep_scatter_rules(land, &rules, NULL));
    uint64_t hash = holm_describe(land).hash;
    rules.rules[TREE_RULE].spacing = 2;
    assert_false(holm_keep_scatter_rules(land, &rules, &error));
    assert_error(error, HOLM_ERROR_CONFLICT, "removed");
    assert_true(holm_describe(land).hash == hash);
    free(all.all);
    holm_destroy_editor(editor);
    holm_destroy(saved);
    holm_destroy(land);
}

TEST(kept_rules_that_are_damaged_or_newer_are_refused) {
    holm_terrain *flat = plain(4, 0);
    holm_scatter_rules rules = mixed_rules(1, 0);
    assert_true(holm_keep_scatter_rules(flat, &rules, NULL));
    size_t size, count;
    uint8_t bytes[1024];
    const void *kept = holm_section(flat, "holm.scatter", &size);
    memcpy(bytes, kept, size);
    holm_error error;
    for (size_t i = 1; i < size; i++) {
        assert_true(holm_put_section(flat, "holm.scatter", bytes, i, NULL));
        assert_null(holm_create_scatter(flat, NULL, &error));
        assert_error(error, HOLM_ERROR_FORMAT, "its scatter rules");
    }
    for (size_t i = 0; i < 8 * size; i++) {
        bytes[i / 8] ^= (uint8_t)(1 << i % 8);
        assert_true(holm_put_section(flat, "holm.scatter", bytes, size, NULL));
        bytes[i / 8] ^= (uint8_t)(1 << i % 8);
        holm_scatter *scatter = holm_create_scatter(flat, NULL, &error);
        if (scatter)
            assert_true(i >= 32 && holm_list_objects(scatter, EVERYWHERE, NULL, 0, &count, NULL));
        else
            assert_error(error, i > 0 && i < 32 ? HOLM_ERROR_VERSION : HOLM_ERROR_FORMAT,
                         "its scatter rules");
        holm_destroy_scatter(scatter);
    }
    holm_destroy(flat);
}

TEST(a_new_height_range_moves_no_biome) {
    holm_terrain *land = island(400, HOLM_STYLE_SMOOTH);
    holm_editor *editor = holm_create_editor(land, NULL, NULL);
    double before = (double)count_in(land, EVERYWHERE);
    holm_scatter *older = holm_create_scatter(land, NULL, NULL);
    assert_true(holm_rerange(editor, -20, 500, NULL, NULL));
    assert_near((double)count_in(land, EVERYWHERE), before, before / 100);
    size_t count = 0;
    assert_true(holm_list_objects(older, EVERYWHERE, NULL, 0, &count, NULL));
    assert_int_equal(count, count_in(land, EVERYWHERE));
    holm_destroy_scatter(older);
    holm_destroy_editor(editor);
    holm_destroy(land);
}

TEST(a_map_of_large_cells_has_fishing_spots_too) {
    static holm_cell cells[40 * 40];
    for (size_t i = 0; i < COUNT_OF(cells); i++)
        cells[i].kind = i % 2 ? HOLM_WATER : HOLM_WALL;
    holm_terrain *map =
        holm_create_cell_map(&(holm_cell_map_def){40, 40, 32, .cells = cells}, NULL);
    assert_true(count_in(map, EVERYWHERE) > 50);
    holm_destroy(map);
}

TEST(a_late_joiner_is_told_of_new_rules) {
    holm_terrain *server = island(400, HOLM_STYLE_SMOOTH), *client = holm_snapshot(server, NULL);
    uint64_t revision = holm_revision(server);
    holm_scatter_rules rules = mixed_rules(1, 1);
    holm_bytes delta = {0};
    holm_change changes[2] = {0};
    assert_true(holm_keep_scatter_rules(server, &rules, NULL));
    assert_true(holm_make_delta(server, NULL, revision, &delta, NULL));
    assert_true(holm_apply_delta(client, delta.data, delta.size, &changes[0], NULL));
    assert_int_equal(holm_changes_since(client, revision, &changes[1], 1), 1);
    assert_int_equal(changes[0].changed, HOLM_CHANGED_OBJECTS | HOLM_CHANGED_RULES);
    assert_same_bits(changes[0], changes[1]);
    holm_release_bytes(&delta);
    holm_destroy(server);
    holm_destroy(client);
}

TEST(grass_leaves_out_water_slopes_barren_ground_and_what_is_built) {
    enum { COLUMNS = 420, ROWS = 333 };
    static uint8_t mask[ROWS][COLUMNS];
    holm_terrain *land = island(400, HOLM_STYLE_SMOOTH);
    build_around(land, 200, 130);
    const holm_clearing clearings[] = {{130, 240, .radius = 15}, {270, 240, 0, 10, 60, 1, 1}};
    const uint8_t lushness[HOLM_MAX_LAYERS] = {200, [7] = 200};
    holm_grass_def def = {{-10, -10, 410, 410}, COLUMNS, ROWS, 0.8, lushness, clearings, 2};
    assert_true(holm_grass_mask(land, &def, mask[0], NULL));
    int lush = 0;
    for (int i = 0; i < COLUMNS * ROWS; i++) {
        int row = i / COLUMNS;
        double x = -9.5 + i % COLUMNS, z = -10 + (row + 0.5) * (420.0 / ROWS), expected = 0;
        holm_surface surface;
        holm_zone_info zone;
        uint8_t weights[HOLM_MAX_LAYERS], is_cleared;
        holm_rect cell = {(int)x, (int)z, 1, 1};
        bool is_mown = hypot(x - 130, z - 240) <= 15 ||
                       (fabs(x - z - 30) <= 5 * M_SQRT2 && fabs(x + z - 510) <= 30 * M_SQRT2);
        if (holm_surface_at(land, x, z, &surface) == HOLM_HIT && surface.y > 10 && !is_mown &&
            (!holm_zone_at(land, x, z, &zone) || zone.allows_growth) &&
            holm_read_weights(land, cell, weights, NULL) &&
            holm_read_cleared(land, cell, &is_cleared, NULL) && !is_cleared)
            expected = (weights[0] + weights[7]) * 200.0 / 255 *
                       fmin(fmax((0.8 - surface.slope) / 0.2, 0), 1);
        assert_near(mask[row][i % COLUMNS], expected, expected > 0);
        assert_true(!is_built_on(x - 200, z - 130) || !mask[row][i % COLUMNS]);
        lush += expected > 150;
    }
    assert_true(lush > 3000);
    holm_destroy(land);

    holm_terrain *map = board();
    assert_true(
        holm_grass_mask(map, &(holm_grass_def){whole_area(map), 90, .rows = 90}, mask[0], NULL));
    for (int i = 0; i < 90 * 90; i++) {
        holm_cell_info info;
        holm_cell_at(map, i % 90, i / 90, &info);
        assert_int_equal(
            ((uint8_t *)mask)[i],
            info.cell.kind == HOLM_GRASS && info.is_walkable && !info.cell.has_portal ? 255 : 0);
    }
    holm_destroy(map);
}

static void assert_rule_refused(const holm_terrain *terrain, holm_scatter_rule rule,
                                holm_error_code code, const char *words) {
    holm_error error;
    assert_null(holm_create_scatter(terrain, &(holm_scatter_rules){0, 1, {rule}}, &error));
    assert_error(error, code, words);
}

TEST(wrong_rules_are_refused) {
    holm_terrain *flat = plain(10, 0);
    const holm_scatter_rule good = {1, {{.name = "a"}}, .density = 1};
    holm_scatter_rule rule = good;
    double *numbers[] = {&rule.density,        &rule.spacing,      &rule.clustering,
                         &rule.cluster_size,   &rule.scale.low,    &rule.scale.high,
                         &rule.yaw.high,       &rule.height.blend, &rule.slope.wander,
                         &rule.depth,          &rule.shore,        &rule.kinds[0].weight,
                         &rule.kinds[0].radius};
    for (size_t i = 0; i < 3 * COUNT_OF(numbers); i++, rule = good) {
        *numbers[i / 3] = (const double[]){NAN, 1e300, -1e300}[i % 3];
        assert_rule_refused(flat, rule, HOLM_ERROR_ARGUMENT, "rules[0]: ");
    }
    assert_rule_refused(flat, (holm_scatter_rule){.density = 1}, HOLM_ERROR_ARGUMENT,
                        "needs a kind");
    assert_rule_refused(flat, (holm_scatter_rule){9, .density = 1}, HOLM_ERROR_LIMIT, "kinds");
    assert_rule_refused(flat, (holm_scatter_rule){1, .density = 1}, HOLM_ERROR_ARGUMENT, "name");
    assert_rule_refused(flat, (holm_scatter_rule){1, .kinds = {{.name = "a"}}}, HOLM_ERROR_ARGUMENT,
                        "a density or a spacing");
    assert_rule_refused(
        flat, (holm_scatter_rule){2, {{.name = "a"}, {.name = HOLM_FISHING}}, .density = 1},
        HOLM_ERROR_ARGUMENT, "to itself");
    assert_rule_refused(flat, (holm_scatter_rule){1, {{.name = "a"}}, 1, .biomes = 1},
                        HOLM_ERROR_ARGUMENT, "biome");
    assert_rule_refused(flat, (holm_scatter_rule){1, {{.name = "a"}}, 1, .materials = 1 << 7},
                        HOLM_ERROR_ARGUMENT, "material");
    assert_rule_refused(flat, (holm_scatter_rule){1, {{.name = "a"}}, 1, .scale = {2, 1}},
                        HOLM_ERROR_ARGUMENT, "scale");
    assert_rule_refused(flat, (holm_scatter_rule){1, {{.name = "a"}}, 1, .scale = {0, 1}},
                        HOLM_ERROR_ARGUMENT, "scale");
    assert_rule_refused(NULL, good, HOLM_ERROR_ARGUMENT, "NULL");
    holm_destroy(flat);
}

TEST(wrong_calls_are_refused_at_once) {
    ledger book = {0};
    holm_terrain *world = endless_hills(HOLM_DIAGONAL_MAIN, NULL, ledger_host(&book));
    holm_scatter_rules rules = mixed_rules(0.1, 0);
    holm_error error;
    book.fail_at = book.calls + 1;
    assert_null(holm_create_scatter(world, &rules, &error));
    assert_error(error, HOLM_ERROR_MEMORY, "");
    holm_scatter *scatter = holm_create_scatter(world, &rules, NULL);
    size_t count = 7;
    const holm_area wrong[] = {
        {NAN, 0, 1, 1}, {1, 0, 0, 1}, EVERYWHERE, {0, 0, 5e4, 5e4}, {1e9, 0, 1e9 + 1, 1}};
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        assert_false(holm_list_objects(scatter, wrong[i], NULL, 0, &count, &error));
        assert_error(error, i < 2 ? HOLM_ERROR_ARGUMENT : HOLM_ERROR_LIMIT, "");
    }
    holm_area area = {0, 0, 9, 9};
    assert_false(holm_list_objects(scatter, area, NULL, 1, &count, NULL) ||
                 holm_list_objects(NULL, area, NULL, 0, &count, NULL) ||
                 holm_visit_objects(scatter, area, NULL, NULL, NULL) ||
                 holm_remove_objects(NULL, NULL, 0, NULL, NULL) ||
                 holm_keep_scatter_rules(world, NULL, NULL) || holm_kind_name(scatter, 4) ||
                 holm_find_object(NULL, 0, NULL, NULL));
    assert_int_equal(count, 7);
    holm_object two[2];
    long calls = book.calls;
    assert_true(holm_list_objects(scatter, area, two, 2, &count, NULL) && count > 50 &&
                book.calls == calls);

    uint8_t texel;
    const holm_grass_def defs[] = {{EVERYWHERE, 1, .rows = 1},
                                   {area, 0, .rows = 1},
                                   {area, 1, .rows = 1 << 20},
                                   {area, 1, 1, .steepest = NAN},
                                   {area, 1, 1, .clearing_count = 1},
                                   {area, 1, 1, 0, NULL, &(holm_clearing){.radius = NAN}, 1}};
    for (size_t i = 0; i < COUNT_OF(defs); i++)
        assert_false(holm_grass_mask(world, &defs[i], &texel, NULL));
    holm_destroy_scatter(scatter);
    holm_destroy(world);
    assert_int_equal(book.held, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_area_is_the_union_of_its_parts_and_objects_stand_on_the_surface),
        cmocka_unit_test(a_cell_map_has_objects_only_on_plain_cells_and_in_its_water),
        cmocka_unit_test(density_weights_scale_and_yaw_are_as_asked),
        cmocka_unit_test(clustering_leaves_bare_ground),
        cmocka_unit_test(biome_material_height_and_slope_agree_with_queries),
        cmocka_unit_test(a_band_fades_across_its_blend),
        cmocka_unit_test(default_rules_grow_each_biomes_kinds_and_fish_eight_metres_apart),
        cmocka_unit_test(paint_yields_nothing_unless_a_rule_says_so),
        cmocka_unit_test(the_default_rules_put_nothing_on_a_sculptors_blocks),
        cmocka_unit_test(an_edit_changes_only_the_objects_within_reach_of_it),
        cmocka_unit_test(nothing_stands_in_a_road_a_zone_or_a_hole),
        cmocka_unit_test(an_endless_world_is_the_same_anywhere_whatever_its_cache_holds),
        cmocka_unit_test(a_part_of_a_generated_world_has_the_worlds_objects),
        cmocka_unit_test(ground_that_is_not_loaded_is_said_to_be_so),
        cmocka_unit_test(a_harvest_is_an_edit_that_is_saved_sent_and_undone),
        cmocka_unit_test(kept_rules_are_saved_and_cannot_orphan_a_removed_object),
        cmocka_unit_test(kept_rules_that_are_damaged_or_newer_are_refused),
        cmocka_unit_test(a_new_height_range_moves_no_biome),
        cmocka_unit_test(a_map_of_large_cells_has_fishing_spots_too),
        cmocka_unit_test(a_late_joiner_is_told_of_new_rules),
        cmocka_unit_test(grass_leaves_out_water_slopes_barren_ground_and_what_is_built),
        cmocka_unit_test(wrong_rules_are_refused),
        cmocka_unit_test(wrong_calls_are_refused_at_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
