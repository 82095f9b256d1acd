/* Flat zones, on ground that came from arrays. */
#include "edits.h"
#include "support.h"
#include "worlds.h"

enum { SIDE = 330 };

typedef struct {
    scene map;
    holm_terrain *terrain;
    holm_editor *editor;
} site;

static site make_site(holm_style style, relief kind) {
    site made = {.map = plan_scene((holm_settings){.style = style, .columns = SIDE, .rows = SIDE},
                                   kind, 0, 2)};
    build_scene(&made.map, NULL);
    made.terrain = made.map.terrain;
    made.editor = holm_create_editor(made.terrain, NULL, NULL);
    return made;
}

static void free_site(site *made) {
    holm_destroy_editor(made->editor);
    free_scene(&made->map);
}

static double height_at(const holm_terrain *terrain, double x, double z) {
    double y = NAN;
    holm_height(terrain, x, z, &y);
    return y;
}

static void add(const site *on, holm_zone zone) {
    assert_true(holm_add_zones(on->editor, &zone, 1, NULL, NULL));
}

static bool is_in_shape(const holm_zone *zone, double x, double z) {
    double length = hypot(zone->forward_x, zone->forward_z);
    double sine = length > 0 ? zone->forward_x / length : 0,
           cosine = length > 0 ? zone->forward_z / length : 1;
    int column = (int)floor(x) - zone->cells.column, row = (int)floor(z) - zone->cells.row;
    x -= zone->x;
    z -= zone->z;
    if (zone->shape == HOLM_ZONE_MASK)
        return column >= 0 && row >= 0 && column < zone->cells.columns && row < zone->cells.rows &&
               zone->mask[row * zone->cells.columns + column];
    return zone->shape == HOLM_ZONE_CIRCLE ? hypot(x, z) < zone->radius
                                           : fabs(x * cosine - z * sine) < zone->width / 2 &&
                                                 fabs(x * sine + z * cosine) < zone->length / 2;
}

TEST(all_of_a_shape_is_level_for_heights_and_rays_and_removing_it_restores_the_ground) {
    rng random = {1};
    for (holm_style style = HOLM_STYLE_SMOOTH; style <= HOLM_STYLE_BLOCKS; style++) {
        site on = make_site(style, HILLS);
        uint64_t before = hash_of(on.terrain);
        for (uint64_t id = 0; id < 30; id++) {
            holm_point at = {random_between(&random, 235, 325), 0,
                             random_between(&random, 235, 325)};
            holm_zone zone = random_zone(&random, id, at, (holm_point){0, 0, 0});
            add(&on, zone);
            for (int i = 0; i < 400; i++) {
                double x = fmin(at.x + random_between(&random, -16, 16), SIDE - 1.5);
                double z = fmin(at.z + random_between(&random, -16, 16), SIDE - 1.5);
                holm_hit hit;
                assert_int_equal(holm_zone_at(on.terrain, x, z, NULL), is_in_shape(&zone, x, z));
                holm_cast_ray(on.terrain, &(holm_ray){{x, 300, z}, {x, -300, z}}, &hit);
                assert_near(hit.point.y,
                            is_in_shape(&zone, x, z) ? zone.height : height_at(on.terrain, x, z),
                            1e-3);
            }
            assert_true(id % 2 ? holm_undo(on.editor, NULL, NULL)
                               : holm_remove_zone(on.editor, id, NULL, NULL));
            assert_int_equal(hash_of(on.terrain), before);
        }
        assert_holds_scene(on.terrain, &on.map);
        free_site(&on);
    }
}

TEST(the_band_is_a_smoothstep_and_only_the_patches_in_reach_change) {
    site on = make_site(HOLM_STYLE_SMOOTH, FLAT);
    double ground = height_at(on.terrain, 0, 0);
    uint64_t revision = holm_revision(on.terrain);
    holm_edit_result result;
    holm_zone zone = {1, HOLM_ZONE_RECTANGLE, 100, 100, 20, 40, .height = ground + 8, .blend = 10};
    assert_true(holm_add_zones(on.editor, &zone, 1, &result, NULL));
    for (int out = 0; out <= 12; out++) {
        double t = fmin(out / 10.0, 1);
        assert_near(height_at(on.terrain, 110 + out, 90), ground + 8 * (1 - t * t * (3 - 2 * t)),
                    1 / 256.0);
    }
    holm_change change;
    assert_int_equal(holm_changes_since(on.terrain, revision, &change, 1), 1);
    assert_memory_equal(&change, (&(holm_change){{79, 69, 42, 62}, HOLM_CHANGED_HEIGHTS}),
                        sizeof change);
    assert_memory_equal(&result.change, &change, sizeof change);
    assert_in_range(result.delta_size, 100, 200);
    free_site(&on);
}

