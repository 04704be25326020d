/* The mixes and masks that hosts fill, and the validation of their steps. mix_root.c and mix_pose.c
 * evaluate a mix. */
#include "pose/mix.h"
#include "core/checks.h"
#include "core/sized.h"
#include "pose/curves.h"

#include <float.h>

GT_NO_TAIL_PADDING(gait_step, unused);

/* Far above real use, and low enough that sums and lap counts remain finite. */
static const double MAX_STEP_WEIGHT = 1e9;
static const double MAX_STEP_SECONDS = 1e12;

static const gait_step STEP_DEFAULTS = {.size = sizeof STEP_DEFAULTS,
                                        .from = -DBL_MAX,
                                        .to = DBL_MAX,
                                        .weight_before = GAIT_AUTO,
                                        .weight = 1,
                                        .fade_end = 1,
                                        .root_weight = GAIT_AUTO};

/* The allocation behind gait_mix_create. */
typedef struct owned_mix {
    gait_mix mix;
    gait_allocator allocator;
    const gait_skeleton *skeleton; /* The skeleton of the steps so far, or NULL. */
    int depth;
    int open[GAIT_MAX_NESTING];       /* The indices of the nested mixes that are open. */
    bool auto_root[GAIT_MAX_NESTING]; /* Whether each takes its root weight from its mask. */
    gt_step steps[];
} owned_mix;

void gait_step_init(gait_step *step, size_t size) {
    if (step && size == sizeof STEP_DEFAULTS)
        *step = STEP_DEFAULTS;
    else
        gt_sized_init(step, size, &STEP_DEFAULTS, sizeof STEP_DEFAULTS);
}

gait_status gait_mix_create(int capacity, const gait_allocator *allocator, gait_mix **mix,
                            gait_error *error) {
    if (!mix) return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "no output pointer for the mix");
    *mix = NULL;
    if (capacity < 1 || capacity > UINT16_MAX)
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "a mix has room for 1 to %d steps, not %d",
                       UINT16_MAX, capacity);
    owned_mix *owned = gt_alloc(allocator, 1, sizeof *owned + (size_t)capacity * sizeof(gt_step));
    if (!owned) return GT_NO_MEMORY(error);
    owned->mix = gt_mix_view(owned->steps, capacity);
    owned->allocator = gt_allocator(allocator);
    *mix = &owned->mix;
    return GAIT_OK;
}

void gait_mix_destroy(gait_mix *mix) {
    if (mix) gt_free(&((owned_mix *)mix)->allocator, mix);
}

void gait_mix_clear(gait_mix *mix) {
    if (!mix) return;
    owned_mix *owned = (owned_mix *)mix;
    mix->count = 0;
    owned->depth = 0;
    owned->skeleton = NULL;
}

static gait_status check_step_numbers(const gait_step *step, gait_error *error) {
    if (!(fabs(step->time_before) <= MAX_STEP_SECONDS && fabs(step->time) <= MAX_STEP_SECONDS))
        return GT_BAD_ARGUMENT(error, "a step's times must be finite, not %g and %g",
                               step->time_before, step->time);
    if (!(step->from <= step->to))
        return GT_BAD_ARGUMENT(error, "a step's range cannot run from %g to %g s", step->from,
                               step->to);
    if (!gt_in_range(step->weight, 0, MAX_STEP_WEIGHT) ||
        !(step->root_weight == GAIT_AUTO || gt_in_range(step->root_weight, 0, MAX_STEP_WEIGHT)) ||
        !(step->weight_before == GAIT_AUTO || gt_in_range(step->weight_before, 0, MAX_STEP_WEIGHT)))
        return GT_BAD_ARGUMENT(error, "a step's weights must be finite and not negative");
    if (!(step->fade_start >= 0 && gt_in_range(step->fade_end, step->fade_start, 1)))
        return GT_BAD_ARGUMENT(error, "a step's fade must lie within its tick, from 0 to 1");
    unsigned modes = step->axes[0] | step->axes[1] | step->axes[2] | step->axes[3];
    if (modes > GAIT_AXIS_FORWARD || (unsigned)step->join > GAIT_JOIN_ADD ||
        (unsigned)step->wrap > GAIT_WRAP_PING_PONG)
        return GT_BAD_ARGUMENT(error,
                               "a step's join, wrap or axis mode is not one of those declared");
    return GAIT_OK;
}

