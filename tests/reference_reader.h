/* A slow, plain reader that follows docs/file-format.md and shares no code with the library. It
 * asserts that the file is sound, hashes included. */
#ifndef HOLM_TEST_REFERENCE_READER_H
#define HOLM_TEST_REFERENCE_READER_H

#include "scenes.h"

/* Gives a scene with no terrain, and counts the planes of each method. `cleared` is zeroed, and
 * gets a byte for each cell. */
scene read_by_the_book(buffer file, uint8_t *cleared, int methods[4]);

/* For a cell map or an endless terrain, which no scene can hold: asserts that each patch of the
 * file is as the terrain reads. Gives how many planes or tiles it compared. */
int compare_by_the_book(buffer file, const holm_terrain *terrain);

#endif
