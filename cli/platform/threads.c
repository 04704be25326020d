/* Work that is shared among threads, through POSIX threads, which MinGW has too. */
#include "platform/platform.h"
#include "text.h"

#include <pthread.h>
#include <stdatomic.h>

/* This is not OpenMP, whose threads spin while they wait. That took a sixth of a short run. */
typedef struct work {
    void (*job)(int index, void *context);
    void *context;
    int count;
    atomic_int next;
} work;

static void *take_jobs(void *shared) {
    work *all = shared;
    for (int index = all->next++; index < all->count; index = all->next++)
        all->job(index, all->context);
    return NULL;
}

void parallel_for(int count, int threads, void (*job)(int index, void *context), void *context) {
    work all = {job, context, count, 0};
    int wanted = (threads < count ? threads : count) - 1;
    int started = 0;
    pthread_t *others = wanted > 0 ? allocate((size_t)wanted, sizeof *others) : NULL;
    /* If a thread cannot be started, the others do its work. */
    while (started < wanted && pthread_create(&others[started], NULL, take_jobs, &all) == 0)
        started++;
    take_jobs(&all);
    while (started > 0)
        pthread_join(others[--started], NULL);
}
