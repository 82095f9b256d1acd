#include "gdal_library.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

const char *const holm_gdal_drivers[] = {"GTiff", "SRTMHGT", "AAIGrid",  "USGSDEM",
                                         "DTED",  "BT",      "Terragen", "HF2",
                                         "GSAG",  "GSBG",    "GS7BG",    NULL};

/* ISO C has no cast from an object pointer to a function pointer, so this copies. */
static bool find_function(void *library, const char *name, void *pointer) {
    void *address = dlsym(library, name);
    memcpy(pointer, &address, sizeof address);
    return address != NULL;
}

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

/* GDAL stays loaded: it cannot be unloaded safely, and the host may use it too. */
bool holm_begin_gdal(holm_gdal *gdal, holm_error *error) {
    void *library = dlopen(HOLM_GDAL_LIBRARY, RTLD_LAZY | RTLD_LOCAL);
    bool found = library != NULL;
#define FIND_POINTER(name) found = found && find_function(library, #name, &gdal->name);
    HOLM_GDAL_FUNCTIONS(FIND_POINTER)
    if (!found)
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
