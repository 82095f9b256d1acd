holm_add_sources(
    PLAIN create.c describe.c extract.c open.c paths.c save.c)
