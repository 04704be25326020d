/* Detects where a motion starts, stops, plants or peaks. Each marker is first located roughly, over
 * windows long enough to ignore noise, and then snapped to the key where the root gets furthest. */
#include "motion/distance.h"

#include <string.h>

/* The seconds between samples of the motion, and the window over which speed is measured. */
static const double MARKER_SAMPLE_STEP = 1.0 / 120;
static const double MARKER_SPEED_WINDOW = 0.1;
enum { MAX_MARKER_SAMPLES = 1 << 20 }; /* Over two hours. Longer motions are sampled less often. */

/* Lengths are in character heights. For yaw, pi radians take the role of the height. */
static const double MARKER_MIN_TRAVEL = 0.1;  /* Hips sway less than this over planted feet. */
static const double MARKER_STILL_SPEED = 0.1; /* Per second. Settling hips are slower. */

/* Fractions of the top speed: the bounds on MARKER_STILL_SPEED; the speed that still counts as
 * standing at a clip's end, since clips are trimmed tightly; and the speed that is certainly
 * moving. */
static const double MIN_STILL_FRACTION = 0.05;
static const double MAX_STILL_FRACTION = 0.15;
static const double END_STILL_FRACTION = 0.25;
static const double MOVING_FRACTION = 0.4;

/* The shortest stand within a clip, in seconds. A plant passes through zero speed more quickly. */
static const double SHORTEST_STAND = 0.25;

/* A plant is detected by comparing the incoming and outgoing chords at each time. */
typedef struct path_bend_rule {
    double span;      /* The duration of each chord, in seconds. */
    double min_chord; /* The least length of each chord. */
    double angle;     /* The least angle between them. */
    double peak;      /* The least ratio of the yaw rate there to the path's lowest. */
} path_bend_rule;

/* A sharp cut, which walking round a bend does not reach, and a corner that is rounded over a
 * stride or two. By this measure, captured right angles give 46 to 68 degrees and veers up to 34. A
 * circle has a constant yaw rate, and so has no corner. */
static const path_bend_rule SHARP_CUT = {0.5, 0.05, 80 * GT_DEGREE, 0};
static const path_bend_rule ROUNDED_CORNER = {0.75, 0.25, 42 * GT_DEGREE, 2};

/* An apex is at least APEX_RISE above the clip's lower end, and APEX_SPAN seconds before and after
 * it the root is at least APEX_DROP lower. In free fall it is 0.17 lower; on stairs it lingers. */
static const double APEX_RISE = 0.06;
static const double APEX_SPAN = 0.25;
static const double APEX_DROP = 0.03;

typedef struct marker_search {
    gt_projection projection;
    double size; /* The character's height, in the projection's units. */
    double from, to;
    int sample_count;
} marker_search;

#define NO_MARKER(error, ...) GT_FAIL(error, GAIT_ERROR_NOT_FOUND, __VA_ARGS__)

static double marker_sample_time(const marker_search *search, int sample) {
    return gt_lerp(search->from, search->to, (double)sample / search->sample_count);
}

static gt_vec marker_chord(const marker_search *search, double from, double to) {
    return gt_vec_sub(gt_projection_at(&search->projection, to),
                      gt_projection_at(&search->projection, from));
}

static double marker_speed_at(const marker_search *search, double time) {
    double from = gt_max(time - MARKER_SPEED_WINDOW / 2, search->from);
    double to = gt_min(time + MARKER_SPEED_WINDOW / 2, search->to);
    return to > from ? gt_vec_length(marker_chord(search, from, to)) / (to - from) : 0;
}

/* Scanning from one time to another, returns the time of the first key that is within `slack` of
 * the furthest along a direction. */
static double furthest_key_time(const marker_search *search, gt_vec along, double from, double to,
                                double slack) {
    const gait_motion *motion = search->projection.motion;
    double most = -INFINITY;
    for (int pass = 0; pass < 2; pass++) {
        for (int i = 0; i < motion->count; i++) {
            int key = from <= to ? i : motion->count - 1 - i;
            double time = motion->times[key];
            if (time < gt_min(from, to) || time > gt_max(from, to)) continue;
            double reach = gt_vec_dot(gt_projection_key(&search->projection, key), along);
            most = gt_max(most, reach);
            if (pass == 1 && reach >= most - slack) return time;
        }
    }
    return from;
}

/* The top speed, or 0 if the motion stays near where it began. */
static double marker_top_speed(const marker_search *search) {
    double top = 0;
    double reach = 0;
    for (int sample = 0; sample <= search->sample_count; sample++) {
        top = gt_max(top, marker_speed_at(search, marker_sample_time(search, sample)));
        reach = gt_max(reach, gt_vec_length(marker_chord(search, search->from,
                                                         marker_sample_time(search, sample))));
    }
    return reach > MARKER_MIN_TRAVEL * search->size ? top : 0;
}

/* Between the times `moving` and `still`, the speed fell to `fraction_left` of its value. Looks for
 * the true rest within twice the time that the remainder would take at that deceleration. */
static double refine_rest_time(const marker_search *search, double moving, double still,
                               double fraction_left) {
    double seconds = still - moving;
    double margin = copysign(MARKER_SPEED_WINDOW / 2, seconds);
    double end = still + 2 * seconds * fraction_left / (1 - fraction_left) + margin;
    gt_vec along = gt_vec_unit(marker_chord(search, moving - margin, still));
    return furthest_key_time(search, along, moving - margin, end,
                             2 * gt_projection_jitter(&search->projection));
}

