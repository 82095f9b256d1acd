/* The front of a .holm file: a fixed preamble, then the settings, the list of sections and the
 * index of patches. docs/file-format.md describes it. */
#ifndef HOLM_HEADER_H
#define HOLM_HEADER_H

#include "base/bytes.h"
#include "terrain/terrain.h"

/* Where a patch's bytes are in a file. */
typedef struct {
    uint64_t offset, checksum;
    uint32_t size;
} holm_extent;

typedef struct {
    holm_terrain *terrain; /* with every summary, and no patch or section loaded or published */
    holm_extent *extents;  /* one for each patch, from the terrain's heap */
    uint64_t hash;         /* that the file claims for its content */
    uint64_t sections_offset;
} holm_header;

bool holm_read_header(const holm_reader *reader, const holm_host *host, holm_header *header,
                      holm_error *error);
void holm_release_extents(holm_header *header);

/* Reads through the callback, with an error if it fails. */
bool holm_read_range(const holm_reader *reader, uint64_t offset, void *buffer, size_t size,
                     holm_error *error);

size_t holm_header_size(const holm_terrain *terrain);
void holm_write_header(const holm_terrain *terrain, uint64_t hash, const holm_extent *extents,
                       uint8_t *out);

/* The settings but for the layers, as the header stores them and the content hash reads them. */
enum { GEOMETRY_SIZE = 75 };
void holm_put_geometry(byte_writer *out, const holm_settings *settings);

/* Of all the layers, and a cell map's kinds, as the header stores them. */
uint64_t holm_hash_materials(const holm_terrain *terrain, uint64_t seed);

#endif