static gait_status check_step_sources(const owned_mix *owned, const gait_step *step,
                                      gait_error *error) {
    bool adds = step->join == GAIT_JOIN_ADD;
    for (int i = 0; i < owned->depth; i++)
        adds |= owned->steps[owned->open[i]].join == GAIT_JOIN_ADD;
    if (step->clip && (step->pose || step->motion))
        return GT_BAD_ARGUMENT(error, "a step with a clip takes no pose or motion");
    if (step->clip && step->clip->additive != adds)
        return GT_BAD_ARGUMENT(error,
                               adds ? "clip \"%s\" is not additive, so it cannot be added"
                                    : "clip \"%s\" is additive, so it needs GAIT_JOIN_ADD",
                               step->clip->names);
    if (step->pose && adds)
        return GT_BAD_ARGUMENT(error, "a pose cannot be added; an additive clip can");
    if (step->mask && step->join == GAIT_JOIN_BLEND)
        return GT_BAD_ARGUMENT(error,
                               "only a layer takes a mask: use GAIT_JOIN_OVER or GAIT_JOIN_ADD");
    return GAIT_OK;
}

/* Checks a step against `skeleton`, that of the earlier steps. If that is NULL, the step sets
 * it. */
static gait_status check_step_skeleton(const gait_step *step, const gait_skeleton **skeleton,
                                       gait_error *error) {
    if (!*skeleton)
        *skeleton = step->clip   ? step->clip->skeleton
                    : step->pose ? step->pose->skeleton
                    : step->mask ? step->mask->skeleton
                                 : NULL;
    if (!*skeleton) return GAIT_OK;
    if (step->pose && !gt_skeleton_same(step->pose->skeleton, *skeleton))
        return GT_BAD_ARGUMENT(error, "a step's pose is of another skeleton");
    if (step->mask && !gt_skeleton_same(step->mask->skeleton, *skeleton))
        return GT_BAD_ARGUMENT(error, "a step's mask is of another skeleton");
    return step->clip ? gt_clip_check_skeleton(step->clip, *skeleton, error) : GAIT_OK;
}

double gt_step_masked_root(const gt_step *step) {
    if (!step->mask) return 1;
    for (const gt_step *source = step; source < gt_step_next(step); source++)
        if (source->clip && source->clip->root != GAIT_NONE)
            return gt_mask_weight(step->mask, source->clip->root);
    return step->mask->weights[0];
}

static void import_step(const gait_step *step, gt_step *to) {
    double first = step->clip ? step->clip->from : gait_motion_from(step->motion);
    double last = step->clip ? step->clip->to : gait_motion_to(step->motion);
    to->clip = step->clip;
    to->pose = step->pose;
    to->motion = step->motion;
    to->mask = step->mask;
    to->timeline = (gt_timeline){gt_clamp(step->from, first, last), gt_clamp(step->to, first, last),
                                 step->wrap};
    to->time_before = step->time_before;
    to->time = step->time;
    to->weight_before = step->weight_before == GAIT_AUTO ? step->weight : step->weight_before;
    to->weight = step->weight;
    to->fade_start = step->fade_start;
    to->fade_end = step->fade_end;
    to->nested = 0;
    to->root_weight = step->root_weight == GAIT_AUTO ? gt_step_masked_root(to) : step->root_weight;
    to->join = step->join;
    for (int axis = 0; axis < GT_AXES; axis++)
        to->axes[axis] = (uint8_t)step->axes[axis];
    to->zero_root_rotation = step->zero_root_rotation != 0;
}

static gait_status append_step(owned_mix *owned, const gait_step *step, bool begins,
                               gait_error *error) {
    if (!owned || !step) return GT_BAD_ARGUMENT(error, "no mix, or no step");
    gait_step known;
    if (step->size != sizeof known) {
        known = STEP_DEFAULTS;
        GT_TRY(gt_sized_read(&known, sizeof known, step, "gait_step", error));
        step = &known;
    }
    if (owned->mix.count == owned->mix.capacity)
        return GT_FAIL(error, GAIT_ERROR_LIMIT, "the mix is full, at %d steps", owned->mix.count);
    if (begins && owned->depth == GAIT_MAX_NESTING)
        return GT_FAIL(error, GAIT_ERROR_LIMIT, "steps nest at most %d deep", GAIT_MAX_NESTING);
    if (begins && (step->clip || step->pose || step->motion))
        return GT_BAD_ARGUMENT(error, "a step that begins a nested mix has no source of its own");
    const gait_skeleton *skeleton = owned->skeleton;
    GT_TRY(check_step_numbers(step, error));
    GT_TRY(check_step_sources(owned, step, error));
    GT_TRY(check_step_skeleton(step, &skeleton, error));
    owned->skeleton = skeleton;
    import_step(step, &owned->steps[owned->mix.count]);
    for (int i = 0; i < owned->depth; i++) {
        gt_step *level = &owned->steps[owned->open[i]];
        level->nested++;
        if (owned->auto_root[i]) level->root_weight = gt_step_masked_root(level);
    }
    if (begins) {
        owned->auto_root[owned->depth] = step->root_weight == GAIT_AUTO;
        owned->open[owned->depth++] = owned->mix.count;
    }
    owned->mix.count++;
    return GAIT_OK;
}

