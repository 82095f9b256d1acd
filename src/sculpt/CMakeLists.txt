holm_add_sources(
    PLAIN board.c fill.c grounding.c sculptor.c storage.c)
