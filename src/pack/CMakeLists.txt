holm_add_sources(
    PLAIN header.c histogram.c patch_codec.c
    KERNELS plane_decode.c plane_encode.c predictor_fit.c rans_encode.c)
