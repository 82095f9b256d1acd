/* The front of a .holm file: a fixed preamble, then the settings, the list of sections and the
 * index of patches. docs/file-format.md describes it. */
#ifndef HOLM_HEADER_H
#define HOLM_HEADER_H

#include "base/bytes.h"
#include "terrain/terrain.h"

typedef struct {
    /* Each patch has its summary and its home in the file. No patch or section is loaded, counted
     * or published. */
    holm_terrain *terrain;
    uint64_t hash; /* that the file claims for its content */
    uint64_t sections_offset;
} holm_header;

bool holm_read_header(const holm_reader *reader, const holm_host *host, holm_header *header,
                      holm_error *error);

/* Reads through the callback, with an error if it fails. */
bool holm_read_range(const holm_reader *reader, uint64_t offset, void *buffer, size_t size,
                     holm_error *error);

enum { MOST_STORED_PATCHES = 1 << 22 };

typedef struct {
    const holm_patch *patch;
    uint64_t checksum;
    uint32_t size;
} holm_index_entry;

size_t holm_header_size(const holm_terrain *terrain, int entry_count);
void holm_write_header(const holm_terrain *terrain, uint64_t hash, const holm_index_entry *entries,
                       int count, uint8_t *out);

/* The settings but for the layers, as the header stores them and the content hash reads them. */
enum { GEOMETRY_SIZE = 75 };
void holm_put_geometry(byte_writer *out, const holm_settings *settings);

/* Of all the layers, and a cell map's kinds, as the header stores them. */
uint64_t holm_hash_materials(const holm_terrain *terrain, uint64_t seed);

#endif
