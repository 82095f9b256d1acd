/* Large libraries take tens of milliseconds to load, so each is opened only when it is needed, and
 * called through a table of pointers. A table is declared from a list of names:
 *
 *     #define FUNCTIONS(F) F(first) F(second)
 *     typedef struct { FUNCTIONS(LIBRARY_POINTER) } table;
 */
#ifndef HOLM_LIBRARY_H
#define HOLM_LIBRARY_H

#include <dlfcn.h>
#include <stdbool.h>
#include <string.h>

#define LIBRARY_POINTER(name) __typeof__(name) *name; /* NOLINT(bugprone-macro-parentheses) */
#define LIBRARY_NAME(name) #name,

/* ISO C has no cast from an object pointer to a function pointer, so this copies. */
static inline bool find_function(void *library, const char *name, void *pointer) {
    void *address = dlsym(library, name);
    memcpy(pointer, &address, sizeof address);
    return address != NULL;
}

/* Fills a table from its names, up to a NULL. Gives the library, or NULL with dlerror set. It stays
 * loaded: few can be unloaded safely, and the host may use it too. */
static inline void *load_library(const char *file, const char *const *names, void *table) {
    void *library = dlopen(file, RTLD_LAZY | RTLD_LOCAL);
    for (void **pointer = table; library && *names; names++, pointer++) {
        if (!find_function(library, *names, pointer))
            return NULL;
    }
    return library;
}

#endif
