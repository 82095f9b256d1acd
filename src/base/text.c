#include "base/text.h"

#include "holm/terrain.h"

int holm_take_character(const char *at, int room, uint32_t *character) {
    const unsigned char *text = (const unsigned char *)at;
    static const uint32_t lowest[] = {0, ' ', 0xa0, 0x800, 0x10000};
    int size = *text < 0x80 ? 1 : *text < 0xc0 ? 0 : *text < 0xe0 ? 2 : *text < 0xf0 ? 3 : 4;
    if (!size || size > room || *text > 0xf4)
        return 0;
    uint32_t code = size == 1 ? *text : *text & (0x7fu >> size);
    for (int i = 1; i < size; i++) {
        if (text[i] >> 6 != 2)
            return 0;
        code = code << 6 | (text[i] & 0x3fu);
    }
    *character = code;
    bool is_surrogate = code >= 0xd800 && code < 0xe000;
    return code >= lowest[size] && code != 0x7f && !is_surrogate && code <= 0x10ffff ? size : 0;
}

bool holm_is_name(const char *name) {
    int length = 0;
    uint32_t character;
    for (int size = 1; size && name[length]; length += size)
        size = holm_take_character(name + length, HOLM_NAME_SIZE - 1 - length, &character);
    return length > 0 && !name[length];
}
