/* Not OpenMP, whose threads spin while they wait: that was a sixth of the time of a short run. */
#include "base/threads.h"

#include "base/memory.h"

#include <pthread.h>
#include <stdatomic.h>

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

void share_work(int count, int threads, void (*job)(int index, void *context), void *context) {
    work all = {job, context, count, 0};
    int wanted = (threads < count ? threads : count) - 1, started = 0;
    pthread_t *others = wanted > 0 ? allocate((size_t)wanted, sizeof *others) : NULL;
    /* The share of a thread that cannot be started falls to the rest. */
    while (started < wanted && pthread_create(&others[started], NULL, take_jobs, &all) == 0)
        started++;
    take_jobs(&all);
    while (started > 0)
        pthread_join(others[--started], NULL);
}
