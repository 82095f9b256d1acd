holm_add_sources(
    PLAIN box.c closest.c glide.c height_field.c mover.c shapes.c support.c triangles.c
    KERNELS contacts.c gather.c sweep.c)
