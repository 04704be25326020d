/* A motion is a clip's root motion curve M(t), of translation and yaw. M(t) * pose(t) turns the
 * in-place pose back into the travelling performance. A motion needs no skeleton, so a server or a
 * host with its own poses can use it alone.
 *
 *     actor = gait_delta_then(actor, gait_motion_delta(motion, time, time + dt));
 *
 * A clip that does not travel has no motion (NULL), which is not the same as a zero delta. */
#ifndef GAIT_MOTION_H
#define GAIT_MOTION_H

#include "math.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The keys of one root motion curve. */
typedef struct gait_motion gait_motion;

/* What playback does at the ends of a clip. */
typedef enum gait_wrap {
    GAIT_WRAP_LOOP = 0,     /* Starts another lap from where the last one ended. */
    GAIT_WRAP_ONCE = 1,     /* Stops, and holds the last frame. */
    GAIT_WRAP_PING_PONG = 2 /* Reverses, so the character retraces its steps. */
} gait_wrap;

/* Creates a motion from a copy of `count` keys (at least one), which are interpolated linearly.
 * Times must increase, and yaws must be unwrapped. To extract the keys from a clip, see
 * extract.h. */
GAIT_API gait_status gait_motion_create(const double *times, const gait_delta *keys, int count,
                                        const gait_allocator *allocator, gait_motion **motion,
                                        gait_error *error);

/* Frees a motion that you own. Do not pass one that belongs to a clip or an analysis. */
GAIT_API void gait_motion_destroy(gait_motion *motion);

/* Returns the time of the first key. */
GAIT_API double gait_motion_from(const gait_motion *motion);

/* Returns the time of the last key. */
GAIT_API double gait_motion_to(const gait_motion *motion);

/* Returns the number of keys, and points `times` and `keys` (either may be NULL) at them. */
GAIT_API int gait_motion_keys(const gait_motion *motion, const double **times,
                              const gait_delta **keys);

/* Returns M(time), the offset and yaw reached by then. The time is clamped to the keys. */
GAIT_API gait_delta gait_motion_at(const gait_motion *motion, double time);

/* Returns the delta between two times, forwards or backwards. Times are unwrapped: outside the keys
 * the motion loops, and any number of laps costs the same. To play once, clamp the times. A NULL
 * motion, or a time that is not finite, gives a zero delta. */
GAIT_API gait_delta gait_motion_delta(const gait_motion *motion, double from, double to);

#ifdef __cplusplus
}
#endif

#endif
