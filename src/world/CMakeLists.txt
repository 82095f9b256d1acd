holm_add_sources(
    PLAIN describe.c open.c paths.c save.c)
