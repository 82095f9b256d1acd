#include "gdal_library.h"

#include <pthread.h>
#include <stdio.h>

const char *const holm_gdal_drivers[] = {"GTiff", "SRTMHGT", "AAIGrid",  "USGSDEM",
                                         "DTED",  "BT",      "Terragen", "HF2",
                                         "GSAG",  "GSBG",    "GS7BG",    NULL};

static void register_drivers(void *library) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* GDAL's registry has none for this */
    pthread_mutex_lock(&lock);
    for (const char *const *driver = holm_gdal_drivers; *driver; driver++) {
        char name[64];
        void (*register_driver)(void);
        snprintf(name, sizeof name, "GDALRegister_%s", *driver);
        if (find_function(library, name, &register_driver))
            register_driver();
    }
    pthread_mutex_unlock(&lock);
}

bool holm_begin_gdal(holm_gdal *gdal, holm_error *error) {
    const char *const names[] = {HOLM_GDAL_FUNCTIONS(LIBRARY_NAME) NULL};
    void *library = load_library(HOLM_GDAL_LIBRARY, names, gdal);
    if (!library)
        return FAIL(error, HOLM_ERROR_IO, "this format needs GDAL, which did not load: %s",
                    dlerror());
    register_drivers(library);
    gdal->CPLPushErrorHandler(gdal->CPLQuietErrorHandler);
    gdal->CPLErrorReset();
    return true;
}

void holm_end_gdal(const holm_gdal *gdal) {
    gdal->CPLPopErrorHandler();
}
