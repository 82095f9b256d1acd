holm_add_sources(
    PLAIN paint.c
    KERNELS paint_cells.c)
