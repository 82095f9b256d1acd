holm_add_sources(
    PLAIN build.c cell_map.c cell_table.c cell_text.c changes.c lattice.c
        coordinates.c create.c draft.c holes.c patch.c planes.c pyramid.c
        rect.c region.c sections.c settings.c terrain.c weights.c
    KERNELS pyramid_build.c weight_planes.c)
