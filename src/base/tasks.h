#ifndef HOLM_TASKS_H
#define HOLM_TASKS_H

#include "base/platform.h"

/* `worker` is below holm_worker_count, and no two calls with the same one overlap: it picks the
 * scratch memory. */
typedef void holm_item_job(void *data, int item, int worker);

int holm_worker_count(const holm_tasks *tasks, int items);

/* Runs items `first` to `end` − 1, and returns when all are done. */
void holm_run_items(const holm_tasks *tasks, holm_item_job *job, void *data, int first, int end);

#endif
