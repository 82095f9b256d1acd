holm_add_sources(
    PLAIN agent.c blockers.c fences.c flow.c goals.c navigator.c path.c points.c reach.c search.c smooth.c survey.c tile_index.c
    KERNELS clearance.c costs.c explore.c footing.c regions.c ways.c)
