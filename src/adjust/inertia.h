/* Inertialization of root motion. After a jump to another animation, only the new one plays, and
 * its difference from the old one decays. The root's velocity is part of the simulation, and the
 * pose (pose_inertia.h) follows its timing. */
#ifndef GT_ADJUST_INERTIA_H
#define GT_ADJUST_INERTIA_H

#include "pose/mix.h"

/* The shortest step, in seconds, over which a velocity survives rounding. */
#define GT_MIN_MEASURABLE_SECONDS 5e-8

/* The state starts as zeros, and holds no pointers. Times are on the caller's clock, which never
 * goes back. */
typedef struct gt_inertia {
    double began;      /* The time of the last jump. */
    float seconds;     /* How long its offset takes to decay. */
    float requested;   /* The same, for a jump that was requested for the start of the next step. */
    float velocity[4]; /* The velocity at the end of the last step, as a twist per second. */
    float offset[4];   /* The old velocity less the new one, at the jump. */
    bool is_requested;
    bool has_velocity;
    /* No time has passed since the jump, so the new velocity is not known yet. */
    bool lacks_offset;
    uint8_t unused[5]; /* Keeps the state free of padding. */
} gt_inertia;

/* The part of an offset that is left after a fraction of its time: a smoothstep from 1 down to
 * 0. */
static inline double gt_inertia_curve(double fraction) {
    return (1 - fraction) * (1 - fraction) * (1 + 2 * fraction);
}

/* Requests that the next step begin with a jump, whose offset decays over `seconds`. */
static inline void gt_inertia_start(gt_inertia *inertia, double seconds) {
    inertia->requested = (float)seconds;
    inertia->is_requested = true;
}

/* For how many seconds from `now` inertialization will still change the steps. */
static inline double gt_inertia_left(const gt_inertia *inertia, double now) {
    return inertia->is_requested ? inertia->requested : inertia->began + inertia->seconds - now;
}

/* A mix, and when it was played. */
typedef struct gt_played_mix {
    const gait_mix *mix;
    gt_step *spare;      /* Working memory for as many steps as the mix has. */
    double seconds, now; /* The time that its steps span, and the clock at their end. */
} gt_played_mix;

/* Returns a mix's inertialized root motion. Every step must pass through here, even one that
 * takes no time. */
gait_delta gt_inertia_root(gt_inertia *inertia, const gt_played_mix *played, bool reverse);

#endif
