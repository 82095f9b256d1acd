holm_add_sources(
    PLAIN child_order.c dispatch.c face_hits.c segment.c
    KERNELS height.c ray.c ray_batch.c surface.c)
