#include "io/isolate.h"

#include "io/platform/files.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PATIENCE = 20 }; /* clock time for each unit of processor time: ends a child that waits */

/* What the child sends before its result. */
typedef struct reply {
    gait_error error;
    size_t size;
} reply;

static void limit_memory(uint64_t bytes) {
    char pages[32] = "";
    int file = open("/proc/self/statm", O_RDONLY);
    struct rlimit limit;
    if (file < 0) return;
    bool known = read(file, pages, sizeof pages - 1) > 0 && getrlimit(RLIMIT_AS, &limit) == 0;
    close(file);
    rlim_t wanted = strtoull(pages, NULL, 10) * (uint64_t)sysconf(_SC_PAGESIZE) + bytes;
    if (!known || wanted >= limit.rlim_cur) return;
    limit.rlim_cur = wanted;
    (void)setrlimit(RLIMIT_AS, &limit);
}

/* The host's handlers must not run in the child, nor its streams show what the child prints. */
static void confine(const gt_isolated *job) {
    static const int fatal[] = {SIGABRT, SIGALRM, SIGBUS,  SIGFPE,  SIGHUP, SIGILL,
                                SIGINT,  SIGPIPE, SIGPROF, SIGSEGV, SIGTERM};
    sigset_t none;
    for (int i = 0; i < GT_COUNT(fatal); i++)
        (void)signal(fatal[i], SIG_DFL);
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    (void)setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    limit_memory(job->bytes);
    struct timeval time = {job->milliseconds / 1000, (suseconds_t)job->milliseconds % 1000 * 1000};
    (void)setitimer(ITIMER_PROF, &(struct itimerval){.it_value = time}, NULL);
    alarm(PATIENCE * (job->milliseconds / 1000 + 1));
    int nowhere = open("/dev/null", O_WRONLY);
    (void)dup2(nowhere, STDOUT_FILENO);
    (void)dup2(nowhere, STDERR_FILENO);
}

static _Noreturn void serve(const gt_isolated *job, int pipe_end) {
    /* A host without standard streams has handed their numbers to the pipe. */
    int out = fcntl(pipe_end, F_DUPFD, STDERR_FILENO + 1);
    confine(job);
    gt_arena arena = gt_arena_make(NULL);
    gt_bytes result = {NULL, 0};
    reply head = {.size = 0};
    head.error.status = job->run(job->context, &arena, &result, &head.error);
    if (head.error.status == GAIT_OK) head.size = result.size;
    bool sent = gt_write_all(out, &head, sizeof head) && gt_write_all(out, result.data, head.size);
    _exit(sent ? EXIT_SUCCESS : EXIT_FAILURE);
}

/* False if the child ended before it had said all. */
static bool receive(int in, gt_arena *arena, reply *head, gt_bytes *result) {
    size_t got;
    if (!gt_read_all(in, head, sizeof *head, &got) || got < sizeof *head) return false;
    *result = (gt_bytes){gt_arena_alloc(arena, head->size + 1, 1), head->size};
    if (!result->data) (void)GT_NO_MEMORY(&head->error);
    return !result->data || (gt_read_all(in, result->data, head->size, &got) && got == head->size);
}

static gait_status explain_end(const gt_isolated *job, int end, gait_error *error) {
    if (WIFSIGNALED(end) && (WTERMSIG(end) == SIGPROF || WTERMSIG(end) == SIGALRM))
        return GT_FAIL(error, GAIT_ERROR_LIMIT, "%s did not finish it within the limit of %u ms",
                       job->name, job->milliseconds);
    return GT_FAIL(error, GAIT_ERROR_DATA, "%s crashed on it, so it is probably damaged",
                   job->name);
}

gait_status gt_isolate(const gt_isolated *job, gt_arena *arena, gt_bytes *result,
                       gait_error *error) {
    int ends[2], end = 0;
    if (pipe(ends) != 0) return gt_file_fail("start a process to read it", error);
    (void)fcntl(ends[1], F_SETFD, FD_CLOEXEC);
    pid_t child = fork();
    gait_status status = child < 0 ? gt_file_fail("start a process to read it", error) : GAIT_OK;
    close(ends[child == 0 ? 0 : 1]);
    if (child == 0) serve(job, ends[1]);
    reply head;
    bool whole = child > 0 && receive(ends[0], arena, &head, result);
    close(ends[0]);
    GT_TRY(status);
    /* A host that reaps its children itself makes this fail, and loses only the cause. */
    while (waitpid(child, &end, 0) < 0 && errno == EINTR) {
    }
    if (!whole) return explain_end(job, end, error);
    if (head.error.status != GAIT_OK && error) *error = head.error;
    return head.error.status;
}
