/* Small files that are read at once. */
#ifndef HOLM_WHOLE_FILE_H
#define HOLM_WHOLE_FILE_H

#include "base/list.h"

/* Into an empty list, which the caller releases either way. It may be a pipe. The message does not
 * name it. */
bool holm_read_whole_file(const char *path, holm_heap *heap, holm_list *bytes, holm_error *error);

#endif
