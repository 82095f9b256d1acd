holm_add_sources(
    PLAIN defaults.c grass.c ground.c harvest.c looks.c objects.c plan.c rules.c section.c
    KERNELS sift.c sites.c)
