/* The speed of a body between two contacts, where no planted foot shows it. */
#include "feet/follow.h"

/* A shorter lapse of support, in seconds, is no flight. */
static const double SHORTEST_FLIGHT = 0.08;

/* Corrects the flight between two supported steps. In a cycle, the indices wrap around. */
typedef void (*flight_corrector)(gt_feet *feet, int takeoff, int landing, gt_vec *velocities);

static void correct_each_flight(gt_feet *feet, flight_corrector correct, gt_vec *velocities) {
    int count = feet->step_count;
    /* A cycle's flights are taken in a second lap, where the one across its seam is whole. */
    int first = feet->input->loops ? count : 0;
    for (int i = 0, takeoff = GAIT_NONE; i < first + count; i++) {
        if (feet->body_steps[i % count].support < GT_FLIGHT_SUPPORT) continue;
        if (i >= first && takeoff != GAIT_NONE && (i - takeoff - 1) * feet->step >= SHORTEST_FLIGHT)
            correct(feet, takeoff, i, velocities);
        takeoff = i;
    }
}

/* Nothing slows a body in flight. But a foot that is just leaving the ground, or just reaching it,
 * implies a lower speed, which the flight between them would inherit. */

/* A foot is firmly planted this many seconds from either end of its contact. */
static const double CONTACT_EDGE = 0.035;
/* A flight that is slower than this fraction of the contacts around it is corrected. */
static const double SLOWEST_FLIGHT = 0.8;

/* If the steps between two of a cycle's contacts are too slow, joins their velocities evenly. */
static void bridge_flight(gt_feet *feet, int takeoff, int landing, gt_vec *velocities) {
    int count = feet->step_count;
    int edge = (int)round(CONTACT_EDGE / feet->step);
    if (4 * edge >= count) return;
    int before = count + takeoff - edge;
    int after = count + landing + edge;
    if (feet->body_steps[before % count].support < GT_FLIGHT_SUPPORT ||
        feet->body_steps[after % count].support < GT_FLIGHT_SUPPORT)
        return;
    int middle = (before + after) / 2 % count;
    for (int point = 0; point < feet->point_count; point++)
        if (gt_feet_samples(feet, point)[middle].clearance <
            GT_CANDIDATE_CLEARANCE * feet->input->height)
            return;
    gt_vec from = velocities[before % count];
    gt_vec to = velocities[after % count];
    double slower = gt_min(gt_flat_length(from), gt_flat_length(to));
    if (gt_flat_length(velocities[middle]) > SLOWEST_FLIGHT * slower) return;
    /* Feet that ease in and out never show one speed, and their flight is as slow as it looks. */
    for (int i = 0; i < count; i++)
        if (SLOWEST_FLIGHT * gt_flat_length(velocities[i]) > slower) return;
    for (int i = before + 1; i < after; i++) {
        velocities[i % count] = gt_vec_lerp(from, to, (double)(i - before) / (after - before));
        feet->body_steps[i % count].is_bridged = true;
    }
}

/* A runner brakes on landing and pushes off again, so the hips are fastest in flight. If they were
 * held over one spot, that surge is in neither the hips nor the feet. */

/* Hips slower than this fraction of the pace were held. */
static const double HELD_HIPS = 0.01;
/* The speed in mid-flight exceeds that at either end by this fraction. */
static const double FLIGHT_SURGE = 0.12;

bool gt_feet_hips_were_held(const gt_feet *feet) {
    double excess = 0;
    for (int i = 0; i < feet->step_count; i++) {
        const gt_body_step *body = &feet->body_steps[i];
        excess += gt_flat_length(gt_vec_from(body->hips_velocity)) - HELD_HIPS * body->pace;
    }
    return excess < 0;
}

/* Adds a parabola of speed to the steps between two contacts. */
static void add_surge(gt_feet *feet, int takeoff, int landing, gt_vec *velocities) {
    if ((landing - takeoff - 1) * feet->step > GT_LONG_FLIGHT) return;
    for (int i = takeoff + 1; i < landing; i++) {
        double phase = (double)(i - takeoff) / (landing - takeoff);
        gt_vec *velocity = &velocities[i % feet->step_count];
        *velocity = gt_vec_add(*velocity, gt_vec_scale(gt_vec_horizontal(*velocity),
                                                       FLIGHT_SURGE * 4 * phase * (1 - phase)));
    }
}

/* A cycle often holds its last pose for a frame or two. Longer than this many seconds in all, it is
 * padding, or stepped keys. */
static const double LONGEST_HITCH = 0.12;

void gt_feet_thaw_flights(gt_feet *feet) {
    int frozen = 0;
    for (int i = 0; i < feet->step_count; i++)
        frozen += feet->body_steps[i].frozen;
    if (!feet->input->loops || frozen == feet->step_count || frozen * feet->step > LONGEST_HITCH)
        return;
    for (int i = 0; i < feet->step_count; i++) {
        bool is_down = false;
        for (int point = 0; point < feet->point_count; point++)
            is_down |= gt_feet_samples(feet, point)[i].clearance <
                       GT_CANDIDATE_CLEARANCE * feet->input->height;
        feet->body_steps[i].frozen &= is_down;
    }
}

void gt_feet_fill_flights(gt_feet *feet, gt_vec *velocities) {
    if (feet->input->loops) correct_each_flight(feet, bridge_flight, velocities);
    if (gt_feet_hips_were_held(feet) && gt_feet_are_captured(feet))
        correct_each_flight(feet, add_surge, velocities);
}
