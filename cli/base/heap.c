/* Left alone, glibc asks for memory a page at a time and gives it back after every clip, and a
 * quarter of a run goes on page faults. */
#include "base/heap.h"

#include <stdint.h>
#include <stdlib.h>

#ifdef __GLIBC__
#include <malloc.h>
#include <sys/mman.h>

enum {
    HUGE_PAGE = 2 << 20, /* bytes */
    RESERVE = 30 << 20   /* bytes: more than a character takes, and under glibc's 32 MB ceiling */
};

void prepare_heap(void) {
    mallopt(M_MMAP_THRESHOLD, RESERVE + HUGE_PAGE / 2);
    mallopt(M_TRIM_THRESHOLD, 2 * RESERVE);
    /* Freed, the block stays in the heap, and costs nothing until it is touched. */
    char *block = malloc(RESERVE);
    if (!block) return;
    size_t to_page = HUGE_PAGE - (uintptr_t)block % HUGE_PAGE;
    madvise(block + to_page, RESERVE - HUGE_PAGE, MADV_HUGEPAGE);
    free(block);
}
#else
void prepare_heap(void) {}
#endif
