holm_add_sources(
    PLAIN cell_map.c cell_table.c cell_text.c changes.c compute.c coordinates.c draft.c holes.c
        lattice.c levelling.c lists.c obstacles.c patch.c planes.c pyramid.c records.c rect.c
        region.c sections.c settings.c slots.c squares.c terrain.c weights.c zones.c
    KERNELS pyramid_build.c weight_planes.c)
