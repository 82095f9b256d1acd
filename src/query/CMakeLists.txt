holm_add_sources(
    PLAIN child_order.c dispatch.c face_hits.c segment.c sketch.c
    KERNELS height.c ray.c ray_batch.c ray_endless.c surface.c)
