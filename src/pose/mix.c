/* Mixes that hosts fill, and the checks that their steps pass. */
#include "pose/mix.h"

#include "core/sized.h"

#include <float.h>

GT_NO_TAIL_PADDING(gait_step, unused);

/* Far above any use, and low enough that sums and laps stay finite. */
static const double MOST_WEIGHT = 1e9, MOST_SECONDS = 1e12;

static const gait_step DEFAULTS = {.size = sizeof DEFAULTS,
                                   .from = -DBL_MAX,
                                   .to = DBL_MAX,
                                   .weight_before = GAIT_AUTO,
                                   .weight = 1,
                                   .fade_end = 1,
                                   .root_weight = 1};

/* What gait_mix_create hands out. */
typedef struct owned_mix {
    gait_mix mix;
    gait_allocator allocator;
    const gait_skeleton *skeleton; /* of the steps so far, or NULL */
    int depth;
    int open[GAIT_MAX_NESTING]; /* the steps that have begun and not ended */
    gt_step steps[];
} owned_mix;

#define BAD_STEP(error, ...) GT_FAIL(error, GAIT_ERROR_ARGUMENT, __VA_ARGS__)

void gait_step_init(gait_step *step, size_t size) {
    if (step && size == sizeof DEFAULTS)
        *step = DEFAULTS;
    else
        gt_sized_init(step, size, &DEFAULTS, sizeof DEFAULTS);
}

gait_status gait_mix_create(int capacity, const gait_allocator *allocator, gait_mix **mix,
                            gait_error *error) {
    if (!mix) return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "no place for the mix");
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
    mix->count = owned->depth = 0;
    owned->skeleton = NULL;
}

static bool within(double value, double low, double high) {
    return value >= low && value <= high;
}

static gait_status check_numbers(const gait_step *step, gait_error *error) {
    if (!(fabs(step->time_before) <= MOST_SECONDS && fabs(step->time) <= MOST_SECONDS))
        return BAD_STEP(error, "a step's times must be finite, not %g and %g", step->time_before,
                        step->time);
    if (!(step->from <= step->to))
        return BAD_STEP(error, "a step's range cannot run from %g to %g s", step->from, step->to);
    if (!within(step->weight, 0, MOST_WEIGHT) || !within(step->root_weight, 0, MOST_WEIGHT) ||
        !(step->weight_before == GAIT_AUTO || within(step->weight_before, 0, MOST_WEIGHT)))
        return BAD_STEP(error, "a step's weights must be finite and not negative");
    if (!(step->fade_start >= 0 && within(step->fade_end, step->fade_start, 1)))
        return BAD_STEP(error, "a step's fade must lie within its tick, from 0 to 1");
    unsigned modes = step->axes[0] | step->axes[1] | step->axes[2] | step->axes[3];
    if (modes > GAIT_AXIS_FORWARD || (unsigned)step->join > GAIT_JOIN_ADD ||
        (unsigned)step->wrap > GAIT_WRAP_PING_PONG)
        return BAD_STEP(error, "a step's join, wrap or axis mode is not one of those declared");
    return GAIT_OK;
}

static gait_status check_sources(const owned_mix *owned, const gait_step *step, gait_error *error) {
    bool adds = step->join == GAIT_JOIN_ADD;
    for (int i = 0; i < owned->depth; i++)
        adds |= owned->steps[owned->open[i]].join == GAIT_JOIN_ADD;
    if (step->clip && (step->pose || step->motion))
        return BAD_STEP(error, "a step with a clip takes no pose or motion");
    if (step->clip && step->clip->additive != adds)
        return BAD_STEP(error,
                        adds ? "clip \"%s\" is not additive, so it cannot be added"
                             : "clip \"%s\" is additive, so it needs GAIT_JOIN_ADD",
                        step->clip->names);
    if (step->pose && adds) return BAD_STEP(error, "a pose cannot be added; an additive clip can");
    if (step->mask && step->join == GAIT_JOIN_BLEND)
        return BAD_STEP(error, "only a layer takes a mask: use GAIT_JOIN_OVER or GAIT_JOIN_ADD");
    return GAIT_OK;
}

