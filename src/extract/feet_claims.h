/* What each pad that is down asks of the body, as the follower needs it. */
#ifndef GT_EXTRACT_FEET_CLAIMS_H
#define GT_EXTRACT_FEET_CLAIMS_H

#include "extract/feet_data.h"

typedef struct gt_claim {
    gait_vec3 asks; /* the velocity that would hold it still */
    float worth;    /* from 0 to 1: what a unit of its slide costs */
    float handicap; /* a speed: added to its slide when the stillest pad is chosen */
    bool firm;      /* it is a joint, and surely down */
} gt_claim;

/* Velocities are in the frame of each stride's heading, or with a line in ground space. */
typedef struct gt_claims {
    const gt_feet *feet;
    gt_vec line; /* that the body keeps to, or zero */
    gt_claim *claims;
    int *starts;    /* of each step's claims, and after them the end of the last */
    gt_vec *fitted; /* each step's velocity in the smooth fit */
} gt_claims;

gait_status gt_claims_gather(const gt_feet *feet, gt_vec line, gt_arena *arena, gt_claims *claims,
                             gait_error *error);

/* Gathers them again, with less regard for what the smooth fit says. */
void gt_claims_relax(gt_claims *claims);

/* The share of their slide that planted feet keep under these velocities. */
double gt_claims_skating(const gt_claims *claims, const gt_vec *velocities);

static inline bool gt_claims_straight(const gt_claims *claims) {
    return claims->line.x != 0 || claims->line.z != 0;
}

/* The nearest velocity that the body may have. */
static inline gt_vec gt_claims_allow(const gt_claims *claims, gt_vec v) {
    if (!gt_claims_straight(claims)) return v;
    double along = gt_vec_dot(v, claims->line);
    return (gt_vec){claims->line.x * along, v.y, claims->line.z * along};
}

#endif
