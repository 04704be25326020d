/* The last stage of solving for travel, which refines the smooth fit so that planted feet stand
 * exactly still. Each planted contact point is a candidate for the body's velocity in its step. */
#ifndef GT_FEET_FOLLOW_H
#define GT_FEET_FOLLOW_H

#include "feet/solver.h"

/* The clearance at which a point's weight is halved, in character heights. */
#define GT_CANDIDATE_CLEARANCE 0.016
/* A step with less support than this is in flight. */
#define GT_FLIGHT_SUPPORT 0.5

typedef struct gt_velocity_candidate {
    gait_vec3 implied; /* The body velocity that would hold the point still. */
    float weight;      /* The cost of each unit of its residual, from 0 to 1. */
    float penalty;   /* A speed that is added to its residual when the best candidate is chosen. */
    bool is_certain; /* The point is a joint, and is clearly on the ground. */
} gt_velocity_candidate;

/* The candidates of every step. Velocities are in each step's heading frame, or in ground space
 * if there is a `line`. */
typedef struct gt_candidate_set {
    const gt_feet *feet;
    gt_vec line; /* The unit direction that the body must travel along, or zero. */
    gt_velocity_candidate *candidates;
    int *starts;        /* The index of each step's first candidate, followed by the total count. */
    gt_vec *fitted;     /* Each step's velocity in the smooth fit. */
    double least_speed; /* If above 0, no candidate implies a lower speed along the line. */
} gt_candidate_set;

static inline bool gt_candidates_are_straight(const gt_candidate_set *candidates) {
    return candidates->line.x != 0 || candidates->line.z != 0;
}

/* Projects a velocity onto the line that the body must travel along, if there is one. */
static inline gt_vec gt_candidates_project(const gt_candidate_set *candidates, gt_vec v) {
    if (!gt_candidates_are_straight(candidates)) return v;
    double along = gt_vec_dot(v, candidates->line);
    return (gt_vec){candidates->line.x * along, v.y, candidates->line.z * along};
}

/* The Viterbi search chooses which candidates a straight clip follows, where several disagree. */

/* Evenly spaced speeds along the line of travel, and the cost of each in each step. */
typedef struct gt_speed_lattice {
    const gt_candidate_set *candidates;
    double slowest, spacing;
    float *costs;        /* For each step, all speeds. */
    unsigned char *from; /* For each step and speed, the best speed to come from. */
} gt_speed_lattice;

/* The candidates must have a line of travel. */
gait_status gt_speed_lattice_init(gt_speed_lattice *lattice, const gt_candidate_set *candidates,
                                  gt_arena *arena, gait_error *error);

/* Writes the velocities, among the lattice's speeds, that minimize the residual plus
 * `smoothness` times their total variation. */
void gt_speed_lattice_search(const gt_speed_lattice *lattice, double smoothness,
                             gt_vec *velocities);

/* Corrects the velocities of the steps in flight, from those of the contacts around them. */
void gt_feet_fill_flights(gt_feet *feet, gt_vec *velocities);

#endif
