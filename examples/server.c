/* A server with no display moves 500 players for a minute. A client predicts one of them from the
 * same inputs, and never needs correcting. */
#include <holm/holm.h>
#include <stdio.h>
#include <time.h>

enum { PLAYERS = 500, TICKS_A_SECOND = 30, TICKS = 60 * TICKS_A_SECOND };

/* What would come over the network: a new heading every two seconds, and a jump now and then. */
static holm_mover_input input_of(int player, int tick) {
    uint32_t bits = (uint32_t)(player * TICKS + tick / (2 * TICKS_A_SECOND)) * 2654435761u;
    return (holm_mover_input){.seconds = 1.0 / TICKS_A_SECOND,
                              .speed_x = (double)(bits >> 24) / 32 - 4,
                              .speed_z = (double)(bits >> 16 & 255) / 32 - 4,
                              .jump = (player + tick) % 200 ? 0 : 5};
}

int main(void) {
    holm_error error;
    holm_terrain *island = holm_generate(&(holm_generate_def){.size = 2049}, &error);
    if (!island) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }

    static holm_mover players[PLAYERS];
    for (int i = 0; i < PLAYERS; i++) {
        holm_point *at = &players[i].position;
        *at = (holm_point){500 + 2 * i, 0, 500 + i * 37 % 1000};
        holm_height(island, at->x, at->z, &at->y);
    }
    holm_mover predicted = players[0];

    int corrections = 0, standing = 0;
    clock_t start = clock();
    for (int tick = 0; tick < TICKS; tick++) {
        standing = 0;
        for (int i = 0; i < PLAYERS; i++) {
            holm_mover_input input = input_of(i, tick);
            standing += holm_move(island, NULL, &input, &players[i]) == HOLM_HIT;
        }
        holm_mover_input own = input_of(0, tick);
        holm_move(island, NULL, &own, &predicted);
        holm_point ours = predicted.position, theirs = players[0].position;
        corrections += ours.x != theirs.x || ours.y != theirs.y || ours.z != theirs.z;
    }
    printf("%d players: %.2f ms a tick; %d are standing; the client was corrected %d times\n",
           PLAYERS, (double)(clock() - start) * 1e3 / CLOCKS_PER_SEC / TICKS, standing,
           corrections);

    holm_destroy(island);
    return corrections > 0;
}
