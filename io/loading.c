#include "loading.h"

#include "holm/stream.h"
#include "terrain/coordinates.h"

bool holm_load_cells(holm_terrain *terrain, holm_rect cells, holm_error *error) {
    if (!holm_describe_cache(terrain).budget)
        return true;
    holm_settings settings = holm_describe(terrain).settings;
    double parts = settings.style == HOLM_STYLE_CELLS ? 1 << MAP_SHIFT : 1;
    double x = settings.spacing_x / parts, z = settings.spacing_z / parts;
    return holm_load_area(terrain,
                          (holm_area){settings.origin_x + cells.column * x,
                                      settings.origin_z + cells.row * z,
                                      settings.origin_x + (cells.column + cells.columns) * x,
                                      settings.origin_z + (cells.row + cells.rows) * z},
                          error);
}
