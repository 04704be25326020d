/* Keeps the character's feet where the performer's are planted.
 *
 * Legs of other proportions slide and sink if they only copy angles. A first pass over the clip
 * measures by how much. Corrections for each foot and for the height of the hips are then solved
 * over the whole clip at once, so they are smooth, and anticipate each footfall. */
#ifndef GT_RETARGET_FOOTING_H
#define GT_RETARGET_FOOTING_H

#include "retarget/frame.h"
#include "retarget/smooth.h"

/* One leg in one frame. All is in the character's world and units. */
typedef struct gt_foot_sample {
    gt_vec source_ankle, source_ball;
    gt_vec hip, ankle; /* The character's, before any correction. */
    gt_vec ball;       /* From the character's ankle to its ball. */
    double sole;       /* The height above the floor that the character's sole should have. */
    double clearance;  /* The least height of the ankle that keeps the sole out of the floor. */
    double heel;       /* From 0 to 1: how much the foot stands on its heel, and not its ball. */
    double planted;    /* From 0 to 1: how firmly the performer's foot is planted. */
    gt_vec goal;       /* Where the character's ankle should be. */
    double rise;       /* Once posed: how far above that the rest of the body holds it. */
} gt_foot_sample;

/* How the body gives way to the floor in one frame. */
typedef struct gt_evasion {
    double floor;    /* The height that it is kept above. */
    double lift;     /* Of the hips. */
    gt_vec hands[2]; /* The vector part of each wrist's added rotation. */
} gt_evasion;

typedef struct gt_footing {
    const float *times;
    int count, leg_count;
    gt_foot_sample *samples; /* For each leg, every frame. */
    double *lifts[2];        /* By frame: how far the hind and the front hips are raised. */
    gt_vec *sways; /* By frame: how far the body moves along the ground, towards its feet. */
    gt_vec hinges[GT_MAX_ANATOMY_LEGS];
    gt_evasion *evasions; /* By frame. Posing finds them, unless they are smoothed already. */
    bool has_smooth_evasions;

    gt_smooth_term *terms; /* By frame: the curve that is being fitted. */
    bool loops;
    double loop_yaw; /* How far the clip turns from its start to its end. */
} gt_footing;

static inline gt_foot_sample *gt_footing_leg(const gt_footing *footing, int leg) {
    return footing->samples + (size_t)leg * (size_t)footing->count;
}

/* How much a foot carries the body: it is planted, and its leg's angles put it under its hip. */
static inline double gt_foot_support(const gt_foot_sample *foot) {
    return foot->planted * gt_ramp(gt_vec_unit(gt_vec_sub(foot->hip, foot->ankle)).y, 0.4, 0.7);
}

/* Plans a clip with frames at the footing's times, and sets the frame's `shift`. If the legs need
 * no correction, `leg_count` is zero. */
gait_status gt_footing_plan(gt_footing *footing, gt_retarget_frame *frame,
                            const gt_animation *source, gt_arena *arena, gait_error *error);

/* Sets the weights of a frame's term, so that the fit does not depend on the frame rate. `fade` is
 * its time constant in seconds. */
void gt_footing_weigh(const gt_footing *footing, int index, double weight, double fade);

/* Fits `terms`. In a loop the curve ends as it starts. */
void gt_footing_fit(const gt_footing *footing);

/* How much farther than the performer's foot the character's moves on the ground from the frame
 * before `sample`, if its ankle moves by `ankle_step`. */
gt_vec gt_footing_slip(const gt_retarget_frame *frame, int leg, const gt_foot_sample *sample,
                       gt_vec ankle_step);

/* The stages that apply the plan (posing.c). */

/* Poses the frame with that index completely, but leaves the arms where they point. */
void gt_footing_pose(const gt_footing *footing, gt_retarget_frame *frame, int index);

/* Then keeps the arms above the floor. */
void gt_footing_clear_arms(const gt_footing *footing, gt_retarget_frame *frame, int index);

/* Once all frames are posed, smooths their evasions. Returns whether there were any, and so the
 * frames must be posed again. */
bool gt_footing_smooth_evasions(gt_footing *footing);

/* The stages that read the performer's contacts (contacts.c). */

/* Finds the height of the floor that the performer walks on. `sole` holds heights above zero. */
gait_status gt_find_floor(const gt_footing *footing, const gt_pairing *pairing, gt_arena *arena,
                          double *floor, gait_error *error);

/* Sets `planted` and refines `heel`, both for the step from the frame before, in clips that travel
 * and in those that do not. */
gait_status gt_find_contacts(const gt_footing *footing, double leg_length, gt_arena *arena,
                             gait_error *error);

#endif
