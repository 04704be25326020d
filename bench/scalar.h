/* The baseline: the animation runtime that a careful programmer writes in plain C. Float keys are
 * found by binary search and blended by nlerp; constant tracks are dropped; matrices are multiplied
 * as affine ones; root motion is a weighted sum of steps. It shares no code with gait. */
#ifndef BENCH_SCALAR_H
#define BENCH_SCALAR_H

#include "bench.h"

typedef struct scalar_track {
    float *times, *values;
    int count, joint;
    gait_property property;
    gait_interpolation interpolation;
} scalar_track;

typedef struct scalar_clip {
    gait_transform *still; /* the rest pose with the constant tracks applied */
    scalar_track *tracks;
    const double *motion_times;
    const gait_delta *motion_keys;
    double from, to;
    int joint_count, track_count, motion_count;
} scalar_clip;

typedef struct scalar_rig {
    int *order, *parents; /* the joints, parents first; and by joint, its parent */
    gait_transform *pose, *layer;
    int joint_count;
} scalar_rig;

static inline gait_quat scalar_multiply(gait_quat a, gait_quat b) {
    return (gait_quat){a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
                       a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
                       a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w,
                       a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}

scalar_rig scalar_rig_make(const gait_skeleton *skeleton);
void scalar_rig_free(scalar_rig *rig);

/* A copy of one of the cast's three; if `additive`, as differences from its first pose. */
scalar_clip scalar_clip_make(const bench_cast *cast, int clip, bool additive);
void scalar_clip_free(scalar_clip *clip);

void scalar_sample(const scalar_clip *clip, double time, gait_transform *pose);

/* Sets the rig's pose to a blend whose weights add up to 1. */
void scalar_blend(scalar_rig *rig, const scalar_clip *const *clips, const double *times,
                  const double *weights, int count);

/* Layers on the rig's pose. A mask has a weight for each joint. */
void scalar_over(scalar_rig *rig, const scalar_clip *clip, double time, float weight,
                 const float *mask);
void scalar_add(scalar_rig *rig, const scalar_clip *clip, double time, float weight);

void scalar_matrices(const scalar_rig *rig, gait_matrix *model);

/* Moves a looping clip's time on, and returns its step. */
gait_delta scalar_advance(const scalar_clip *clip, double *time, double dt);

gait_delta scalar_then(gait_delta first, gait_delta second);

/* Ends the program if a gap is more than so many character heights. On a user's file it only warns:
 * wide turns between keys are too much for the baseline. */
void scalar_require_near(const bench_cast *cast, double gap, double heights, const char *what);

/* The same for two poses, within what compiling and blending may change. */
void scalar_require_same(const bench_cast *cast, const gait_matrix *ours,
                         const gait_matrix *theirs);

#endif
