/* Compares a clip's first and last poses, to tell travel from a change of posture. See posture.h.
 */
#include "extract/posture.h"

/* Lengths here are in character heights, unless they say otherwise. */

/* No change of posture takes the hips farther than this, in body sizes. A fall comes closest. */
static const double POSTURE_REACH = 0.75;
/* Sitting down, kneeling and lunging take them less far than this. */
static const double LEAN_REACH = 0.3;

/* The posture has changed if the hips' height over the feet changes by this fraction, or if the
 * hips tilt by this angle. */
static const double CROUCH_FRACTION = 0.25;
static const double LYING_TILT = 55 * GT_DEGREE;

/* A foot that ends this near its start has taken no step. */
static const double SAME_SPOT = 0.05;
/* Hips this near their rest position stand over the actor's origin. */
static const double AT_HOME = 0.1;
/* Hips slower than this, in character heights per second, are at rest. Their speed is measured
 * over this many seconds. */
static const double RESTING_SPEED = 0.2;
static const double RESTING_SPAN = 0.05;

/* Two poses meet if no joint is farther apart than this. */
static const double POSES_MEET = 0.02;
/* Only this many clips on either side are searched for one that follows on, so that the cost stays
 * linear in the number of clips. */
enum { NEIGHBOURING_CLIPS = 100 };

/* In a real turn each foot follows the hips by at least the first fraction. The head, which may
 * have looked the new way beforehand, follows by the second. */
static const double FOOT_FOLLOWING = 0.6;
static const double HEAD_FOLLOWING = 0.4;
/* Hips cannot twist this far over the feet, so feet that follow halfway confirm such a turn. */
static const double WIDEST_TWIST = 75 * GT_DEGREE;

/* A rise this large is the actor's, whatever the feet do. */
static const double CERTAIN_RISE = 0.5;

/* The body at one end of the clip. */
typedef struct end_pose {
    gt_vec hips;
    double hips_speed;  /* Along the ground. */
    double hips_tilt;   /* From the standing pose, in radians. */
    double lowest_foot; /* Its height in ground space. */
    gt_vec *feet;       /* One position for each foot. */
    gt_quat *rotations; /* Of each foot, and then of the head. */
} end_pose;

typedef struct posture_judge {
    const gt_analysis_input *input;
    const gt_root_path *root_path;
    const gt_contact *contacts;
    int foot_count;
    bool plays_in_place;
    end_pose first, last;
} posture_judge;

static double tilt_angle(gt_quat rotation) {
    double cosine = gt_quat_apply(rotation, (gt_vec){0, 1, 0}).y;
    return gt_atan2(sqrt(gt_max(1 - cosine * cosine, 0)), cosine);
}

static gt_quat posed_rotation(const gt_poser *poser, int node) {
    return gt_affine_rotation(&poser->nodes[node].world);
}

static gait_status read_end_pose(const posture_judge *j, gt_poser *poser, double time,
                                 double inwards, gt_arena *arena, end_pose *end,
                                 gait_error *error) {
    const gt_analysis_input *input = j->input;
    end->feet = GT_ARENA_NEW(arena, gt_vec, j->foot_count);
    end->rotations = GT_ARENA_NEW(arena, gt_quat, j->foot_count + 1);
    if (!end->feet || !end->rotations) return GT_NO_MEMORY(error);
    gt_poser_seek(poser, time + inwards * RESTING_SPAN);
    gt_vec nearby = gt_poser_position(poser, input->hips);
    gt_poser_seek(poser, time);
    end->hips = gt_poser_position(poser, input->hips);
    end->hips_speed =
        gt_vec_length(gt_vec_horizontal(gt_vec_sub(nearby, end->hips))) / RESTING_SPAN;
    gt_quat standing = posed_rotation(&input->body.standing, input->hips);
    end->hips_tilt =
        tilt_angle(gt_quat_mul(posed_rotation(poser, input->hips), gt_quat_inverse(standing)));
    end->lowest_foot = INFINITY;
    for (int i = 0; i < j->foot_count; i++) {
        const gt_contact *contact = &j->contacts[i];
        end->feet[i] =
            gt_affine_point(&poser->nodes[contact->node].world, gt_vec_from(contact->point));
        end->rotations[i] = posed_rotation(poser, contact->node);
        end->lowest_foot = gt_min(end->lowest_foot, end->feet[i].y);
    }
    end->rotations[j->foot_count] = posed_rotation(poser, input->body.figure.head);
    return GAIT_OK;
}

