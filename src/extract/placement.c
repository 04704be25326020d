/* The last stage of an analysis, which decides where the in-place pose stands and faces. */
#include "extract/draft.h"

#include "extract/steady.h"
#include "rig/heading.h"

/* Centering: finds the position and yaw at which a clip starts. */

typedef struct gt_clip_start {
    const gait_motion *taken;   /* The part of the motion that the source's keys hold, or NULL. */
    gt_vec pivot;               /* The root's position at the first frame, with `taken` removed. */
    gt_vec offset;              /* The clip's whole travel, relative to that pose. */
    gt_vec first_steps;         /* The travel of its first moments, or zero if it starts slowly. */
    const gt_contact *contacts; /* One for each foot. */
    int contact_count;
    bool from_root, turns;
    bool is_captured; /* See starts_elsewhere. */
} gt_clip_start;

/* A clip that starts this far from its rig's position, in body sizes, was captured there. */
static const double CAPTURE_OFFSET = 0.25;
/* The same for a clip that travels. Authored cycles and starts begin nearer than this. */
static const double CAPTURE_OFFSET_TRAVELING = 0.15;
/* The same for a body that sits or lies, which was usually put there on purpose. */
static const double CAPTURE_OFFSET_SEATED = 1;
/* Hips stand if they are at least this fraction of their rest height above the feet. */
static const double STANDING_HIP_FRACTION = 0.8;

/* Facing is averaged over the first stride: this many seconds, and this many poses. */
static const double FIRST_STRIDE = 1;
enum { FACING_SAMPLES = 8 };

/* Travel within this angle of an axis or a diagonal was laid out by hand. */
static const double HAND_PLACED_ANGLE = 2 * GT_DEGREE;

/* An authored strafe or fighting stance may face this far from straight ahead. */
static const double MAX_STANCE_YAW = 60 * GT_DEGREE;
/* In a strafing loop the hips may turn nearly all the way into the travel. */
static const double MAX_STRAFE_YAW = 79 * GT_DEGREE;
/* An authored clip that stays on the spot may face any way short of this. */
static const double BACKWARD_YAW = 135 * GT_DEGREE;

/* Travel within this angle of straight ahead, back or sideways shows the facing better than the
 * swaying body does. */
static const double ALIGNED_ANGLE = 10 * GT_DEGREE;
/* The same for a capture, because a performer sways more and leads into a turn. */
static const double ALIGNED_ANGLE_CAPTURED = 25 * GT_DEGREE;

/* The signed angle from the nearest of `parts` evenly spaced directions. */
static double angle_off_nearest(double angle, int parts) {
    return gt_wrap_angle(parts * angle) / parts;
}

static double yaw_of_direction(gt_vec direction) {
    return gt_atan2(direction.x, direction.z);
}

static double facing_sample_time(const gt_analysis_input *input, int sample) {
    double span = gt_min(FIRST_STRIDE, input->to - input->from);
    return input->from + span * (sample + 0.5) / FACING_SAMPLES;
}

/* The yaw of the in-place pose from the standing pose. The head counts as much as the hips,
 * because in a strafe only the head looks ahead. */
static double yaw_from_standing(const gt_analysis_input *input, gt_poser *poser,
                                const gait_motion *taken) {
    int parts[] = {input->hips, input->body.figure.head};
    gt_vec sum = {0, 0, 0};
    gt_poser_select(poser, parts, GT_COUNT(parts));
    for (int sample = 0; sample < FACING_SAMPLES; sample++) {
        double time = facing_sample_time(input, sample);
        gt_poser_seek(poser, time);
        for (int i = 0; i < GT_COUNT(parts); i++) {
            gt_quat stood = gt_affine_rotation(&input->body.standing.nodes[parts[i]].world);
            gt_quat q = gt_quat_mul(gt_affine_rotation(&poser->nodes[parts[i]].world),
                                    gt_quat_inverse(stood));
            /* The twist as a vector, which shrinks to nothing as the part turns upside down. */
            gt_vec ahead = {2 * q.y * q.w, 0, q.w * q.w - q.y * q.y};
            sum = gt_vec_add(
                sum, gt_vec_rotate_yaw(ahead, gt_sin_cos(-gait_motion_at(taken, time).yaw)));
        }
    }
    return yaw_of_direction(sum);
}

