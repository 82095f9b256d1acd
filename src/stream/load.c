#include "stream/load.h"

#include "base/error.h"
#include "base/tasks.h"
#include "stream/home.h"
#include "terrain/holes.h"
#include "terrain/squares.h"
#include "terrain/weights.h"

typedef enum {
    GOOD,
    REPORTED,
    BAD_CHECKSUM,
    BAD_CONTENT,
    GENERATOR_FAILED,
    OTHER_GROUND
} patch_verdict;

typedef struct {
    const holm_terrain *terrain;
    holm_patch *patches;
    int count;
    holm_plane_decoder *decoders; /* one for each worker */
    uint8_t *buffer;              /* the patches' bytes, then the generator's arrays for each */
    size_t arrays_at, arrays_size;
    uint32_t places[LARGEST_WAVE]; /* in the buffer */
    uint8_t verdicts[LARGEST_WAVE];
} wave;

static const patch_home *home_of(const wave *work, int item) {
    return &notes_of(work->terrain, &work->patches[item])->home;
}

static byte_reader bytes_of(const wave *work, int item) {
    const uint8_t *bytes = work->buffer + work->places[item];
    return (byte_reader){bytes, bytes + home_of(work, item)->size, false};
}

/* The samples, the planes of flags and then the weights. */
enum { FLAG_PLANES = 2 };
static const size_t SAMPLES_SIZE = sizeof(uint16_t) * (PATCH_SAMPLES * PATCH_SAMPLES + 31);
static const size_t CELLS_SIZE = (size_t)PATCH_CELLS * PATCH_CELLS;

uint64_t holm_load_scratch(const holm_terrain *terrain) {
    return SAMPLES_SIZE + CELLS_SIZE * (size_t)(FLAG_PLANES + terrain->settings.layer_count);
}

static ground_arrays arrays_of(const wave *work, int item) {
    uint8_t *start = work->buffer + work->arrays_at + (size_t)item * work->arrays_size;
    bool has_weights = work->terrain->generator.has_weights || home_of(work, item)->kind;
    const holm_patch_summary *summary = &work->patches[item].summary;
    uint8_t *cells = start + SAMPLES_SIZE;
    return (ground_arrays){(uint16_t *)start, summary->hole_squares ? cells : NULL,
                           has_weights ? cells + FLAG_PLANES * CELLS_SIZE : NULL,
                           summary->cleared_squares ? cells + CELLS_SIZE : NULL};
}

/* In one read for each run that lies together in a file. */
static void read_homes(wave *work, holm_error *error) {
    for (int first = 0, end; first < work->count; first = end) {
        const patch_home *home = home_of(work, first);
        size_t size = home->size;
        for (end = first + 1; end < work->count && home->kind == HOME_FILE &&
                              home_of(work, end)->kind == HOME_FILE &&
                              home_of(work, end)->offset == home->offset + size;
             end++)
            size += home_of(work, end)->size;
        if (size && !holm_read_home(work->terrain, &work->patches[first],
                                    work->buffer + work->places[first], size, error))
            memset(work->verdicts + first, REPORTED, (size_t)(end - first));
    }
}

static bool is_intact(const wave *work, int item) {
    return !home_of(work, item)->kind ||
           holm_check_home(work->terrain, &work->patches[item], bytes_of(work, item).at, NULL);
}

/* Comes before its planes are allocated, since it finds which layers it has. */
static patch_verdict generate(const wave *work, int item) {
    const holm_terrain *terrain = work->terrain;
    holm_patch *patch = &work->patches[item];
    ground_arrays ground = arrays_of(work, item);
    if (!is_intact(work, item))
        return BAD_CHECKSUM;
    if (!holm_generate_ground(terrain, patch->cells, ground))
        return GENERATOR_FAILED;
    if (home_of(work, item)->kind &&
        !holm_overlay_squares(terrain, bytes_of(work, item), patch->cells, ground))
        return BAD_CONTENT;
    if (ground.weights)
        patch->summary.layers = (uint16_t)DISPATCH(terrain->cpu, holm_settle_planes)(
            ground.weights, area_of(patch->cells), terrain->settings.layer_count,
            is_blocks(terrain));
    return GOOD;
}

static bool take_flags(holm_patch *patch, plane_kind plane, const uint8_t *flags) {
    flag_map map = {{{0}}};
    for (int i = 0; i < PATCH_CELLS * PATCH_CELLS; i++)
        put_flag(&map, i % PATCH_CELLS, i / PATCH_CELLS, flags[i] != 0);
    holm_gather_flags(patch, plane, &map);
    return holm_find_flag_squares(&map) == flag_squares(patch, plane);
}

