/* Turning an animation's tracks into a clip's keys (pose/keys.h): the smallest grid, and the fewest
 * loose tracks, that keep every joint within a tolerance of where the source puts it. */
#ifndef GT_COMPILE_KEYING_H
#define GT_COMPILE_KEYING_H

#include "pose/clip.h"
#include "scene/scene.h"

typedef struct gt_source {
    const gait_scene *scene;
    const gt_animation *animation;
    gt_quat ground; /* turns the top nodes */
    const gait_pose *reference_pose;
    double reference_time;
} gt_source;

/* A rotation, or a vector and a zero. */
typedef struct gt_value {
    double v[4];
} gt_value;

/* How a channel is kept, from the cheapest. */
typedef enum gt_form { GT_NEUTRAL, GT_CONSTANT, GT_ON_GRID, GT_LOOSE } gt_form;

/* One property of one joint. Its values are as keys hold them: turned by `turn`, less `base`. */
typedef struct gt_channel {
    const gt_track *track; /* NULL if it never changes */
    int cursor;
    gait_property property;
    gt_quat turn;
    gt_value base;      /* a rotation's is divided out, and is the identity unless additive */
    gt_value first;     /* its value at the clip's start */
    gt_value low, high; /* a vector's bounds */
    double spread;      /* the farthest that it gets from `first` */
    double lever;       /* the most that a joint moves for each unit that this is off */
    double miss;        /* the most that the last keys moved a joint through this channel alone */
    gt_form form;
} gt_channel;

/* Even times: the anchor, and every step before and after it. */
typedef struct gt_beat {
    double anchor, step;
} gt_beat;

typedef struct gt_keying {
    gait_clip *clip; /* has all but its keys and error */
    double tolerance;
    gt_arena *scratch;
    gt_arena arena;       /* holds the clip's keys; the caller frees it */
    gt_channel *channels; /* GT_PROPERTIES for each rank */
    int channel_count;
    double *flesh;       /* by rank: how far from the joint, in its own space, error is measured */
    const double *kinks; /* rising, from the clip's start to its end: the times of source keys */
    int kink_count;
} gt_keying;

/* Sets the clip's keys and error. */
gait_status gt_keying_run(gt_keying *keying, const gt_source *source, gait_error *error);

static inline gt_channel *gt_channel_at(const gt_keying *keying, int rank, int property) {
    return &keying->channels[rank * GT_PROPERTIES + property];
}

static inline int gt_parent_rank(const gait_skeleton *skeleton, int rank) {
    int parent = skeleton->links[rank].parent;
    return parent == GAIT_NONE ? GAIT_NONE : skeleton->joints[parent].rank;
}

/* channel.c */

gait_status gt_channels_make(gt_keying *keying, const gt_source *source, gait_error *error);

/* The value of a key of the channel's track. */
gt_value gt_channel_key(const gt_channel *channel, int key);

gt_value gt_channel_value(gt_channel *channel, double time);

/* From a value as keys hold it back to the joint's own. */
gt_value gt_channel_local(const gt_channel *channel, gt_value value);

/* How far apart two values are: for rotations, as far as they can put a point at distance 1. */
double gt_channel_distance(const gt_channel *channel, gt_value a, gt_value b);

gt_value gt_transform_value(const gait_transform *transform, int property);

static inline gt_quat gt_value_quat(gt_value value) {
    return (gt_quat){value.v[0], value.v[1], value.v[2], value.v[3]};
}

static inline gt_vec gt_value_vec(gt_value value) {
    return (gt_vec){value.v[0], value.v[1], value.v[2]};
}

static inline gt_value gt_quat_value(gt_quat q) {
    return (gt_value){{q.x, q.y, q.z, q.w}};
}

static inline gt_value gt_vec_value(gt_vec v) {
    return (gt_value){{v.x, v.y, v.z, 0}};
}

/* Shares of a span at which a line is compared with the curve: a parabola is farthest off in the
 * middle, and a rotation that is blended straight a fifth of the way from either end. */
#define GT_PROBES                                                                                  \
    { 0.5, 0.2113, 0.7887 }

/* survey.c: sets the channels' bounds, levers and forms, and the flesh. */
gait_status gt_keying_survey(gt_keying *keying, gait_error *error);

/* Gives each channel the cheapest form that its range allows. */
void gt_keying_choose_forms(gt_keying *keying);

/* frames.c */

/* Sets the kinks. */
gait_status gt_keying_find_kinks(gt_keying *keying, gait_error *error);

/* The beat that most source keys lie on. */
gait_status gt_keying_natural_beat(const gt_keying *keying, gt_beat *beat, gait_error *error);

/* The clip's ends, and the beat's times between them; no more than GT_MAX_KEYS + 1. */
gt_frames gt_frames_on(const gait_clip *clip, gt_beat beat);

double gt_frame_time(const gait_clip *clip, const gt_frames *frames, int frame);

/* The values in one frame of the grid. */
int gt_grid_stride(const gt_keying *keying);

/* Each sets its part of `keys`, from `arena`. A loose track may move a joint by `allowance`. */
gait_status gt_grid_write(gt_keying *keying, gt_beat beat, gt_arena *arena, gt_clip_keys *keys,
                          gait_error *error);
gait_status gt_loose_write(gt_keying *keying, double allowance, gt_arena *arena, gt_clip_keys *keys,
                           gait_error *error);

/* measure.c: plays `trial`, and sets its error and each channel's miss. It stops early at an error
 * above `enough`. */
gait_status gt_keying_measure(gt_keying *keying, gait_clip *trial, double enough, gt_arena *arena,
                              gait_error *error);

#endif
