#ifndef HOLM_CHOICES_H
#define HOLM_CHOICES_H

#include <string.h>

/* The index of a word in a list such as "a|b|c", or −1. */
static inline int find_choice(const char *choices, const char *word) {
    for (int index = 0; *choices; index++) {
        size_t length = strcspn(choices, "|");
        if (strlen(word) == length && !strncmp(choices, word, length))
            return index;
        choices += length + (choices[length] == '|');
    }
    return -1;
}

#endif
