/* Casts a pack: surveys its clips, has the cycles and the idle chosen, and gives the other roles to
 * the clips that look like those cycles. */
#include "control/cast/cast.h"

#include "match/database.h"

/* The most that the mean posture of a clip that travels is from the nearest cycle's, in character
 * heights. Beyond this it crouches, fights or falls. */
static const double TRAVEL_POSTURE = 0.07;
/* A runner leans and crouches to set off, to brake or to reverse. Such a clip's limits on posture
 * and rise are this multiple of the usual ones. It passes this speed, in character heights a
 * second. */
static const double EXERTION_ALLOWANCE = 1.5;
static const double EXERTION_SPEED = 1.5;
/* It may also end this far from the way that it ran, as it does in a staggered stance. */
static const double MOST_SKIDDING_YAW = 50 * GT_DEGREE;
/* The fraction of a capture's frames that may be glitches, whatever their posture. */
static const double GLITCH_FRACTION = 0.04;

/* Twin joints whose mean places differ by more than this, in character heights, hold something. */
static const double HANDED_POSTURE = 0.08;

/* An end of a clip stands below the first fraction of the clip's top speed, and moves above the
 * second. */
static const double STANDING_END_FRACTION = 0.3;
static const double MOVING_END_FRACTION = 0.6;
static const double SHORTEST_TRANSITION = 0.6; /* Seconds. */
static const double LEAST_PIVOT_YAW = 135 * GT_DEGREE;
static const double LEAST_TURN_YAW = 40 * GT_DEGREE;
/* A clip that yaws this far within these seconds is a spin, as in an attack, and neither a turn nor
 * a path. */
static const double SPIN_YAW = 270 * GT_DEGREE;
static const double LONGEST_SPIN = 2.5;
/* Two clips in one role are the same performance if their speeds and lengths agree this closely.
 * Two jumps are alike if their velocities are within the second, in heights a second. */
static const double SAME_PERFORMANCE_FRACTION = 0.02;
static const double ALIKE_JUMP_VELOCITY = 0.3;

/* A held pose has less activity than this. In a T-pose or an A-pose, an arm reaches this many
 * character heights from the middle of the body, and this many times as far as in another clip. */
static const double HELD_POSE_ACTIVITY = 1e-4;
static const double T_POSE_REACH = 0.25;
static const double T_POSE_SPREAD = 1.2;

/* Whether a clip both runs and halts. */
static bool is_exertion(const gt_survey *survey) {
    gt_travel travel = gt_survey_travel(survey, 0, gt_survey_whole(survey));
    return travel.most > EXERTION_SPEED && travel.least < STANDING_END_FRACTION * travel.most;
}

static bool stays_upright(const gt_casting *casting, const gt_survey *survey,
                          const gt_posture *idle, double allowance) {
    double most = GT_UPRIGHT_POSTURE * allowance;
    int odd = 0;
    for (const gt_survey_frame *frame = survey->frames; frame < survey->frames + survey->count;
         frame++)
        odd += gt_cast_oddness(casting, &frame->posture) > most &&
               gt_posture_distance(idle, &frame->posture) > most;
    return odd <= GLITCH_FRACTION * survey->count;
}

