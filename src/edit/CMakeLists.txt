holm_add_sources(
    PLAIN brush.c catch_up.c delta_apply.c delta_patches.c delta_records.c delta_sections.c
        delta_write.c editor.c history.c objects.c obstacles.c paint.c places.c records.c rerange.c
        rezone.c road.c set_cells.c spline.c stitch.c write.c zones.c
    KERNELS brush_rows.c paint_cells.c reshape.c road_rows.c)
