/* Putting the parts of a motion together, and placing the pose that it carries. */
#include "extract/finding.h"

#include "extract/center.h"
#include "extract/steady.h"

/* A root that rises and falls by less than this, in character heights, is locked to the ground. */
static const double GROUNDED = 0.01;

/* A walk shows its direction within this many seconds, and this many character heights. */
static const double FIRST_STEP = 0.4, FIRST_STEP_LENGTH = 0.15;

static gait_delta key_of(const gt_keys *motion, int key) {
    return motion->count > 0 ? motion->keys[key] : GT_DELTA_ZERO;
}

static bool has_yaw(const gt_keys *motion) {
    for (int i = 1; i < motion->count; i++)
        if (motion->keys[i].yaw != motion->keys[0].yaw) return true;
    return false;
}

/* Where a motion takes the pivot, as the first frame sees it. */
static gt_vec offset_of(const gt_keys *motion, gt_vec pivot) {
    gait_delta lap = gait_delta_between(key_of(motion, 0), key_of(motion, motion->count - 1));
    return gt_vec_sub(gt_delta_apply(lap, pivot), pivot);
}

/* Where the motion takes the pivot in its first steps, or zero if it does not go at once. */
static gt_vec first_steps(const gt_finding *finding) {
    const gt_keys *motion = &finding->motion;
    gt_keys early = *motion;
    early.count = gt_imin(motion->count, 1);
    while (early.count < motion->count &&
           motion->times[early.count] < motion->times[0] + FIRST_STEP)
        early.count++;
    gt_vec offset = gt_vec_flat(offset_of(&early, finding->analysis->pivot));
    bool goes = gt_vec_length(offset) > FIRST_STEP_LENGTH * finding->subject.height;
    return goes ? offset : (gt_vec){0, 0, 0};
}

static gait_status put_after(gt_finding *finding, gt_keys *motion, gait_delta step,
                             gait_error *error) {
    if (motion->count == 0) GT_TRY(gt_finding_keys(finding, NULL, motion, error));
    for (int i = 0; i < motion->count; i++)
        motion->keys[i] = gait_delta_then(motion->keys[i], step);
    return GAIT_OK;
}

/* Takes a fixed step out of the in-place pose and into the motion's start. */
static gait_status restart(gt_finding *finding, gait_delta step, gait_error *error) {
    if (step.x == 0 && step.z == 0 && step.yaw == 0) return GAIT_OK;
    finding->analysis->pivot = gt_delta_apply(gt_delta_inverse(step), finding->analysis->pivot);
    GT_TRY(put_after(finding, &finding->taken, step, error));
    return put_after(finding, &finding->motion, step, error);
}

/* Turns the whole clip to send it along an axis. Merely dropping the veer would lose it, and
 * leaving it in the pose would make a loop pop. */
static gait_status snap(gt_finding *finding, gait_error *error) {
    const gait_extract_options *options = &finding->subject.options;
    gait_analysis *analysis = finding->analysis;
    if (analysis->summary.source != GAIT_SOURCE_ROOT || analysis->summary.stored ||
        !finding->course.travels || finding->course.turns || gt_is_on(options->lateral) ||
        options->snap <= 0)
        return GAIT_OK;
    gt_vec pivot = gt_vec_flat(analysis->pivot);
    double yaw =
        -gt_shape_snap(&finding->subject, offset_of(&finding->motion, pivot), options->snap);
    gt_vec offset = gt_vec_sub(pivot, gt_vec_turn(pivot, gt_sin_cos(yaw)));
    gait_delta step = gt_delta_make(offset, yaw);
    /* Baking keeps the snap, about the place where the clip was captured. */
    gait_delta start = key_of(&finding->motion, 0);
    if (!analysis->starts_at_origin)
        analysis->baked_start = gait_delta_then(gait_delta_then(start, gt_delta_inverse(step)),
                                                gt_delta_inverse(start));
    return restart(finding, step, error);
}

