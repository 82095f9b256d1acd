#include "base/tasks.h"

#include "base/maths.h"

typedef struct {
    holm_item_job *job;
    void *data;
    int first, end, workers;
} item_range;

/* Neighbouring items cost about the same, so dealing them out in turn balances the load. */
static void run_share(void *data, int worker) {
    const item_range *range = data;
    for (int item = range->first + worker; item < range->end; item += range->workers)
        range->job(range->data, item, worker);
}

#if defined(_WIN32)
#include <windows.h>
typedef HANDLE thread_handle;
#elif defined(__wasm__)
typedef int thread_handle;
#else
#include <pthread.h>
typedef pthread_t thread_handle;
#endif

typedef struct {
    item_range *range;
    int worker;
    bool started;
    thread_handle handle;
} worker_thread;

#if defined(_WIN32)
static DWORD WINAPI thread_main(void *data) {
    worker_thread *thread = data;
    run_share(thread->range, thread->worker);
    return 0;
}
static bool start_thread(worker_thread *thread) {
    thread->handle = CreateThread(NULL, 0, thread_main, thread, 0, NULL);
    return thread->handle != NULL;
}
static void join_thread(worker_thread *thread) {
    WaitForSingleObject(thread->handle, INFINITE);
    CloseHandle(thread->handle);
}
#elif defined(__wasm__)
static bool start_thread(worker_thread *thread) {
    (void)thread;
    return false;
}
static void join_thread(worker_thread *thread) {
    (void)thread;
}
#else
static void *thread_main(void *data) {
    worker_thread *thread = data;
    run_share(thread->range, thread->worker);
    return NULL;
}
static bool start_thread(worker_thread *thread) {
    return pthread_create(&thread->handle, NULL, thread_main, thread) == 0;
}
static void join_thread(worker_thread *thread) {
    pthread_join(thread->handle, NULL);
}
#endif

/* The calling thread takes the first share, and that of any thread that would not start. */
static void run_on_own_threads(item_range *range) {
    worker_thread threads[HOLM_MAX_THREADS];
    int workers = range->workers;
    for (int i = 1; i < workers; i++) {
        threads[i] = (worker_thread){.range = range, .worker = i};
        threads[i].started = start_thread(&threads[i]);
    }
    run_share(range, 0);
    for (int i = 1; i < workers; i++) {
        if (threads[i].started)
            join_thread(&threads[i]);
        else
            run_share(range, i);
    }
}

int holm_worker_count(const holm_tasks *tasks, int items) {
    return clamp_int(min_int(tasks->threads, items), 1, HOLM_MAX_THREADS);
}

void holm_run_items(const holm_tasks *tasks, holm_item_job *job, void *data, int first, int end) {
    item_range range = {job, data, first, end, holm_worker_count(tasks, end - first)};
    if (tasks->run && range.workers > 1)
        tasks->run(tasks->context, run_share, &range, range.workers);
    else
        run_on_own_threads(&range);
}
