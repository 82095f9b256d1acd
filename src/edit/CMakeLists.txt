holm_add_sources(
    PLAIN brush.c catch_up.c delta_apply.c delta_write.c editor.c history.c paint.c places.c
        rerange.c road.c set_cells.c spline.c values.c
    KERNELS brush_rows.c paint_cells.c reshape.c road_rows.c)
