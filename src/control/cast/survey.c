/* Samples clips for casting. See survey.h. */
#include "control/cast/survey.h"

#include "core/text.h"

#include <gait/lock.h>

#include <string.h>

static const double SURVEY_RATE = 30; /* Frames a second. */
/* Ten minutes. A longer clip is sampled more coarsely. */
static const double MAX_SURVEY_FRAMES = 18000;
/* Speed is measured over this many frames each way, which evens out the sway of the hips. */
enum { SURVEY_SPEED_REACH = 4 };
/* A jump is in the air for at least this many seconds. */
static const double JUMP_FLIGHT_SECONDS = 0.25;
/* The longest flight of a running step, in seconds. */
static const double RUNNING_FLIGHT_SECONDS = 0.35;

/* A flight rises by at least this many character heights, times the square of its seconds. That is
 * a third of what gravity gives a person. */
static const double FLATTEST_ARC = 0.25;

/* Sets a frame's posture and level from the probe's matrices. */
static void survey_posture(const gt_facing_probe *probe, double lift, gt_survey_frame *frame) {
    const gait_skeleton *skeleton = probe->pose.skeleton;
    gt_posture *posture = &frame->posture;
    gt_vec positions[GT_POSTURE_JOINTS];
    gt_vec centroid = {0, 0, 0};
    posture->count = gt_imin(skeleton->joint_count, GT_POSTURE_JOINTS);
    for (int rank = 0; rank < posture->count; rank++) {
        const float *matrix = probe->posed[skeleton->links[rank].joint].m;
        positions[rank] =
            gt_vec_scale((gt_vec){matrix[12], matrix[13], matrix[14]}, 1 / skeleton->height);
        centroid = gt_vec_add(centroid, gt_vec_scale(positions[rank], 1.0 / posture->count));
    }
    for (int rank = 0; rank < posture->count; rank++) {
        gt_vec offset = gt_vec_sub(positions[rank], centroid);
        posture->heights[rank] = (float)positions[rank].y;
        posture->radii[rank] = (float)gt_hypot(offset.x, offset.z);
    }
    frame->level = centroid.y + lift / skeleton->height;
}

static double hips_height(const gt_facing_probe *probe, const gait_legs *legs) {
    double sum = 0;
    for (int i = 0; i < gait_legs_count(legs); i++)
        if (legs->legs[i].bone_count) sum += probe->posed[legs->legs[i].joints[0]].m[13];
    return sum / (gt_imax(gait_legs_count(legs), 1) * probe->pose.skeleton->height);
}

static gt_vec between_joints(const gt_facing_probe *probe, int from, int to) {
    const float *a = probe->posed[from].m;
    const float *b = probe->posed[to].m;
    return (gt_vec){b[12] - a[12], 0, b[14] - a[14]};
}

/* It is measured square to the line of the hips, so it does not depend on the facing. */
static double foot_lead(const gt_facing_probe *probe, const gait_legs *legs) {
    if (gait_legs_count(legs) < 2) return 0;
    const gt_leg *first = &legs->legs[0];
    const gt_leg *other = &legs->legs[first->neighbor];
    if (!first->bone_count || !other->bone_count) return 0;
    gt_vec across = gt_vec_unit(between_joints(probe, other->joints[0], first->joints[0]));
    return gt_vec_cross(between_joints(probe, other->foot, first->foot), across).y /
           legs->skeleton->height;
}

static void survey_rates(gt_survey *survey) {
    gt_survey_frame *frames = survey->frames;
    for (int i = 0; survey->step > 0 && i < survey->count; i++) {
        int first = gt_imax(i - SURVEY_SPEED_REACH, 0);
        int last = gt_imin(i + SURVEY_SPEED_REACH, survey->count - 1);
        double distance = gt_hypot(frames[last].root.x - frames[first].root.x,
                                   frames[last].root.z - frames[first].root.z);
        frames[i].speed =
            distance / ((last - first) * survey->step * survey->clip->skeleton->height);
        int next = gt_imax(i, 1);
        frames[i].activity =
            gt_posture_distance(&frames[next - 1].posture, &frames[next].posture) / survey->step;
    }
}