static gait_delta find_center(gt_finding *finding) {
    const gait_analysis *analysis = finding->analysis;
    gait_motion taken = finding->taken.count ? gt_keys_motion(&finding->taken) : (gait_motion){0};
    gt_start start = {.taken = taken.count ? &taken : NULL,
                      .first_steps = first_steps(finding),
                      .contacts = analysis->footfalls.contacts,
                      .contact_count = analysis->footfalls.contact_count,
                      .is_captured = analysis->is_captured,
                      .pivot = analysis->pivot,
                      .offset = offset_of(&finding->motion, analysis->pivot),
                      .from_root = analysis->summary.source == GAIT_SOURCE_ROOT,
                      .turns = analysis->summary.extracts_rotation};
    return gt_center_find(&finding->subject, &finding->poser, &start);
}

static bool is_grounded(const gt_subject *subject, const gt_keys *trace) {
    for (int i = 0; i < trace->count; i++)
        if (fabs(trace->keys[i].y - trace->keys[0].y) > GROUNDED * subject->height) return false;
    return true;
}

/* The path starts where the centred pose does, and from there goes as the root does. */
static gait_status trace_path(gt_finding *finding, gait_error *error) {
    gait_analysis *analysis = finding->analysis;
    const gt_keys *root = gt_root_trace(finding);
    const gt_keys *hips = &finding->trunk.levels[finding->trunk.count - 1].trace;
    const gt_keys *riser = is_grounded(&finding->subject, root) ? hips : root;
    gt_keys path;
    GT_TRY(gt_keys_alloc(&analysis->arena, root->count, &path, error));
    gait_delta start = gait_delta_then(key_of(&finding->motion, 0), analysis->center),
               first = start;
    for (int i = 0; i < path.count; i++) {
        gait_delta own = root->keys[i];
        own.y = riser->keys[i].y;
        own = gait_delta_then(key_of(&finding->added, i), own);
        if (analysis->summary.extracts_rotation) own.yaw = finding->motion.keys[i].yaw;
        if (i == 0) first = own;
        gt_vec moved = gt_vec_sub(gt_delta_offset(own), gt_delta_offset(first));
        path.times[i] = root->times[i];
        path.keys[i] = gt_delta_make(gt_vec_add(gt_delta_offset(start), moved),
                                     start.yaw + own.yaw - first.yaw);
    }
    bool steadied = finding->course.travels || analysis->summary.extracts_rotation;
    if (!steadied && root == hips && finding->added.count > 0)
        GT_TRY(gt_steady_heading(&finding->subject, &path, finding->scratch, error));
    gt_keys *paths[] = {&path};
    GT_TRY(gt_grid_thin(&finding->trunk.grid, analysis->height, paths, 1, &analysis->arena, error));
    analysis->path = gt_keys_motion(&path);
    return GAIT_OK;
}

/* A model's clip that has no motion is left as it is, so only a root bone or the clip compiler
 * centres it. A bare skeleton is a capture file, and all its takes are centred. */
static gait_status place_start(gt_finding *finding, gait_error *error) {
    gait_analysis *analysis = finding->analysis;
    const gt_subject *subject = &finding->subject;
    bool travels = analysis->summary.source != GAIT_SOURCE_NONE;
    analysis->is_captured = gt_starts_elsewhere(subject, &finding->poser, travels);
    analysis->needs_centring = analysis->is_captured && subject->options.center == GAIT_AUTO;
    bool centres = analysis->starts_at_origin ||
                   (analysis->needs_centring && (travels || subject->scene->mesh_count == 0));
    if (centres) GT_TRY(restart(finding, find_center(finding), error));
    GT_TRY(snap(finding, error));
    if (!centres) analysis->center = find_center(finding);
    if (centres) analysis->needs_centring = false;
    if (analysis->starts_at_origin && finding->motion.count > 0)
        analysis->baked_start = gt_delta_inverse(finding->motion.keys[0]);
    return GAIT_OK;
}

gait_status gt_find_placement(gt_finding *finding, gait_error *error) {
    gait_analysis *analysis = finding->analysis;
    if (finding->added.count > 0 || finding->taken.count > 0)
        GT_TRY(gt_finding_keys(finding, NULL, &finding->motion, error));
    for (int i = 0; i < finding->motion.count; i++)
        finding->motion.keys[i] =
            gait_delta_then(key_of(&finding->added, i), key_of(&finding->taken, i));
    analysis->summary.extracts_rotation = has_yaw(&finding->motion);
    analysis->pivot = gt_delta_offset(gt_root_trace(finding)->keys[0]);
    GT_TRY(place_start(finding, error));
    return trace_path(finding, error);
}
