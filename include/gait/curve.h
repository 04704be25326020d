/* A distance curve says, for each time of a clip, how far the character still has to go to a
 * marker: positive before it, zero on it, negative after. It never rises. Read backwards, it gives
 * the time that suits an actor which gameplay moves:
 *
 *     gait_curve_of_clip(stop, "stop", GAIT_BASIS_POSITION, NULL, &curve, &error);
 *     time = gait_curve_time(curve, distance_left);
 *
 * Distances are in the clips' units, or radians. Getters give zero for a NULL curve. */
#ifndef GAIT_CURVE_H
#define GAIT_CURVE_H

#include "pack.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct gait_curve gait_curve;

/* What a distance adds up. */
typedef enum gait_basis {
    GAIT_BASIS_POSITION = 0, /* the way along the ground */
    GAIT_BASIS_ROTATION = 1, /* turning, to either side */
    GAIT_BASIS_HEIGHT = 2    /* rising and falling */
} gait_basis;

/* Finds when a motion's first "start", last "stop", sharpest "plant" or highest "apex" happens. A
 * start and a stop are those of the basis, so with rotation they are a turn's. `height` is the
 * character's. Fails with GAIT_ERROR_NOT_FOUND, and the reason, if there is none. */
GAIT_API gait_status gait_motion_find_marker(const gait_motion *motion, const char *name,
                                             gait_basis basis, double height, double *time,
                                             gait_error *error);

/* The time of a clip's first marker of that name; lacking one, what gait_motion_find_marker finds
 * in its path. */
GAIT_API gait_status gait_clip_find_marker(const gait_clip *clip, const char *name,
                                           gait_basis basis, double *time, gait_error *error);

/* Measures a motion, such as gait_clip_path, from a marker at a time that is clamped to its keys.
 * The jitter of a capture adds no distance. A motion that goes nowhere gives a curve of zeros. */
GAIT_API gait_status gait_curve_of_motion(const gait_motion *motion, double marker,
                                          gait_basis basis, const gait_allocator *allocator,
                                          gait_curve **curve, gait_error *error);

/* Measures a clip's path from what gait_clip_find_marker finds; from its first frame if `marker` is
 * NULL, which suits a loop. */
GAIT_API gait_status gait_curve_of_clip(const gait_clip *clip, const char *marker, gait_basis basis,
                                        const gait_allocator *allocator, gait_curve **curve,
                                        gait_error *error);

/* Makes a curve from a copy of the host's keys. Times must rise. Distances must never rise, or with
 * `negate` never fall, and must reach zero: the marker is where they first do, or, if they start
 * there, where they leave it. */
GAIT_API gait_status gait_curve_create(const double *times, const double *distances, int count,
                                       gait_basis basis, bool negate,
                                       const gait_allocator *allocator, gait_curve **curve,
                                       gait_error *error);

/* Not for the curves of a pack. */
GAIT_API void gait_curve_destroy(gait_curve *curve);

/* What its distances add up. */
GAIT_API gait_basis gait_curve_basis(const gait_curve *curve);

/* The time of the marker. */
GAIT_API double gait_curve_marker(const gait_curve *curve);

/* Returns the number of keys, and points `times` and `distances` (either may be NULL) at them. */
GAIT_API int gait_curve_keys(const gait_curve *curve, const double **times,
                             const double **distances);

/* The distance at a time. Before the first key and after the last, it holds. */
GAIT_API double gait_curve_distance(const gait_curve *curve, double time);

/* The first time at which the curve is at a distance, by a binary search. Zero gives the marker,
 * and a distance beyond the curve gives its first or last time. */
GAIT_API double gait_curve_time(const gait_curve *curve, double distance);

/* For a loop: the time at which it has gone `travelled` further than at `time`, or back if that is
 * negative. Both times are unwrapped. A curve that goes nowhere gives `time`. */
GAIT_API double gait_curve_advance(const gait_curve *curve, double time, double travelled);

/* The time to start from, so that playing at `rate` reaches the marker in `seconds`. It is clamped
 * to the curve. */
GAIT_API double gait_curve_start_time(const gait_curve *curve, double seconds, double rate);

/* The speed, velocity and turn-rate curves: how far a motion goes and turns in a second, in the
 * character's frame, averaged over the thirtieth of a second around a time. The speed over the
 * ground is the length of x and z. */
GAIT_API gait_delta gait_motion_velocity(const gait_motion *motion, double time);

/* Stores a copy of a curve with a clip of the pack, under a name that is new for that clip. */
GAIT_API gait_status gait_pack_add_curve(gait_pack *pack, const gait_clip *clip, const char *name,
                                         const gait_curve *curve, gait_error *error);

/* Finds a curve that a pack holds for a clip. A failure lists the clip's curves. */
GAIT_API gait_status gait_pack_find_curve(const gait_pack *pack, const gait_clip *clip,
                                          const char *name, const gait_curve **curve,
                                          gait_error *error);

#ifdef __cplusplus
}
#endif

#endif