gait_status gait_mix_add(gait_mix *mix, const gait_step *step, gait_error *error) {
    return append_step((owned_mix *)mix, step, false, error);
}

gait_status gait_mix_begin(gait_mix *mix, const gait_step *step, gait_error *error) {
    return append_step((owned_mix *)mix, step, true, error);
}

void gait_mix_end(gait_mix *mix) {
    owned_mix *owned = (owned_mix *)mix;
    if (owned && owned->depth > 0) owned->depth--;
}

void gait_mix_keep_speed(gait_mix *mix, bool keep) {
    if (mix) mix->keep_speed = keep;
}

void gait_mix_pin_root(gait_mix *mix, bool pin) {
    if (mix) mix->pin_root = pin;
}

static bool step_fits_skeleton(const gt_step *step, const gait_skeleton *skeleton) {
    return (!step->clip || gt_skeleton_same(step->clip->skeleton, skeleton)) &&
           (!step->pose || gt_skeleton_same(step->pose->skeleton, skeleton)) &&
           (!step->mask || gt_skeleton_same(step->mask->skeleton, skeleton));
}

gait_status gait_mix_pose(const gait_mix *mix, gait_pose *pose, gait_error *error) {
    if (!mix || !pose) return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "no mix, or no pose");
    for (int i = 0; i < mix->count; i++)
        if (!step_fits_skeleton(&mix->steps[i], pose->skeleton))
            return GT_FAIL(error, GAIT_ERROR_ARGUMENT,
                           "the pose is of another skeleton than the mix's steps");
    gt_mix_pose(mix, pose);
    return GAIT_OK;
}

/* The allocation behind gait_mask_create. */
typedef struct owned_mask {
    gait_mask mask;
    gait_allocator allocator;
    float weights[];
} owned_mask;

gait_status gait_mask_create(const gait_skeleton *skeleton, const gait_allocator *allocator,
                             gait_mask **mask, gait_error *error) {
    if (mask) *mask = NULL;
    if (!skeleton || !mask)
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT,
                       "no skeleton, or no output pointer for the mask");
    size_t lanes = (size_t)skeleton->group_count * GT_LANES;
    size_t weights = (lanes + (size_t)skeleton->curve_count) * sizeof(float);
    owned_mask *owned = gt_alloc(allocator, 1, sizeof *owned + weights);
    if (!owned) return GT_NO_MEMORY(error);
    owned->mask = (gait_mask){
        .skeleton = skeleton, .weights = owned->weights, .curve_weights = owned->weights + lanes};
    for (int i = 0; i < skeleton->curve_count; i++)
        owned->mask.curve_weights[i] = 1;
    owned->allocator = gt_allocator(allocator);
    *mask = &owned->mask;
    return GAIT_OK;
}

void gait_mask_destroy(gait_mask *mask) {
    if (mask) gt_free(&((owned_mask *)mask)->allocator, mask);
}

gait_status gait_mask_set_joint(gait_mask *mask, int joint, double weight, gait_error *error) {
    if (!mask) return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "no mask");
    GT_TRY(gt_skeleton_check_joint(mask->skeleton, joint, error));
    if (!(weight >= 0 && weight <= 1))
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "a mask's weight is from 0 to 1, not %g",
                       weight);
    mask->weights[mask->skeleton->joints[joint].rank] = (float)weight;
    return GAIT_OK;
}

gait_status gait_mask_set_branch(gait_mask *mask, int joint, double weight, gait_error *error) {
    GT_TRY(gait_mask_set_joint(mask, joint, weight, error));
    const gait_skeleton *skeleton = mask->skeleton;
    const float in_branch = -1; /* Marks the branch. Parents come first, so one pass spreads it. */
    float *weights = mask->weights;
    int top = skeleton->joints[joint].rank;
    weights[top] = in_branch;
    for (int rank = top + 1; rank < skeleton->joint_count; rank++) {
        int parent = skeleton->links[rank].parent;
        if (parent != GAIT_NONE && weights[skeleton->joints[parent].rank] == in_branch)
            weights[rank] = in_branch;
    }
    for (int rank = top; rank < skeleton->joint_count; rank++)
        if (weights[rank] == in_branch) weights[rank] = (float)weight;
    return GAIT_OK;
}

gait_status gait_mask_set_curve(gait_mask *mask, int curve, double weight, gait_error *error) {
    if (!mask) return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "no mask");
    GT_TRY(gt_skeleton_check_curve(mask->skeleton, curve, error));
    GT_TRY(gt_check_within(weight, 0, 1, "a mask's weight", error));
    mask->curve_weights[curve] = (float)weight;
    return GAIT_OK;
}

void gait_mask_set_model_space(gait_mask *mask, bool model_space) {
    if (mask) mask->model_space = model_space;
}
