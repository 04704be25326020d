/* A crash, a hang or a memory overrun in the child process becomes an error for its caller. */
#include "io/isolate.h"
#include "support/check.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { LARGE = 1 << 20 }; /* bytes: more than a pipe holds */

static gait_status misbehave(const void *context, gt_arena *arena, gt_bytes *result,
                             gait_error *error) {
    if (strcmp(context, "crash") == 0) abort();
    if (strcmp(context, "refuse") == 0) return GT_FAIL(error, GAIT_ERROR_UNSUPPORTED, "no thanks");
    /* Not malloc, which ends the process under a sanitizer. */
    size_t wanted = strcmp(context, "eat") == 0 ? 128 * LARGE : LARGE;
    if (mmap(NULL, wanted, PROT_READ, MAP_PRIVATE, open("/dev/zero", O_RDONLY), 0) == MAP_FAILED)
        return GT_NO_MEMORY(error);
    for (volatile bool spin = strcmp(context, "hang") == 0; spin;) {
    }
    *result = (gt_bytes){gt_arena_alloc(arena, LARGE, 1), LARGE};
    if (!result->data) return GT_NO_MEMORY(error);
    result->data[LARGE - 1] = 7;
    return GAIT_OK;
}

static gait_status run(const char *how) {
    gt_isolated job = {"the reader", misbehave, how, 100, (uint64_t)64 * LARGE};
    gt_arena arena = gt_arena_make(NULL);
    gt_bytes result;
    gait_status status = gt_isolate(&job, &arena, &result, &failure);
    if (status == GAIT_OK) assert_true(result.size == LARGE && result.data[LARGE - 1] == 7);
    gt_arena_free(&arena);
    return status;
}

TEST(brings_back_a_result_or_an_error) {
    assert_ok(run("work"));
    assert_fails(run("refuse"), GAIT_ERROR_UNSUPPORTED, "no thanks");
}

TEST(outlives_a_crash_a_hang_and_greed) {
    assert_fails(run("crash"), GAIT_ERROR_DATA, "the reader crashed");
    assert_fails(run("hang"), GAIT_ERROR_LIMIT, "within the limit of 100 ms");
#ifdef __linux__
    assert_fails(run("eat"), GAIT_ERROR_MEMORY, "out of memory");
#endif
}

RUN(CASE(brings_back_a_result_or_an_error), CASE(outlives_a_crash_a_hang_and_greed))
