holm_add_sources(
    PLAIN build.c changes.c coordinates.c create.c holes.c patch.c pyramid.c rect.c region.c
        samples.c sections.c settings.c terrain.c weights.c
    KERNELS pyramid_build.c)
