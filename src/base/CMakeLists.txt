holm_add_sources(
    PLAIN clock.c cpu.c disk.c error.c heap.c list.c lock.c shared.c tasks.c text.c values.c vector/shuffles.c
    KERNELS hash.c)