/* The role of a clip that is upright and takes steps, by how it begins and ends. */
static gait_role stepping_role(const gt_casting *casting, const gt_survey *survey,
                               const gt_posture *idle) {
    gt_travel travel = gt_survey_travel(survey, casting->front, gt_survey_whole(survey));
    const gt_survey_frame *first = survey->frames;
    const gt_survey_frame *last = first + survey->count - 1;
    double allowance = is_exertion(survey) ? EXERTION_ALLOWANCE : 1;
    if (fabs(travel.rise) > GT_MOST_LEVEL_RISE * allowance) return GAIT_ROLE_NONE;
    if (fabs(travel.yaw) > SPIN_YAW &&
        gt_survey_seconds(survey, gt_survey_whole(survey)) < LONGEST_SPIN)
        return GAIT_ROLE_NONE;
    if (travel.speed < GT_STANDING_SPEED && travel.most < casting->walk_speed &&
        fabs(travel.yaw) > LEAST_TURN_YAW &&
        gt_posture_distance(idle, &first->posture) < GT_STANDING_POSTURE &&
        gt_posture_distance(idle, &last->posture) < GT_STANDING_POSTURE &&
        gt_max(first->speed, last->speed) < GT_TRAVELLING_FRACTION * casting->walk_speed)
        return GAIT_ROLE_TURN;
    double oddness = gt_min(gt_cast_oddness(casting, &survey->posture),
                            gt_posture_distance(idle, &survey->posture));
    if (travel.most < GT_TRAVELLING_FRACTION * casting->walk_speed ||
        oddness > TRAVEL_POSTURE * allowance)
        return GAIT_ROLE_NONE;
    bool enters = first->speed > MOVING_END_FRACTION * travel.most;
    bool leaves = last->speed > MOVING_END_FRACTION * travel.most;
    if (fabs(travel.yaw) < GT_MOST_STRAIGHT_YAW && leaves &&
        first->speed < STANDING_END_FRACTION * travel.most)
        return GAIT_ROLE_START;
    if (fabs(travel.yaw) < (allowance > 1 ? MOST_SKIDDING_YAW : GT_MOST_STRAIGHT_YAW) && enters &&
        last->speed < STANDING_END_FRACTION * travel.most)
        return GAIT_ROLE_STOP;
    if (enters && leaves && fabs(travel.yaw) > LEAST_PIVOT_YAW &&
        travel.least < STANDING_END_FRACTION * travel.most)
        return GAIT_ROLE_PIVOT;
    /* Only a transition is excused its posture: anything else is a dodge or a stumble. */
    if (oddness > TRAVEL_POSTURE || gt_survey_steps(survey) < 2 ||
        !stays_upright(casting, survey, idle, 1))
        return GAIT_ROLE_NONE;
    /* A straight loop is a cycle or a variant of one, which would change the character's manner. */
    if (survey->clip->loops)
        return fabs(travel.yaw) > GT_MOST_STRAIGHT_YAW / 2 ? GAIT_ROLE_TRAVEL : GAIT_ROLE_NONE;
    /* A lunge or a dodge is over in a step or two. */
    return enters || leaves || gt_survey_steps(survey) > 4 ? GAIT_ROLE_TRAVEL : GAIT_ROLE_NONE;
}

static gait_role measured_role(const gt_casting *casting, const gt_survey *survey,
                               const gt_posture *idle) {
    gt_frame_range whole = gt_survey_whole(survey);
    if (gt_is_named_as_attack(survey->clip)) return GAIT_ROLE_NONE;
    if (gt_cast_is_jump(casting, survey, idle)) return GAIT_ROLE_JUMP;
    if (gt_survey_jumps(survey)) return GAIT_ROLE_NONE;
    bool exerts = is_exertion(survey);
    /* A start may end before its second foot comes down. */
    bool sets_off =
        survey->frames[survey->count - 1].speed > GT_TRAVELLING_FRACTION * casting->walk_speed &&
        survey->frames[0].speed < GT_STANDING_SPEED;
    if (gt_survey_seconds(survey, whole) < SHORTEST_TRANSITION ||
        gt_survey_steps(survey) < (exerts || sets_off ? 1 : 2) ||
        !stays_upright(casting, survey, idle, exerts ? EXERTION_ALLOWANCE : 1))
        return GAIT_ROLE_NONE;
    return stepping_role(casting, survey, idle);
}

static bool has_whole_part(const gt_cast *cast, const gait_clip *clip) {
    for (const gait_part *part = cast->parts; part < cast->parts + cast->count; part++)
        if (part->clip == clip && part->from == clip->from && part->to == clip->to) return true;
    return false;
}

static bool parts_are_alike(const gait_part *a, const gait_part *b) {
    if (a->role == GAIT_ROLE_JUMP) {
        gt_vec apart =
            gt_vec_sub(gt_vec_rotate_yaw((gt_vec){0, 0, a->speed}, gt_sin_cos(a->direction)),
                       gt_vec_rotate_yaw((gt_vec){0, 0, b->speed}, gt_sin_cos(b->direction)));
        return gt_vec_length(apart) < ALIKE_JUMP_VELOCITY * a->clip->skeleton->height;
    }
    return fabs(a->speed - b->speed) <= SAME_PERFORMANCE_FRACTION * a->speed &&
           fabs((a->to - a->from) - (b->to - b->from)) <=
               SAME_PERFORMANCE_FRACTION * (a->to - a->from) &&
           fabs(a->yaw - b->yaw) + fabs(gt_wrap_angle(a->direction - b->direction)) <
               GT_MOST_STRAIGHT_YAW / 3;
}

