holm_add_sources(
    PLAIN build.c cache.c fetch.c home.c load.c update.c viewers.c)
