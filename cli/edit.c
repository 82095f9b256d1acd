#include "base/disk.h"
#include "base/error.h"
#include "files.h"
#include "output.h"
#include "spill.h"

#include <holm/script.h>
#include <stdlib.h>

static const option OPTIONS[] = {
    {"output", "OUT.holm", "or -o; where to save it (default: over FILE)"},
    {"delta", "OUT", "also write the changes as a delta, for a script or holm_apply_delta"},
    {0}};

static void print_report(const holm_script_report *report) {
    if (report->clamped)
        printf("Heights were clamped to the terrain's range in %zu of the %zu entries, first in "
               "entry %zu; {\"op\":\"rerange\",\"range\":[LO,HI]} before it makes room.\n",
               report->clamped, report->entries, report->first_clamped);
    if (report->idle)
        printf("Nothing changed in %zu of the %zu entries, first in entry %zu.\n", report->idle,
               report->entries, report->first_idle);
    if (report->rounding > 0)
        printf("The range needed a coarser step, which moved heights by at most %.3g m.\n",
               report->rounding);
}

/* The delta is held back until the terrain is saved, so that a failure writes neither. */
static bool save_with_delta(const holm_terrain *terrain, uint64_t revision, const char *path,
                            const char *delta_path) {
    holm_bytes delta = {0};
    holm_replacement output;
    holm_error error = {.code = HOLM_OK};
    bool ok = holm_make_delta(terrain, NULL, revision, &delta, &error) &&
              holm_begin_replacement(&output, delta_path, &error);
    if (ok) {
        ok = (fwrite(delta.data, delta.size, 1, output.file) && fflush(output.file) == 0) ||
             holm_fail_system(&error, "write");
        ok = holm_end_replacement(&output, ok && save_terrain(terrain, path), &error);
    }
    holm_release_bytes(&delta);
    if (error.code != HOLM_OK) {
        holm_name_file(&error, delta_path);
        report_failure(&error);
    }
    return ok;
}

static int edit(const call *given, const holm_cache_def *cache) {
    const char *path = find_option(given, "output"), *delta_path = find_option(given, "delta");
    if (!path && holm_is_url(given->operands[0]))
        refuse_call(given, "a download needs -o OUT.holm to be saved in");
    if (path)
        require_ending(given, path, ".holm");
    if (delta_path && (has_ending(delta_path, ".holm") || has_ending(delta_path, ".json")))
        refuse_call(given, "%s: a delta is neither a terrain nor a script; end it in .delta",
                    delta_path);
    path = path ? path : given->operands[0];
    holm_terrain *before = open_within(given, cache);
    if (!before)
        return EXIT_FAILURE;
    uint64_t revision = holm_revision(before);
    progress_line line;
    holm_script_def def = {given->host, begin_progress(&line, "editing")};
    holm_script_report report;
    holm_error error;
    holm_terrain *terrain = holm_run_script(before, given->operands[1], &def, &report, &error);
    end_progress(&line);
    holm_destroy(before);
    if (!terrain)
        return report_failure(&error);
    bool saved = delta_path ? save_with_delta(terrain, revision, path, delta_path)
                            : save_terrain(terrain, path);
    if (saved)
        print_report(&report);
    holm_destroy(terrain);
    return saved ? EXIT_SUCCESS : EXIT_FAILURE;
}

static int run(const call *given) {
    const char *path = find_option(given, "output");
    return run_with_spill(given, path ? path : given->operands[0], edit);
}

const command EDIT_COMMAND = {
    .name = "edit",
    .operands = "FILE SCRIPT.json",
    .operand_count = 2,
    .summary = "Apply a list of edits",
    .details = "The script is a list such as "
               "[{\"op\":\"raise\",\"at\":[x,z],\"radius\":r,\"amount\":m}].\n"
               "Brushes take at and radius, and may take shape, forward, falloff and core.\n\n"
               "  raise lower     amount\n"
               "  press           seconds [rate] [to]\n"
               "  smooth          [strength]\n"
               "  flatten         [height] [strength]\n"
               "  set             height [strength]\n"
               "  noise           amount [wavelength] [seed]\n"
               "  stamp           image amount [size] [byte_order]\n"
               "  paint           layer [strength]\n"
               "  hole fill\n\n"
               "  road            points width [blend] [layer]\n"
               "  river           points width [blend] [layer] [depth]\n"
               "  cell            at [kind] [variant] [portal]\n"
               "  zone            id height [blend] [allows_growth], and one of:\n"
               "                  at size [forward]; at radius; at mask\n"
               "  remove_zone     id\n"
               "  stroke          edits\n"
               "  rerange         range\n"
               "  delta           file\n"
               "  undo redo\n",
    .options = {OPTIONS},
    .run = run};
