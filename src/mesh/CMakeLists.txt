holm_add_sources(
    PLAIN block_gather.c block_merge.c block_mesh.c camera.c chunk.c draw_list.c lattice_fans.c
        lattice_gather.c lattice_mesh.c lod.c missing.c patch_mesh.c props.c shapes.c tessellate.c
        texture.c
    KERNELS block_compress.c block_drops.c block_faces.c lattice_indices.c lattice_vertices.c
        level_error.c texels.c)