gait_status gt_survey_clip(gt_arena *arena, gt_facing_probe *probe, const gait_legs *legs,
                           int front, gt_survey *survey, gait_error *error) {
    const gait_clip *clip = survey->clip;
    double seconds = clip->to - clip->from;
    survey->count = (int)gt_clamp(round(seconds * SURVEY_RATE), 1, MAX_SURVEY_FRAMES) + 1;
    survey->step = seconds / (survey->count - 1);
    survey->frames = GT_ARENA_NEW(arena, gt_survey_frame, survey->count);
    if (!survey->frames) return GT_NO_MEMORY(error);
    survey->heading = clip->loops ? 0 : gt_facing_of_capture(probe, clip, front);
    for (int i = 0; i < survey->count; i++) {
        gt_survey_frame *frame = &survey->frames[i];
        double time = gt_survey_time(survey, i);
        gait_delta extracted = gait_motion_at(gt_clip_motion(clip), time);
        GT_TRY(gait_pose_sample(&probe->pose, clip, time, error));
        GT_TRY(gait_pose_matrices(&probe->pose, NULL, probe->posed, sizeof *probe->posed, error));
        survey_posture(probe, extracted.y, frame);
        frame->hips = hips_height(probe, legs);
        frame->lead = foot_lead(probe, legs);
        /* A loop plays with its extracted motion, and any other clip with its whole path. */
        frame->root = clip->loops ? extracted : gait_motion_at(&clip->path, time);
        frame->planted = gait_legs_planted_at(legs, clip, time);
    }
    survey_rates(survey);
    survey->posture = gt_survey_posture(survey, gt_survey_whole(survey));
    return GAIT_OK;
}

gt_travel gt_survey_travel(const gt_survey *survey, int front, gt_frame_range range) {
    const gt_survey_frame *first = &survey->frames[range.first];
    const gt_survey_frame *last = &survey->frames[range.last];
    gt_travel travel = {.yaw = last->root.yaw - first->root.yaw,
                        .rise = last->level - first->level,
                        .least = INFINITY};
    double mean_yaw = 0;
    for (const gt_survey_frame *frame = first; frame <= last; frame++) {
        travel.least = gt_min(travel.least, frame->speed);
        travel.most = gt_max(travel.most, frame->speed);
        mean_yaw += frame->root.yaw / (range.last - range.first + 1);
    }
    gt_vec chord = gt_front_from_model(
        front, (gt_vec){last->root.x - first->root.x, 0, last->root.z - first->root.z});
    double seconds = gt_survey_seconds(survey, range);
    if (seconds > 0)
        travel.speed = gt_vec_length(chord) / (seconds * survey->clip->skeleton->height);
    travel.direction = gt_wrap_angle(gt_atan2(chord.x, chord.z) - mean_yaw - survey->heading);
    return travel;
}

gt_posture gt_survey_posture(const gt_survey *survey, gt_frame_range range) {
    gt_posture mean = {.count = survey->frames->posture.count};
    float fraction = 1.0F / (float)(range.last - range.first + 1);
    for (int i = range.first; i <= range.last; i++) {
        for (int rank = 0; rank < mean.count; rank++) {
            mean.heights[rank] += survey->frames[i].posture.heights[rank] * fraction;
            mean.radii[rank] += survey->frames[i].posture.radii[rank] * fraction;
        }
    }
    return mean;
}

double gt_survey_hips(const gt_survey *survey, gt_frame_range range) {
    double sum = 0;
    for (int i = range.first; i <= range.last; i++)
        sum += survey->frames[i].hips;
    return sum / (range.last - range.first + 1);
}

double gt_posture_level(const gt_posture *posture) {
    double sum = 0;
    for (int rank = 0; rank < posture->count; rank++)
        sum += posture->heights[rank];
    return sum / gt_imax(posture->count, 1);
}

