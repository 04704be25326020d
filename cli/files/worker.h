/* A child process whose standard output and error are kept for later. */
#ifndef CLI_FILES_WORKER_H
#define CLI_FILES_WORKER_H

#include <stdbool.h>
#include <stdio.h>
#include <sys/types.h>

enum { WORKER_STREAMS = 2 };

typedef struct worker {
    pid_t process;
    bool running;
    int status;                /* as waitpid gives it */
    int pipes[WORKER_STREAMS]; /* -1 once closed */
    char *kept[WORKER_STREAMS];
    size_t sizes[WORKER_STREAMS];
} worker;

/* Forks: returns 0 in the child, its process in the parent, or -1 with errno set. */
pid_t worker_start(worker *child);

/* Waits a moment for news of those that are running, and returns how many ended. */
int workers_listen(worker *children, int count);

/* Prints what a worker that has ended printed. */
void worker_pass_on(worker *child);

#endif