static bool lies_down_or_gets_up(const posture_judge *j) {
    return fabs(j->last.hips_tilt - j->first.hips_tilt) > LYING_TILT;
}

static bool changes_posture(const posture_judge *j) {
    if (j->foot_count == 0) return false;
    double before = j->first.hips.y - j->first.lowest_foot;
    double after = j->last.hips.y - j->last.lowest_foot;
    double tallest = gt_max(gt_max(before, after), LEAN_REACH * j->input->height);
    return fabs(after - before) > CROUCH_FRACTION * tallest || lies_down_or_gets_up(j);
}

static int feet_that_stay(const posture_judge *j) {
    int count = 0;
    for (int i = 0; i < j->foot_count; i++)
        count += gt_vec_distance(j->first.feet[i], j->last.feet[i]) < SAME_SPOT * j->input->height;
    return count;
}

static bool ends_at_home(const posture_judge *j) {
    gt_vec home = gt_poser_position(&j->input->body.standing, j->input->hips);
    return gt_vec_length(gt_vec_horizontal(gt_vec_sub(j->last.hips, home))) <
           AT_HOME * j->input->height;
}

/* A clip that starts to one side and ends over the origin was made to lead into one that stands
 * there. */
static bool arrives_at_origin(const posture_judge *j) {
    gt_vec origin = j->input->character.origin;
    double before = gt_vec_length(gt_vec_horizontal(gt_vec_sub(j->first.hips, origin)));
    double after = gt_vec_length(gt_vec_horizontal(gt_vec_sub(j->last.hips, origin)));
    return after < AT_HOME * j->input->height && after < before / 2;
}

static bool poses_meet(const gt_analysis_input *input, const gt_poser *a, const gt_poser *b) {
    for (int i = 0; i < input->joint_count; i++) {
        int joint = input->joints[i];
        if (!gt_scene_is_in_subtree(input->scene, joint, input->hips)) continue;
        double gap = gt_vec_distance(gt_poser_position(a, joint), gt_poser_position(b, joint));
        if (gap > POSES_MEET * input->height) return false;
    }
    return true;
}

typedef enum clip_end { AT_FIRST_FRAME, AT_LAST_FRAME } clip_end;

/* Whether another clip of the scene joins this one exactly, at one of its ends. If so, the animator
 * meant the actor to stay where it is. */
static gait_status find_joining_clip(const gt_analysis_input *input, gt_poser *poser, clip_end end,
                                     const gait_allocator *allocator, bool *found,
                                     gait_error *error) {
    const gait_scene *scene = input->scene;
    int own = (int)(input->animation - scene->animations);
    int last = gt_imin(own + NEIGHBOURING_CLIPS, scene->animation_count - 1);
    gait_status status = GAIT_OK;
    *found = false;
    gt_poser_seek(poser, end == AT_FIRST_FRAME ? input->from : input->to);
    for (int i = gt_imax(own - NEIGHBOURING_CLIPS, 0); i <= last && !*found && !status; i++) {
        if (i == own || scene->animations[i].track_count == 0) continue;
        gt_arena arena = gt_arena_make(allocator);
        gt_poser other;
        status = gt_poser_init(&other, &arena, scene, &scene->animations[i], &input->ground, error);
        if (status == GAIT_OK && end == AT_FIRST_FRAME) gt_poser_seek(&other, INFINITY);
        *found = status == GAIT_OK && poses_meet(input, poser, &other);
        gt_arena_free(&arena);
    }
    return status;
}

/* Whether the hips' displacement is a lean, a lunge, sitting down or getting up. */
static bool travel_is_posture(const posture_judge *j, double distance) {
    const gt_analysis_input *input = j->input;
    bool is_short = distance < LEAN_REACH * input->height;
    if (!changes_posture(j)) {
        double fastest = gt_max(j->first.hips_speed, j->last.hips_speed);
        int staying = feet_that_stay(j);
        bool rests = fastest < RESTING_SPEED * input->height;
        return is_short && staying > 0 && (rests || staying == j->foot_count);
    }
    if (arrives_at_origin(j)) return true;
    /* A rig with no root bone has only its hips to carry the actor, and its seated clips are made
     * around the hips: Mixamo's are. One that has a root bone would have keyed it. */
    if (gt_body_is_raised(&input->body, input->body.top)) return false;
    return ends_at_home(j) || (is_short && !lies_down_or_gets_up(j));
}