double gt_posture_distance(const gt_posture *a, const gt_posture *b) {
    double sum = 0;
    for (int rank = 0; rank < a->count; rank++) {
        double up = (double)a->heights[rank] - b->heights[rank];
        double out = (double)a->radii[rank] - b->radii[rank];
        sum += up * up + out * out;
    }
    return sqrt(sum / gt_imax(a->count, 1));
}

double gt_survey_bounce(const gt_survey *survey, gt_frame_range range) {
    double lowest = INFINITY;
    double highest = -INFINITY;
    for (int i = range.first; i <= range.last; i++) {
        lowest = gt_min(lowest, survey->frames[i].level);
        highest = gt_max(highest, survey->frames[i].level);
    }
    return highest - lowest;
}

gt_frame_range gt_survey_flight(const gt_survey *survey) {
    gt_frame_range longest = {0, -1};
    int first = 0;
    for (int i = 0; survey->clip->footfalls.count > 0 && i < survey->count; i++) {
        if (survey->frames[i].planted)
            first = i + 1;
        else if (i - first > longest.last - longest.first)
            longest = (gt_frame_range){first, i};
    }
    return longest;
}

int gt_survey_airborne(const gt_survey *survey, gt_frame_range range) {
    int airborne = 0;
    for (int i = range.first; i <= range.last; i++)
        airborne += !survey->frames[i].planted;
    return airborne;
}

int gt_survey_steps(const gt_survey *survey) {
    int steps = 0;
    for (int i = 1; i < survey->count; i++) {
        /* The last frame of a loop is its first, where a foot may just have come down. */
        int frame = survey->clip->loops && i == survey->count - 1 ? 0 : i;
        steps += (survey->frames[frame].planted & ~survey->frames[i - 1].planted) != 0;
    }
    return steps;
}

bool gt_survey_jumps(const gt_survey *survey) {
    gt_frame_range flight = gt_survey_flight(survey);
    double seconds = gt_survey_seconds(survey, flight) + survey->step;
    if (seconds < JUMP_FLIGHT_SECONDS ||
        gt_survey_bounce(survey, gt_survey_whole(survey)) < GT_JUMP_RISE)
        return false;
    /* A capture's floor may drift until its feet seem not to touch it. A real flight has an arc. */
    if (!survey->clip->loops && seconds > 2 * JUMP_FLIGHT_SECONDS &&
        gt_survey_bounce(survey, flight) < FLATTEST_ARC * seconds * seconds)
        return false;
    /* A bouncy run has a second flight as long, and a gallop is not long in the air. */
    int airborne = gt_survey_airborne(survey, gt_survey_whole(survey));
    int longest = flight.last - flight.first + 1;
    if (gt_survey_travel(survey, 0, gt_survey_whole(survey)).least <= GT_STANDING_SPEED)
        return true;
    /* A leap with a run-up has flights before it too, but together they are shorter. */
    if (!survey->clip->loops) return airborne - longest < longest;
    return (seconds > RUNNING_FLIGHT_SECONDS && 2 * (airborne - longest) < longest);
}

int gt_name_rank(const gait_clip *clip, const char *const *words, int count) {
    /* Exporters put the armature's name first, as in "Armature|Walk". */
    const char *name = strrchr(clip->names, '|') ? strrchr(clip->names, '|') + 1 : clip->names;
    for (const char *at = name; *at; at++)
        for (int i = 0; i < count; i++)
            if (gt_starts_ignoring_case(at, words[i]))
                return gt_imin((int)strlen(name), GT_UNNAMED_RANK - 1);
    return GT_UNNAMED_RANK;
}

bool gt_is_named_as_attack(const gait_clip *clip) {
    static const char *const words[] = {"attack", "combo", "kick", "punch", "slash"};
    return gt_name_rank(clip, words, GT_COUNT(words)) < GT_UNNAMED_RANK;
}
