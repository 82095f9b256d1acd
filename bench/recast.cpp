// Recast and Detour, given the same ground and the same agent.
#include "paths.h"

#include <DetourNavMesh.h>
#include <DetourNavMeshBuilder.h>
#include <DetourNavMeshQuery.h>
#include <Recast.h>

#include <cmath>

namespace {

template <typename T> using Owned = std::unique_ptr<T, void (*)(T *)>;

constexpr int BORDER = 3, MOST_NODES = 65535, MOST_POLYGONS = 8192;
constexpr float AGENT_HEIGHT = 2, CELL_HEIGHT = 0.125f, CLIMB = 1.5f, DETAIL_SPACING = 6,
                DETAIL_ERROR = 0.5f;

void check(bool ok, const char *what) {
    if (!ok)
        give_up(std::string("Recast failed to ") + what);
}

// A little inside the cell, so that none of it spills into the next.
void add_triangles(rcContext &context, rcHeightfield &solid, float x, float y, float z) {
    const float near = 0.01f, far = 0.99f;
    const float corners[4][3] = {{x + near, y, z + near},
                                 {x + near, y, z + far},
                                 {x + far, y, z + far},
                                 {x + far, y, z + near}};
    rcRasterizeTriangle(&context, corners[0], corners[1], corners[2], RC_WALKABLE_AREA, solid);
    rcRasterizeTriangle(&context, corners[0], corners[2], corners[3], RC_WALKABLE_AREA, solid);
}

// Recast is told which cells are walkable, and is spared its filters and its erosion. Unless it is
// stock, it is spared rasterising too: a heightmap is one span a cell already.
Owned<rcCompactHeightfield> read_cells(rcContext &context, const WalkMap &map, holm_rect cells,
                                       bool is_stock) {
    float low[] = {float(cells.column), map.low, float(cells.row)};
    float high[] = {float(cells.column + cells.columns), map.high + 1,
                    float(cells.row + cells.rows)};
    Owned<rcHeightfield> solid(rcAllocHeightfield(), rcFreeHeightField);
    check(
        rcCreateHeightfield(&context, *solid, cells.columns, cells.rows, low, high, 1, CELL_HEIGHT),
        "make a height field");
    for (int row = std::max(cells.row, 0); row < std::min(cells.row + cells.rows, map.side);
         row++) {
        for (int column = std::max(cells.column, 0);
             column < std::min(cells.column + cells.columns, map.side); column++) {
            size_t at = size_t(row) * size_t(map.side) + size_t(column);
            auto top = uint16_t((map.heights[at] - map.low) / CELL_HEIGHT + 1);
            if (map.is_free[at] && is_stock)
                add_triangles(context, *solid, float(column), map.heights[at], float(row));
            else if (map.is_free[at])
                rcAddSpan(&context, *solid, column - cells.column, row - cells.row,
                          uint16_t(top - 1), top, RC_WALKABLE_AREA, 1);
        }
    }
    Owned<rcCompactHeightfield> compact(rcAllocCompactHeightfield(), rcFreeCompactHeightfield);
    check(rcBuildCompactHeightfield(&context, int(AGENT_HEIGHT / CELL_HEIGHT),
                                    int(CLIMB / CELL_HEIGHT), *solid, *compact),
          "compact it");
    return compact;
}

class Detour : public Pathfinder {
public:
    Detour(const WalkMap &map, const RecastSettings &given) : settings(given) {
        int across = (map.side + settings.tile - 1) / settings.tile;
        dtNavMeshParams params{};
        params.orig[1] = map.low;
        params.tileWidth = params.tileHeight = float(settings.tile);
        params.maxTiles = across * across;
        params.maxPolys = (1 << 22) / params.maxTiles;
        check(dtStatusSucceed(mesh->init(&params)), "start a mesh");
        for (int i = 0; i < across * across; i++)
            add_tile(map, i % across, i / across);
        check(dtStatusSucceed(query->init(mesh.get(), MOST_NODES)), "start a query");
    }