static patch_verdict take_generated(const wave *work, int item) {
    const holm_terrain *terrain = work->terrain;
    holm_patch *patch = &work->patches[item];
    ground_arrays ground = arrays_of(work, item);
    if ((ground.holes && !take_flags(patch, HOLES_PLANE, ground.holes)) ||
        (ground.cleared && !take_flags(patch, CLEARED_PLANE, ground.cleared)))
        return BAD_CONTENT;
    DISPATCH(terrain->cpu, holm_gather_planes)(ground.weights, patch);
    holm_patch_write(patch, from_corner(patch, patch_samples(patch)), ground.samples,
                     (size_t)patch->cells.columns + 1);
    uint64_t promised = patch->summary.hash; /* 0 the first time */
    holm_refresh_patch(terrain, patch);
    return !promised || patch->summary.hash == promised ? GOOD : OTHER_GROUND;
}

static patch_verdict decode(const wave *work, int item, int worker) {
    byte_reader in = bytes_of(work, item);
    if (!is_intact(work, item))
        return BAD_CHECKSUM;
    return holm_decode_patch(work->terrain, &work->patches[item], &work->decoders[worker], &in)
               ? GOOD
               : BAD_CONTENT;
}

static void generate_item(void *data, int item, int worker) {
    wave *work = data;
    (void)worker;
    if (work->verdicts[item] == GOOD)
        work->verdicts[item] = (uint8_t)generate(work, item);
}

static void fill_item(void *data, int item, int worker) {
    wave *work = data;
    if (work->verdicts[item] == GOOD)
        work->verdicts[item] =
            (uint8_t)(work->arrays_size ? take_generated(work, item) : decode(work, item, worker));
}

static void report(const wave *work, int item, holm_error *error) {
    const holm_patch *patch = &work->patches[item];
    patch_verdict verdict = work->verdicts[item];
    if (verdict == BAD_CHECKSUM)
        holm_check_home(work->terrain, patch, bytes_of(work, item).at, error);
    else if (verdict == BAD_CONTENT)
        holm_fail_damaged(patch, "it does not decode to what the index says", error);
    else if (verdict == GENERATOR_FAILED)
        holm_set_error(error, HOLM_ERROR_IO, "the generator failed at column %d, row %d",
                       patch->cells.column, patch->cells.row);
    else if (verdict == OTHER_GROUND)
        holm_set_error(error, HOLM_ERROR_CONFLICT,
                       "the generator no longer gives the ground that it gave at column %d, row %d",
                       patch->cells.column, patch->cells.row);
}

static bool run_wave(wave *work, holm_heap *heap, holm_error *error) {
    const holm_terrain *terrain = work->terrain;
    read_homes(work, error);
    if (work->arrays_size)
        holm_run_items(&terrain->tasks, generate_item, work, 0, work->count);
    for (int item = 0; item < work->count; item++) {
        holm_patch *patch = &work->patches[item];
        patch->is_zoned = holm_next_zone(terrain, patch_samples(patch), NULL) != NULL;
        if (work->verdicts[item] == GOOD && !holm_allocate_patch(patch, heap, error))
            work->verdicts[item] = REPORTED;
    }
    holm_run_items(&terrain->tasks, fill_item, work, 0, work->count);
    bool ok = true;
    for (int item = work->count; item--;) {
        if (work->verdicts[item] != GOOD) {
            report(work, item, error);
            holm_release_patch(&work->patches[item], heap);
            ok = false;
        }
    }
    return ok;
}

bool holm_load_wave(const holm_terrain *terrain, holm_heap *heap, holm_patch *copies, int count,
                    holm_error *error) {
    wave work = {terrain, copies, count, .decoders = NULL};
    for (int item = 0; item < count; item++) {
        work.places[item] = (uint32_t)work.arrays_at;
        work.arrays_at += home_of(&work, item)->size;
    }
    work.arrays_at = (size_t)heap_cost(work.arrays_at);
    /* A bounded terrain is generated once, when no patch has a home. */
    bool may_have_weights = is_endless(terrain) || terrain->generator.has_weights;
    if (is_endless(terrain) || !home_of(&work, 0)->kind)
        work.arrays_size = may_have_weights ? (size_t)holm_load_scratch(terrain) : SAMPLES_SIZE;
    size_t size = work.arrays_at + (size_t)count * work.arrays_size;
    size_t decoders_size = work.arrays_size ? 0
                                            : (size_t)holm_worker_count(&terrain->tasks, count) *
                                                  sizeof *work.decoders;
    if (!(work.buffer = holm_allocate(heap, size + decoders_size, error)))
        return false;
    work.decoders = memset(work.buffer + size, 0, decoders_size);
    bool ok = run_wave(&work, heap, error);
    holm_release(heap, work.buffer, size + decoders_size);
    return ok;
}

bool holm_borrow_patch(const holm_terrain *terrain, holm_heap *heap, const holm_patch *patch,
                       holm_patch *copy, holm_error *error) {
    *copy = *patch;
    if (!patch->samples)
        return (terrain->cache || holm_require_loaded(patch, error)) &&
               holm_load_wave(terrain, heap, copy, 1, error);
    if (!holm_heap_has_room(heap, holm_patch_memory(patch), error))
        return false;
    holm_share_patch(copy, heap);
    return true;
}
