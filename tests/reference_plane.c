/* The "Plane" part of docs/file-format.md, for reference_reader.c. */
#include "reference_plane.h"

enum { CONTEXTS = 39, MOST_TOKENS = 76, SLOTS = 1024, STATES = 48 };

uint64_t read_bits(cursor *in, int count) {
    uint64_t value = 0;
    for (int i = 0; i < count; i++) {
        value |= (uint64_t)(*in->at >> in->bit & 1) << i;
        in->bit = (in->bit + 1) % 8;
        in->at += in->bit == 0;
    }
    return value;
}

int read_number(cursor *in) {
    int zeros = 0;
    while (!read_bits(in, 1))
        zeros++;
    return (1 << zeros) + (int)read_bits(in, zeros) - 1;
}

void end_bit_stream(cursor *in) {
    read_bits(in, (8 - in->bit) % 8);
}

static int unfold(int number) {
    return number % 2 ? -(number + 1) / 2 : number / 2;
}

static int clamp(int value, int low, int high) {
    return value < low ? low : value > high ? high : value;
}

static void read_histogram(cursor *in, int *frequencies) {
    int count = read_number(in), roots[MOST_TOKENS] = {0}, used = 0, squares = 0, largest = 0,
        left = SLOTS;
    for (int t = 0; t < count; t++) {
        roots[t] = unfold(read_number(in)) + (t ? roots[t - 1] : 0);
        used += roots[t] > 0;
        squares += roots[t] * roots[t];
        largest = roots[t] > roots[largest] ? t : largest;
    }
    for (int t = 0; t < MOST_TOKENS; t++) {
        frequencies[t] =
            roots[t] && squares ? 1 + roots[t] * roots[t] * (SLOTS - used) / squares : 0;
        left -= frequencies[t];
    }
    frequencies[largest] += left;
}

typedef struct {
    int columns, rows, top, method, first, sea, weights[12];
    int frequencies[CONTEXTS][MOST_TOKENS];
    uint32_t states[STATES];
    int *values, *errors;
    cursor *words;
} plane;

typedef struct {
    int value, error;
} place;

static int first_row(const plane *p, int diagonal) {
    return diagonal < p->columns ? 0 : (diagonal - p->columns + 2) / 2;
}

static int last_row(const plane *p, int diagonal) {
    return clamp(diagonal / 2, 0, p->rows - 1);
}

static place place_at(const plane *p, int column, int row) {
    int diagonal = column + 2 * row;
    if (diagonal < 0)
        return (place){p->first, 0};
    int first = first_row(p, diagonal), last = last_row(p, diagonal), end = clamp(row, first, last);
    int inner = clamp(row < end ? end + 1 : end - 1, first, last);
    int at = end * p->columns + diagonal - 2 * end;
    if (row == end)
        return (place){p->values[at], p->errors[at]};
    int a = p->values[at], b = p->values[inner * p->columns + diagonal - 2 * inner];
    return (place){clamp(a + abs(row - end) * (a - b), 0, p->top), p->errors[at]};
}

typedef struct {
    int fine, unrest, context, plain_count, token, plain_bits;
} guess;

static guess predict(const plane *p, int column, int row) {
    static const int taps[12][2] = {{-1, 0}, {-2, 0}, {1, 1},  {0, 1},  {-1, 1}, {-2, 1},
                                    {1, 2},  {0, 2},  {-1, 2}, {-2, 2}, {2, 3},  {1, 3}};
    place near[12];
    int64_t sum = 0;
    for (int i = 0; i < 12; i++) {
        near[i] = place_at(p, column + taps[i][0], row - taps[i][1]);
        sum += (int64_t)p->weights[i] * (near[i].value - 32768);
    }
    guess g = {.fine = ((int32_t)sum >> 8) + 16 * 32768,
               .unrest = 3 * near[0].error + near[1].error + 2 * near[2].error + 3 * near[3].error};
    int expected = 32 + g.unrest + 16 * abs(((g.fine + 8) & 15) - 8), n = 5;
    while (expected >> (n + 1))
        n++;
    g.context = 2 * (n - 5) + (expected >> (n - 1) & 1);
    g.plain_count = clamp((g.context - 7) >> 1, 0, 6);

    int left = near[0].value, above = near[3].value,
        other = p->method == 2 ? p->sea : near[4].value;
    if (p->method == 2 && g.fine < 0)
        g.fine = 0;
    if (p->method >= 2 && (left == other || above == other)) {
        bool sure = left == other && above == other;
        g.fine = 16 * (p->method == 2 ? p->sea : above == other ? left : above);
        g.context =
            27 + clamp(g.context >> 1, 0, 3) + 4 * sure + 4 * (sure && above == near[2].value);
        g.plain_count = 0;
    }
    return g;
}

