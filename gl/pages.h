/* Smooth terrain's textures on the device. */
#ifndef HOLM_PAGES_H
#define HOLM_PAGES_H

#include "renderer.h"

/* Brings them up to the terrain's revision, if it has no cache. */
bool holm_gl_update_pages(holm_gl *gl, holm_gl_stats *stats, holm_error *error);

/* The same if it has one, and to the window too. */
bool holm_gl_update_ring(holm_gl *gl, holm_gl_stats *stats, holm_error *error);

/* The ring's textures, as they lie over a cell and those round it. */
texture_page holm_gl_ring_page(const holm_gl *gl, int column, int row);

/* Whether there are pages, with room for all the layers and holes that the terrain has. */
bool holm_gl_pages_suit(const holm_gl *gl);

/* Replaces the pages with empty ones. The ring gives the size of its page, if there is a cache. */
bool holm_gl_allocate_pages(holm_gl *gl, holm_error *error);
void holm_gl_release_pages(holm_gl *gl);

typedef struct {
    holm_gl *gl;
    const texture_page *page;
    uint8_t *staging;
    holm_gl_stats *stats;
} uploader;

/* For changes that are up to this many patches wide. */
size_t holm_gl_staging_size(int patches);

/* The part of a change that the page holds. */
bool holm_gl_upload_change(const uploader *to, holm_change change, holm_error *error);

/* Gives a patch of the page level normals, and neither weights nor holes. */
void holm_gl_blank_patch(const uploader *to, holm_rect cells);

#endif
