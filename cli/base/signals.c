#include "base/signals.h"

#include "base/report.h"
#include "text/escape.h"

#include <signal.h>
#include <string.h>
#include <unistd.h>

static const int interrupts[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGALRM};

static struct sigaction before_hold[COUNT_OF(interrupts)], before_guard[COUNT_OF(faults)];
static volatile sig_atomic_t noted;
static const char *volatile crash_message, *volatile hang_message;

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

static void give_up(int number) {
    const char *message = number == SIGALRM ? hang_message : crash_message;
    ssize_t written = write(STDERR_FILENO, message, strlen(message));
    (void)written;
    _exit(EXIT_BAD_INPUT);
}

void guard_begin(const char *path, unsigned seconds) {
    /* A stack of its own lets the handler run after endless recursion. */
    static char spare_stack[1 << 16];
    sigaltstack(&(stack_t){.ss_sp = spare_stack, .ss_size = sizeof spare_stack}, NULL);

    path = for_terminal(path);
    crash_message = format("gait: %s: the reader crashed on this file; export it again\n", path);
    hang_message = format("gait: %s: not read after %u s; --timeout allows more\n", path, seconds);
    const struct sigaction action = {.sa_handler = give_up, .sa_flags = SA_ONSTACK};
    for (int i = 0; i < COUNT_OF(faults); i++)
        sigaction(faults[i], &action, &before_guard[i]);
    alarm(seconds);
}

void guard_end(void) {
    alarm(0);
    for (int i = 0; i < COUNT_OF(faults); i++)
        sigaction(faults[i], &before_guard[i], NULL);
}