/* The yaw of a foot or the head, as a fraction of the hips' yaw. Whole revolutions are ignored. */
static double fraction_turned(const posture_judge *j, int part) {
    gt_quat change =
        gt_quat_mul(j->last.rotations[part], gt_quat_inverse(j->first.rotations[part]));
    double hips = gt_wrap_angle(j->root_path->yaw);
    return 1 + gt_wrap_angle(gt_quat_twist(change) - hips) / hips;
}

static bool whole_body_turns(const posture_judge *j) {
    double angle = fabs(gt_wrap_angle(j->root_path->yaw));
    if (angle == 0) return true;
    double least = INFINITY;
    double sum = 0;
    for (int i = 0; i < j->foot_count; i++) {
        least = gt_min(least, fraction_turned(j, i));
        sum += fraction_turned(j, i);
    }
    if (angle > WIDEST_TWIST) return sum >= j->foot_count / 2.0;
    return least >= FOOT_FOLLOWING && fraction_turned(j, j->foot_count) >= HEAD_FOLLOWING;
}

static bool goes_far(const gt_analysis_input *input, const gt_root_path *root_path) {
    double distance = gt_vec_length(gt_vec_horizontal(root_path->offset));
    return gt_max(distance, root_path->deviation) > POSTURE_REACH * input->body.size;
}

/* Whether the hips' turn is a twist, a staggered stance or a fall on one side. */
static bool turn_is_posture(const posture_judge *j, const gt_keys *trace) {
    gt_root_path root_path = gt_root_path_of(j->input, trace);
    double angle = fabs(root_path.yaw);
    bool straight = root_path.travels && gt_turns_off_its_path(trace, &root_path);
    if (j->foot_count == 0) return straight && angle < WIDEST_TWIST;
    if (j->input->loops) return false;
    if (goes_far(j->input, &root_path) && !straight &&
        !(j->plays_in_place && angle < GT_STRIDE_TWIST))
        return false;
    if (lies_down_or_gets_up(j)) return true;
    if (gt_goes_round(j->input, &root_path)) return false;
    return !whole_body_turns(j) || (root_path.travels && angle < GT_STRIDE_TWIST);
}

/* The turn of a clip that plays in place is judged along the path that its feet show. */
static gait_status judge_turn(posture_judge *j, const gt_keys *root, const gt_feet *feet,
                              gt_arena *arena, bool *turns, gait_error *error) {
    gt_keys path = *root;
    j->plays_in_place =
        !gt_is_travel(j->input, gt_vec_length(gt_vec_horizontal(j->root_path->offset)));
    if (j->plays_in_place) {
        path.keys = gt_arena_copy(arena, root->keys, (size_t)root->count, sizeof *root->keys);
        if (!path.keys) return GT_NO_MEMORY(error);
        gt_feet_add_travel(feet, &path);
    }
    *turns = !turn_is_posture(j, &path);
    return GAIT_OK;
}

/* The ground has risen if the hips and the feet both end higher, and the feet stand there. */
static double rise_of_ground(const posture_judge *j, const gt_trunk *trunk, const gt_feet *feet) {
    const gt_analysis_input *input = j->input;
    const gt_keys *trace = &trunk->levels[trunk->riser].trace;
    double rise = trace->keys[trace->count - 1].y - trace->keys[0].y;
    if (fabs(rise) < GT_LEAST_RISE * input->height) return 0;
    bool is_large = fabs(rise) > CERTAIN_RISE * input->height;
    if (j->foot_count == 0) return is_large ? rise : 0;
    if (input->loops) return is_large || gt_feet_take_steps(feet) ? rise : 0;
    bool is_root_bone = !gt_body_is_raised(&input->body, trunk->levels[trunk->riser].node);
    double ground = j->last.lowest_foot - j->first.lowest_foot;
    if (!is_root_bone && !gt_feet_ground_rise(feet, &ground)) return 0;
    if (ground * rise < 0 || fabs(ground) < GT_LEAST_RISE * input->height) return 0;
    if (changes_posture(j) && fabs(ground) < CERTAIN_RISE * input->height) return 0;
    return is_root_bone ? rise : ground;
}

