/* A tile's materials, and where their costs change. */
#include "nav/survey.h"

void KERNEL(holm_add_costs)(const nav_agent *agent, const nav_sheet *sheet) {
    uint16_t costs[FRAME * FRAME];
    for (int i = 0; i < FRAME * FRAME; i++)
        costs[i] = (uint16_t)(sheet->flags[i] & BLOCKED ? 0 : agent->costs[sheet->materials[i]]);
    for (int row = 0; row < TILE; row++) {
        const int first = (row + 1) * FRAME + 1;
        const uint16_t *own = costs + first;
        uint8_t is_uneven[TILE] = {0};
        for (int direction = 0; direction < DIRECTIONS; direction++) {
            const uint16_t *next = own + (step_z(direction) * FRAME + step_x(direction));
            for (int i = 0; i < TILE; i++)
                is_uneven[i] |= (next[i] != own[i]) & (next[i] != 0) & (own[i] != 0);
        }
        for (int i = 0, index = row * TILE; i < TILE; i++, index++) {
            materials_of(sheet->tile)[index] =
                sheet->materials[first + i] | (is_uneven[i] ? UNEVEN : 0);
            if (is_uneven[i])
                add_stop(&sheet->tile->ways, index);
        }
    }
}
