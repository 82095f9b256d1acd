/* Plain looks for the usual kinds. Nothing that is saved depends on them. */
#include "base/random.h"
#include "scatter/plan.h"

/* In metres, at a scale of 1. Feet start under the ground, so that they meet a slope. */
typedef struct {
    holm_shape shape;
    float foot, width, height;
    uint32_t colour;
    uint8_t glow;
} look_part;

typedef struct {
    char kind[8];
    look_part parts[HOLM_MAX_OBJECT_PARTS];
} look;

enum { BARK = 0x5b4330 };

/* The last is for any other kind. */
static const look LOOKS[] = {{"pine",
                              {{HOLM_SHAPE_COLUMN, -0.6f, 0.6f, 2.6f, BARK, 0},
                               {HOLM_SHAPE_CONE, 1.5f, 5.6f, 7.2f, 0x3a7443, 0},
                               {HOLM_SHAPE_CONE, 5.2f, 4.0f, 6.4f, 0x468449, 0}}},
                             {"oak",
                              {{HOLM_SHAPE_COLUMN, -0.6f, 0.8f, 3.8f, BARK, 0},
                               {HOLM_SHAPE_BALL, 2.4f, 7.0f, 6.2f, 0x5f953d, 0}}},
                             {"palm",
                              {{HOLM_SHAPE_COLUMN, -0.6f, 0.5f, 7.6f, 0x8a6f4a, 0},
                               {HOLM_SHAPE_CONE, 6.2f, 6.0f, 1.6f, 0x4f9440, 0}}},
                             {"bush", {{HOLM_SHAPE_BALL, -0.5f, 2.3f, 1.9f, 0x5c913f, 0}}},
                             {"herb", {{HOLM_SHAPE_CONE, -0.1f, 0.6f, 0.7f, 0xb9c765, 0}}},
                             {"rock", {{HOLM_SHAPE_BALL, -0.7f, 1.9f, 1.6f, 0x8d8f92, 0}}},
                             {"ore",
                              {{HOLM_SHAPE_BALL, -0.6f, 1.6f, 1.3f, 0x5d5a5c, 0},
                               {HOLM_SHAPE_CONE, 0.2f, 0.8f, 1.2f, 0xe0a23c, 40}}},
                             {HOLM_FISHING, {{HOLM_SHAPE_RING, 0, 1.6f, 0.06f, 0xdff3fa, 30}}},
                             {"", {{HOLM_SHAPE_CONE, -0.3f, 1.6f, 3.0f, 0x5f8f46, 0}}}};

/* No two neighbours are quite alike: some are lighter, and some are yellower. */
static void tint(uint32_t colour, uint64_t bits, uint8_t out[3]) {
    int light = 216 + (int)(bits & 63), warmth = (int)(bits >> 8 & 31) - 12;
    for (int channel = 0; channel < 3; channel++) {
        int value = (int)(colour >> (16 - 8 * channel) & UINT8_MAX);
        out[channel] = (uint8_t)min_int(value * (light + (1 - channel) * warmth) / 256, UINT8_MAX);
    }
}

int holm_object_parts(const holm_scatter *scatter, const holm_object *object,
                      holm_point relative_to, holm_instance parts[HOLM_MAX_OBJECT_PARTS]) {
    const char *name = object && parts ? holm_kind_name(scatter, object->kind) : NULL;
    if (!name)
        return 0;
    const look *found = LOOKS;
    while (found->kind[0] && strcmp(found->kind, name) != 0)
        found++;
    int count = 0;
    for (; count < HOLM_MAX_OBJECT_PARTS && found->parts[count].width > 0; count++) {
        const look_part *part = &found->parts[count];
        float width = part->width * object->scale;
        parts[count] =
            (holm_instance){part->shape,
                            {(float)(object->point.x - relative_to.x),
                             (float)(object->point.y - relative_to.y) + part->foot * object->scale,
                             (float)(object->point.z - relative_to.z)},
                            {width, part->height * object->scale, width},
                            object->yaw + (float)count,
                            .glow = part->glow};
        tint(part->colour, random_from(object->id), parts[count].colour);
    }
    return count;
}
