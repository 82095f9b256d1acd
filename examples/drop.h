// What the two engines' examples share: an island, where balls are dropped on it, and an edit.
#ifndef HOLM_EXAMPLE_DROP_H
#define HOLM_EXAMPLE_DROP_H

#include <holm/holm.h>

#include <cstdio>
#include <vector>

constexpr int BALLS = 64, STEPS = 1200;
constexpr float BALL_RADIUS = 0.5f, STEP_SECONDS = 1.0f / 60;

// The engine's world has its origin here, so its floats stay small wherever the island is.
constexpr holm_point ORIGIN = {256, 0, 256};

// The triangles in a box of the engine's world. Most boxes have only a few.
template <typename Take> void for_triangles(const holm_terrain *terrain, holm_box box, Take take) {
    box = {{box.min.x + ORIGIN.x, box.min.y + ORIGIN.y, box.min.z + ORIGIN.z},
           {box.max.x + ORIGIN.x, box.max.y + ORIGIN.y, box.max.z + ORIGIN.z}};
    holm_triangle few[64];
    std::vector<holm_triangle> many;
    size_t count;
    holm_triangles_in(terrain, box, few, 64, &count);
    if (count > 64) {
        many.resize(count);
        holm_triangles_in(terrain, box, many.data(), count, &count);
    }
    for (size_t i = 0; i < count; i++) {
        holm_triangle triangle = count > 64 ? many[i] : few[i];
        for (holm_point &at : triangle.corners)
            at = {at.x - ORIGIN.x, at.y - ORIGIN.y, at.z - ORIGIN.z};
        take(triangle);
    }
}

// All that the ground could ever be, so that no edit outgrows it.
inline holm_box ground_bounds(const holm_terrain *terrain) {
    holm_info info = holm_describe(terrain);
    const holm_settings &map = info.settings;
    double bottom = map.height_offset - double(HOLM_ZERO_SAMPLE) * map.height_step - ORIGIN.y;
    holm_point low = {map.origin_x - ORIGIN.x, bottom - 2 * map.skirt, map.origin_z - ORIGIN.z};
    return {low,
            {low.x + info.cells.columns * map.spacing_x, bottom + UINT16_MAX * map.height_step,
             low.z + info.cells.rows * map.spacing_z}};
}

inline holm_point drop_point(const holm_terrain *terrain, int ball) {
    int column = ball % 8, row = ball / 8;
    holm_point at = {column * 2.0 - 7, 0, row * 2.0 - 7};
    holm_height(terrain, at.x + ORIGIN.x, at.z + ORIGIN.z, &at.y);
    return {at.x, at.y + 3 - ORIGIN.y, at.z};
}

// A pit 100 m wide under the balls, down to near the lowest that the samples can go.
inline void dig_pit(holm_terrain *terrain) {
    const holm_rect square = {206, 206, 101, 101};
    std::vector<uint16_t> samples(size_t(square.columns) * size_t(square.rows));
    holm_read_samples(terrain, square, samples.data(), nullptr);
    for (size_t i = 0; i < samples.size(); i++) {
        int x = int(i % 101) - 50, z = int(i / 101) - 50, pit = 2000 + 10 * (x * x + z * z);
        samples[i] = pit < samples[i] ? uint16_t(pit) : samples[i];
    }
    holm_write_samples(terrain, square, samples.data(), nullptr);
}

// Says where the balls are. False if any is in the ground, or if most are not on it.
inline bool report(const holm_terrain *terrain, const char *when,
                   const std::vector<holm_point> &balls) {
    int resting = 0, sunk = 0;
    double height = 0;
    for (holm_point at : balls) {
        holm_closest ground;
        holm_closest_point(terrain, {at.x + ORIGIN.x, at.y + ORIGIN.y, at.z + ORIGIN.z}, 1e3,
                           &ground);
        resting += ground.distance < BALL_RADIUS + 0.1;
        sunk += ground.distance < BALL_RADIUS - 0.1;
        height += at.y / BALLS;
    }
    std::printf("%s: %d of %d balls are on the ground and %d in it, at %.1f m on average\n", when,
                resting, BALLS, sunk, height);
    return !sunk && resting > BALLS / 2;
}

#endif
