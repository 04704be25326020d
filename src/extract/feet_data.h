/* What the files behind feet.h share. A clip is cut into even steps, one between each two samples,
 * and all is in ground space. */
#ifndef GT_EXTRACT_FEET_DATA_H
#define GT_EXTRACT_FEET_DATA_H

#include "extract/feet.h"

enum {
    GT_SOLE_POINTS = 8, /* around the rim of a sole */
    GT_MAX_PADS = 128   /* a centipede's further legs would tell nothing new */
};

/* A rigid part of a foot that can touch the ground, such as a heel or a toe. */
typedef struct gt_pad {
    int node, foot;
    int point_count;
    gt_vec points[GT_SOLE_POINTS]; /* in the node's space: a sole's rim, or just the joint */
    bool has_sole;
} gt_pad;

/* What the lowest point of a pad does during one step. */
typedef struct gt_touch {
    gait_vec3 place, velocity;
    gait_vec3 spin;  /* the pad's, in radians a second */
    float clearance; /* above where the pad stands when it is down */
    float down;      /* from 0 to 1: how planted its rise and fall make it look */
    float slip;      /* its speed over the ground that the feet agree on */
} gt_touch;

/* What the body does during one step. */
typedef struct gt_stride {
    gt_vec hips;     /* where they are */
    double heading;  /* of the frame in which velocity is smooth, since the first sample */
    double pace;     /* how fast the feet move about the hips around now: the scale of speeds */
    gt_vec seen;     /* the velocity that the planted feet ask for, in the frame of `heading` */
    double support;  /* from 0 to 1: how far `seen` can be trusted; 0 in flight */
    gt_vec velocity; /* to add at the hips: `seen`, smoothed and carried through flight */
    double turn;     /* to add about the hips, in radians a second */
} gt_stride;

struct gt_feet {
    const gt_subject *subject;
    gt_pad *pads; /* those of one foot are neighbours */
    gt_contact *contacts;
    int pad_count, foot_count;
    int step_count;
    double step;        /* seconds */
    gt_touch *touches;  /* for each pad, all its steps */
    gt_stride *strides; /* for each step */
};

static inline gt_touch *gt_feet_touches(const gt_feet *feet, int pad) {
    return feet->touches + (size_t)pad * (size_t)feet->step_count;
}

static inline double gt_flat_length(gt_vec v) {
    return gt_hypot(v.x, v.z);
}

/* Sets the pads and the contacts. */
gait_status gt_feet_find(gt_feet *feet, gt_arena *arena, gt_arena *scratch, gait_error *error);

/* Sets each touch's place, velocity and spin, and each stride's hips, heading and pace. */
gait_status gt_feet_sample(gt_feet *feet, gt_arena *scratch, gait_error *error);

/* Sets each touch's clearance and `down`, for a body that rises as the strides say. */
gait_status gt_feet_weigh(gt_feet *feet, gt_arena *scratch, gait_error *error);

/* Sets the rest of the touches and strides: the movement that the planted feet agree on. */
gait_status gt_feet_fit(gt_feet *feet, gt_arena *scratch, gait_error *error);

/* For each step, whether the foot is planted. */
void gt_feet_stance(const gt_feet *feet, int foot, bool *planted);

#endif
