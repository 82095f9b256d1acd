#ifndef HOLM_CLOCK_H
#define HOLM_CLOCK_H

/* From some fixed moment, and never backward. */
double holm_seconds(void);

#endif