static gt_vec position_in_poser(const void *poser, int node) {
    return gt_poser_position(poser, node);
}

/* The heading of a biped's in-place pose in its first stride, or `fallback` if it shows none. */
static double first_stride_heading(const gt_analysis_input *input, gt_poser *poser,
                                   const gt_clip_start *start, double fallback) {
    gt_biped_heading heading = gt_biped_heading_begin(&input->body.figure, start->contacts[0].node,
                                                      start->contacts[1].node);
    gt_poser_select(poser, NULL, 0);
    for (int sample = 0; sample < FACING_SAMPLES; sample++) {
        double time = facing_sample_time(input, sample);
        gt_poser_seek(poser, time);
        gt_biped_heading_add(&heading, (gt_figure_pose){poser, position_in_poser},
                             -gait_motion_at(start->taken, time).yaw);
    }
    return gt_biped_heading_yaw(&heading, fallback);
}

/* The smallest yaw that is worth removing. A smaller one is taken to be intended. */
static double least_yaw_to_remove(const gt_analysis_input *input, const gt_clip_start *start,
                                  bool straight) {
    bool forced = gt_is_on(input->options.center);
    if (straight && fabs(angle_off_nearest(yaw_of_direction(start->offset), forced ? 4 : 8)) <
                        HAND_PLACED_ANGLE)
        return input->loops ? MAX_STRAFE_YAW : MAX_STANCE_YAW;
    if (forced || (straight && start->from_root)) return input->options.min_turn;
    return start->from_root ? MAX_STANCE_YAW : BACKWARD_YAW;
}

static double ground_distance(gt_vec a, gt_vec b) {
    return gt_vec_length(gt_vec_horizontal(gt_vec_sub(a, b)));
}

/* The hips' home position. A rest pose that was copied from a capture's first frame is no guide
 * to that. It is recognized by hips that are far from their root bone or armature. */
static gt_vec hips_home(const gt_analysis_input *input) {
    const gt_body *body = &input->body;
    gt_vec hips = gt_poser_position(&body->standing, input->hips);
    gt_vec armature = gt_body_is_raised(body, body->top)
                          ? gt_poser_parent_world(&body->standing, body->top)->origin
                          : gt_poser_position(&body->standing, body->top);
    bool is_skeleton = input->joint_count > 1 && gt_body_is_raised(body, input->hips);
    return is_skeleton && ground_distance(hips, armature) > body->size / 2 ? armature : hips;
}

/* How far the hips are above the lowest joint that hangs from them. */
static double leg_height(const gt_analysis_input *input, const gt_poser *pose) {
    double hips = gt_poser_position(pose, input->hips).y;
    double lowest = hips;
    for (int i = 0; i < input->joint_count; i++)
        if (gt_scene_is_in_subtree(input->scene, input->joints[i], input->hips))
            lowest = gt_min(lowest, gt_poser_position(pose, input->joints[i]).y);
    return hips - lowest;
}

/* Whether a clip starts wherever its performer happened to stand, and not where an animator
 * placed it relative to the actor. `travels` says whether it has any motion. */
static bool starts_elsewhere(const gt_analysis_input *input, gt_poser *poser, bool travels) {
    const gt_body *body = &input->body;
    if (input->animation->is_moved_capture && !input->animation->stored) return true;
    gt_poser_select(poser, input->joints, input->joint_count);
    gt_poser_seek(poser, input->from);
    gt_vec hips = gt_poser_position(poser, input->hips);
    double distance =
        gt_min(ground_distance(hips, hips_home(input)), gt_vec_length(gt_vec_horizontal(hips)));
    if (distance > CAPTURE_OFFSET_SEATED * body->size) return true;

    bool stands =
        leg_height(input, poser) >= STANDING_HIP_FRACTION * leg_height(input, &body->standing);
    double least = travels && !input->loops ? CAPTURE_OFFSET_TRAVELING : CAPTURE_OFFSET;
    return (stands || (travels && input->loops)) && distance > least * body->size;
}

