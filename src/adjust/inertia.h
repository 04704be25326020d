/* Inertialization: after a jump only the new animation plays, and its difference from the old dies
 * away. The root's velocity is part of the simulation; the pose (pose_inertia.h) follows it. */
#ifndef GT_ADJUST_INERTIA_H
#define GT_ADJUST_INERTIA_H

#include "pose/mix.h"

/* The shortest step, in seconds, that rounding leaves a velocity in. */
#define GT_MEASURABLE 5e-8

/* Starts as zeros, and holds no pointers. Times are on the caller's clock, which never goes back.
 */
typedef struct gt_inertia {
    double began;      /* the last jump */
    float seconds;     /* that its difference lasts */
    float asked;       /* the same for a jump that the next step begins with */
    float velocity[4]; /* at the end of the last step, as a twist per second */
    float offset[4];   /* the old velocity less the new, at the jump */
    bool is_asked;
    bool has_velocity;
    bool lacks_offset; /* no time has passed since the jump, so the new velocity is not known */
    uint8_t unused[5]; /* keeps the state free of padding */
} gt_inertia;

/* What is left of a difference, a share of the way through: it leaves 1 and reaches 0 level. */
static inline double gt_inertia_curve(double share) {
    return (1 - share) * (1 - share) * (1 + 2 * share);
}

/* Says that the next step begins with a jump. */
static inline void gt_inertia_start(gt_inertia *inertia, double seconds) {
    inertia->asked = (float)seconds;
    inertia->is_asked = true;
}

/* The seconds for which steps from `now` on will be changed. */
static inline double gt_inertia_left(const gt_inertia *inertia, double now) {
    return inertia->is_asked ? inertia->asked : inertia->began + inertia->seconds - now;
}

/* A mix, and when it was played. */
typedef struct gt_played {
    const gait_mix *mix;
    gt_step *spare;      /* room for as many steps */
    double seconds, now; /* that its steps span, and the clock at their end */
} gt_played;

/* A mix's root motion, smoothed. Every step must pass through here, even one that takes no time. */
gait_delta gt_inertia_root(gt_inertia *inertia, const gt_played *played, bool reverse);

#endif
