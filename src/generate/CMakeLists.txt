holm_add_sources(
    PLAIN generate.c
    KERNELS island.c)
