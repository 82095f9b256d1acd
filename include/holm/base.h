/* Errors, and what a host can supply: memory, threads and a progress display. */
#ifndef HOLM_BASE_H
#define HOLM_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define HOLM_VERSION "0.1.0"

#ifdef __cplusplus
#define HOLM_LINKAGE extern "C"
#else
#define HOLM_LINKAGE extern
#endif

#if defined(_WIN32) && defined(HOLM_BUILDING_SHARED)
#define HOLM_API HOLM_LINKAGE __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define HOLM_API HOLM_LINKAGE __attribute__((visibility("default")))
#else
#define HOLM_API HOLM_LINKAGE
#endif

/* A position or a direction, in metres. */
typedef struct {
    double x, y, z;
} holm_point;

typedef enum {
    HOLM_OK,
    HOLM_ERROR_ARGUMENT,     /* the call was wrong */
    HOLM_ERROR_LIMIT,        /* past a limit on size or count */
    HOLM_ERROR_MEMORY_LIMIT, /* past the host's memory_limit */
    HOLM_ERROR_MEMORY,       /* the allocator returned NULL */
    HOLM_ERROR_IO,           /* a read or a write failed */
    HOLM_ERROR_FORMAT,       /* a file is cut short, altered or of another kind */
    HOLM_ERROR_VERSION,      /* a file needs a newer Holm */
    HOLM_ERROR_AMBIGUOUS,    /* an import needs an option, which the message names */
    HOLM_ERROR_NOT_LOADED,
    HOLM_ERROR_CANCELLED,
    HOLM_ERROR_NETWORK, /* a download failed, after its retries */
    HOLM_ERROR_DEVICE,  /* the graphics device cannot do it */
    HOLM_ERROR_CONFLICT /* a delta, an undo or a design is for ground in another state */
} holm_error_code;

/* Written only by a call that fails. */
typedef struct {
    holm_error_code code;
    char message[512];
} holm_error;

/* Give both functions or neither. They are called only on the thread that called Holm. */
typedef struct {
    /* `size` is a multiple of `alignment`, which is at most 64. Returns NULL on failure. */
    void *(*allocate)(void *context, size_t size, size_t alignment);
    void (*release)(void *context, void *memory, size_t size);
    void *context;
} holm_allocator;

typedef void holm_job(void *data, int index);

enum { HOLM_MAX_THREADS = 64 };

/* Results are the same bits whatever the number of threads. */
typedef struct {
    int threads; /* 0 means 1; no more than HOLM_MAX_THREADS are used */
    /* Calls job(data, i) for each i below `count`, in any order and on any threads, and returns
     * when all are done. If NULL, Holm starts threads for the length of a call. */
    void (*run)(void *context, holm_job *job, void *data, int count);
    void *context;
} holm_tasks;

/* A terrain keeps its host, so the contexts must outlive it. */
typedef struct {
    holm_allocator allocator;
    holm_tasks tasks;
    uint64_t memory_limit; /* bytes; 0 means 2 GiB */
    bool baseline_cpu;     /* leave AVX2 unused; the results are the same */
} holm_host;

typedef struct {
    /* Called on the calling thread with 0 to 1. Return false to cancel. */
    bool (*report)(void *context, double done);
    void *context;
} holm_progress;

/* The version of the library that is running, to compare with HOLM_VERSION. */
HOLM_API const char *holm_version(void);

/* The vector code that this host gets: "avx2", "sse2", "neon" or "wasm". `host` may be NULL. */
HOLM_API const char *holm_instruction_set(const holm_host *host);

#endif
