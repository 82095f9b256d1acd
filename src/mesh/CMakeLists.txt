holm_add_sources(
    PLAIN camera.c chunk.c draw_list.c lod.c patch_mesh.c tessellate.c texture.c
    KERNELS block_compress.c level_error.c texels.c)
