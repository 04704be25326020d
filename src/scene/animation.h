/* An animation: its tracks, and what gait knows about it. All of it is owned. */
#ifndef GT_SCENE_ANIMATION_H
#define GT_SCENE_ANIMATION_H

#include "motion/footfall.h"
#include "scene/stored.h"
#include "scene/track.h"

typedef struct gt_marker {
    char *name;
    double time;
} gt_marker;

typedef struct gt_animation {
    char *name;
    gt_track *tracks; /* at most one for each property of a node */
    gt_marker *markers;
    int track_count, track_capacity, marker_count, marker_capacity;
    gt_stored_motion *stored; /* or NULL */
    gt_footfalls footfalls;   /* as gait_extract found them; none otherwise */
    gait_looping looping;
    int origin; /* the animation of the file that this one is, or came from; or GAIT_NONE */
} gt_animation;

/* Starts an animation with no tracks. */
gait_status gt_animation_init(const gait_allocator *allocator, gt_animation *animation,
                              const char *name, gait_error *error);

/* A whole copy, under another name. After a failure there is nothing to free. */
gait_status gt_animation_copy(const gait_allocator *allocator, const gt_animation *source,
                              const char *name, gt_animation *copy, gait_error *error);

void gt_animation_free(const gait_allocator *allocator, gt_animation *animation);

/* The track of a node's property, or NULL. It searches; to ask for many, use gt_poser. */
gt_track *gt_animation_track(const gt_animation *animation, int node, int property);

/* Moves a track to the animation's end, without looking for one to replace. After a failure the
 * track is freed. */
gait_status gt_animation_append(const gait_allocator *allocator, gt_animation *animation,
                                gt_track *track, gait_error *error);

/* The same, but a track that is there already is replaced, and passes on its origin. */
gait_status gt_animation_put(const gait_allocator *allocator, gt_animation *animation,
                             gt_track *track, gait_error *error);

/* Removes one of the animation's tracks, keeping the order of the others. */
void gt_animation_drop(const gait_allocator *allocator, gt_animation *animation, gt_track *track);

gait_status gt_animation_add_marker(const gait_allocator *allocator, gt_animation *animation,
                                    const char *name, double time, gait_error *error);

/* Replaces the footfalls with a copy of these. */
gait_status gt_animation_set_footfalls(const gait_allocator *allocator, gt_animation *animation,
                                       const gt_footfalls *footfalls, gait_error *error);

/* The earliest and the latest key of all tracks; zeros if there are none. */
void gt_animation_range(const gt_animation *animation, double *from, double *to);

/* Cuts every track to [from, to], and drops the markers outside. Times stay as they are. */
gait_status gt_animation_cut(const gait_allocator *allocator, gt_animation *animation, float from,
                             float to, gait_error *error);

#endif
