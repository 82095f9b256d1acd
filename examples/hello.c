#include <holm/holm.h>
#include <stdio.h>

int main(void) {
    holm_error error;
    holm_terrain *island = holm_open("island.holm", NULL, &error);
    if (!island) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }

    double y;
    if (holm_height(island, 120.5, 88.0, &y) == HOLM_HIT)
        printf("the ground is at %.2f m\n", y);

    holm_destroy(island);
}
