/* Whether to believe the travel that the feet show, and how far. */
#include "extract/feet_data.h"

static const double DOWN = 0.3;   /* a pad that looks more planted than this is down */
static const double AFLOAT = 0.2; /* heights: feet that stay further from the floor swim or fly */
static const double LONG_FLIGHT = 0.45; /* seconds: longer than any run's */
static const double DRIFTING = 0.5;     /* heights a second: slower than any leap */

/* Travel of less than DISTANT heights is a shuffle, as in a hit or a swing of a sword, if its
 * likely error is this share of it: what planted feet still slide, and a drift on all the way. A
 * steady gait gets the benefit of the doubt. */
static const double SHUFFLE = 0.4;
static const double STEADY_SHUFFLE = 0.85;
static const double DRIFT = 0.1;
static const double DISTANT = 1;

/* How wrong the distance may be, as a share, where it is covered in flight; in a long one; and with
 * a turn that is itself an estimate. */
static const double FLIGHT_ERROR = 0.08;
static const double LONG_FLIGHT_ERROR = 0.3;
static const double TURN_ERROR = 0.06;
static const double HALF_SURE = 0.35; /* the error at which confidence is a half */
static const double DOUBTFUL = 0.7;   /* a lower confidence is explained */

static const double SURE = 0.9; /* steps this clear are believed at any height */

/* Travel goes one way if its end is this fraction of its path from its start. */
static const double ONE_WAY = 0.85;
/* A hop has at least this mean support from its feet, on a scale from 0 to 1. */
static const double HOP_SUPPORT = 0.2;
/* Travel is mostly flown at this fraction of its path, and a mere guess below this confidence. */
static const double MOSTLY = 0.7;
static const double GUESS = 0.42;

/* Distances, summed over the clip. */
typedef struct tally {
    double path, extent, net; /* the way's length; to its farthest point; to its end */
    double stepped, slid;     /* with a pad down: the body's, and the stillest such pad's */
    double flown, flown_long; /* with none */
    double drifted;           /* the part of the long flights that is slow */
} tally;

/* The speed of the stillest pad that is down, or INFINITY. */
static double slide_at(const gt_feet *feet, int step, gt_vec velocity) {
    double least = INFINITY;
    for (int pad = 0; pad < feet->pad_count; pad++) {
        const gt_touch *touch = &gt_feet_touches(feet, pad)[step];
        if (touch->down < DOWN) continue;
        gt_vec asks = gt_touch_asks(feet, pad, step);
        bool swings = gt_vec_dot(asks, velocity) < -gt_vec_dot(velocity, velocity) / 2;
        if (!swings) least = gt_min(least, gt_vec_distance(asks, velocity));
    }
    return least;
}

static tally take_tally(const gt_feet *feet, const gt_vec *velocities, const gt_keys *motion) {
    tally t = {0};
    double flight = 0, seconds = 0;
    for (int i = 0; i < feet->step_count; i++) {
        double way = gt_vec_length(velocities[i]) * feet->step;
        double slide = slide_at(feet, i, velocities[i]);
        bool flies = slide == INFINITY;
        t.path += way;
        t.net = gt_vec_length(gt_delta_offset(motion->keys[i + 1]));
        t.extent = gt_max(t.extent, t.net);
        t.slid += flies ? 0 : slide * feet->step;
        *(flies ? &flight : &t.stepped) += way;
        seconds += flies * feet->step;
        if (flies && i + 1 < feet->step_count) continue;
        *(seconds > LONG_FLIGHT ? &t.flown_long : &t.flown) += flight;
        if (seconds > LONG_FLIGHT && flight < DRIFTING * feet->subject->height * seconds)
            t.drifted += flight;
        flight = seconds = 0;
    }
    return t;
}

static void explain(const gt_feet *feet, const tally *t, gt_feet_travel *travel) {
    double path = gt_max(t->path, feet->subject->options.min_travel * feet->subject->height);
    double sliding = t->slid > 0 ? t->slid / gt_max(t->stepped, t->slid) : 0;
    double flying =
        path > 0 ? (FLIGHT_ERROR * t->flown + LONG_FLIGHT_ERROR * t->flown_long) / path : 0;
    travel->confidence = gt_bell((sliding + flying + feet->turns * TURN_ERROR) / HALF_SURE);
    if (travel->confidence >= DOUBTFUL) return;
    if (sliding > flying)
        gt_append(travel->doubt, GT_REASON_SIZE,
                  "the travel is doubtful, as the feet that are down still slide at %.0f%% of the "
                  "body's speed",
                  100 * sliding);
    else
        gt_append(travel->doubt, GT_REASON_SIZE,
                  "the travel is a guess, as no foot is down for %.0f%% of the way",
                  100 * (t->flown + t->flown_long) / path);
}

static double mean_support(const gt_feet *feet) {
    double sum = 0;
    for (int i = 0; i < feet->step_count; i++)
        sum += feet->strides[i].support;
    return sum / feet->step_count;
}

