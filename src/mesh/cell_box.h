#ifndef HOLM_CELL_BOX_H
#define HOLM_CELL_BOX_H

#include "mesh/camera.h"
#include "terrain/patch.h"

/* Some cells between two heights, as a camera at `eye` has them. */
HOT_INLINE view_box box_of_cells(const holm_grid *grid, holm_point eye, holm_rect cells,
                                 holm_span span) {
    holm_point half = {cells.columns * 0.5, (span.high - span.low) * 0.5, cells.rows * 0.5};
    holm_point centre = {axis_to_world(&grid->x, cells.column + half.x),
                         steps_to_height(grid, span.low + half.y),
                         axis_to_world(&grid->z, cells.row + half.z)};
    return (view_box){
        point_sub(centre, eye),
        {half.x * grid->x.spacing, half.y * grid->height_step, half.z * grid->z.spacing}};
}

#endif