/* How far above the floor the feet would stay if the rise alone were taken out, or 0 if that is no
 * more than a stair. A drop that lands on the floor starts as high as it falls. */
static double starting_elevation(const posture_judge *j, double rise) {
    const gt_body *body = &j->input->body;
    double stair = GT_LEAST_RISE * j->input->height;
    if (j->foot_count == 0) return 0;
    double standing = INFINITY;
    for (int i = 0; i < j->foot_count; i++) {
        const gt_affine *foot = &body->standing.nodes[j->contacts[i].node].world;
        standing = gt_min(standing, gt_affine_point(foot, gt_vec_from(j->contacts[i].point)).y);
    }
    /* The zero pose of a capture file may hang below the floor, which is then at 0. */
    if (fabs(standing) > stair) standing = gt_clamp(standing - body->figure.floor, 0, stair);
    double elevation = gt_min(j->first.lowest_foot, j->last.lowest_foot - rise) - standing;
    return fabs(elevation) > stair ? elevation : 0;
}

gait_status gt_judge_movement(const gt_analysis_input *input, gt_poser *poser,
                              const gt_trunk *trunk, const gt_root_path *root_path,
                              const gt_feet *feet, gt_arena *arena, gt_actor_movement *movement,
                              gait_error *error) {
    const gait_extract_options *options = &input->options;
    const gt_trunk_level *root = &trunk->levels[trunk->root];
    posture_judge j = {.input = input, .root_path = root_path};
    j.contacts = gt_feet_contacts(feet, &j.foot_count);
    gt_poser_select(poser, NULL, 0);
    GT_TRY(read_end_pose(&j, poser, input->from, 1, arena, &j.first, error));
    GT_TRY(read_end_pose(&j, poser, input->to, -1, arena, &j.last, error));

    double distance = gt_vec_length(gt_vec_horizontal(root_path->offset));
    bool is_far = goes_far(input, root_path);
    bool is_hips = gt_body_is_raised(&input->body, root->node);
    gt_actor_movement judged = {.travels = root_path->travels,
                                .turns = root_path->turns,
                                .rise = rise_of_ground(&j, trunk, feet),
                                .changes_posture = !input->loops && changes_posture(&j)};
    /* A root bone that travels was animated on purpose, so its turn is real. One that does not
     * travel may only be used to twist the body. */
    if (judged.turns && (is_hips || !judged.travels))
        GT_TRY(judge_turn(&j, &root->trace, feet, arena, &judged.turns, error));
    if (is_hips && judged.travels && !is_far && !input->loops)
        judged.travels = !travel_is_posture(&j, distance);

    bool steps_away =
        !judged.changes_posture && feet_that_stay(&j) == 0 && judged.rise == 0 &&
        (distance > LEAN_REACH * input->height || fabs(root_path->yaw) > WIDEST_TWIST);
    bool climbs_far = fabs(judged.rise) > POSTURE_REACH * input->height;
    bool moves = judged.travels || judged.turns || judged.rise != 0;
    if (moves && !is_far && !climbs_far && !steps_away && !input->loops) {
        bool has_sequel;
        GT_TRY(
            find_joining_clip(input, poser, AT_LAST_FRAME, &arena->allocator, &has_sequel, error));
        if (has_sequel) judged = (gt_actor_movement){.changes_posture = true};
    }
    /* The landing of a split jump starts in the air, where the flight before it was left. */
    if (judged.rise != 0 && !climbs_far && !input->loops &&
        starting_elevation(&j, judged.rise) != 0) {
        bool has_prequel;
        GT_TRY(find_joining_clip(input, poser, AT_FIRST_FRAME, &arena->allocator, &has_prequel,
                                 error));
        if (has_prequel) judged.rise = 0;
    }

    *movement = judged;
    if (options->source == GAIT_SOURCE_ROOT) movement->travels = root_path->travels;
    if (options->rotation == GAIT_TURNING_ROOT) movement->turns = root_path->turns;
    if (options->vertical != GAIT_AUTO) movement->rise = 0;
    if (movement->rise != 0) movement->elevation = starting_elevation(&j, movement->rise);
    return GAIT_OK;
}
