holm_add_sources(
    PLAIN cpu.c disk.c error.c heap.c list.c shared.c tasks.c text.c vector/shuffles.c
    KERNELS hash.c)
