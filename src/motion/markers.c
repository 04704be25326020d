/* Finding where a motion starts, stops, plants or peaks. Each is first found roughly, over spans of
 * time that noise cannot sway, and then put on the key where the root gets furthest. */
#include "motion/way.h"

#include <string.h>

/* Seconds between looks at a motion, and over which a speed is taken. */
static const double LOOK = 1.0 / 120, SPAN = 0.1;
enum { MOST_LOOKS = 1 << 20 }; /* over two hours; a longer motion is looked at less often */

/* Lengths are in character heights. For a turn, half a circle stands for the height. */
static const double LEAST_TRAVEL = 0.1; /* hips sway less while the feet stand */
static const double STILL_SPEED = 0.1;  /* a second; hips that settle are slower */

/* Shares of the top speed: the limits of STILL_SPEED; what a clip's end may have and still count as
 * a stand, since clips are cut tight; and what is surely under way. */
static const double STILL_LEAST = 0.05, STILL_MOST = 0.15, STILL_AT_END = 0.25, UNDER_WAY = 0.4;

/* Seconds of a stand within a clip. A plant passes through zero speed in less. */
static const double SHORTEST_STAND = 0.25;

/* A plant compares the way in with the way out. */
typedef struct bend_rule {
    double span;  /* the seconds of each */
    double leg;   /* the least length of each */
    double angle; /* the least between them */
    double peak;  /* how many times faster than somewhere else the way must turn there */
} bend_rule;

/* A cut, which a walk round a bend does not reach; and a corner that is rounded over a stride or
 * two. Measured so, captured right angles make 46 to 68 degrees and veers up to 34. A circle turns
 * alike everywhere, and so has no corner. */
static const bend_rule CUT = {0.5, 0.05, 80 * GT_DEGREE, 0},
                       CORNER = {0.75, 0.25, 42 * GT_DEGREE, 2};

/* An apex is this far above the lower end of the clip, and within APEX_SPAN seconds on both sides
 * the root is APEX_DROP lower. In free fall it is 0.17 lower; on stairs it lingers. */
static const double APEX_RISE = 0.06, APEX_SPAN = 0.25, APEX_DROP = 0.03;

typedef struct survey {
    gt_way way;
    double size; /* the character's height, in the way's units */
    double from, to;
    int looks;
} survey;

#define NO_MARKER(error, ...) GT_FAIL(error, GAIT_ERROR_NOT_FOUND, __VA_ARGS__)

static double time_of(const survey *s, int look) {
    return gt_lerp(s->from, s->to, (double)look / s->looks);
}

static gt_vec chord(const survey *s, double from, double to) {
    return gt_vec_sub(gt_way_at(&s->way, to), gt_way_at(&s->way, from));
}

static double speed_at(const survey *s, double time) {
    double from = gt_max(time - SPAN / 2, s->from), to = gt_min(time + SPAN / 2, s->to);
    return to > from ? gt_vec_length(chord(s, from, to)) / (to - from) : 0;
}

/* Going from one time to another, the first key that is within `slack` of the furthest along a
 * direction. */
static double furthest(const survey *s, gt_vec along, double from, double to, double slack) {
    const gait_motion *motion = s->way.motion;
    double most = -INFINITY;
    for (int pass = 0; pass < 2; pass++) {
        for (int i = 0; i < motion->count; i++) {
            int key = from <= to ? i : motion->count - 1 - i;
            double time = motion->times[key];
            if (time < gt_min(from, to) || time > gt_max(from, to)) continue;
            double reach = gt_vec_dot(gt_way_key(&s->way, key), along);
            most = gt_max(most, reach);
            if (pass == 1 && reach >= most - slack) return time;
        }
    }
    return from;
}

/* The top speed, or 0 if the motion stays near where it began. */
static double top_speed(const survey *s) {
    double top = 0, reach = 0;
    for (int look = 0; look <= s->looks; look++) {
        top = gt_max(top, speed_at(s, time_of(s, look)));
        reach = gt_max(reach, gt_vec_length(chord(s, s->from, time_of(s, look))));
    }
    return reach > LEAST_TRAVEL * s->size ? top : 0;
}

/* Between being under way at one time and still at another, the speed fell by some share. The rest
 * of it is gone within twice the time that it would take at that rate. */
static double settle(const survey *s, double moving, double still, double share_left) {
    double seconds = still - moving, margin = copysign(SPAN / 2, seconds);
    double end = still + 2 * seconds * share_left / (1 - share_left) + margin;
    gt_vec along = gt_vec_unit(chord(s, moving - margin, still));
    return furthest(s, along, moving - margin, end, 2 * gt_way_jitter(&s->way));
}

