/* Runs code that may crash, hang or eat memory in a child process, and brings back its bytes. */
#ifndef GT_IO_ISOLATE_H
#define GT_IO_ISOLATE_H

#include "io/files.h"

typedef struct gt_isolated {
    const char *name; /* of what runs, for errors */
    /* Runs in the child, where its arena is never freed and all else that it changes is lost. */
    gait_status (*run)(const void *context, gt_arena *arena, gt_bytes *result, gait_error *error);
    const void *context;
    unsigned milliseconds; /* of processor time, so that a busy machine refuses nothing */
    uint64_t bytes;        /* of memory that it may add; enforced on Linux */
} gt_isolated;

/* The result lies in the arena, followed by a zero. */
gait_status gt_isolate(const gt_isolated *job, gt_arena *arena, gt_bytes *result,
                       gait_error *error);

#endif
