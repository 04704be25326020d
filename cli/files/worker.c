#include "files/worker.h"

#include "base/report.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    CHUNK = 1 << 16,   /* bytes: what a pipe holds */
    MOST_PIPES = 2048, /* two for each of the most jobs */
    MOMENT = 250       /* milliseconds; the longest that an interrupt goes unnoticed */
};

static void close_both(const int ends[2]) {
    close(ends[0]);
    close(ends[1]);
}

pid_t worker_start(worker *child) {
    int results[2], messages[2] = {-1, -1};
    fflush(NULL); /* or the child would print it again */
    if (pipe(results) != 0) return -1;
    pid_t process = pipe(messages) == 0 ? fork() : -1;
    if (process > 0) {
        close_both((int[]){results[1], messages[1]});
        *child = (worker){.process = process, .running = true, .pipes = {results[0], messages[0]}};
        return process;
    }
    int fault = errno;
    if (process == 0 &&
        (dup2(results[1], STDOUT_FILENO) < 0 || dup2(messages[1], STDERR_FILENO) < 0))
        _exit(EXIT_BAD_INPUT);
    close_both(results);
    if (messages[0] >= 0) close_both(messages);
    errno = fault;
    return process;
}

static void drain(worker *child, int stream) {
    char chunk[CHUNK];
    ssize_t size = read(child->pipes[stream], chunk, sizeof chunk);
    if (size < 0 && errno == EINTR) return;
    if (size <= 0) {
        close(child->pipes[stream]);
        child->pipes[stream] = -1;
        return;
    }
    char *kept = realloc(child->kept[stream], child->sizes[stream] + (size_t)size);
    if (!kept) exit(exit_code(FAIL("out of memory")));
    memcpy(kept + child->sizes[stream], chunk, (size_t)size);
    child->kept[stream] = kept;
    child->sizes[stream] += (size_t)size;
}

int workers_listen(worker *children, int count) {
    struct pollfd polled[MOST_PIPES];
    worker *owners[MOST_PIPES];
    int used = 0, ended = 0;
    for (int i = 0; i < count && used < MOST_PIPES; i++)
        for (int stream = 0; children[i].running && stream < WORKER_STREAMS; stream++) {
            owners[used] = &children[i];
            polled[used++] = (struct pollfd){.fd = children[i].pipes[stream], .events = POLLIN};
        }
    if (used == 0 || poll(polled, (nfds_t)used, MOMENT) <= 0) return 0;
    for (int i = 0; i < used; i++) {
        worker *child = owners[i];
        if (polled[i].revents) drain(child, i % WORKER_STREAMS);
        if (!child->running || child->pipes[0] >= 0 || child->pipes[1] >= 0) continue;
        waitpid(child->process, &child->status, 0);
        child->running = false;
        ended++;
    }
    return ended;
}

void worker_pass_on(worker *child) {
    FILE *const streams[WORKER_STREAMS] = {stdout, stderr};
    for (int i = 0; i < WORKER_STREAMS; i++) {
        if (child->kept[i]) fwrite(child->kept[i], 1, child->sizes[i], streams[i]);
        fflush(streams[i]);
        free(child->kept[i]);
        child->kept[i] = NULL;
    }
}