TEST(a_core_beats_any_band_and_bands_make_no_cliff) {
    site on = make_site(HOLM_STYLE_SMOOTH, FLAT);
    double ground = height_at(on.terrain, 0, 0);
    add(&on, (holm_zone){1, HOLM_ZONE_CIRCLE, 100, 100, .radius = 10, .height = ground + 10,
                         .blend = 60});
    add(&on,
        (holm_zone){2, HOLM_ZONE_RECTANGLE, 150, 100, 20, 20, .height = ground - 10, .blend = 30});
    assert_exactly(height_at(on.terrain, 140, 100), ground - 10);
    assert_exactly(height_at(on.terrain, 110, 100), ground + 10);
    for (int z = 20; z < 180; z++) {
        for (int x = 20; x < 200; x++) {
            assert_near(height_at(on.terrain, x + 1, z), height_at(on.terrain, x, z), 1.7);
            assert_near(height_at(on.terrain, x, z + 1), height_at(on.terrain, x, z), 1.7);
        }
    }
    free_site(&on);
}

static uint64_t surface_hash(const holm_terrain *terrain) {
    holm_terrain *copy = holm_extract(terrain, holm_describe(terrain).cells, NULL);
    uint64_t hash = hash_of(copy);
    holm_destroy(copy);
    return hash;
}

TEST(the_order_of_zones_and_edits_does_not_matter_and_a_file_keeps_both) {
    site sites[] = {make_site(HOLM_STYLE_SMOOTH, HILLS), make_site(HOLM_STYLE_SMOOTH, HILLS)};
    holm_zone zones[12];
    for (int i = 0; i < 12; i++)
        zones[i] = (holm_zone){(uint64_t)i, HOLM_ZONE_CIRCLE, 230 + i % 4 * 17, 230 + (i >> 2) * 19,
                               .radius = 5, .height = i,      .blend = 25};
    const holm_brush brushes[] = {{HOLM_RAISE, 250, 250, 40, .amount = 3},
                                  {HOLM_SMOOTH, 250, 250, .radius = 40}};
    assert_true(holm_add_zones(sites[0].editor, zones, 12, NULL, NULL));
    for (int i = 0; i < 4; i++)
        assert_true(holm_apply_brush(sites[i % 2].editor, &brushes[i / 2], NULL, NULL));
    for (int i = 0; i < 12; i++)
        add(&sites[1], zones[i * 5 % 12]);
    assert_int_equal(hash_of(sites[0].terrain), hash_of(sites[1].terrain));
    assert_int_equal(surface_hash(sites[0].terrain), surface_hash(sites[1].terrain));

    buffer file = save_to_memory(sites[0].terrain, NULL);
    holm_terrain *opened = holm_open_memory(file.bytes, file.size, NULL, NULL);
    holm_editor *editor = holm_create_editor(opened, NULL, NULL);
    assert_true(holm_remove_zone(editor, 5, NULL, NULL) &&
                holm_remove_zone(sites[1].editor, 5, NULL, NULL));
    assert_int_equal(surface_hash(opened), surface_hash(sites[1].terrain));
    assert_int_equal(holm_list_zones(opened, &(holm_area){0, 0, 205, 205}, NULL, 0), 1);
    assert_int_equal(holm_list_zones(opened, NULL, NULL, 0), 11);
    holm_destroy_editor(editor);
    holm_destroy(opened);
    free(file.bytes);
    free_site(&sites[0]);
    free_site(&sites[1]);
}