static bool is_afloat(const gt_feet *feet) {
    for (int i = 0; i < feet->step_count; i++) {
        double lowest = INFINITY;
        for (int pad = 0; pad < feet->pad_count; pad++)
            lowest = gt_min(lowest, gt_feet_touches(feet, pad)[i].place.y);
        if (fabs(lowest - feet->floor) < AFLOAT * feet->subject->height) return false;
    }
    return isfinite(feet->floor) && !feet->climbs;
}

/* Whether travel that is short is also too uncertain to be more than a shuffle. */
static bool shuffles(const gt_feet *feet, const tally *t) {
    /* A crawl halts between pulls. It differs from a lunge in that all four limbs step by turns. */
    bool is_gait = gt_feet_are_steady(feet) ||
                   (feet->subject->loops && feet->foot_count >= 4 && t->net > ONE_WAY * t->path &&
                    gt_feet_all_step(feet) && !gt_feet_move_together(feet));
    return t->slid + DRIFT * t->path > (is_gait ? STEADY_SHUFFLE : SHUFFLE) * t->net;
}

/* Why the travel is none, or NULL. */
static const char *objection(const gt_feet *feet, const gt_feet_question *question, const tally *t,
                             double confidence) {
    const gt_subject *subject = feet->subject;
    if (confidence < SURE && is_afloat(feet)) return "the feet never stand on the floor";
    if (feet->foot_count == 1 && t->flown + t->flown_long == 0) return "its one foot never lifts";
    if (t->net < question->least_travel) return "the feet add no travel to that";
    bool distant = t->extent > DISTANT * gt_max(subject->height, subject->body.size / 2);
    if (!distant && question->changes_posture) return "the feet take no steps";
    if (!feet->turns && !distant && (shuffles(feet, t) || !gt_is_travel(subject, t->net)))
        return "the feet only shuffle";
    /* Feet that dangle and sway look like a run's for a moment. */
    bool brushes = (!distant || feet->foot_count == 1) && !gt_is_travel(subject, t->stepped);
    if (!feet->turns && (brushes || t->drifted > t->path / 2))
        return "the feet hardly touch the ground";
    /* A leap or a hop has a firm stance. Legs that swing under a flying or falling body have none.
     */
    bool may_be_dive = !subject->loops && !question->changes_posture;
    bool flies =
        (confidence < GUESS && (!distant || (t->flown_long > MOSTLY * t->path && !may_be_dive))) ||
        (feet->foot_count > 1 && gt_feet_move_together(feet) && !(may_be_dive && distant));
    if (flies && confidence < DOUBTFUL && mean_support(feet) < HOP_SUPPORT)
        return "the feet swing and never stand";
    if (question->root_spins && !question->root_turns && !gt_feet_are_steady(feet))
        return "the feet only follow a spin";
    /* A root that turns may be falling or spinning. */
    bool asked = subject->options.source == GAIT_SOURCE_CONTACTS;
    bool is_clear = confidence >= DOUBTFUL && (distant || gt_feet_are_steady(feet));
    if (question->root_turns && !asked && !is_clear && (!distant || question->changes_posture))
        return "the feet take no clear steps";
    return NULL;
}

void gt_feet_assess(const gt_feet *feet, const gt_feet_question *question, const gt_vec *velocities,
                    gt_feet_travel *travel) {
    tally t = take_tally(feet, velocities, &travel->motion);
    explain(feet, &t, travel);
    const char *objected = objection(feet, question, &t, travel->confidence);
    if (objected && feet->subject->options.source == GAIT_SOURCE_AUTO) {
        *travel = (gt_feet_travel){.confidence = 1 - travel->confidence / 2};
        gt_append(travel->reason, GT_REASON_SIZE, "%s", objected);
        return;
    }
    gait_delta end = travel->motion.keys[travel->motion.count - 1];
    gt_append(travel->reason, GT_REASON_SIZE, "the planted feet carry it %.2f heights",
              t.path / feet->subject->height);
    if (feet->climbs)
        gt_append(travel->reason, GT_REASON_SIZE, ", %.2f of them %s",
                  fabs(end.y) / feet->subject->height, end.y > 0 ? "up" : "down");
    if (feet->turns)
        gt_append(travel->reason, GT_REASON_SIZE, " and %s it %.0f degrees",
                  feet->is_steered ? "its bent spine turns" : "turn", fabs(end.yaw) / GT_DEGREE);
    if (feet->hides_turn)
        gt_append(travel->doubt, GT_REASON_SIZE, "%sno foot lies flat long enough to show a turn",
                  *travel->doubt ? "; " : "");
    if (!objected) return;
    travel->confidence /= 2;
    *travel->doubt = 0;
    gt_append(travel->doubt, GT_REASON_SIZE, "the travel is doubtful, as %s", objected);
}
