/* The rare case of face_hits.h: a ray inside a block, or near one of its edges. */
#include "query/face_hits.h"

bool holm_meet_any_face(const holm_terrain *terrain, const segment *ray, const spot *at,
                        meeting *met) {
    bool is_met = false;
    UNROLL
    for (int side = TOP; side < FACE_COUNT; side++) {
        meeting next;
        if (meet_face(terrain, ray, at, side, &next) && (!is_met || is_earlier(&next, met))) {
            *met = next;
            is_met = true;
        }
    }
    return is_met;
}
