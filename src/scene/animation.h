/* One animation of a scene: its tracks, markers, footfalls and extracted motion. An animation owns
 * all the memory that it points to. */
#ifndef GT_SCENE_ANIMATION_H
#define GT_SCENE_ANIMATION_H

#include "motion/footfall.h"
#include "scene/stored.h"
#include "scene/track.h"

typedef struct gt_marker {
    char *name;
    double time;
    double length; /* In seconds; 0 for an instant. */
} gt_marker;

/* A curve that no channel of the source file holds. Its track is one float wide. */
typedef struct gt_named_curve {
    char *name;
    gt_track track;
} gt_named_curve;

typedef struct gt_animation {
    char *name;
    gt_track *tracks; /* At most one for each property of a node. */
    gt_marker *markers;
    int track_count, track_capacity, marker_count, marker_capacity;
    gt_named_curve *curves; /* Of two with one name, the later counts. */
    int curve_count, curve_capacity;
    gt_stored_motion *stored; /* The root motion that gait_extract took out, or NULL. */
    /* The footfalls that gait_extract found. Empty for other animations. */
    gt_footfalls footfalls;
    gait_looping looping;
    /* Retargeting brought this capture to the origin, but it still faces as its performer did. */
    bool is_moved_capture;
    /* The index of the source file's animation that this one derives from, or GAIT_NONE. */
    int origin;
} gt_animation;

/* Initialises an animation with no tracks. */
gait_status gt_animation_init(const gait_allocator *allocator, gt_animation *animation,
                              const char *name, gait_error *error);

/* Makes a deep copy with a new name. After a failure there is nothing to free. */
gait_status gt_animation_copy(const gait_allocator *allocator, const gt_animation *source,
                              const char *name, gt_animation *copy, gait_error *error);

void gt_animation_free(const gait_allocator *allocator, gt_animation *animation);

/* Returns the track of a node's property, or NULL. This is a linear search; for many lookups, use
 * gt_poser. */
gt_track *gt_animation_track(const gt_animation *animation, int node, int property);

/* Takes ownership of a track and appends it, without checking for one with the same target. After a
 * failure the track is freed. */
gait_status gt_animation_append(const gait_allocator *allocator, gt_animation *animation,
                                gt_track *track, gait_error *error);

/* Like gt_animation_append, but replaces an existing track with the same target and inherits its
 * `origin`. */
gait_status gt_animation_put(const gait_allocator *allocator, gt_animation *animation,
                             gt_track *track, gait_error *error);

/* Removes one of the animation's tracks, keeping the order of the others. */
void gt_animation_drop(const gait_allocator *allocator, gt_animation *animation, gt_track *track);

/* Appends a marker with no length. */
gait_status gt_animation_add_marker(const gait_allocator *allocator, gt_animation *animation,
                                    const char *name, double time, gait_error *error);

/* Appends a copy of a name and of a track that is one float wide. */
gait_status gt_animation_add_curve(const gait_allocator *allocator, gt_animation *animation,
                                   const char *name, const gt_track *track, gait_error *error);

/* Appends copies of another animation's markers and named curves: all that it carries for gameplay,
 * whatever the skeleton. */
gait_status gt_animation_copy_annotations(const gait_allocator *allocator,
                                          const gt_animation *source, gt_animation *copy,
                                          gait_error *error);

/* Replaces the footfalls with a copy of these. */
gait_status gt_animation_set_footfalls(const gait_allocator *allocator, gt_animation *animation,
                                       const gt_footfalls *footfalls, gait_error *error);

/* Gives the times of the earliest and latest keys of all tracks. Without tracks it uses the named
 * curves, and without those it gives zeros. */
void gt_animation_range(const gt_animation *animation, double *from, double *to);

/* Trims every track, curve and marker to [from, to], and removes the markers outside it. Times are
 * not shifted. */
gait_status gt_animation_cut(const gait_allocator *allocator, gt_animation *animation, float from,
                             float to, gait_error *error);

/* Shifts keys, curves, markers, footfalls and the stored motion in time, so that `start` becomes 0.
 */
void gt_animation_restart(gt_animation *animation, double start);

/* Appends a track that has one constant value from `from` to `to`. */
gait_status gt_animation_add_constant_track(const gait_allocator *allocator,
                                            gt_animation *animation, int node,
                                            gait_property property, const double *value,
                                            double from, double to, gait_error *error);

/* Moves all tracks out of `from` into an animation, replacing any that have the same targets. */
gait_status gt_animation_take_tracks(const gait_allocator *allocator, gt_animation *animation,
                                     gt_animation *from, gait_error *error);

#endif