static int take_and_refill(const plane *p, uint32_t *state, int count) {
    int bits = (int)(*state & ((1u << count) - 1));
    *state >>= count;
    if (*state < 1 << 16)
        *state = *state << 16 | (uint32_t)read_bits(p->words, 16);
    return bits;
}

static void decode_group(plane *p, uint32_t *states, int diagonal, int top_row, int count) {
    guess group[8];
    for (int i = 0; i < count; i++) {
        guess *g = &group[i];
        *g = predict(p, diagonal - 2 * (top_row + i), top_row + i);
        const int *frequencies = p->frequencies[g->context];
        int slot = (int)(states[i] % SLOTS);
        while (slot >= frequencies[g->token])
            slot -= frequencies[g->token++];
        states[i] = (uint32_t)frequencies[g->token] * (states[i] >> 10) + (uint32_t)slot;
        g->plain_bits = take_and_refill(p, &states[i], g->plain_count);
    }
    for (int i = 0; i < count; i++) {
        const guess *g = &group[i];
        int token = g->token, m = (token >> 2) - 5,
            at = (top_row + i) * (p->columns - 2) + diagonal;
        if (token >= 32)
            token = ((4 + token % 4) << m) + take_and_refill(p, &states[i], m);
        int residual = unfold((token << g->plain_count) + g->plain_bits), fraction = g->fine & 15;
        p->values[at] =
            (((g->fine + 8) >> 4) + (fraction >= 1 && fraction <= 7 ? -residual : residual)) &
            0xffff;
        p->errors[at] = clamp(abs(16 * p->values[at] - g->fine) + (g->unrest >> 4), 0, 32767);
    }
}

static void read_predicted(cursor *in, plane *p) {
    p->first = (int)read_bits(in, 16);
    p->sea = (int)read_bits(in, 16);
    p->weights[0] = 4096;
    for (int i = 1; i < 12; i++) {
        p->weights[i] = (int16_t)read_bits(in, 16);
        p->weights[0] -= p->weights[i];
    }
    for (int context = 0; context < CONTEXTS; context++)
        read_histogram(in, p->frequencies[context]);
    end_bit_stream(in);
    for (int i = 0; i < STATES; i++)
        p->states[i] = (uint32_t)read_bits(in, 32);
    size_t word_count = read_bits(in, 32), group = 0;
    const uint8_t *end = in->at + 2 * word_count;
    for (int diagonal = 0; diagonal <= p->columns + 2 * p->rows - 3; diagonal++) {
        for (int row = first_row(p, diagonal); row <= last_row(p, diagonal); row += 8)
            decode_group(p, &p->states[8 * (group++ % 6)], diagonal, row,
                         clamp(last_row(p, diagonal) - row + 1, 1, 8));
    }
    assert_ptr_equal(in->at, end);
    for (int i = 0; i < STATES; i++)
        assert_int_equal(p->states[i], 1 << 16);
}

int read_plane(cursor *in, int columns, int rows, int *out) {
    static int errors[257 * 257];
    int base = (int)read_bits(in, 16), top = (int)read_bits(in, 16);
    int factor = top ? (int)read_bits(in, 16) : 0, method = top ? (int)read_bits(in, 8) : -1;
    for (int i = 0; i < columns * rows; i++)
        out[i] = method == 0 ? (int)read_bits(in, top > 255 ? 16 : 8) : 0;
    if (method > 0)
        read_predicted(
            in, &(plane){columns, rows, top, method, .values = out, .errors = errors, .words = in});
    for (int i = 0; i < columns * rows; i++)
        out[i] = base + factor * out[i];
    return method;
}