/* Appends a part. Of two that are alike, such as a clip and its copy in place, only the one with
 * the plainer name is kept, unless they are overrules. */
static void add_distinct_part(gt_cast *cast, gait_part part) {
    const char *word = gait_role_name(part.role);
    for (gait_part *other = cast->parts; other < cast->parts + cast->count; other++) {
        if (other->role != part.role || (other->overruled && part.overruled) ||
            !parts_are_alike(other, &part))
            continue;
        if (part.overruled || (!other->overruled && gt_name_rank(part.clip, &word, 1) <
                                                        gt_name_rank(other->clip, &word, 1)))
            *other = part;
        return;
    }
    cast->parts[cast->count++] = part;
}

static void cast_other_roles(const gt_casting *casting, const gt_posture *idle) {
    gt_survey *end = casting->surveys + casting->count;
    for (gt_survey *survey = casting->surveys; survey < end; survey++) {
        survey->role = survey->wanted;
        if (survey->role == GAIT_ROLE_AUTO && !has_whole_part(casting->cast, survey->clip))
            survey->role = measured_role(casting, survey, idle);
    }
    gt_cast_spare_jump(casting);
    for (int role = GAIT_ROLE_START; role <= GAIT_ROLE_TRAVEL; role++)
        for (const gt_survey *survey = casting->surveys; survey < end; survey++) {
            if (survey->role != (gait_role)role) continue;
            gt_frame_range range =
                role == GAIT_ROLE_JUMP ? gt_cast_flight(survey, idle) : gt_survey_whole(survey);
            add_distinct_part(casting->cast, gt_cast_part(casting, survey, survey->role, range));
        }
}

static bool database_has_clip(const gait_database *database, const gait_clip *clip) {
    const gt_tables *tables = &database->tables;
    for (const gt_row_source *source = tables->sources;
         source < tables->sources + tables->source_count; source++)
        if (source->part_count == 1 &&
            tables->clips[tables->takes[source->parts[0].take].clip] == clip)
            return true;
    return false;
}

static double widest_reach(const gt_posture *posture) {
    double reach = 0;
    for (int rank = 0; rank < posture->count; rank++)
        reach = gt_max(reach, posture->radii[rank]);
    return reach;
}

/* A character's own file often has a take that only holds its bind pose. A pose for the air may
 * spread its arms as wide. */
static bool holds_t_pose(const gt_casting *casting, const gt_survey *survey) {
    static const char *const in_air[] = {"jump", "fall"};
    if (gait_legs_count(casting->legs) != 2 ||
        gt_name_rank(survey->clip, in_air, GT_COUNT(in_air)) < GT_UNNAMED_RANK)
        return false;
    for (int i = 0; i < survey->count; i++)
        if (survey->frames[i].activity > HELD_POSE_ACTIVITY || survey->frames[i].speed > 0)
            return false;
    double narrowest = INFINITY;
    for (int i = 0; i < casting->count; i++)
        narrowest = gt_min(narrowest, widest_reach(&casting->surveys[i].posture));
    return widest_reach(&survey->posture) > gt_max(T_POSE_REACH, T_POSE_SPREAD * narrowest);
}

static gait_status survey_pack(gt_arena *scratch, const gait_pack *pack, const gait_database *only,
                               gt_casting *casting, gait_error *error) {
    const gait_skeleton *skeleton = gait_pack_skeleton(pack);
    int count = gait_pack_clip_count(pack);
    gait_role *roles = GT_ARENA_NEW(scratch, gait_role, count);
    const gait_clip **clips = GT_ARENA_NEW(scratch, const gait_clip *, count);
    casting->surveys = GT_ARENA_NEW(scratch, gt_survey, count);
    if (!roles || !clips || !casting->surveys) return GT_NO_MEMORY(error);
    GT_TRY(gt_roles_read(pack, roles, error));
    for (int i = 0; i < count; i++) {
        const gait_clip *clip = gait_pack_clip(pack, i);
        if (clip->additive || roles[i] == GAIT_ROLE_NONE ||
            (only && !database_has_clip(only, clip)))
            continue;
        clips[casting->count] = clip;
        casting->surveys[casting->count++] = (gt_survey){.clip = clip, .wanted = roles[i]};
    }
    gait_mirror_options plain;
    gait_mirror_options_init(&plain, sizeof plain);
    const gait_mirror *mirror = NULL;
    gait_status status = gt_mirror_find(scratch, skeleton, &plain, &mirror, NULL);
    if (status == GAIT_ERROR_MEMORY) return GT_NO_MEMORY(error);
    casting->mirror = status == GAIT_OK ? mirror : NULL;
    gt_facing_probe probe;
    GT_TRY(gt_facing_probe_init(&probe, skeleton, scratch, error));
    casting->front = gt_facing_of_clips(&probe, clips, casting->count,
                                        status == GAIT_OK ? mirror->normal : (gt_vec){0, 0, 0});
    gt_survey *end = casting->surveys + casting->count;
    for (gt_survey *survey = casting->surveys; survey < end; survey++)
        GT_TRY(gt_survey_clip(scratch, &probe, casting->legs, casting->front, survey, error));
    for (gt_survey *survey = casting->surveys; survey < end; survey++) {
        if (survey->wanted == GAIT_ROLE_AUTO && holds_t_pose(casting, survey))
            survey->wanted = GAIT_ROLE_NONE;
    }
    return GAIT_OK;
}

