/* A distance curve gives, for each time of a clip, the distance that remains to a marker: positive
 * before the marker, zero on it and negative after it. It never increases. Distance matching looks
 * it up in reverse, to find the time that suits an actor which gameplay moves:
 *
 *     gait_curve_of_clip(stop, "stop", GAIT_BASIS_POSITION, NULL, &curve, &error);
 *     time = gait_curve_time(curve, distance_left);
 *
 * Distances are in the clips' units, or in radians. Getters return zero for a NULL curve. */
#ifndef GAIT_CURVE_H
#define GAIT_CURVE_H

#include "pack.h"

#ifdef __cplusplus
extern "C" {
#endif

/* One distance curve. */
typedef struct gait_curve gait_curve;

/* The quantity that a distance curve measures. */
typedef enum gait_basis {
    GAIT_BASIS_POSITION = 0, /* Path length along the ground. */
    GAIT_BASIS_ROTATION = 1, /* Yaw, accumulated in either direction. */
    GAIT_BASIS_HEIGHT = 2    /* Vertical distance, both up and down. */
} gait_basis;

/* Detects the time of a motion's first "start", last "stop", sharpest "plant" or highest "apex".
 * Starts and stops are measured in `basis`, so with GAIT_BASIS_ROTATION they are those of a turn.
 * `height` is the character's. Fails with GAIT_ERROR_NOT_FOUND, and the reason, if there is
 * none. */
GAIT_API gait_status gait_motion_find_marker(const gait_motion *motion, const char *name,
                                             gait_basis basis, double height, double *time,
                                             gait_error *error);

/* Finds the time of a clip's first marker with that name. If it has none, runs
 * gait_motion_find_marker on its root path. */
GAIT_API gait_status gait_clip_find_marker(const gait_clip *clip, const char *name,
                                           gait_basis basis, double *time, gait_error *error);

/* Creates the distance curve of a motion, such as gait_clip_path. `marker` is a time, and is
 * clamped to the keys. Capture noise adds no distance. A motion that does not travel gives a curve
 * of zeros. */
GAIT_API gait_status gait_curve_of_motion(const gait_motion *motion, double marker,
                                          gait_basis basis, const gait_allocator *allocator,
                                          gait_curve **curve, gait_error *error);

/* Creates the distance curve of a clip's root path, to the marker that gait_clip_find_marker finds.
 * If `marker` is NULL the marker is the first frame, which suits a loop. */
GAIT_API gait_status gait_curve_of_clip(const gait_clip *clip, const char *marker, gait_basis basis,
                                        const gait_allocator *allocator, gait_curve **curve,
                                        gait_error *error);

/* Creates a curve from a copy of the host's keys. Times must increase. Distances must never
 * increase (with `negate`, never decrease) and must reach zero. The marker is where they first
 * reach zero or, if they start there, where they leave it. */
GAIT_API gait_status gait_curve_create(const double *times, const double *distances, int count,
                                       gait_basis basis, bool negate,
                                       const gait_allocator *allocator, gait_curve **curve,
                                       gait_error *error);

/* Frees a curve that you created. Do not pass one that belongs to a pack. */
GAIT_API void gait_curve_destroy(gait_curve *curve);

/* Returns the quantity that the curve measures. */
GAIT_API gait_basis gait_curve_basis(const gait_curve *curve);

/* Returns the time of the marker. */
GAIT_API double gait_curve_marker(const gait_curve *curve);

/* Returns the number of keys, and points `times` and `distances` (either may be NULL) at them. */
GAIT_API int gait_curve_keys(const gait_curve *curve, const double **times,
                             const double **distances);

/* Returns the distance at a time, which is clamped to the keys. */
GAIT_API double gait_curve_distance(const gait_curve *curve, double time);

/* Returns the first time at which the curve has that distance, by binary search. Zero gives the
 * marker's time, and a distance beyond the curve gives its first or last time. */
GAIT_API double gait_curve_time(const gait_curve *curve, double distance);

/* For a looping clip: returns the time at which it has moved `travelled` further than at `time`, or
 * backwards if that is negative. Both times are unwrapped. A curve of zeros returns `time`. */
GAIT_API double gait_curve_advance(const gait_curve *curve, double time, double travelled);

/* Returns the start time from which playback at `rate` reaches the marker in `seconds`. The result
 * is clamped to the curve. */
GAIT_API double gait_curve_start_time(const gait_curve *curve, double seconds, double rate);

/* Returns a motion's velocity and yaw rate, per second and in the character's frame, averaged over
 * 1/30 s around a time. The ground speed is the length of (x, z). */
GAIT_API gait_delta gait_motion_velocity(const gait_motion *motion, double time);

/* Stores a copy of a curve with one of the pack's clips. The name must be new for that clip. */
GAIT_API gait_status gait_pack_add_curve(gait_pack *pack, const gait_clip *clip, const char *name,
                                         const gait_curve *curve, gait_error *error);

/* Finds a curve that the pack stores for a clip. The error lists the clip's curves. */
GAIT_API gait_status gait_pack_find_curve(const gait_pack *pack, const gait_clip *clip,
                                          const char *name, const gait_curve **curve,
                                          gait_error *error);

#ifdef __cplusplus
}
#endif

#endif
