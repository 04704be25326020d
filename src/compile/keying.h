/* Key compression. It turns an animation's tracks into a clip's keys (pose/keys.h), using the
 * smallest grid and the fewest loose tracks that keep every joint within a tolerance of its source
 * position. The grid holds 16-bit keys at uniform frames. A loose track holds float keys at its own
 * times. */
#ifndef GT_COMPILE_KEYING_H
#define GT_COMPILE_KEYING_H

#include "pose/clip.h"
#include "scene/scene.h"

/* The animation to compress. */
typedef struct gt_keying_input {
    const gait_scene *scene;
    const gt_animation *animation;
    gt_quat ground; /* Rotates the top nodes into ground space. */
    const gait_pose *reference_pose;
    double reference_time;
} gt_keying_input;

/* A quaternion, or a vector with a zero fourth component. */
typedef struct gt_key_value {
    double v[4];
} gt_key_value;

/* How a channel is stored, cheapest first. A neutral channel is not stored at all. */
typedef enum gt_key_form {
    GT_FORM_NEUTRAL,
    GT_FORM_CONSTANT,
    GT_FORM_GRID,
    GT_FORM_LOOSE
} gt_key_form;

/* One property of one joint. Its values are in the form that keys store: rotated by `pre_rotation`,
 * and relative to `base`. */
typedef struct gt_key_channel {
    const gt_track *track; /* NULL if the value never changes. */
    int cursor;
    gait_property property;
    gt_quat pre_rotation;
    gt_key_value base;      /* For a rotation, identity unless the clip is additive. */
    gt_key_value first;     /* The value at the clip's start. */
    gt_key_value low, high; /* The bounds of a vector. */
    double spread;          /* The largest distance from `first`. */
    double lever;           /* The most that any joint moves per unit of error in this channel. */
    double max_error; /* The largest joint error that this channel caused in the last candidate. */
    gt_key_form form;
} gt_key_channel;

/* Uniformly spaced times: anchor + n * step, for every integer n. */
typedef struct gt_key_spacing {
    double anchor, step;
} gt_key_spacing;

/* The state of one clip's compression. */
typedef struct gt_keying {
    gait_clip *clip; /* Complete except for its keys and error. */
    double tolerance;
    gt_arena *scratch;
    gt_arena arena;           /* Holds the clip's keys. The caller frees it. */
    gt_key_channel *channels; /* GT_PROPERTIES channels for each joint, in rank order. */
    int channel_count;
    /* By rank: the local distance from the joint at which error is measured. */
    double *skin_radius;
    /* The times of all source keys, sorted, from the clip's start to its end. */
    const double *key_times;
    int key_time_count;
} gt_keying;

/* Sets the clip's keys and error. */
gait_status gt_keying_run(gt_keying *keying, const gt_keying_input *source, gait_error *error);

static inline gt_key_channel *gt_channel_at(const gt_keying *keying, int rank, int property) {
    return &keying->channels[rank * GT_PROPERTIES + property];
}

static inline int gt_parent_rank(const gait_skeleton *skeleton, int rank) {
    int parent = skeleton->links[rank].parent;
    return parent == GAIT_NONE ? GAIT_NONE : skeleton->joints[parent].rank;
}

/* Defined in channels.c. */

/* Creates the channels and attaches the source's tracks to them. */
gait_status gt_channels_make(gt_keying *keying, const gt_keying_input *source, gait_error *error);

/* Returns the value of one key of the channel's track. */
gt_key_value gt_channel_key(const gt_key_channel *channel, int key);

gt_key_value gt_channel_value(gt_key_channel *channel, double time);

/* Converts a stored value back to the joint's local value. */
gt_key_value gt_channel_local(const gt_key_channel *channel, gt_key_value value);

/* Returns the distance between two values. For rotations, it is the most that they move a point at
 * unit distance apart. */
double gt_channel_distance(const gt_key_channel *channel, gt_key_value a, gt_key_value b);

gt_key_value gt_transform_value(const gait_transform *transform, int property);

static inline gt_quat gt_value_quat(gt_key_value value) {
    return (gt_quat){value.v[0], value.v[1], value.v[2], value.v[3]};
}

static inline gt_vec gt_value_vec(gt_key_value value) {
    return (gt_vec){value.v[0], value.v[1], value.v[2]};
}

static inline gt_key_value gt_quat_value(gt_quat q) {
    return (gt_key_value){{q.x, q.y, q.z, q.w}};
}

static inline gt_key_value gt_vec_value(gt_vec v) {
    return (gt_key_value){{v.x, v.y, v.z, 0}};
}

/* The fractions of an interval at which interpolation error is sampled. The error of a parabola
 * peaks in the middle, and that of a linearly blended rotation about a fifth from either end. */
#define GT_ERROR_PROBES                                                                            \
    { 0.5, 0.2113, 0.7887 }

/* Sets each channel's bounds, lever and form, and each joint's skin radius. */
gait_status gt_keying_measure_channels(gt_keying *keying, gait_error *error);

/* Gives each channel the cheapest form that its range allows. */
void gt_keying_choose_forms(gt_keying *keying);

/* Defined in frames.c. */

/* Sets `key_times`. */
gait_status gt_keying_collect_times(gt_keying *keying, gait_error *error);

/* Finds the uniform spacing that most source keys lie on. */
gait_status gt_keying_source_spacing(const gt_keying *keying, gt_key_spacing *spacing,
                                     gait_error *error);

/* Returns the grid's frames: the clip's two ends and the spacing's times between them. The count is
 * capped at GT_MAX_KEYS + 1. */
gt_frames gt_frames_on(const gait_clip *clip, gt_key_spacing spacing);

double gt_frame_time(const gait_clip *clip, const gt_frames *frames, int frame);

/* Defined in encode.c. */

/* Returns the number of values in one frame of the grid. */
int gt_grid_stride(const gt_keying *keying);

/* Each fills its part of `keys`, allocating from `arena`. `allowance` is the joint error that one
 * loose track may cause. */
gait_status gt_grid_write(gt_keying *keying, gt_key_spacing spacing, gt_arena *arena,
                          gt_clip_keys *keys, gait_error *error);
gait_status gt_loose_write(gt_keying *keying, double allowance, gt_arena *arena, gt_clip_keys *keys,
                           gait_error *error);

#endif
