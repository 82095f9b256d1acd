#include "wander.h"

static double inward(double speed, double position, double origin, double width) {
    return fabs(position - origin - width / 2) < width / 4
               ? speed
               : copysign(speed, origin + width / 2 - position);
}

void assert_wanderers_stay_above(const holm_terrain *terrain, int movers, int steps) {
    holm_info info = holm_describe(terrain);
    holm_settings map = info.settings;
    double width = info.cells.columns * map.spacing_x, depth = info.cells.rows * map.spacing_z;
    rng random = {9};
    long standing = 0;
    for (int i = 0; i < movers; i++) {
        holm_mover_def def = {.radius = random_between(&random, 0.1, 1),
                              .max_slope = random_between(&random, 0.4, 2)};
        holm_mover mover = {
            .position = {map.origin_x + width * random_between(&random, 0.25, 0.75), -1e4,
                         map.origin_z + depth * random_between(&random, 0.25, 0.75)}};
        for (int step = 0; step < steps; step++) {
            /* Now and then at the speed of a bullet. */
            double seconds = random_between(&random, 0.005, 0.1);
            double speed = random_below(&random, 500) ? 8 : fmin(width, depth) / 10 / seconds;
            holm_mover_input input = {seconds,
                                      inward(random_between(&random, -speed, speed),
                                             mover.position.x, map.origin_x, width),
                                      inward(random_between(&random, -speed, speed),
                                             mover.position.z, map.origin_z, depth),
                                      random_below(&random, 100) ? 0 : 5};
            mover.rise = random_below(&random, 2000) ? mover.rise : -1e4;
            standing += holm_move(terrain, &def, &input, &mover) == HOLM_HIT;
            double ground = INFINITY;
            holm_height(terrain, mover.position.x, mover.position.z, &ground);
            if (!(mover.position.y > ground - 1e-4) || mover.is_beneath)
                fail_msg("mover %d is %g m under the ground after step %d", i,
                         ground - mover.position.y, step);
            holm_point centre = {mover.position.x, mover.position.y + def.radius, mover.position.z};
            if (step % 16 == 0)
                assert_int_equal(
                    holm_overlaps(terrain, &(holm_capsule){centre, centre, def.radius - 1e-4}),
                    HOLM_MISS);
        }
    }
    assert_true(standing > (long)movers * steps / 10);
}
