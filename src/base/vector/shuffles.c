#include "base/vector/shuffles.h"

/* A byte with its high bit set gives 0. */
#define TAKE(value) (0x80800100u + (value)*0x0202u)
#define NOTHING 0x80808080u

/* The set bits of a byte: the multiply spreads them four apart, and the remainder adds them. */
#define COUNT(mask) ((((mask)*0x08040201ull >> 3) & 0x11111111u) % 15)

/* A lane gets the value whose index is the count of set lanes before it. */
#define LANE(mask, lane)                                                                           \
    ((mask) >> (lane)&1 ? (uint32_t)TAKE(COUNT((mask) & ((1u << (lane)) - 1))) : NOTHING)
#define ROW(mask)                                                                                  \
    {                                                                                              \
        LANE(mask, 0), LANE(mask, 1), LANE(mask, 2), LANE(mask, 3), LANE(mask, 4), LANE(mask, 5),  \
            LANE(mask, 6), LANE(mask, 7)                                                           \
    }
#define ROWS_4(mask) ROW(mask), ROW((mask) + 1), ROW((mask) + 2), ROW((mask) + 3)
#define ROWS_16(mask) ROWS_4(mask), ROWS_4((mask) + 4), ROWS_4((mask) + 8), ROWS_4((mask) + 12)
#define ROWS_64(mask)                                                                              \
    ROWS_16(mask), ROWS_16((mask) + 16), ROWS_16((mask) + 32), ROWS_16((mask) + 48)

_Alignas(CACHE_LINE) const uint32_t holm_deal_shuffles[256][8] = {ROWS_64(0u), ROWS_64(64u),
                                                                  ROWS_64(128u), ROWS_64(192u)};
