#include "scatter/rules.h"
#include "base/error.h"
bool holm_check_rules(const holm_terrain *terrain, const holm_scatter_rules *rules,
                      holm_error *error) {
    return (terrain && rules) ||
           FAIL(error, HOLM_ERROR_ARGUMENT, "the terrain or the rules are NULL");
}
bool holm_scatter_rules_of(const holm_terrain *terrain, holm_scatter_rules *rules,
                           holm_error *error) {
    if (!terrain || !rules)
        return FAIL(error, HOLM_ERROR_ARGUMENT, "the terrain or the rules are NULL");
    holm_make_default_rules(terrain, rules);
    return true;
}
bool holm_keep_scatter_rules(holm_terrain *terrain, const holm_scatter_rules *rules,
                             holm_error *error) {
    return holm_check_rules(terrain, rules, error) &&
           FAIL(error, HOLM_ERROR_VERSION, "rules cannot be kept yet");
}
