/* Kernel: rounds what an edit asks for into planes. The compiler vectorises these loops. */
#include "edit/reshape.h"

#include "terrain/weights.h"

enum { REMAINDER_UNIT = 1 << 16 };

/* So that a value plus its remainder always rounds back to the value. */
static const double MOST_LEFT_OVER = 0.5 - 2.0 / REMAINDER_UNIT;

/* The plane as it is now, in the editor's scratch memory. */
static void *read_for_change(holm_editor *editor, holm_patch *patch, plane_kind plane,
                             holm_rect rect, remainder_plane **remainders, holm_error *error) {
    holm_terrain *terrain = editor->terrain;
    void *values = holm_prepare_patch(editor, patch, plane, remainders, error)
                       ? holm_reserve(&editor->scratch, &terrain->heap,
                                      holm_value_size(terrain, plane), area_of(rect), error)
                       : NULL;
    if (values)
        holm_read_plane(terrain, patch, plane, rect, values);
    if (values && remainders && *remainders)
        (*remainders)->staged = rect;
    return values;
}

static void add_remainders(const remainder_plane *from, holm_rect line, double *values) {
    const int16_t *kept = from->kept + index_in(patch_samples(from->patch), line.column, line.row);
    for (int i = 0; i < line.columns; i++)
        values[i] += kept[i] * (1.0 / REMAINDER_UNIT);
}

/* The values are above −0.5. */
static void keep_remainders(const remainder_plane *to, holm_rect line, const double *values) {
    int16_t *next = to->next + index_in(patch_samples(to->patch), line.column, line.row);
    for (int i = 0; i < line.columns; i++) {
        double rest =
            clamp_double(values[i] - (int)(values[i] + 0.5), -MOST_LEFT_OVER, MOST_LEFT_OVER);
        next[i] = (int16_t)((int)(rest * REMAINDER_UNIT + (REMAINDER_UNIT + 0.5)) - REMAINDER_UNIT);
    }
}

/* Ground that is past a limit already may stay there. Tells whether any was held back. */
static bool round_heights(double *restrict values, int count, int lowest, int highest,
                          uint16_t *restrict samples) {
    int held_back = 0;
    for (int i = 0; i < count; i++) {
        double kept = clamp_double(values[i], min_int(lowest, samples[i]) - MOST_LEFT_OVER,
                                   max_int(highest, samples[i]) + MOST_LEFT_OVER);
        held_back |= (int)min_double(fabs(kept - values[i]) * REMAINDER_UNIT, 1);
        values[i] = kept;
        samples[i] = (uint16_t)(int)(kept + 0.5);
    }
    return held_back;
}

bool KERNEL(holm_stage_heights)(holm_editor *editor, holm_patch *patch, holm_rect samples,
                                row_source source, holm_error *error) {
    remainder_plane *remainders;
    uint16_t *all = read_for_change(editor, patch, SAMPLES_PLANE, samples, &remainders, error);
    if (!all)
        return false;
    int lowest = nearest_sample(&editor->terrain->grid, editor->def.lowest);
    int highest = nearest_sample(&editor->terrain->grid, editor->def.highest);
    for (int row = 0; row < samples.rows; row++) {
        holm_rect line = {samples.column, samples.row + row, samples.columns, 1};
        uint16_t *own = all + (ptrdiff_t)row * line.columns;
        double values[PATCH_SAMPLES];
        for (int i = 0; i < line.columns; i++)
            values[i] = own[i];
        if (remainders)
            add_remainders(remainders, line, values);
        source.fill(source.context, line, values);
        editor->is_clamped |= round_heights(values, line.columns, lowest, highest, own);
        if (remainders)
            keep_remainders(remainders, line, values);
    }
    return holm_stage(&editor->draft, patch, SAMPLES_PLANE, samples, all, error);
}

/* The other layers give up the gain in proportion. Rounding their running sum keeps it exact. */
static void give_weight(uint8_t *weights, int layer_count, int layer, int gain) {
    int others = FULL_WEIGHT - weights[layer], seen = 0, given = 0;
    float share = (float)gain / (float)others;
    for (int i = 0; seen < others && i < layer_count; i++) {
        seen += i == layer ? 0 : weights[i];
        int due = (int)((float)seen * share + 0.5f);
        weights[i] = (uint8_t)(weights[i] - (due - given));
        given = due;
    }
    weights[layer] = (uint8_t)(weights[layer] + given);
}

bool KERNEL(holm_stage_paint)(holm_editor *editor, holm_patch *patch, holm_rect cells, int layer,
                              row_source source, holm_error *error) {
    remainder_plane *remainders;
    uint8_t *all = read_for_change(editor, patch, WEIGHTS_PLANE, cells, &remainders, error);
    if (!all)
        return false;
    int layer_count = editor->terrain->settings.layer_count;
    for (int row = 0; row < cells.rows; row++) {
        holm_rect line = {cells.column, cells.row + row, cells.columns, 1};
        uint8_t *weights = all + (ptrdiff_t)row * line.columns * layer_count;
        double gains[PATCH_SAMPLES];
        source.fill(source.context, line, gains);
        for (int i = 0; i < line.columns; i++)
            gains[i] *= FULL_WEIGHT - weights[i * layer_count + layer];
        if (remainders) {
            add_remainders(remainders, line, gains);
            keep_remainders(remainders, line, gains);
        }
        for (int i = 0; i < line.columns; i++, weights += layer_count) {
            int gain = min_int((int)(gains[i] + 0.5), FULL_WEIGHT - weights[layer]);
            if (gain)
                give_weight(weights, layer_count, layer, gain);
        }
    }
    return holm_stage(&editor->draft, patch, WEIGHTS_PLANE, cells, all, error);
}

bool KERNEL(holm_stage_flags)(holm_editor *editor, holm_patch *patch, plane_kind plane,
                              holm_rect cells, bool are_set, row_source source, holm_error *error) {
    uint8_t *all = read_for_change(editor, patch, plane, cells, NULL, error);
    for (int row = 0; all && row < cells.rows; row++) {
        uint8_t *flags = all + (ptrdiff_t)row * cells.columns;
        double shares[PATCH_SAMPLES];
        source.fill(source.context, (holm_rect){cells.column, cells.row + row, cells.columns, 1},
                    shares);
        for (int i = 0; i < cells.columns; i++)
            flags[i] = shares[i] > 0 ? are_set : flags[i];
    }
    return all && holm_stage(&editor->draft, patch, plane, cells, all, error);
}
