/* What the files behind feet.h share. A clip is cut into even steps, one between each two samples,
 * and all is in ground space. */
#ifndef GT_EXTRACT_FEET_DATA_H
#define GT_EXTRACT_FEET_DATA_H

#include "extract/feet.h"
#include "extract/shape.h"
#include "extract/smoother.h"

enum {
    GT_SOLE_POINTS = 8, /* around the rim of a sole */
    GT_MAX_PADS = 128   /* a centipede's further legs would tell nothing new */
};

#define GT_USUAL_GRAVITY 6.0 /* heights a second squared: for our size, at natural speed */
#define GT_FIT_SPAN 0.04     /* seconds over which the finished fit is smooth */

typedef enum gt_pad_kind {
    GT_PAD_JOINT, /* a joint of a rig with no mesh, which stands for the sole below it */
    GT_PAD_SOLE,  /* the underside of a bone's mesh */
    GT_PAD_PIVOT  /* a joint of a foot that has a sole */
} gt_pad_kind;

/* A rigid part of a foot that can touch the ground, such as a heel or a toe. */
typedef struct gt_pad {
    int node, foot;
    int point_count;
    gt_vec points[GT_SOLE_POINTS]; /* in the node's space: a sole's rim, or just the joint */
    gt_pad_kind kind;
    double bob;   /* its usual vertical speed while it is low: none, if it was keyed flat */
    double depth; /* from a joint, when it is down, to the ground that it speaks for */
} gt_pad;

/* What the lowest point of a pad does during one step. */
typedef struct gt_touch {
    gait_vec3 place, velocity;
    gait_vec3 spin;  /* the pad's, in radians a second */
    float clearance; /* above where the pad stands when it is down */
    float down;      /* from 0 to 1: how planted its rise and fall make it look */
    float slip;      /* its speed over the ground that the feet agree on */
    float say;       /* from 0 to 1: `down`, less the more it slips */
} gt_touch;

/* What the body does during one step. */
typedef struct gt_stride {
    gt_vec hips;       /* where they are */
    gait_vec3 carried; /* their velocity */
    gt_sincos heading; /* of the frame in which velocity is smooth, since the first sample */
    double pace;       /* how fast the feet move about the hips around now: the scale of speeds */
    bool frozen;       /* nothing moves, as in a frame that an exporter repeated */
    double support;    /* from 0 to 1: how firmly planted feet carry the body; 0 in flight */
    gt_vec velocity;   /* to add at the hips */
    double turn;       /* to add about the hips, in radians a second */
} gt_stride;

struct gt_feet {
    const gt_subject *subject;
    gt_pad *pads; /* those of one foot are neighbours */
    gt_contact *contacts;
    int pad_count, foot_count;
    double floor; /* where the rest pose's soles stand on the scene's floor; else INFINITY */
    int step_count;
    double step;          /* seconds */
    gt_touch *touches;    /* for each pad, all its steps */
    gt_stride *strides;   /* for each step */
    gt_smoother smoother; /* working room, with a value for each step */
    double gravity;       /* set where the fit turns */
    double mean_hips_yaw; /* How far the hips are turned from the standing pose, on average. */
    bool is_steered;      /* The turn comes from the bend of the spine, and not from the feet. */
    bool hides_turn;      /* the last fit of a turn had next to nothing to go by */
    bool turns, climbs;   /* what the fit may add, besides travel along the ground */
};

static inline gt_touch *gt_feet_touches(const gt_feet *feet, int pad) {
    return feet->touches + (size_t)pad * (size_t)feet->step_count;
}

static inline double gt_feet_time(const gt_feet *feet, int sample) {
    const gt_subject *subject = feet->subject;
    return sample < feet->step_count ? subject->from + sample * feet->step : subject->to;
}

static inline double gt_flat_length(gt_vec v) {
    return gt_hypot(v.x, v.z);
}

/* 1 at 0, a half at 1, and falling slowly. */
static inline double gt_bell(double x) {
    return 1 / (1 + x * x);
}

/* From ground space to the frame of a stride's heading. */
static inline gt_vec gt_stride_own(const gt_stride *stride, gt_vec v) {
    return gt_vec_turn(v, (gt_sincos){-stride->heading.sin, stride->heading.cos});
}

/* The velocity that a turn about the origin gives a point. */
static inline gt_vec gt_swirl(double turn, gt_vec place) {
    return (gt_vec){turn * place.z, 0, -turn * place.x};
}