/* Over whole strides, twin joints are carried alike unless the character holds something. */
static bool cycle_is_handed(const gt_casting *casting, const gt_posture *mean) {
    const gait_skeleton *skeleton = casting->surveys->clip->skeleton;
    for (int rank = 0; rank < mean->count; rank++) {
        int twin = gait_mirror_partner(casting->mirror, skeleton->links[rank].joint);
        int other = twin == GAIT_NONE ? rank : skeleton->joints[twin].rank;
        if (other < mean->count &&
            gt_hypot(mean->heights[rank] - mean->heights[other],
                     mean->radii[rank] - mean->radii[other]) > HANDED_POSTURE)
            return true;
    }
    return false;
}

/* Suggests a clip that travels, unless it ends in another posture, as a fall does. */
static gait_status explain_no_cycle(const gt_casting *casting, gait_error *error) {
    const char *cause = "none of the clips travels";
    for (const gt_survey *survey = casting->surveys; survey < casting->surveys + casting->count;
         survey++) {
        if (!gt_clip_motion(survey->clip) ||
            gt_survey_travel(survey, 0, gt_survey_whole(survey)).speed <= GT_STANDING_SPEED)
            continue;
        cause = "the clips that travel end in another posture, as a fall does";
        if (gt_posture_distance(&survey->frames[0].posture,
                                &survey->frames[survey->count - 1].posture) < GT_TUMBLING_POSTURE)
            return GT_FAIL(error, GAIT_ERROR_NOT_FOUND,
                           "no clip walks or runs: \"%s\" travels, but has no whole stride on "
                           "level ground. To use such a clip, give it the role \"cycle\"",
                           survey->clip->names);
    }
    return GT_FAIL(error, GAIT_ERROR_NOT_FOUND, "no clip walks or runs: %s", cause);
}

static gait_status cast_with_scratch(gt_arena *scratch, const gait_pack *pack,
                                     const gait_database *only, gt_casting *casting,
                                     gait_error *error) {
    gt_cast *cast = casting->cast;
    GT_TRY(survey_pack(scratch, pack, only, casting, error));
    casting->home = gt_cast_home(casting);
    cast->count = 1; /* The idle comes first, but is measured against the cycles. */
    GT_TRY(gt_cast_cycles(scratch, casting, error));
    if (casting->cycle_count == 0) return explain_no_cycle(casting, error);
    gt_posture idle = gt_cast_idle(casting);
    cast_other_roles(casting, &idle);
    cast->is_handed = cycle_is_handed(casting, &casting->postures[0]);
    cast->front = casting->front * GT_PI / 2;
    return GAIT_OK;
}

gait_status gt_cast_pack(gt_arena *arena, const gait_pack *pack, const gait_database *only,
                         const gait_legs *legs, gt_cast *cast, gait_error *error) {
    /* Besides the idle and the cycles, a clip has at most one part. */
    *cast = (gt_cast){.parts = GT_ARENA_NEW(arena, gait_part,
                                            1 + GT_MAX_CAST_CYCLES + gait_pack_clip_count(pack))};
    if (!cast->parts) return GT_NO_MEMORY(error);
    gt_arena scratch = gt_arena_make(&arena->allocator);
    gt_casting casting = {.legs = legs, .cast = cast};
    gait_status status = cast_with_scratch(&scratch, pack, only, &casting, error);
    gt_arena_free(&scratch);
    return status;
}