/* The position and yaw to remove from the in-place pose. With the `center` option, the pose then
 * faces +Z at the origin. Without it, a capture faces as its rig does, and an authored clip is
 * left as it was set up, so that it still blends with the rest of its set. */
static gait_delta find_start_transform(const gt_analysis_input *input, gt_poser *poser,
                                       const gt_clip_start *start) {
    bool forced = gt_is_on(input->options.center);
    gt_vec origin = gt_vec_horizontal(input->character.origin);
    gt_vec position = gt_vec_horizontal(start->pivot);
    bool captured = start->is_captured;
    bool straight = !start->turns && gt_vec_length(gt_vec_horizontal(start->offset)) > 0;

    const gt_body *body = &input->body;
    bool rests = body->stands_at_rest &&
                 gt_figure_stands_on(&body->figure, start->contacts, start->contact_count);
    double rig = gt_standing_heading(&body->figure, &body->standing.nodes[input->hips].world);
    double ahead = 0;
    if (!forced && (rests || !captured)) ahead = rig;
    if (forced && fabs(gt_vec_unit(input->character.z).y) < 0.5)
        ahead = yaw_of_direction(input->character.z);
    double facing = rig + yaw_from_standing(input, poser, start->taken);
    if (start->contact_count == 2 && (captured || !rests))
        facing = first_stride_heading(input, poser, start, facing);
    gt_vec travel = straight ? start->offset : start->first_steps;
    double off_square = angle_off_nearest(yaw_of_direction(travel) - facing, 4);
    if ((straight || (captured && gt_vec_length(travel) > 0)) &&
        fabs(off_square) < (captured ? ALIGNED_ANGLE_CAPTURED : ALIGNED_ANGLE))
        facing += off_square;
    double yaw = gt_wrap_angle(facing - ahead);
    if (!forced && input->joint_count == 1) yaw = 0; /* A lone bone's axes may point anywhere. */
    if (!captured && fabs(yaw) < least_yaw_to_remove(input, start, straight)) yaw = 0;

    if (!forced && !captured && !start->from_root && !start->turns && yaw == 0)
        return GT_DELTA_ZERO;
    if (forced) position = gt_vec_sub(position, gt_vec_rotate_yaw(origin, gt_sin_cos(yaw)));
    return gt_delta_make(position, yaw);
}

/* Combining the parts of the motion, and placing the pose that it carries. */

/* A root that rises and falls by less than this, in character heights, is locked to the ground. */
static const double GROUNDED_ROOT_BAND = 0.01;

/* A walk shows its direction within this many seconds, and this many character heights. */
static const double FIRST_STEP = 0.4;
static const double FIRST_STEP_LENGTH = 0.15;

static gait_delta key_or_identity(const gt_keys *motion, int key) {
    return motion->count > 0 ? motion->keys[key] : GT_DELTA_ZERO;
}

static bool has_yaw(const gt_keys *motion) {
    for (int i = 1; i < motion->count; i++)
        if (motion->keys[i].yaw != motion->keys[0].yaw) return true;
    return false;
}

/* The displacement that a motion gives the pivot, relative to the first frame. */
static gt_vec pivot_displacement(const gt_keys *motion, gt_vec pivot) {
    gait_delta lap =
        gait_delta_between(key_or_identity(motion, 0), key_or_identity(motion, motion->count - 1));
    return gt_vec_sub(gt_delta_apply(lap, pivot), pivot);
}

