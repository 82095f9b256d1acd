#include "spill.h"

#include "base/disk.h"
#include "files.h"
#include "output.h"

#include <holm/io.h>
#include <libgen.h>
#include <stdlib.h>

/* The file goes beside the output, since the temporary folder is often in memory. */
int run_with_spill(const call *given, const char *output,
                   int (*work)(const call *given, const holm_cache_def *cache)) {
    char path[PATH_CAPACITY];
    snprintf(path, sizeof path, "%s", output);
    holm_cache_def cache = cache_for(given);
    holm_error error;
    if (!holm_open_patch_file(dirname(path), &given->host, &cache.store, &error))
        return report_failure(&error);
    int status = work(given, &cache);
    if (!holm_close_patch_file(&cache.store, &error) && status != EXIT_SUCCESS)
        report_failure(&error);
    return status;
}
