// Embree, with the terrain as a grid (small) or as quads (large, and often faster).
#include "block_peers.h"

#include <embree3/rtcore.h>

#include <cmath>

namespace {

RTCRay to_embree(const holm_ray &ray) {
    RTCRay result{};
    result.org_x = float(ray.from.x);
    result.org_y = float(ray.from.y);
    result.org_z = float(ray.from.z);
    result.dir_x = float(ray.to.x - ray.from.x);
    result.dir_y = float(ray.to.y - ray.from.y);
    result.dir_z = float(ray.to.z - ray.from.z);
    result.tfar = 1;
    result.mask = ~0u;
    return result;
}

class Embree : public Contender {
public:
    Embree(const Scene &map, EmbreeForm form)
        : info(map.info), device(rtcNewDevice("threads=1")), scene(rtcNewScene(device)) {
        rtcSetDeviceMemoryMonitorFunction(device, count_bytes, &bytes);
        bool as_grid = form == EmbreeForm::GRID;
        RTCGeometry geometry =
            rtcNewGeometry(device, as_grid ? RTC_GEOMETRY_TYPE_GRID : RTC_GEOMETRY_TYPE_QUAD);
        if (has_blocks(map))
            add_faces(geometry, block_quads(map));
        else
            add_slopes(geometry, map, as_grid);
        if (form == EmbreeForm::SPLIT_QUADS)
            rtcSetSceneBuildQuality(scene, RTC_BUILD_QUALITY_HIGH);
        rtcCommitGeometry(geometry);
        rtcAttachGeometry(scene, geometry);
        rtcReleaseGeometry(geometry);
        rtcCommitScene(scene);
        rtcInitIntersectContext(&context);
    }

    ~Embree() override {
        rtcReleaseScene(scene);
        rtcReleaseDevice(device);
    }

    void heights(std::vector<holm_point> &points) override {
        drop_points(info, points, [&](const holm_ray &ray) { return fraction_of(ray); });
    }

    void cast(const std::vector<holm_ray> &rays, std::vector<double> &fractions) override {
        for (size_t i = 0; i < rays.size(); i++)
            fractions[i] = fraction_of(rays[i]);
    }

    void blocked(const std::vector<holm_ray> &rays, std::vector<holm_answer> &answers) override {
        for (size_t i = 0; i < rays.size(); i++) {
            RTCRay ray = to_embree(rays[i]);
            rtcOccluded1(scene, &context, &ray);
            answers[i] = ray.tfar < 0 ? HOLM_HIT : HOLM_MISS;
        }
    }

    size_t memory() const override {
        return size_t(bytes);
    }

private:
    struct Quad {
        unsigned corners[4];
    };

    static bool count_bytes(void *total, ssize_t change, bool) {
        *static_cast<ssize_t *>(total) += change;
        return true;
    }

    template <typename Item>
    static Item *add_buffer(RTCGeometry geometry, RTCBufferType type, RTCFormat format,
                            size_t count) {
        return static_cast<Item *>(
            rtcSetNewGeometryBuffer(geometry, type, 0, format, sizeof(Item), count));
    }

    // Embree splits along the other diagonal, so each row is given from right to left.
    static void add_vertices(RTCGeometry geometry, const Scene &map) {
        auto *vertex = add_buffer<Vertex>(geometry, RTC_BUFFER_TYPE_VERTEX, RTC_FORMAT_FLOAT3,
                                          map.samples.size());
        for (int row = 0; row < map.rows; row++) {
            for (int column = map.columns - 1; column >= 0; column--) {
                holm_point at = map.vertex(column, row);
                *vertex++ = {float(at.x), float(at.y), float(at.z)};
            }
        }
    }

    static void add_quads(RTCGeometry geometry, unsigned columns, unsigned rows) {
        auto *quad = add_buffer<Quad>(geometry, RTC_BUFFER_TYPE_INDEX, RTC_FORMAT_UINT4,
                                      size_t(columns - 1) * (rows - 1));
        for (unsigned row = 0; row + 1 < rows; row++) {
            for (unsigned at = row * columns; at + 1 < (row + 1) * columns; at++)
                *quad++ = {{at, at + 1, at + columns + 1, at + columns}};
        }
    }

    static void add_slopes(RTCGeometry geometry, const Scene &map, bool as_grid) {
        add_vertices(geometry, map);
        if (as_grid)
            *add_buffer<RTCGrid>(geometry, RTC_BUFFER_TYPE_GRID, RTC_FORMAT_GRID, 1) = {
                0, unsigned(map.columns), uint16_t(map.columns), uint16_t(map.rows)};
        else
            add_quads(geometry, unsigned(map.columns), unsigned(map.rows));
    }

    static void add_faces(RTCGeometry geometry, const std::vector<Vertex> &corners) {
        std::copy(corners.begin(), corners.end(),
                  add_buffer<Vertex>(geometry, RTC_BUFFER_TYPE_VERTEX, RTC_FORMAT_FLOAT3,
                                     corners.size()));
        auto *quad =
            add_buffer<Quad>(geometry, RTC_BUFFER_TYPE_INDEX, RTC_FORMAT_UINT4, corners.size() / 4);
        for (unsigned at = 0; at < corners.size(); at += 4)
            *quad++ = {{at, at + 1, at + 2, at + 3}};
    }

    double fraction_of(const holm_ray &ray) {
        RTCRayHit query;
        query.ray = to_embree(ray);
        query.hit.geomID = RTC_INVALID_GEOMETRY_ID;
        rtcIntersect1(scene, &context, &query);
        return query.hit.geomID != RTC_INVALID_GEOMETRY_ID ? query.ray.tfar : NAN;
    }

    holm_info info;
    ssize_t bytes = 0;
    RTCDevice device;
    RTCScene scene;
    RTCIntersectContext context{};
};

} // namespace

ContenderPtr make_embree(const Scene &scene, EmbreeForm form) {
    return std::make_unique<Embree>(scene, form);
}
