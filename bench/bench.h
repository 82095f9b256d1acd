// What the parts of the benchmark share.
#ifndef HOLM_BENCH_H
#define HOLM_BENCH_H

#include <holm/holm.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <functional>
#include <memory>
#include <string>
#include <vector>

using Terrain = std::unique_ptr<holm_terrain, decltype(&holm_destroy)>;
using Bytes = std::vector<uint8_t>;

// One heightmap, with the main diagonal and its origin at (0, 0).
struct Scene {
    std::string name;
    Terrain terrain{nullptr, holm_destroy};
    holm_info info{};
    int columns = 0, rows = 0;
    std::vector<uint16_t> samples;

    holm_point vertex(int column, int row) const;
};

Scene generated_scene(int size, const holm_host &host);
Scene imported_scene(const std::string &path, const holm_host &host);
Terrain painted_copy(const Scene &scene, const holm_host &host);
[[noreturn]] void give_up(const std::string &reason);

// A query library. Each call answers a whole list in its own loop, so that nothing but the library
// is timed. A miss is NaN.
class Contender {
public:
    virtual ~Contender() = default;
    virtual void heights(std::vector<holm_point> &points) = 0;
    virtual void cast(const std::vector<holm_ray> &rays, std::vector<double> &fractions) = 0;
    virtual void blocked(const std::vector<holm_ray> &rays, std::vector<holm_answer> &answers) = 0;
    virtual size_t memory() const = 0;
};

// A capsule of the race's radius and length, and how it moves.
struct Pose {
    holm_point centre, axis, move; // the axis is of unit length
};

inline holm_capsule capsule_at(const Pose &pose, double radius, double half_length) {
    holm_point at = pose.centre;
    holm_point half = {pose.axis.x * half_length, pose.axis.y * half_length,
                       pose.axis.z * half_length};
    return {{at.x - half.x, at.y - half.y, at.z - half.z},
            {at.x + half.x, at.y + half.y, at.z + half.z},
            radius};
}

// A library that collides shapes too. A miss is NaN, and a sphere has no half-length.
class Collider : public Contender {
public:
    virtual void sweep(double radius, double half_length, const std::vector<Pose> &poses,
                       std::vector<double> &fractions) = 0;
    // Finds all the contacts, and gives the deepest one's depth.
    virtual void touch(double radius, double half_length, const std::vector<Pose> &poses,
                       std::vector<double> &depths) = 0;
};

// For a library with no height query: a ray straight down, from just above the highest ground.
template <typename FractionOf>
void drop_points(const holm_info &info, std::vector<holm_point> &points, FractionOf fraction_of) {
    double top = info.height_max + 1, bottom = info.height_min - 1;
    for (holm_point &point : points)
        point.y = top + (bottom - top) * fraction_of(holm_ray{{point.x, top, point.z},
                                                              {point.x, bottom, point.z}});
}

using ContenderPtr = std::unique_ptr<Contender>;
using ColliderPtr = std::unique_ptr<Collider>;
ColliderPtr make_holm(const Scene &scene, const holm_host &host, bool batched);
ColliderPtr make_bullet(const Scene &scene, const std::vector<uint16_t> &samples);
ColliderPtr make_jolt(const holm_terrain *terrain, holm_rect cells, unsigned block_size);

// A lossless image codec, on one thread. Values are below 2^bits.
struct Image {
    int columns, rows, bits;
    std::vector<uint16_t> values;
};

struct Codec {
    std::string name;
    std::function<Bytes(const Image &)> encode;
    std::function<void(const Bytes &, Image &)> decode; // the size and depth are set
};

std::vector<Codec> peer_codecs(); // libpng first, JPEG XL last

// From RG8 to BC5. The sizes are multiples of 4.
void compress_with_stb(const Bytes &texels, size_t width, size_t height, uint8_t *blocks);

// Octaves of noise at the corners of the cells.
void fill_with_stb(holm_rect cells, int octaves, float wavelength, float *sums);

void bench_block_queries(const holm_host &host, bool with_peers);
void bench_queries(const Scene &scene, const holm_host &host, bool with_peers);
void bench_generator(const holm_host &host);
void bench_scatter(const holm_host &host);
void bench_files(const Scene &scene, const holm_host &host, bool with_peers);
void bench_bodies(const Scene &scene, const holm_host &host, bool with_peers);
void bench_worlds(const holm_host &host);
void bench_edits(const holm_host &host);
void bench_paths(const holm_host &host, bool with_peers);
void check_hand_off(const Scene &scene);
void bench_textures(const Scene &scene, const holm_host &host);
void bench_drawing(const Scene &scene, const holm_host &host);
void bench_lattice(const holm_host &host);
void bench_block_meshes(const holm_host &host);
void bench_sizes(const std::vector<std::string> &paths);

// The line under the head of a Markdown table.
inline void print_rule(size_t columns) {
    while (columns--)
        std::printf("| --- ");
    std::printf("|\n");
}

// Seconds. Timings move from run to run, so contenders take turns and each keeps its best.
struct BestTime {
    double seconds = 1e30;

    template <typename Work> void time(Work &&work) {
        auto start = std::chrono::steady_clock::now();
        work();
        std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
        seconds = std::min(seconds, taken.count());
    }
};

#endif
