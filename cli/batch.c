/* Runs the workers of a batch, and sums up how they did. */
#include "batch.h"

#include "messages.h"
#include "text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

typedef struct batch {
    const request *asked;
    const input_list *inputs;
    batch_task *task;
    const void *context;
    worker *workers; /* One for each input. */
    const char **failed;
    int started, ended, passed_on, failed_count;
} batch;

/* Workers that run at once; they share the cores. */
static int processes = 1;

static int job_count(const request *asked) {
    return asked->jobs > 0 ? asked->jobs : core_count();
}

int thread_count(const request *asked) {
    return job_count(asked) / processes;
}

static bool do_next_task(void *context) {
    const batch *run = context;
    set_misuse_fatal(false);
    bool succeeded = run->task(run->asked, run->inputs, run->started, run->context);
    set_misuse_fatal(true);
    return succeeded;
}

/* Starts as many workers as may run at once. Returns false if not even one worker can run. */
static bool start_workers(batch *run) {
    while (run->started < run->inputs->count && run->started - run->ended < processes) {
        progress_hide();
        worker *child = &run->workers[run->started];
        /* Short of processes or descriptors, carry on with fewer. */
        if (!worker_start(child, do_next_task, run))
            return run->started > run->ended || FAIL("cannot start a process: %s", strerror(errno));
        if (!child->running) run->asked->renew_job(); /* It ran here, and used up the job. */
        run->started++;
    }
    return true;
}

static void pass_on_results(batch *run) {
    for (; run->passed_on < run->started; run->passed_on++) {
        worker *child = &run->workers[run->passed_on];
        const char *path = run->inputs->items[run->passed_on].path;
        if (child->running) return;
        progress_hide();
        worker_pass_on(child);
        if (child->signal_name)
            report("%s: the work on this file was cut short: %s", path, child->signal_name);
        if (child->failed) APPEND(run->failed, run->failed_count, path);
    }
}

static void listen_to_workers(batch *run) {
    run->ended += workers_listen(run->workers + run->passed_on, run->started - run->passed_on);
}

static void stop_workers(batch *run) {
    for (int i = run->passed_on; i < run->started; i++)
        worker_stop(&run->workers[i]);
    while (run->ended < run->started)
        listen_to_workers(run);
}

static void summarise(const batch *run) {
    int count = run->inputs->count;
    report("%s: %d done, %d failed%s", counted(count, "file"), count - run->failed_count,
           run->failed_count, run->failed_count ? ":" : "");
    for (int i = 0; i < run->failed_count; i++)
        fprintf(stderr, "  %s\n", for_terminal(run->failed[i]));
}

bool run_batch(const request *asked, const input_list *inputs, batch_task *task,
               const void *context) {
    if (inputs->count == 0) return false;
    if (!inputs->is_batch) return task(asked, inputs, 0, context);

    batch run = {.asked = asked, .inputs = inputs, .task = task, .context = context};
    run.workers = allocate((size_t)inputs->count, sizeof *run.workers);
    processes = job_count(asked) < inputs->count ? job_count(asked) : inputs->count;
    if (processes > most_workers()) processes = most_workers();

    interrupts_hold();
    while (run.passed_on < inputs->count && !interrupted() && start_workers(&run)) {
        if (errors_go_to_terminal()) progress_show(run.ended, inputs->count, "files");
        listen_to_workers(&run);
        if (!interrupted()) pass_on_results(&run);
    }
    progress_hide();
    stop_workers(&run);
    interrupts_release();
    if (run.passed_on < inputs->count) return false;
    summarise(&run);
    return run.failed_count == 0 && inputs->complete;
}
