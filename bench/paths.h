// What the race of paths shares with its peer.
#ifndef HOLM_BENCH_PATHS_H
#define HOLM_BENCH_PATHS_H

#include "bench.h"

// A square of 1 m cells, row by row.
struct WalkMap {
    int side;
    float low, high;
    std::vector<float> heights; // at their centres
    Bytes is_free;
};

class Pathfinder {
public:
    virtual ~Pathfinder() = default;
    // The length of a path, or NaN if it does not reach the goal.
    virtual double find(holm_point from, holm_point to) = 0;
    virtual std::vector<holm_point> last_points() const = 0;
};

struct RecastSettings {
    int tile;         // cells a side
    bool is_monotone; // otherwise watershed regions
    float edge_error; // cells by which an outline may stray
    bool is_stock;    // from triangles and with a detail mesh, as its own samples build
};

std::unique_ptr<Pathfinder> make_detour(const WalkMap &map, const RecastSettings &settings);

#endif