TEST(a_zone_keeps_its_height_through_a_rerange) {
    holm_terrain *flat =
        holm_create(&(holm_terrain_def){.settings = {.columns = 50, .rows = 50}}, NULL);
    holm_terrain *replica = holm_snapshot(flat, NULL);
    holm_editor *editor = holm_create_editor(flat, NULL, NULL);
    holm_edit_result result;
    for (int step = 0; step < 2; step++) {
        assert_true(step ? holm_rerange(editor, -2000, 2000, &result, NULL)
                         : holm_add_zones(
                               editor, &(holm_zone){1, HOLM_ZONE_CIRCLE, .radius = 9, .height = 30},
                               1, &result, NULL));
        assert_true(holm_apply_delta(replica, result.delta, result.delta_size, NULL, NULL));
    }
    assert_near(height_at(flat, 1, 1), 30, 0.04);
    assert_int_equal(surface_hash(replica), surface_hash(flat));
    holm_destroy_editor(editor);
    holm_destroy(flat);
    holm_destroy(replica);
}

static void assert_refused(const site *on, holm_zone zone, holm_error_code code,
                           const char *words) {
    holm_error error;
    uint64_t before = hash_of(on->terrain);
    assert_false(holm_add_zones(on->editor, &zone, 1, NULL, &error));
    assert_error(error, code, words);
    assert_int_equal(hash_of(on->terrain), before);
}

TEST(what_cannot_be_level_is_refused_by_name) {
    site on = make_site(HOLM_STYLE_SMOOTH, HILLS);
    add(&on, (holm_zone){1, HOLM_ZONE_RECTANGLE, 50, 50, 10, 10, .height = 3});
    assert_refused(&on, (holm_zone){2, HOLM_ZONE_RECTANGLE, 60, 50, 10, 10, .height = 4},
                   HOLM_ERROR_CONFLICT, "zone 2, at 4 m, overlaps zone 1");
    add(&on, (holm_zone){2, HOLM_ZONE_RECTANGLE, 61, 50, 10, 10, .height = 4});
    add(&on, (holm_zone){3, HOLM_ZONE_CIRCLE, 45, 50, .radius = 4, .height = 3});
    assert_refused(&on, (holm_zone){3, HOLM_ZONE_CIRCLE, 200, 9, .radius = 4}, HOLM_ERROR_CONFLICT,
                   "already a zone 3");
    assert_refused(&on, (holm_zone){3, HOLM_ZONE_CIRCLE, 45, 99, .radius = 4}, HOLM_ERROR_CONFLICT,
                   "already a zone");
    assert_refused(&on, (holm_zone){4, HOLM_ZONE_CIRCLE, -99, 9, .radius = 4}, HOLM_ERROR_ARGUMENT,
                   "off the terrain");
    assert_refused(&on, (holm_zone){4, HOLM_ZONE_CIRCLE, NAN, 9, .radius = 4}, HOLM_ERROR_ARGUMENT,
                   "not finite");
    assert_refused(&on, (holm_zone){4, HOLM_ZONE_CIRCLE, .radius = 4, .height = 999},
                   HOLM_ERROR_ARGUMENT, "outside the terrain's");
    assert_refused(&on, (holm_zone){4, HOLM_ZONE_RECTANGLE, .width = 4}, HOLM_ERROR_ARGUMENT,
                   "a length");
    assert_refused(&on,
                   (holm_zone){4, HOLM_ZONE_MASK, .cells = {0, 0, 1, 1}, .mask = &(uint8_t){0}},
                   HOLM_ERROR_ARGUMENT, "no cell");
    holm_error error;
    assert_false(holm_remove_zone(on.editor, 4, NULL, &error));
    assert_error(error, HOLM_ERROR_ARGUMENT, "no zone 4");
    free_site(&on);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            all_of_a_shape_is_level_for_heights_and_rays_and_removing_it_restores_the_ground),
        cmocka_unit_test(the_band_is_a_smoothstep_and_only_the_patches_in_reach_change),
        cmocka_unit_test(a_core_beats_any_band_and_bands_make_no_cliff),
        cmocka_unit_test(the_order_of_zones_and_edits_does_not_matter_and_a_file_keeps_both),
        cmocka_unit_test(a_zone_keeps_its_height_through_a_rerange),
        cmocka_unit_test(what_cannot_be_level_is_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
