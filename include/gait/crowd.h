/* Updates many characters at once, on any threads. Describe the frame once, then give each job a
 * range of characters and a worker that no other job is using:
 *
 *     gait_crowd_init(&crowd, sizeof crowd);
 *     crowd.characters = characters;
 *     crowd.count = count;
 *     crowd.matrices = matrices;
 *     crowd.dt = dt;
 *     gait_crowd_update(&crowd, first, end, workers[thread], &error);
 *
 * The results do not depend on the ranges or the workers. Levels of detail save only on poses:
 * every character ticks every frame, so root motion remains exact. */
#ifndef GAIT_CROWD_H
#define GAIT_CROWD_H

#include "character.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Scratch memory for one thread. Nothing in it carries over from one call to the next. */
typedef struct gait_worker gait_worker;

/* One frame of a crowd. Each array has one item per character. */
typedef struct gait_crowd {
    size_t size; /* Set by the init function. */
    /* The characters, which have one skeleton but any graphs. None may appear twice. Required. */
    gait_character *const *characters;
    /* Receives, for each character in turn, a matrix for each joint of the skeleton or of `skin`.
     * Align it to 64 bytes for speed. Default: NULL, so characters only tick, as on a server. */
    gait_matrix *matrices;
    /* The bytes from one matrix to the next. Default: sizeof(gait_matrix). */
    size_t stride;
    /* Each character's physics, called on the thread that updates it. Default: NULL. */
    const gait_physics *physics;
    /* A single ground query, which all threads call. Default: NULL. */
    const gait_ground *ground;
    /* How many joints of each character to animate: see gait_pose_set_detail. Default: NULL,
     * all. */
    const int *detail;
    /* How often each character is posed, in frames; 0 is never. It is posed when `frame` plus its
     * index is a multiple of the interval, which spreads the work evenly. In other frames its
     * matrices are not written. Default: NULL, every frame. */
    const int *intervals;
    /* The frame number, for `intervals`. Add 1 each frame. Default: 0. */
    uint64_t frame;
    /* The time step, in seconds. Default: 0. */
    double dt;
    /* The number of characters. Default: 0. */
    int count;
    /* The skin whose skinning matrices to write. Default: GAIT_NONE, which writes joint
     * matrices. */
    int skin;
    /* What happens to the joints that `detail` leaves out. Default: GAIT_DETAIL_REST. */
    gait_detail others;
    /* If nonzero, matrices are in the host's world instead of model space. A character that is not
     * posed then appears to stand still, so with `intervals` apply gait_mover_matrix yourself.
     * Default: 0. */
    int in_world;
    /* Receives the same matrices as `matrices` would, as 3x4 ones. Set only one of the two.
     * Default: NULL. */
    gait_matrix_3x4 *matrices_3x4;
    /* The bytes from one of those to the next. Default: sizeof(gait_matrix_3x4). */
    size_t stride_3x4;
} gait_crowd;

/* Sets the defaults: an empty crowd. */
GAIT_API void gait_crowd_init(gait_crowd *crowd, size_t size);

/* Creates a worker for characters of a skeleton, which must outlive it. */
GAIT_API gait_status gait_worker_create(const gait_skeleton *skeleton,
                                        const gait_allocator *allocator, gait_worker **worker,
                                        gait_error *error);

/* Frees a worker. */
GAIT_API void gait_worker_destroy(gait_worker *worker);

/* Ticks and poses the characters in [first, end). Calls whose ranges do not overlap may run
 * concurrently. Without matrices, `worker` may be NULL. Invalid arguments change nothing. If
 * physics returns an offset that is not finite, that character is not moved, everything else is
 * done, and the error names the first such character. */
GAIT_API gait_status gait_crowd_update(const gait_crowd *crowd, int first, int end,
                                       gait_worker *worker, gait_error *error);

#ifdef __cplusplus
}
#endif

#endif
