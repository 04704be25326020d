/* A motion is the curve M(t) of translation and yaw that carries a clip's in-place pose:
 * M(t) * pose(t) is the travelling performance. It needs no skeleton, so a server or a host with
 * poses of its own can use it alone.
 *
 *     actor = gait_delta_then(actor, gait_motion_delta(motion, time, time + dt));
 *
 * A clip that goes nowhere has no motion (NULL), which is not the same as a zero delta. */
#ifndef GAIT_MOTION_H
#define GAIT_MOTION_H

#include "math.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct gait_motion gait_motion;

/* What time does at the ends of a clip. */
typedef enum gait_wrap {
    GAIT_WRAP_LOOP = 0,     /* starts another lap from where the last one ended */
    GAIT_WRAP_ONCE = 1,     /* holds */
    GAIT_WRAP_PING_PONG = 2 /* turns back, and the character retraces its steps */
} gait_wrap;

/* Makes a motion from a copy of `count` keys (at least one), which it interpolates linearly. Times
 * must rise, and yaws be unwrapped. To find the keys from a clip, see extract.h. */
GAIT_API gait_status gait_motion_create(const double *times, const gait_delta *keys, int count,
                                        const gait_allocator *allocator, gait_motion **motion,
                                        gait_error *error);

/* Frees a motion that was made for you; not a clip's or an analysis's. */
GAIT_API void gait_motion_destroy(gait_motion *motion);

/* The time of the first key. */
GAIT_API double gait_motion_from(const gait_motion *motion);

/* The time of the last key. */
GAIT_API double gait_motion_to(const gait_motion *motion);

/* Returns the number of keys, and points `times` and `keys` (either may be NULL) at them. */
GAIT_API int gait_motion_keys(const gait_motion *motion, const double **times,
                              const gait_delta **keys);

/* M(time): the offset and turn reached. Before the first key and after the last, it holds. */
GAIT_API gait_delta gait_motion_at(const gait_motion *motion, double time);

/* The step from one time to another, forwards or back. Times are unwrapped: outside the keys the
 * motion goes on lap after lap, and any number of laps costs the same. To play once, clamp the
 * times. A NULL motion, or a time that is not finite, gives a zero delta. */
GAIT_API gait_delta gait_motion_delta(const gait_motion *motion, double from, double to);

#ifdef __cplusplus
}
#endif

#endif
