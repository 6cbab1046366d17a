/* Takes the place of the library's locks, so that ThreadSanitizer has a race to find. */
#include <pthread.h>

int __wrap_pthread_mutex_lock(pthread_mutex_t *lock)
{
    (void)lock;
    return 0;
}

int __wrap_pthread_mutex_unlock(pthread_mutex_t *lock)
{
    (void)lock;
    return 0;
}
