/* The command in WebAssembly, where it has one thread and Node.js looks after interrupts
 * (bindings/js/src/command). */
#include "platform/platform.h"
#include "text.h"

#include "command_glue.h"

#include <string.h>
#include <unistd.h>

#define IMPORTED(name) __attribute__((import_module("process"), import_name(#name)))

IMPORTED(setHolding) void host_set_holding(bool holds);
IMPORTED(isInterrupted) bool host_is_interrupted(void);
IMPORTED(isWindows) bool host_is_windows(void);

/* The page holds this module, so it cannot be a part of it. The host passes it in. */
const char *viewer_page[2];
const char viewer_lacks[] = "";

int command_main(int count, char **words); /* The build gives main this name. */

int gait_js_main(const char *const *words, int count, const char *page) {
    viewer_page[0] = page;
    char **terminated = allocate((size_t)count + 1, sizeof *terminated);
    return command_main(count, memcpy(terminated, words, (size_t)count * sizeof *words));
}

void prepare_process(void) {
    /* Each write is a call into Node.js. */
    static char buffer[1 << 16];
    setvbuf(stdout, buffer, _IOFBF, sizeof buffer);
}

bool separates_folders(char letter) {
    return letter == '/' || (letter == '\\' && host_is_windows());
}

bool errors_go_to_terminal(void) {
    return isatty(STDERR_FILENO);
}

int core_count(void) {
    return 1;
}

void interrupts_hold(void) {
    host_set_holding(true);
}

bool interrupted(void) {
    return host_is_interrupted();
}

void interrupts_release(void) {
    host_set_holding(false);
}

void parallel_for(int count, int threads, void (*job)(int index, void *context), void *context) {
    (void)threads;
    for (int index = 0; index < count; index++)
        job(index, context);
}
