#include "holm/scatter_file.h"
bool holm_read_scatter_rules(const char *path, const holm_terrain *terrain, const holm_host *host,
                             holm_scatter_rules *rules, holm_error *error) {
    (void)path, (void)host;
    return holm_scatter_rules_of(terrain, rules, error);
}