/* A stop is a start, seen from the clip's end. Goes inwards, to the first move after a stand. */
static gait_status find_rest(const survey *s, bool stop, double *time, gait_error *error) {
    const char *what = stop ? "stop" : "start";
    bool turns = s->way.basis == GAIT_BASIS_ROTATION;
    double top = top_speed(s), end = stop ? s->to : s->from;
    if (top == 0)
        return NO_MARKER(error, "it has no %s: it %s", what,
                         turns ? "does not turn" : "stays where it is");
    double still = gt_clamp(STILL_SPEED * s->size, STILL_LEAST * top, STILL_MOST * top);
    /* A turn is often cut to just the frames that turn. */
    bool stood = turns || speed_at(s, end) < STILL_AT_END * top;
    double stand = end, moved = stop ? INFINITY : -INFINITY;
    for (int look = 0; look <= s->looks; look++) {
        double now = time_of(s, stop ? s->looks - look : look), speed = speed_at(s, now);
        if (stood && speed > UNDER_WAY * top) {
            *time = look > 0 ? settle(s, now, stand, still / (UNDER_WAY * top)) : end;
            return GAIT_OK;
        }
        if (speed > still) moved = now;
        if (speed <= still && (stood || fabs(now - moved) > SHORTEST_STAND))
            stood = true, stand = now;
    }
    return NO_MARKER(error, "it has no %s: it never %s", what,
                     stop ? "comes to rest" : "sets off from rest");
}

static bool find_bend(const survey *s, const bend_rule *rule, double *time) {
    double most = 0, when = 0, rate_there = 0, least_rate = INFINITY;
    gt_vec across = {0, 0, 0};
    for (int look = 0; look <= s->looks; look++) {
        double now = time_of(s, look);
        double from = gt_max(now - rule->span, s->from), to = gt_min(now + rule->span, s->to);
        gt_vec in = chord(s, from, now), out = chord(s, now, to);
        if (gt_min(gt_vec_length(in), gt_vec_length(out)) < rule->leg * s->size) continue;
        double angle = gt_atan2(fabs(gt_vec_cross(in, out).y), gt_vec_dot(in, out));
        double rate = angle / (to - from), change = gt_vec_distance(in, out);
        least_rate = gt_min(least_rate, rate);
        if (change <= most || angle < rule->angle) continue;
        most = change, when = now, rate_there = rate;
        across = gt_vec_sub(gt_vec_unit(in), gt_vec_unit(out));
    }
    if (most == 0 || rate_there < rule->peak * least_rate) return false;
    *time = furthest(s, across, when - rule->span, when + rule->span, 0);
    return true;
}

static gait_status find_plant(const survey *s, double *time, gait_error *error) {
    if (top_speed(s) > 0 && (find_bend(s, &CUT, time) || find_bend(s, &CORNER, time)))
        return GAIT_OK;
    return NO_MARKER(error, "it has no plant: it never changes direction sharply");
}

static gait_status find_apex(const survey *s, double *time, gait_error *error) {
    const gait_motion *motion = s->way.motion;
    double low = gt_min(motion->keys[0].y, motion->keys[motion->count - 1].y);
    double highest = low + APEX_RISE * s->size;
    gait_status status = GAIT_ERROR_NOT_FOUND;
    for (int key = 1; key < motion->count - 1; key++) {
        double now = motion->times[key], y = motion->keys[key].y;
        double beside = gt_max(gait_motion_at(motion, now - APEX_SPAN).y,
                               gait_motion_at(motion, now + APEX_SPAN).y);
        if (y <= highest || y - beside < APEX_DROP * s->size) continue;
        highest = y, *time = now, status = GAIT_OK;
    }
    return status == GAIT_OK ? status : NO_MARKER(error, "it has no apex: it does not jump");
}

gait_status gait_motion_find_marker(const gait_motion *motion, const char *name, gait_basis basis,
                                    double height, double *time, gait_error *error) {
    if (!motion || !name || !time)
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "no motion, no name, or no place for the time");
    if (!(height > 0 && height < INFINITY))
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "the height is %g; it must be above zero",
                       height);
    GT_TRY(gt_basis_check(basis, error));
    survey s = {
        {motion, GAIT_BASIS_POSITION}, height, gait_motion_from(motion), gait_motion_to(motion), 0};
    s.looks = gt_imin((int)((s.to - s.from) / LOOK) + 1, MOST_LOOKS);
    if (strcmp(name, "apex") == 0) return find_apex(&s, time, error);
    if (strcmp(name, "plant") == 0) return find_plant(&s, time, error);
    s.way.basis = basis;
    if (basis == GAIT_BASIS_ROTATION) s.size = GT_PI;
    bool stop = strcmp(name, "stop") == 0;
    if (stop || strcmp(name, "start") == 0) return find_rest(&s, stop, time, error);
    return NO_MARKER(error, "it has no marker \"%s\"; start, stop, plant and apex can be found",
                     name);
}