/* Where a pad is along the ground, from the hips. */
static inline gt_vec gt_touch_reach(const gt_touch *touch, const gt_stride *stride) {
    return (gt_vec){touch->place.x - stride->hips.x, 0, touch->place.z - stride->hips.z};
}

/* When a foot rolls, its joints creep forward, but all of it that is level with the ground stands
 * still. So a joint speaks for the point that far below it. */
static inline gt_vec gt_touch_velocity(const gt_touch *touch, double depth) {
    return (gt_vec){touch->velocity.x + touch->spin.z * depth, touch->velocity.y,
                    touch->velocity.z - touch->spin.x * depth};
}

/* The velocity of the hips that would hold a pad still, given the stride's turn. */
static inline gt_vec gt_touch_asks(const gt_feet *feet, int pad, int step) {
    const gt_touch *touch = &gt_feet_touches(feet, pad)[step];
    const gt_stride *stride = &feet->strides[step];
    gt_vec own = gt_vec_add(gt_touch_velocity(touch, feet->pads[pad].depth),
                            gt_swirl(stride->turn, gt_touch_reach(touch, stride)));
    return (gt_vec){-own.x, feet->climbs ? -own.y : 0, -own.z};
}

/* The stages, in their order. Each takes its working room from `scratch`. */

/* Sets the pads, the contacts and the floor. */
gait_status gt_feet_find(gt_feet *feet, gt_poser *poser, gt_arena *arena, gt_arena *scratch,
                         gait_error *error);

/* Cuts the clip into steps. Sets each touch's place, velocity and spin, and each stride's hips,
 * heading, pace and `frozen`. */
gait_status gt_feet_sample(gt_feet *feet, gt_poser *poser, gt_arena *arena, gt_arena *scratch,
                           gait_error *error);

/* Sets each touch's clearance and `down` and each pad's depth, for a body that rises as the strides
 * say. */
gait_status gt_feet_weigh(gt_feet *feet, gt_arena *scratch, gait_error *error);

/* Sets `down` with no regard for height, as a first guess on stairs. */
void gt_feet_weigh_by_ease(gt_feet *feet);

/* Sets the rest of the touches and strides: the movement that the planted feet agree on. */
void gt_feet_fit(gt_feet *feet);

/* Fits a turn and a climb, and keeps each that the feet bear out or the options ask for. */
gait_status gt_feet_choose_model(gt_feet *feet, const gt_feet_question *question, gt_arena *scratch,
                                 gait_error *error);

/* Turns a straight fit into a turning one, if the body is long and steps into the bend of its
 * spine. */
void gt_feet_steer_by_spine(gt_feet *feet);

/* How many feet leave the ground at some time. */
int gt_feet_lifting(const gt_feet *feet);

/* Whether most of the feet do, and at least two. */
bool gt_feet_all_step(const gt_feet *feet);

/* Whether all feet move in unison, as in a hop or a flap, and not by turns. */
bool gt_feet_move_together(const gt_feet *feet);

/* Whether planted feet twist evenly, as keyed ones do and captured ones never. */
bool gt_feet_are_keyed(const gt_feet *feet);

/* Leaves in the smoother how the hips lean over the planted pads: their offset along the ground
 * over their height, smoothed over `span` seconds. */
void gt_feet_lean(gt_feet *feet, double span);

/* The gravity under which the fitted body moves as it does. A clip that was sped up has more, as
 * has a small body. */
double gt_feet_gravity(gt_feet *feet);

/* One round of the fit, for the strides' turn. */
void gt_feet_fit_turn(gt_feet *feet);

/* Writes, for each step, the velocity that follows the feet as closely as `smoothing` asks.
 * Along the ground it keeps to `line`, which has length 1, unless that is zero. */
gait_status gt_feet_follow(gt_feet *feet, gt_vec line, gt_arena *scratch, gt_vec *velocities,
                           gait_error *error);

/* Fills in the confidence, the reason and the doubt, and drops a motion that no steps explain. */
void gt_feet_assess(const gt_feet *feet, const gt_feet_question *question, const gt_vec *velocities,
                    gt_feet_travel *travel);

/* Whether the fit keeps going from start to end, as a gait does and a lunge or a stop does not. */
bool gt_feet_are_steady(const gt_feet *feet);

/* How far pads are from their mean place under the hips: about a third of a stance's length. */
double gt_feet_spread(const gt_feet *feet);

/* The turn that the twist of flat, planted feet amounts to, whether or not the fit takes one. */
double gt_feet_twist(const gt_feet *feet);

#endif
