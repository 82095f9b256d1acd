#include "bench.h"

#include <cmath>

namespace {

class Holm : public Collider {
public:
    Holm(const Scene &scene, const holm_host &host, bool in_batches) : batched(in_batches) {
        holm_terrain_def def{};
        def.settings = scene.info.settings;
        def.samples = scene.samples.data();
        def.host = host;
        holm_error error;
        terrain.reset(holm_create(&def, &error));
        if (!terrain)
            give_up(error.message);
    }

    void heights(std::vector<holm_point> &points) override {
        if (batched)
            return holm_heights(terrain.get(), points.data(), nullptr, points.size());
        for (holm_point &point : points)
            holm_height(terrain.get(), point.x, point.z, &point.y);
    }

    void cast(const std::vector<holm_ray> &rays, std::vector<double> &fractions) override {
        holm_hit hits[BATCH];
        for (size_t done = 0; done < rays.size(); done += BATCH) {
            size_t count = std::min(BATCH, rays.size() - done);
            if (batched)
                holm_cast_rays(terrain.get(), &rays[done], hits, count);
            for (size_t i = 0; i < count; i++) {
                if (!batched)
                    holm_cast_ray(terrain.get(), &rays[done + i], &hits[i]);
                fractions[done + i] = hits[i].answer == HOLM_HIT ? hits[i].fraction : NAN;
            }
        }
    }

    void blocked(const std::vector<holm_ray> &rays, std::vector<holm_answer> &answers) override {
        for (size_t done = 0; batched && done < rays.size(); done += BATCH)
            holm_rays_blocked(terrain.get(), &rays[done], &answers[done],
                              std::min(BATCH, rays.size() - done));
        for (size_t i = 0; !batched && i < rays.size(); i++)
            answers[i] = holm_ray_blocked(terrain.get(), &rays[i]);
    }

    void sweep(double radius, double half_length, const std::vector<Pose> &poses,
               std::vector<double> &fractions) override {
        for (size_t i = 0; i < poses.size(); i++) {
            holm_capsule shape = capsule_at(poses[i], radius, half_length);
            holm_hit hit;
            fractions[i] = holm_sweep(terrain.get(), &shape, poses[i].move, &hit) == HOLM_HIT
                               ? hit.fraction
                               : NAN;
        }
    }

    void touch(double radius, double half_length, const std::vector<Pose> &poses,
               std::vector<double> &depths) override {
        for (size_t i = 0; i < poses.size(); i++) {
            holm_capsule shape = capsule_at(poses[i], radius, half_length);
            holm_contact contacts[16];
            size_t count;
            holm_contacts(terrain.get(), &shape, contacts, 16, &count);
            depths[i] = count ? contacts[0].depth : NAN;
        }
    }

    size_t memory() const override {
        return holm_describe(terrain.get()).memory;
    }

private:
    static constexpr size_t BATCH = 1024;
    Terrain terrain{nullptr, holm_destroy};
    bool batched;
};

} // namespace

ColliderPtr make_holm(const Scene &scene, const holm_host &host, bool batched) {
    return std::make_unique<Holm>(scene, host, batched);
}
