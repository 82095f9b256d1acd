#include "base/lock.h"

#if defined(_WIN32)
#include <windows.h>
typedef SRWLOCK system_lock;
#define UNLOCKED SRWLOCK_INIT
#define TAKE AcquireSRWLockExclusive
#define DROP ReleaseSRWLockExclusive
#define END (void)
#elif defined(__wasm__)
typedef int system_lock;
#define UNLOCKED 0
#define TAKE (void)
#define DROP (void)
#define END (void)
#else
#include <pthread.h>
typedef pthread_mutex_t system_lock;
#define UNLOCKED PTHREAD_MUTEX_INITIALIZER
#define TAKE pthread_mutex_lock
#define DROP pthread_mutex_unlock
#define END pthread_mutex_destroy
#endif

struct holm_lock {
    system_lock system;
};

holm_lock *holm_create_lock(holm_heap *heap, holm_error *error) {
    holm_lock *lock = holm_allocate(heap, sizeof *lock, error);
    if (lock)
        *lock = (holm_lock){UNLOCKED};
    return lock;
}

void holm_destroy_lock(holm_lock *lock, holm_heap *heap) {
    if (lock)
        END(&lock->system);
    holm_release(heap, lock, sizeof *lock);
}

void holm_take_lock(holm_lock *lock) {
    TAKE(&lock->system);
}

void holm_drop_lock(holm_lock *lock) {
    DROP(&lock->system);
}
