/* What the store knows of a patch apart from its ground, and the state of the cache. The cache is
 * worked by src/stream; it lies here, linked by slot and not by pointer, so that a snapshot can
 * copy it. */
#ifndef HOLM_NOTES_H
#define HOLM_NOTES_H

#include "base/list.h"
#include "holm/stream.h"
#include "terrain/patch.h"

/* One change, or several merged. Its cells count from the patch's corner. */
typedef struct {
    uint64_t revision; /* the terrain's, after it; 0 for none */
    uint8_t first_column, first_row, last_column, last_row;
    uint8_t changed;
} holm_logged_change;

enum { LOGGED_CHANGES = 16 };

/* An endless terrain stores edits, and computes ground, in squares that each lie in one strip. */
enum { SQUARE_CELLS = STRIP_CELLS, SQUARES_ACROSS = PATCH_CELLS / SQUARE_CELLS };

/* A bit for each square, in each plane that an endless terrain has. */
typedef struct {
    uint16_t rows[MAP_PLANE][SQUARES_ACROSS];
} square_mask;

typedef enum { HOME_NONE, HOME_MEMORY, HOME_FILE, HOME_HOST } home_kind;

/* Where a patch's encoded bytes are. With none, the generator makes it. */
typedef struct {
    home_kind kind;
    uint32_t size;
    uint64_t checksum;
    uint64_t hash;   /* of the patch that they hold */
    uint64_t offset; /* in the file */
    uint8_t *bytes;  /* in memory; may be shared */
} patch_home;

enum { RINGS = 32 }; /* of distance from a viewer */

/* Every patch that is in memory or is wanted stands in one of these. */
typedef enum {
    NO_QUEUE,
    WAITING_QUEUE,                         /* plus its nearest ring */
    WANTED_QUEUE = WAITING_QUEUE + RINGS,  /* likewise, in memory */
    UNWANTED_QUEUE = WANTED_QUEUE + RINGS, /* in memory, least recently used first */
    KEPT_QUEUE,                            /* by holm_load_area */
    BUSY_QUEUE,                            /* with the change that is under way */
    FAILED_QUEUE,
    QUEUES
} queue_name;

enum { NO_SLOT = -1 };

typedef struct {
    uint16_t viewers[RINGS]; /* that have it in each ring */
    uint32_t rings;          /* a bit for each of those that is not 0 */
    int previous, next;      /* slots */
    queue_name queue;
    int failures, rest; /* in a row, and the updates until it is tried again */
} patch_claim;

typedef struct {
    holm_logged_change log[LOGGED_CHANGES]; /* newest first */
    uint64_t loaded_revision;
    const void *holder; /* the editor whose open stroke has changed it, or NULL */
    patch_home home;
    patch_claim claim;
    bool was_handed_over; /* to the host's store */
    bool is_unmatched;    /* the generator no longer gives the ground that its edits were made on */
    uint64_t source_hash; /* if endless: as the generator makes it */
    square_mask edited;   /* if endless: where it may differ from that */
} patch_notes;

typedef struct {
    uint64_t id;
    holm_viewer place; /* where it stood when it made its claims */
} cache_viewer;

typedef struct {
    int first, last, length;
} patch_queue;

typedef struct {
    holm_cache_def def; /* with the defaults filled in */
    void *family;       /* a byte that a terrain shares with its snapshots, to tell if it has any */
    patch_queue queues[QUEUES];
    uint64_t largest_patch; /* in bytes, that the generator has made */
    holm_list viewers;      /* by rising id */
    holm_cache_stats stats; /* the counts that nothing else holds */
    long computed;          /* which queries add to */
} patch_cache;

#endif
