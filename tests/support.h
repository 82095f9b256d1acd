/* What the cmocka tests share. */
#ifndef HOLM_TEST_SUPPORT_H
#define HOLM_TEST_SUPPORT_H

#include "scenes.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define TEST(name) static void name(void **state __attribute__((unused)))

#define assert_near(actual, expected, tolerance)                                                   \
    check_near(actual, expected, tolerance, #actual, __FILE__, __LINE__)
#define assert_exactly(actual, expected) assert_near(actual, expected, 0)
#define assert_same_bits(a, b) assert_memory_equal(&(a), &(b), sizeof(a))

/* The error has that code, and its message has those words. */
#define assert_error(error, expected_code, words)                                                  \
    check_error(&(error), expected_code, words, __FILE__, __LINE__)

void check_near(double actual, double expected, double tolerance, const char *text,
                const char *file, int line);
void check_error(const holm_error *error, holm_error_code code, const char *words, const char *file,
                 int line);

/* An allocator that counts, and can fail its nth call. */
typedef struct {
    long calls, fail_at; /* 0 never fails */
    size_t held, most_held;
} ledger;

holm_host ledger_host(ledger *book);

/* A progress function whose context is an int: it cancels when that counts down to 0. */
bool count_down(void *context, double done);

/* A new folder, which becomes the current one; for cmocka's group setup and teardown. */
int enter_scratch_folder(void **state);
int leave_scratch_folder(void **state);
int count_files(void);

void write_file(const char *path, const void *bytes, size_t size);

/* Every sample, hole and weight of the terrain is the scene's. */
void assert_holds_scene(const holm_terrain *terrain, const scene *map);

#endif
