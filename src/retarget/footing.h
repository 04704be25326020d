/* Keeps the character's feet where the performer's are planted.
 *
 * Legs of other proportions slide and sink if they only copy angles. A first pass over the clip
 * measures by how much. Corrections for each foot and for the height of the hips are then solved
 * over the whole clip at once, so they are smooth, and anticipate each footfall. */
#ifndef GT_RETARGET_FOOTING_H
#define GT_RETARGET_FOOTING_H

#include "retarget/frame.h"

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

typedef struct gt_footing {
    const float *times;
    int count, leg_count;
    gt_foot_sample *samples; /* For each leg, every frame. */
    double *lifts[2];        /* By frame: how far the hind and the front hips are raised. */
    gt_vec *sways; /* By frame: how far the body moves along the ground, towards its feet. */
    gt_vec hinges[GT_MAX_ANATOMY_LEGS];
} gt_footing;

static inline gt_foot_sample *gt_footing_leg(const gt_footing *footing, int leg) {
    return footing->samples + (size_t)leg * (size_t)footing->count;
}

/* Plans a clip with frames at the footing's times, and sets the frame's `shift`. If the legs need
 * no correction, `leg_count` is zero. */
gait_status gt_footing_plan(gt_footing *footing, gt_retarget_frame *frame,
                            const gt_animation *source, gt_arena *arena, gait_error *error);

/* Poses the frame with that index completely. Returns the height that its arms are still to be kept
 * above. */
double gt_footing_pose(const gt_footing *footing, gt_retarget_frame *frame, int index);

/* How much farther than the performer's foot the character's moves on the ground from the frame
 * before `sample`, if its ankle moves by `ankle_step`. */
gt_vec gt_footing_slip(const gt_retarget_frame *frame, int leg, const gt_foot_sample *sample,
                       gt_vec ankle_step);

/* The stages that read the performer's contacts (contacts.c). */

/* Finds the height of the floor that the performer walks on. `sole` holds heights above zero. */
gait_status gt_find_floor(const gt_footing *footing, const gt_pairing *pairing, gt_arena *arena,
                          double *floor, gait_error *error);

/* Sets `planted`, in clips that travel and in those that do not. */
gait_status gt_find_contacts(const gt_footing *footing, double leg_length, gt_arena *arena,
                             gait_error *error);

#endif
