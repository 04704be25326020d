/* The workers of a batch where a process cannot fork: each runs in this one, when it is started. */
#include "platform/platform.h"
#include "text.h"

static int unreported; /* The workers that have ended since workers_listen was last called. */

int most_workers(void) {
    return 1;
}

void *allocate_shared(size_t size) {
    return allocate(size + 1, 1);
}

bool worker_start(worker *child, bool (*task)(void *context), void *context) {
    interrupts_release();
    *child = (worker){.failed = !task(context)};
    if (exit_code(true) != 0) child->failed = true;
    interrupts_hold();
    unreported++;
    return true;
}

void worker_stop(const worker *child) {
    (void)child;
}

int workers_listen(worker *children, int count) {
    (void)children;
    (void)count;
    int ended = unreported;
    unreported = 0;
    return ended;
}

void worker_pass_on(worker *child) {
    (void)child;
}
