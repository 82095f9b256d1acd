#include "query/child_order.h"

/* Each macro doubles the table: its second half has one more child's bit set. */
#define PLACES_1(bits, flips) (bits), (bits) | 1 << (0 ^ (flips))
#define PLACES_2(bits, flips) PLACES_1(bits, flips), PLACES_1((bits) | 1 << (1 ^ (flips)), flips)
#define PLACES_3(bits, flips) PLACES_2(bits, flips), PLACES_2((bits) | 1 << (2 ^ (flips)), flips)
#define PLACES_4(bits, flips) PLACES_3(bits, flips), PLACES_3((bits) | 1 << (3 ^ (flips)), flips)
#define PLACES_5(bits, flips) PLACES_4(bits, flips), PLACES_4((bits) | 1 << (4 ^ (flips)), flips)
#define PLACES_6(bits, flips) PLACES_5(bits, flips), PLACES_5((bits) | 1 << (5 ^ (flips)), flips)
#define PLACES_7(bits, flips) PLACES_6(bits, flips), PLACES_6((bits) | 1 << (6 ^ (flips)), flips)
#define PLACES_8(flips) PLACES_7(0, flips), PLACES_7(1 << (7 ^ (flips)), flips)

enum { KEEP = 0, FLIP_COLUMNS = 0x3, FLIP_ROWS = 0xc, FLIP_BOTH = 0xf, SECOND_HALF = 8 };

const holm_child_order holm_child_orders[2][2] = {
    {{KEEP, {{PLACES_8(KEEP)}, {PLACES_8(KEEP ^ SECOND_HALF)}}},
     {FLIP_COLUMNS, {{PLACES_8(FLIP_COLUMNS)}, {PLACES_8(FLIP_COLUMNS ^ SECOND_HALF)}}}},
    {{FLIP_ROWS, {{PLACES_8(FLIP_ROWS)}, {PLACES_8(FLIP_ROWS ^ SECOND_HALF)}}},
     {FLIP_BOTH, {{PLACES_8(FLIP_BOTH)}, {PLACES_8(FLIP_BOTH ^ SECOND_HALF)}}}}};
