/* Cursors over little-endian bytes. */
#ifndef HOLM_BYTES_H
#define HOLM_BYTES_H

#include "base/platform.h"

#include <string.h>

/* The caller has made room. */
typedef struct {
    uint8_t *at;
} byte_writer;

static inline void put_bytes(byte_writer *out, const void *bytes, size_t size) {
    memcpy(out->at, bytes, size);
    out->at += size;
}
static inline void put_uint(byte_writer *out, uint64_t value, size_t size) {
    put_bytes(out, &value, size);
}
/* A length byte, then the text. */
static inline void put_name(byte_writer *out, const char *name) {
    put_uint(out, strlen(name), 1);
    put_bytes(out, name, strlen(name));
}

/* Reading past the end gives zeros and sets `failed`, so one check serves a run of reads. */
typedef struct {
    const uint8_t *at, *end;
    bool failed;
} byte_reader;

static inline size_t bytes_left(const byte_reader *in) {
    return (size_t)(in->end - in->at);
}
/* NULL if there are not that many. */
static inline const uint8_t *take_bytes(byte_reader *in, size_t size) {
    if (size > bytes_left(in)) {
        in->failed = true;
        return NULL;
    }
    in->at += size;
    return in->at - size;
}
static inline uint64_t take_uint(byte_reader *in, size_t size) {
    uint64_t value = 0;
    const uint8_t *bytes = take_bytes(in, size);
    if (bytes)
        memcpy(&value, bytes, size);
    return value;
}
static inline double take_double(byte_reader *in) {
    uint64_t bits = take_uint(in, sizeof bits);
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}
static inline void take_name(byte_reader *in, char *name, size_t capacity) {
    size_t length = (size_t)take_uint(in, 1);
    const uint8_t *bytes = take_bytes(in, length);
    memset(name, 0, capacity);
    if (bytes && length < capacity && !memchr(bytes, 0, length))
        memcpy(name, bytes, length);
    else
        in->failed = true;
}

#endif
