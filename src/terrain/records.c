/* The order of records, and finding, comparing and splicing lists of them. */
#include "terrain/records.h"

#include <stdlib.h>
#include <string.h>

/* Single cells have a class of their own, so that finding one need not look at its neighbours. */
static const struct {
    int side, band_shift;
} CLASSES[] = {{1, 4}, {16, 4}, {128, 7}, {1024, 10}, {MAX_REACH_SIDE, 13}};

/* A place in the order is a class, a band and a column, as one number. */
enum { BAND_AT = 32, CLASS_AT = 60 };

static int class_of(holm_rect reach) {
    int side = max_int(reach.columns, reach.rows), size_class = 0;
    for (size_t i = 0; i + 1 < COUNT_OF(CLASSES); i++)
        size_class += side > CLASSES[i].side;
    return size_class;
}

static uint64_t from_lowest(int64_t number) {
    return number < INT32_MIN ? 0 : (uint64_t)(number - INT32_MIN);
}

static uint64_t place_at(int size_class, int64_t row, int64_t column) {
    return (uint64_t)size_class << CLASS_AT |
           from_lowest(row) >> CLASSES[size_class].band_shift << BAND_AT | from_lowest(column);
}

static uint64_t place_of(const record_head *record) {
    return place_at(class_of(record->reach), record->reach.row, record->reach.column);
}

int holm_compare_records(const record_head *a, const record_head *b) {
    uint64_t first = place_of(a), second = place_of(b);
    if (first != second)
        return first < second ? -1 : 1;
    if (a->reach.row != b->reach.row)
        return a->reach.row < b->reach.row ? -1 : 1;
    return (a->id > b->id) - (a->id < b->id);
}

static int compare_parts(const void *a, const void *b) {
    const record_head *first = a, *second = b;
    int order = holm_compare_records(first, second);
    return order ? order : (int)second->parts_left - (int)first->parts_left;
}

void holm_sort_records(void *records, size_t count, size_t size) {
    if (count)
        qsort(records, count, size, compare_parts);
}

/* The first from `low` on that is not before a place. */
static size_t seek(const record_list *list, size_t low, uint64_t place) {
    for (size_t high = list->count; low < high;) {
        size_t middle = (low + high) / 2;
        if (place_of(record_at(list, middle)) < place)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* The first place, from a record's on, where something may start that reaches the rectangle. */
static uint64_t next_place(const record_head *record, holm_rect rect) {
    int size_class = class_of(record->reach), back = CLASSES[size_class].side - 1;
    int64_t row = record->reach.row, first_column = (int64_t)rect.column - back;
    uint64_t first = place_at(size_class, (int64_t)rect.row - back, first_column);
    uint64_t last = place_at(size_class, (int64_t)rect.row + rect.rows - 1, first_column);
    uint64_t next = place_at(size_class, row, first_column);
    if (record->reach.column >= (int64_t)rect.column + rect.columns)
        next += UINT64_C(1) << BAND_AT;
    return next < first ? first : next > last ? (uint64_t)(size_class + 1) << CLASS_AT : next;
}

const void *holm_next_record(const record_list *list, holm_rect rect, const void *after) {
    size_t at = after ? index_of_record(list, after) + ((const record_head *)after)->parts_left : 0;
    while (at < list->count) {
        const record_head *record = record_at(list, at);
        if (rects_meet(record->reach, rect))
            return record;
        uint64_t next = next_place(record, rect);
        at = next > place_of(record) ? seek(list, at, next) : at + record->parts_left;
    }
    return NULL;
}

/* Of the first part of the thing, or of where it would go. */
static size_t index_for(const record_list *list, const record_head *thing) {
    size_t low = 0, high = list->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (holm_compare_records(record_at(list, middle), thing) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const record_head *holm_find_record(const record_list *list, const record_head *like) {
    size_t at = index_for(list, like);
    return at < list->count && !holm_compare_records(record_at(list, at), like)
               ? record_at(list, at)
               : NULL;
}

holm_rect holm_next_difference(list_comparison *both) {
    for (;;) {
        const record_head *things[2];
        for (int i = 0; i < 2; i++)
            things[i] =
                both->at[i] < both->lists[i].count ? record_at(&both->lists[i], both->at[i]) : NULL;
        if (!things[0] && !things[1])
            return (holm_rect){0};
        bool is_same =
            things[0] && things[1] && is_same_thing(things[0], things[1], both->lists[0].size);
        int side =
            !things[0] || (!is_same && things[1] && holm_compare_records(things[1], things[0]) < 0);
        both->at[side] += things[side]->parts_left;
        if (!is_same)
            return things[side]->reach;
        both->at[!side] += things[side]->parts_left;
    }
}

/* From the front, so that each record moves once. Gives how many are left. */
static size_t take_out(char *records, size_t count, const record_list *removed) {
    size_t size = removed->size, from = 0, to = 0;
    for (size_t done = 0; from < count;) {
        record_list rest = {records + from * size, count - from, size};
        const record_head *thing = done < removed->count ? record_at(removed, done) : NULL;
        size_t kept = thing ? index_for(&rest, thing) : rest.count;
        size_t gone = thing ? thing->parts_left : 0;
        if (to != from)
            memmove(records + to * size, rest.records, kept * size);
        to += kept;
        from += kept + gone;
        done += gone;
    }
    return to;
}

/* Likewise, from the back. */
static void put_in(char *records, size_t count, const record_list *added) {
    size_t size = added->size;
    for (size_t left = added->count; left; left--) {
        const record_head *part = record_at(added, left - 1);
        size_t at = index_for(&(record_list){records, count, size}, part);
        memmove(records + (at + left) * size, records + at * size, (count - at) * size);
        memcpy(records + (at + left - 1) * size, part, size);
        count = at;
    }
}

void holm_splice_records(void *records, size_t count, const record_list *removed,
                         const record_list *added) {
    put_in(records, take_out(records, count, removed), added);
}
