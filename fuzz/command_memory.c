/* The command's allocator, with a way to empty it between inputs. */
#include "base/memory.c" /* NOLINT(bugprone-suspicious-include): its list of blocks is private */
#include "support.h"

void fuzz_free_command_memory(void) {
    while (latest) {
        block *previous = latest->previous;
        free(latest);
        latest = previous;
    }
}