/* The displacement of the motion's first moments, or zero if it does not start moving at once. */
static gt_vec first_steps(const gt_analysis_draft *draft) {
    const gt_keys *motion = &draft->motion;
    gt_keys early = *motion;
    early.count = gt_imin(motion->count, 1);
    while (early.count < motion->count &&
           motion->times[early.count] < motion->times[0] + FIRST_STEP)
        early.count++;
    gt_vec offset = gt_vec_horizontal(pivot_displacement(&early, draft->analysis->pivot));
    bool goes = gt_vec_length(offset) > FIRST_STEP_LENGTH * draft->input.height;
    return goes ? offset : (gt_vec){0, 0, 0};
}

static gait_status append_delta(gt_analysis_draft *draft, gt_keys *motion, gait_delta step,
                                gait_error *error) {
    if (motion->count == 0) GT_TRY(gt_grid_keys(draft, NULL, motion, error));
    for (int i = 0; i < motion->count; i++)
        motion->keys[i] = gait_delta_then(motion->keys[i], step);
    return GAIT_OK;
}

/* Moves a constant transform out of the in-place pose and into the motion's start. */
static gait_status move_into_motion(gt_analysis_draft *draft, gait_delta step, gait_error *error) {
    if (step.x == 0 && step.y == 0 && step.z == 0 && step.yaw == 0) return GAIT_OK;
    draft->analysis->pivot = gt_delta_apply(gt_delta_inverse(step), draft->analysis->pivot);
    GT_TRY(append_delta(draft, &draft->taken, step, error));
    return append_delta(draft, &draft->motion, step, error);
}

/* Rotates the whole clip so that it travels along an axis. Dropping the sideways part would lose
 * it, and leaving it in the pose would make a loop pop. */
static gait_status snap_to_axis(gt_analysis_draft *draft, gait_error *error) {
    const gait_extract_options *options = &draft->input.options;
    gait_analysis *analysis = draft->analysis;
    if (analysis->summary.source != GAIT_SOURCE_ROOT || analysis->summary.stored ||
        !draft->root_path.travels || draft->root_path.turns || gt_is_on(options->lateral) ||
        options->snap <= 0)
        return GAIT_OK;
    gt_vec pivot = gt_vec_horizontal(analysis->pivot);
    double yaw =
        -gt_snap_yaw(&draft->input, pivot_displacement(&draft->motion, pivot), options->snap);
    gt_vec offset = gt_vec_sub(pivot, gt_vec_rotate_yaw(pivot, gt_sin_cos(yaw)));
    gait_delta step = gt_delta_make(offset, yaw);
    /* Baking keeps the snap, as a rotation about the position where the clip was captured. */
    gait_delta start = key_or_identity(&draft->motion, 0);
    if (!analysis->starts_at_origin)
        analysis->baked_start = gait_delta_then(gait_delta_then(start, gt_delta_inverse(step)),
                                                gt_delta_inverse(start));
    return move_into_motion(draft, step, error);
}

static gait_delta find_center(gt_analysis_draft *draft) {
    const gait_analysis *analysis = draft->analysis;
    gait_motion taken = draft->taken.count ? gt_keys_motion(&draft->taken) : (gait_motion){0};
    gt_clip_start start = {.taken = taken.count ? &taken : NULL,
                           .first_steps = first_steps(draft),
                           .contacts = analysis->footfalls.contacts,
                           .contact_count = analysis->footfalls.contact_count,
                           .is_captured = analysis->is_captured,
                           .pivot = analysis->pivot,
                           .offset = pivot_displacement(&draft->motion, analysis->pivot),
                           .from_root = analysis->summary.source == GAIT_SOURCE_ROOT,
                           .turns = analysis->summary.extracts_rotation};
    return find_start_transform(&draft->input, &draft->poser, &start);
}

static bool stays_on_ground(const gt_analysis_input *input, const gt_keys *trace) {
    for (int i = 0; i < trace->count; i++)
        if (fabs(trace->keys[i].y - trace->keys[0].y) > GROUNDED_ROOT_BAND * input->height)
            return false;
    return true;
}

