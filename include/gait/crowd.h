/* Many characters at once, on any threads. Describe the frame once, and give each job a range of it
 * and a worker that no other job is using:
 *
 *     gait_crowd_init(&crowd, sizeof crowd);
 *     crowd.characters = characters, crowd.count = count, crowd.matrices = matrices, crowd.dt = dt;
 *     gait_crowd_update(&crowd, first, end, workers[thread], &error);
 *
 * The results depend neither on how the crowd is cut into ranges, nor on the workers. A level of
 * detail saves on poses alone: every character ticks every frame, so root motion stays exact. */
#ifndef GAIT_CROWD_H
#define GAIT_CROWD_H

#include "character.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Scratch memory for one thread. Nothing in it carries over from one call to the next. */
typedef struct gait_worker gait_worker;

/* Each array has an item for each character. All but `characters` may be NULL. */
typedef struct gait_crowd {
    size_t size;
    gait_character *const *characters; /* of one skeleton and any graphs; none may be there twice */
    /* For each character in turn, a matrix for each joint of the skeleton, or of `skin`. Align them
     * to 64 bytes for speed. Without them the characters only tick, as on a server. */
    gait_matrix *matrices;
    size_t stride;               /* the bytes from one matrix to the next; the size of one */
    const gait_physics *physics; /* each is called on the thread that updates its character */
    const gait_ground *ground;   /* just one, which all threads call */
    const int *detail;           /* how many joints to animate: see gait_pose_set_detail */
    /* A character is posed when `frame` plus its index is a multiple of its interval, which spreads
     * the work evenly, and never if that is 0. In other frames its matrices stay as they are. */
    const int *intervals;
    uint64_t frame; /* add 1 each frame */
    double dt;
    int count;
    int skin; /* whose skinning matrices to write; GAIT_NONE, the default, for those of the joints
               */
    gait_detail others;
    /* Nonzero: the matrices lead to the host's world, and not to the character's space. A character
     * that is not posed then seems to stand still, so with intervals apply gait_mover_matrix
     * yourself. */
    int in_world;
} gait_crowd;

/* A crowd of no characters, with the defaults. */
GAIT_API void gait_crowd_init(gait_crowd *crowd, size_t size);

/* Makes a worker for characters of a skeleton, which must outlast it. */
GAIT_API gait_status gait_worker_create(const gait_skeleton *skeleton,
                                        const gait_allocator *allocator, gait_worker **worker,
                                        gait_error *error);

/* Frees a worker. */
GAIT_API void gait_worker_destroy(gait_worker *worker);

/* Ticks and poses the characters from `first` up to but not including `end`. Calls whose ranges do
 * not overlap may run at the same time. Without matrices, `worker` may be NULL. Bad arguments
 * change nothing. If physics gives an offset that is not finite, that character is not moved, all
 * else is done, and the error names the first such. */
GAIT_API gait_status gait_crowd_update(const gait_crowd *crowd, int first, int end,
                                       gait_worker *worker, gait_error *error);

#ifdef __cplusplus
}
#endif

#endif
