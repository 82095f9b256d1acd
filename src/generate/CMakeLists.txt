holm_add_sources(
    PLAIN biomes.c check.c generate.c plan.c presets.c sampler.c section.c
    KERNELS cover.c field.c relief.c)
