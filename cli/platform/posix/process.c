/* Processes and signals, through POSIX. */
#include "platform/platform.h"
#include "text.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

/* Left alone, glibc asks for memory a page at a time and returns it after every clip, and a quarter
 * of a run is spent on page faults. */
#ifdef __GLIBC__
#include <malloc.h>

enum {
    HUGE_PAGE = 2 << 20, /* Bytes. */
    RESERVE = 30 << 20   /* Bytes: more than a character needs, and under glibc's 32 MB ceiling. */
};

static void prepare_heap(void) {
    mallopt(M_MMAP_THRESHOLD, RESERVE + HUGE_PAGE / 2);
    mallopt(M_TRIM_THRESHOLD, 2 * RESERVE);
    /* After it is freed, the block stays in the heap. It uses no memory until it is touched. */
    char *block = malloc(RESERVE);
    if (!block) return;
    size_t to_page = HUGE_PAGE - (uintptr_t)block % HUGE_PAGE;
    madvise(block + to_page, RESERVE - HUGE_PAGE, MADV_HUGEPAGE);
    free(block);
}
#else
static void prepare_heap(void) {}
#endif

void prepare_process(void) {
    /* A limit on file size then fails a write, as a full disk does, and the file is removed. */
    signal(SIGXFSZ, SIG_IGN);
    /* If the parent process ignored this signal, the workers' exit codes would be lost. */
    signal(SIGCHLD, SIG_DFL);
    prepare_heap();
}

bool separates_folders(char letter) {
    return letter == '/';
}

bool errors_go_to_terminal(void) {
    return isatty(STDERR_FILENO);
}

int core_count(void) {
    long cores = sysconf(_SC_NPROCESSORS_ONLN);
    return cores > 1 ? (int)cores : 1;
}

void *allocate_shared(size_t size) {
    void *memory = mmap(NULL, size + 1, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) exit(exit_code(FAIL("out of memory")));
    return memory;
}

static const int interrupts[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};

static struct sigaction before_hold[COUNT_OF(interrupts)];
static volatile sig_atomic_t noted;

static void note(int number) {
    noted = number;
}

void interrupts_hold(void) {
    const struct sigaction action = {.sa_handler = note, .sa_flags = SA_RESTART};
    for (int i = 0; i < COUNT_OF(interrupts); i++) {
        sigaction(interrupts[i], NULL, &before_hold[i]);
        /* What the caller ignores, as nohup does, stays ignored. */
        if (before_hold[i].sa_handler != SIG_IGN) sigaction(interrupts[i], &action, NULL);
    }
}

bool interrupted(void) {
    return noted != 0;
}

void interrupts_release(void) {
    for (int i = 0; i < COUNT_OF(interrupts); i++)
        sigaction(interrupts[i], &before_hold[i], NULL);
    if (noted) raise(noted);
}

enum {
    CHUNK = 1 << 16,   /* Bytes: the capacity of a pipe. */
    MOST_PIPES = 2048, /* Two for each worker, at the highest -j. */
    MOMENT = 250       /* The longest that an interrupt goes unnoticed, in milliseconds. */
};

static void close_both(const int ends[2]) {
    close(ends[0]);
    close(ends[1]);
}

int most_workers(void) {
    return MOST_PIPES / WORKER_STREAMS;
}

/* Returns 0 in the child, its process in the parent, or -1 with errno set. */
static long fork_worker(worker *child) {
    int results[2];
    int messages[2] = {-1, -1};
    fflush(NULL); /* Otherwise the child would print buffered text again. */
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

bool worker_start(worker *child, bool (*task)(void *context), void *context) {
    long process = fork_worker(child);
    if (process != 0) return process > 0;
    interrupts_release();
    exit(exit_code(task(context)));
}

void worker_stop(const worker *child) {
    if (child->running) kill((pid_t)child->process, SIGTERM);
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
    int used = 0;
    int ended = 0;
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
        int status = 0;
        waitpid((pid_t)child->process, &status, 0);
        child->failed = status != 0;
        if (WIFSIGNALED(status)) child->signal_name = format("%s", strsignal(WTERMSIG(status)));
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