/* `skeleton` is that of the steps before, or NULL; it becomes this step's if that has one. */
static gait_status check_skeleton(const gait_step *step, const gait_skeleton **skeleton,
                                  gait_error *error) {
    if (!*skeleton)
        *skeleton = step->clip   ? step->clip->skeleton
                    : step->pose ? step->pose->skeleton
                    : step->mask ? step->mask->skeleton
                                 : NULL;
    if (!*skeleton) return GAIT_OK;
    if (step->pose && !gt_skeleton_same(step->pose->skeleton, *skeleton))
        return BAD_STEP(error, "a step's pose is of another skeleton");
    if (step->mask && !gt_skeleton_same(step->mask->skeleton, *skeleton))
        return BAD_STEP(error, "a step's mask is of another skeleton");
    return step->clip ? gt_clip_check_skeleton(step->clip, *skeleton, error) : GAIT_OK;
}

static void convert(const gait_step *step, gt_step *to) {
    double first = step->clip ? step->clip->from : gait_motion_from(step->motion);
    double last = step->clip ? step->clip->to : gait_motion_to(step->motion);
    to->clip = step->clip, to->pose = step->pose, to->motion = step->motion, to->mask = step->mask;
    to->timeline = (gt_timeline){gt_clamp(step->from, first, last), gt_clamp(step->to, first, last),
                                 step->wrap};
    to->time_before = step->time_before, to->time = step->time;
    to->weight_before = step->weight_before == GAIT_AUTO ? step->weight : step->weight_before;
    to->weight = step->weight, to->root_weight = step->root_weight;
    to->fade_start = step->fade_start, to->fade_end = step->fade_end;
    to->nested = 0, to->join = step->join;
    for (int axis = 0; axis < GT_AXES; axis++)
        to->axes[axis] = (uint8_t)step->axes[axis];
    to->zero_root_rotation = step->zero_root_rotation != 0;
}

static gait_status append(owned_mix *owned, const gait_step *step, bool begins, gait_error *error) {
    if (!owned || !step) return BAD_STEP(error, "no mix, or no step");
    gait_step known;
    if (step->size != sizeof known) {
        known = DEFAULTS;
        GT_TRY(gt_sized_read(&known, sizeof known, step, "gait_step", error));
        step = &known;
    }
    if (owned->mix.count == owned->mix.capacity)
        return GT_FAIL(error, GAIT_ERROR_LIMIT, "the mix is full, at %d steps", owned->mix.count);
    if (begins && owned->depth == GAIT_MAX_NESTING)
        return GT_FAIL(error, GAIT_ERROR_LIMIT, "steps nest at most %d deep", GAIT_MAX_NESTING);
    if (begins && (step->clip || step->pose || step->motion))
        return BAD_STEP(error, "a step that begins a nested mix has no source of its own");
    const gait_skeleton *skeleton = owned->skeleton;
    GT_TRY(check_numbers(step, error));
    GT_TRY(check_sources(owned, step, error));
    GT_TRY(check_skeleton(step, &skeleton, error));
    owned->skeleton = skeleton;
    for (int i = 0; i < owned->depth; i++)
        owned->steps[owned->open[i]].nested++;
    if (begins) owned->open[owned->depth++] = owned->mix.count;
    convert(step, &owned->steps[owned->mix.count++]);
    return GAIT_OK;
}

gait_status gait_mix_add(gait_mix *mix, const gait_step *step, gait_error *error) {
    return append((owned_mix *)mix, step, false, error);
}

gait_status gait_mix_begin(gait_mix *mix, const gait_step *step, gait_error *error) {
    return append((owned_mix *)mix, step, true, error);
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

static bool suits(const gt_step *step, const gait_skeleton *skeleton) {
    return (!step->clip || gt_skeleton_same(step->clip->skeleton, skeleton)) &&
           (!step->pose || gt_skeleton_same(step->pose->skeleton, skeleton)) &&
           (!step->mask || gt_skeleton_same(step->mask->skeleton, skeleton));
}

gait_status gait_mix_pose(const gait_mix *mix, gait_pose *pose, gait_error *error) {
    if (!mix || !pose) return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "no mix, or no pose");
    for (int i = 0; i < mix->count; i++)
        if (!suits(&mix->steps[i], pose->skeleton))
            return GT_FAIL(error, GAIT_ERROR_ARGUMENT,
                           "the pose is of another skeleton than the mix's steps");
    gt_mix_pose(mix, pose);
    return GAIT_OK;
}
