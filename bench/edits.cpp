// Edits at random places, so on a large terrain each finds its memory cold.
#include "bench.h"

#include <random>

namespace {

using Editor = std::unique_ptr<holm_editor, decltype(&holm_destroy_editor)>;

struct Site {
    Terrain terrain{nullptr, holm_destroy}, replica{nullptr, holm_destroy};
    Editor editor{nullptr, holm_destroy_editor};
    std::vector<holm_point> places;
};

void require(bool ok, const holm_error &error) {
    if (!ok)
        give_up(error.message);
}

Site make_site(int size, const holm_host &host) {
    Scene scene = generated_scene(size, host);
    Site site;
    site.terrain = painted_copy(scene, host);
    site.replica = painted_copy(scene, host);
    site.editor.reset(holm_create_editor(site.terrain.get(), nullptr, nullptr));
    std::mt19937 random(1);
    std::uniform_real_distribution<double> along(16, size - 17);
    while (site.places.size() < 400)
        site.places.push_back({along(random), 0, along(random)});
    return site;
}

holm_brush brush_at(holm_brush_kind kind, holm_point at, double radius) {
    holm_brush brush{};
    brush.kind = kind;
    brush.x = at.x;
    brush.z = at.z;
    brush.radius = radius;
    brush.amount = 2;
    brush.layer = 4;
    return brush;
}

using Edit = std::function<bool(holm_editor *, holm_point, holm_edit_result *, holm_error *)>;

struct Times {
    BestTime edit, undo, apply;
    size_t largest_delta = 0;
};

void run_pass(Site &site, const Edit &edit, Times &times) {
    std::vector<Bytes> deltas;
    deltas.reserve(site.places.size());
    holm_error error;
    times.edit.time([&] {
        for (holm_point at : site.places) {
            holm_edit_result result;
            holm_hit hit;
            holm_ray down = {{at.x, 2000, at.z}, {at.x, -2000, at.z}};
            require(edit(site.editor.get(), at, &result, &error), error);
            holm_cast_ray(site.terrain.get(), &down, &hit);
            if (result.delta)
                deltas.emplace_back(result.delta, result.delta + result.delta_size);
        }
    });
    times.apply.time([&] {
        for (const Bytes &delta : deltas)
            require(
                holm_apply_delta(site.replica.get(), delta.data(), delta.size(), nullptr, &error),
                error);
    });
    if (holm_describe(site.replica.get()).hash != holm_describe(site.terrain.get()).hash)
        give_up("the replica differs");
    for (const Bytes &delta : deltas)
        times.largest_delta = std::max(times.largest_delta, delta.size());
    size_t count = deltas.size();
    deltas.clear();
    times.undo.time([&] {
        for (holm_edit_result result; deltas.size() < count;) {
            require(holm_undo(site.editor.get(), &result, &error), error);
            deltas.emplace_back(result.delta, result.delta + result.delta_size);
        }
    });
    for (const Bytes &delta : deltas)
        require(holm_apply_delta(site.replica.get(), delta.data(), delta.size(), nullptr, &error),
                error);
}

Edit with_brush(holm_brush_kind kind, double radius) {
    return [=](holm_editor *editor, holm_point at, holm_edit_result *result, holm_error *error) {
        holm_brush brush = brush_at(kind, at, radius);
        return holm_apply_brush(editor, &brush, result, error);
    };
}

bool hold_for_a_while(holm_editor *editor, holm_point at, holm_edit_result *result,
                      holm_error *error) {
    holm_brush brush = brush_at(HOLM_RAISE, at, 8);
    bool ok = true;
    for (int frame = 0; ok && frame < 30; frame++, brush.x += 0.2)
        ok = holm_hold_brush(editor, &brush, 1.0 / 60, result, error);
    return ok && holm_end_stroke(editor, result, error);
}

bool lay_road(holm_editor *editor, holm_point at, holm_edit_result *result, holm_error *error) {
    holm_point points[] = {
        {at.x - 40, 0, at.z - 25}, {at.x - 10, 0, at.z + 10}, {at.x + 40, 0, at.z + 20}};
    holm_road road = {HOLM_GRADED, points, 3, false, 6, 0, 0, true, 4};
    return holm_lay_road(editor, &road, result, error);
}

} // namespace

void bench_edits(const holm_host &host) {
    const std::pair<const char *, Edit> edits[] = {
        {"crater, 32 cells wide", with_brush(HOLM_LOWER, 16)},
        {"smooth, 32 cells wide", with_brush(HOLM_SMOOTH, 16)},
        {"paint, 32 cells wide", with_brush(HOLM_PAINT, 16)},
        {"hole, 32 cells wide", with_brush(HOLM_CUT_HOLES, 16)},
        {"raise, 200 cells wide", with_brush(HOLM_RAISE, 100)},
        {"stroke of 30 frames, 16 cells wide", hold_for_a_while},
        {"painted road, 100 by 6 cells", lay_road}};
    Site sites[] = {make_site(257, host), make_site(8193, host)};
    std::printf(
        "\n## Edits, µs each on 257² / 8193²\n\n"
        "| Edit | Until a ray sees it | Its delta, applied | Undo | Largest delta, bytes |\n");
    print_rule(5);
    for (const auto &[name, edit] : edits) {
        Times times[2];
        for (int pass = 0; pass < 6; pass++)
            run_pass(sites[pass % 2], edit, times[pass % 2]);
        double each = 1e6 / double(sites[0].places.size());
        std::printf("| %s | %.1f / %.1f | %.1f / %.1f | %.1f / %.1f | %zu / %zu |\n", name,
                    times[0].edit.seconds * each, times[1].edit.seconds * each,
                    times[0].apply.seconds * each, times[1].apply.seconds * each,
                    times[0].undo.seconds * each, times[1].undo.seconds * each,
                    times[0].largest_delta, times[1].largest_delta);
    }
    BestTime snapshots[2];
    for (int pass = 0; pass < 10; pass++)
        snapshots[pass % 2].time(
            [&] { holm_destroy(holm_snapshot(sites[pass % 2].terrain.get(), nullptr)); });
    std::printf("\nA snapshot takes %.1f / %.1f µs.\n", snapshots[0].seconds * 1e6,
                snapshots[1].seconds * 1e6);
}