/* Sets the analysis's path. It starts where the centered pose does, and from there moves as the
 * root does. */
static gait_status trace_whole_path(gt_analysis_draft *draft, gait_error *error) {
    gait_analysis *analysis = draft->analysis;
    const gt_keys *root = gt_root_trace(draft);
    const gt_keys *hips = &draft->trunk.levels[draft->trunk.count - 1].trace;
    const gt_keys *riser = stays_on_ground(&draft->input, root) ? hips : root;
    gt_keys path;
    GT_TRY(gt_keys_alloc(&analysis->arena, root->count, &path, error));
    gait_delta start = gait_delta_then(key_or_identity(&draft->motion, 0), analysis->center);
    gait_delta first = start;
    for (int i = 0; i < path.count; i++) {
        gait_delta own = root->keys[i];
        own.y = riser->keys[i].y;
        own = gait_delta_then(key_or_identity(&draft->added, i), own);
        if (analysis->summary.extracts_rotation) own.yaw = draft->motion.keys[i].yaw;
        if (i == 0) first = own;
        gt_vec moved = gt_vec_sub(gt_delta_offset(own), gt_delta_offset(first));
        path.times[i] = root->times[i];
        path.keys[i] = gt_delta_make(gt_vec_add(gt_delta_offset(start), moved),
                                     start.yaw + own.yaw - first.yaw);
    }
    bool steadied = draft->root_path.travels || analysis->summary.extracts_rotation;
    if (!steadied && root == hips && draft->added.count > 0)
        GT_TRY(gt_steady_heading(&draft->input, &path, draft->scratch, error));
    gt_keys *paths[] = {&path};
    GT_TRY(gt_grid_thin(&draft->trunk.grid, analysis->height, paths, 1, &analysis->arena, error));
    analysis->path = gt_keys_motion(&path);
    return GAIT_OK;
}

/* A clip of a model that has no motion is left as it is; only adding a root bone or compiling
 * centers it. A skeleton with no mesh is a capture file, and all its takes are centered. */
static gait_status center_and_snap(gt_analysis_draft *draft, gait_error *error) {
    gait_analysis *analysis = draft->analysis;
    const gt_analysis_input *input = &draft->input;
    bool travels = analysis->summary.source != GAIT_SOURCE_NONE;
    analysis->is_captured = starts_elsewhere(input, &draft->poser, travels);
    analysis->needs_centring = analysis->is_captured && input->options.center == GAIT_AUTO;
    bool centres = analysis->starts_at_origin ||
                   (analysis->needs_centring && (travels || input->scene->mesh_count == 0));
    if (centres) GT_TRY(move_into_motion(draft, find_center(draft), error));
    if (input->options.center != 0)
        GT_TRY(move_into_motion(draft, (gait_delta){0, draft->movement.elevation, 0, 0}, error));
    GT_TRY(snap_to_axis(draft, error));
    if (!centres) analysis->center = find_center(draft);
    if (centres) analysis->needs_centring = false;
    if (analysis->starts_at_origin && draft->motion.count > 0)
        analysis->baked_start = gt_delta_inverse(draft->motion.keys[0]);
    return GAIT_OK;
}

gait_status gt_find_placement(gt_analysis_draft *draft, gait_error *error) {
    gait_analysis *analysis = draft->analysis;
    if (draft->added.count > 0 || draft->taken.count > 0)
        GT_TRY(gt_grid_keys(draft, NULL, &draft->motion, error));
    for (int i = 0; i < draft->motion.count; i++)
        draft->motion.keys[i] =
            gait_delta_then(key_or_identity(&draft->added, i), key_or_identity(&draft->taken, i));
    analysis->summary.extracts_rotation = has_yaw(&draft->motion);
    analysis->pivot = gt_delta_offset(gt_root_trace(draft)->keys[0]);
    GT_TRY(center_and_snap(draft, error));
    return trace_whole_path(draft, error);
}