    // The corridor and its corners, which is what a game needs to walk it.
    double find(holm_point from, holm_point to) override {
        const float extents[] = {2, 8, 2};
        const float ends[2][3] = {{float(from.x), float(from.y), float(from.z)},
                                  {float(to.x), float(to.y), float(to.z)}};
        float points[2][3];
        dtPolyRef polygons[2];
        for (int i = 0; i < 2; i++)
            query->findNearestPoly(ends[i], extents, &filter, &polygons[i], points[i]);
        int count = corner_count = 0;
        query->findPath(polygons[0], polygons[1], points[0], points[1], &filter, corridor.data(),
                        &count, MOST_POLYGONS);
        if (!count || corridor[size_t(count - 1)] != polygons[1])
            return NAN;
        query->findStraightPath(points[0], points[1], corridor.data(), count, corners.data(),
                                nullptr, nullptr, &corner_count, MOST_POLYGONS);
        double length = 0;
        for (size_t i = 3; i < 3 * size_t(corner_count); i += 3) {
            double x = corners[i] - corners[i - 3], z = corners[i + 2] - corners[i - 1];
            length += std::sqrt(x * x + z * z);
        }
        return length;
    }

    std::vector<holm_point> last_points() const override {
        std::vector<holm_point> points(static_cast<size_t>(corner_count));
        for (size_t i = 0; i < points.size(); i++)
            points[i] = {corners[3 * i], corners[3 * i + 1], corners[3 * i + 2]};
        return points;
    }

private:
    Owned<rcPolyMesh> make_polygons(rcCompactHeightfield &compact) {
        if (settings.is_monotone)
            check(rcBuildRegionsMonotone(&context, compact, BORDER, 0, 400), "make regions");
        else
            check(rcBuildDistanceField(&context, compact) &&
                      rcBuildRegions(&context, compact, BORDER, 0, 400),
                  "make regions");
        Owned<rcContourSet> contours(rcAllocContourSet(), rcFreeContourSet);
        check(rcBuildContours(&context, compact, settings.edge_error, 0, *contours), "trace them");
        Owned<rcPolyMesh> polygons(rcAllocPolyMesh(), rcFreePolyMesh);
        check(rcBuildPolyMesh(&context, *contours, DT_VERTS_PER_POLYGON, *polygons), "mesh them");
        std::fill_n(polygons->flags, polygons->npolys, 1);
        return polygons;
    }

    void add_tile(const WalkMap &map, int column, int row) {
        int side = settings.tile + 2 * BORDER;
        auto compact =
            read_cells(context, map,
                       {column * settings.tile - BORDER, row * settings.tile - BORDER, side, side},
                       settings.is_stock);
        auto polygons = make_polygons(*compact);
        if (!polygons->npolys)
            return;
        dtNavMeshCreateParams params{};
        params.verts = polygons->verts;
        params.vertCount = polygons->nverts;
        params.polys = polygons->polys;
        params.polyAreas = polygons->areas;
        params.polyFlags = polygons->flags;
        params.polyCount = polygons->npolys;
        params.nvp = polygons->nvp;
        params.tileX = column;
        params.tileY = row;
        rcVcopy(params.bmin, polygons->bmin);
        rcVcopy(params.bmax, polygons->bmax);
        params.walkableHeight = AGENT_HEIGHT;
        params.walkableClimb = map.high - map.low; // one storey, so all edges that meet are joined
        params.cs = 1;
        params.ch = CELL_HEIGHT;
        params.buildBvTree = true;
        Owned<rcPolyMeshDetail> detail(rcAllocPolyMeshDetail(), rcFreePolyMeshDetail);
        if (settings.is_stock) {
            check(rcBuildPolyMeshDetail(&context, *polygons, *compact, DETAIL_SPACING, DETAIL_ERROR,
                                        *detail),
                  "add detail");
            params.detailMeshes = detail->meshes;
            params.detailVerts = detail->verts;
            params.detailVertsCount = detail->nverts;
            params.detailTris = detail->tris;
            params.detailTriCount = detail->ntris;
        }
        unsigned char *data = nullptr;
        int size = 0;
        check(dtCreateNavMeshData(&params, &data, &size) &&
                  dtStatusSucceed(mesh->addTile(data, size, DT_TILE_FREE_DATA, 0, nullptr)),
              "add a tile");
    }

    RecastSettings settings;
    rcContext context{false};
    Owned<dtNavMesh> mesh{dtAllocNavMesh(), dtFreeNavMesh};
    Owned<dtNavMeshQuery> query{dtAllocNavMeshQuery(), dtFreeNavMeshQuery};
    dtQueryFilter filter;
    int corner_count = 0;
    std::vector<dtPolyRef> corridor = std::vector<dtPolyRef>(MOST_POLYGONS);
    std::vector<float> corners = std::vector<float>(size_t(3) * MOST_POLYGONS);
};

} // namespace

std::unique_ptr<Pathfinder> make_detour(const WalkMap &map, const RecastSettings &settings) {
    return std::make_unique<Detour>(map, settings);
}
