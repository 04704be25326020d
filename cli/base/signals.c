#include "base/signals.h"

#include "base/memory.h"

#include <signal.h>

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
