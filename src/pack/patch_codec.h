/* A patch as bytes: its samples, then its holes, then the weights of all its layers but
 * the last. That of a cell map is its map cells alone. */
#ifndef HOLM_PATCH_CODEC_H
#define HOLM_PATCH_CODEC_H

#include "pack/plane.h"
#include "terrain/terrain.h"

/* No encoding of a patch with this size and summary is larger. */
size_t holm_patch_size_bound(const holm_patch *patch);

void holm_encode_patch(const holm_patch *patch, holm_cpu cpu, holm_plane_encoder *encoder,
                       byte_writer *out);

/* Fills an allocated patch. Safe on any input. False unless the input is one whole encoding, of
 * exactly what the patch's summary describes. */
bool holm_decode_patch(const holm_terrain *terrain, holm_patch *patch, holm_plane_decoder *decoder,
                       byte_reader *in);

#endif