/* Scans inwards from one end for the first movement after a stand. A stop is a start in reverse. */
static gait_status find_rest_marker(const marker_search *search, bool stop, double *time,
                                    gait_error *error) {
    const char *what = stop ? "stop" : "start";
    bool turns = search->projection.basis == GAIT_BASIS_ROTATION;
    double top = marker_top_speed(search);
    double end = stop ? search->to : search->from;
    if (top == 0)
        return NO_MARKER(error, "it has no %s: it %s", what,
                         turns ? "does not turn" : "stays where it is");
    double still = gt_clamp(MARKER_STILL_SPEED * search->size, MIN_STILL_FRACTION * top,
                            MAX_STILL_FRACTION * top);
    /* Turn clips are often trimmed to just the frames that rotate. */
    bool stood = turns || marker_speed_at(search, end) < END_STILL_FRACTION * top;
    double stand = end;
    double moved = stop ? INFINITY : -INFINITY;
    for (int sample = 0; sample <= search->sample_count; sample++) {
        double now = marker_sample_time(search, stop ? search->sample_count - sample : sample);
        double speed = marker_speed_at(search, now);
        if (stood && speed > MOVING_FRACTION * top) {
            *time = sample > 0
                        ? refine_rest_time(search, now, stand, still / (MOVING_FRACTION * top))
                        : end;
            return GAIT_OK;
        }
        if (speed > still) moved = now;
        if (speed <= still && (stood || fabs(now - moved) > SHORTEST_STAND)) {
            stood = true;
            stand = now;
        }
    }
    return NO_MARKER(error, "it has no %s: it never %s", what,
                     stop ? "comes to rest" : "sets off from rest");
}

static bool find_path_bend(const marker_search *search, const path_bend_rule *rule, double *time) {
    double most = 0;
    double when = 0;
    double rate_there = 0;
    double least_rate = INFINITY;
    gt_vec across = {0, 0, 0};
    for (int sample = 0; sample <= search->sample_count; sample++) {
        double now = marker_sample_time(search, sample);
        double from = gt_max(now - rule->span, search->from);
        double to = gt_min(now + rule->span, search->to);
        gt_vec in = marker_chord(search, from, now);
        gt_vec out = marker_chord(search, now, to);
        if (gt_min(gt_vec_length(in), gt_vec_length(out)) < rule->min_chord * search->size)
            continue;
        double angle = gt_atan2(fabs(gt_vec_cross(in, out).y), gt_vec_dot(in, out));
        double rate = angle / (to - from);
        double change = gt_vec_distance(in, out);
        least_rate = gt_min(least_rate, rate);
        if (change <= most || angle < rule->angle) continue;
        most = change;
        when = now;
        rate_there = rate;
        across = gt_vec_sub(gt_vec_unit(in), gt_vec_unit(out));
    }
    if (most == 0 || rate_there < rule->peak * least_rate) return false;
    *time = furthest_key_time(search, across, when - rule->span, when + rule->span, 0);
    return true;
}

static gait_status find_plant_marker(const marker_search *search, double *time, gait_error *error) {
    if (marker_top_speed(search) > 0 &&
        (find_path_bend(search, &SHARP_CUT, time) || find_path_bend(search, &ROUNDED_CORNER, time)))
        return GAIT_OK;
    return NO_MARKER(error, "it has no plant: it never changes direction sharply");
}

static gait_status find_apex_marker(const marker_search *search, double *time, gait_error *error) {
    const gait_motion *motion = search->projection.motion;
    double low = gt_min(motion->keys[0].y, motion->keys[motion->count - 1].y);
    double highest = low + APEX_RISE * search->size;
    gait_status status = GAIT_ERROR_NOT_FOUND;
    for (int key = 1; key < motion->count - 1; key++) {
        double now = motion->times[key];
        double y = motion->keys[key].y;
        double beside = gt_max(gait_motion_at(motion, now - APEX_SPAN).y,
                               gait_motion_at(motion, now + APEX_SPAN).y);
        if (y <= highest || y - beside < APEX_DROP * search->size) continue;
        highest = y;
        *time = now;
        status = GAIT_OK;
    }
    return status == GAIT_OK ? status : NO_MARKER(error, "it has no apex: it does not jump");
}

gait_status gait_motion_find_marker(const gait_motion *motion, const char *name, gait_basis basis,
                                    double height, double *time, gait_error *error) {
    if (!motion || !name || !time)
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT,
                       "no motion, no name, or no output pointer for the time");
    if (!(height > 0 && height < INFINITY))
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "the height is %g; it must be above zero",
                       height);
    GT_TRY(gt_basis_check(basis, error));
    marker_search search = {
        {motion, GAIT_BASIS_POSITION}, height, gait_motion_from(motion), gait_motion_to(motion), 0};
    search.sample_count =
        gt_imin((int)((search.to - search.from) / MARKER_SAMPLE_STEP) + 1, MAX_MARKER_SAMPLES);
    if (strcmp(name, "apex") == 0) return find_apex_marker(&search, time, error);
    if (strcmp(name, "plant") == 0) return find_plant_marker(&search, time, error);
    search.projection.basis = basis;
    if (basis == GAIT_BASIS_ROTATION) search.size = GT_PI;
    bool stop = strcmp(name, "stop") == 0;
    if (stop || strcmp(name, "start") == 0) return find_rest_marker(&search, stop, time, error);
    return NO_MARKER(error, "it has no marker \"%s\"; start, stop, plant and apex can be found",
                     name);
}
