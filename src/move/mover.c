/* Making a mover, and what the host sets and reads. modes.c moves it. */
#include "move/mover.h"

#include "core/memory.h"
#include "core/sized.h"
#include "move/ranges.h"

#include <float.h>
#include <string.h>

GT_NO_TAIL_PADDING(gait_mover_options, physics_first);

static const gait_mover_options DEFAULTS = {.space = {{0, 0, 0, 1}, 1},
                                            .mode = GAIT_MODE_TRANSLATE};

/* What getters read in place of a NULL mover. */
static const gait_mover NEW = {.heading = {0, 0, 0, 1},
                               .space = {{0, 0, 0, 1}, 1},
                               .scale = 1,
                               .announced = GAIT_MODE_TRANSLATE,
                               .active = GAIT_MODE_TRANSLATE};

/* What gait_mover_create hands out. */
typedef struct owned_mover {
    gait_mover mover;
    gait_allocator allocator;
} owned_mover;

void gait_mover_options_init(gait_mover_options *options, size_t size) {
    gt_sized_init(options, size, &DEFAULTS, sizeof DEFAULTS);
}

static gait_status check_mode(gait_mode mode, gait_error *error) {
    if ((unsigned)mode <= GAIT_MODE_ACCEL) return GAIT_OK;
    return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "%d is not a root motion mode", (int)mode);
}

static gait_status no_mover(gait_error *error) {
    return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "no mover");
}

gait_status gait_mover_reset(gait_mover *mover, const gait_mover_options *options,
                             gait_error *error) {
    if (!mover) return no_mover(error);
    gait_mover_options chosen = DEFAULTS;
    GT_TRY(gt_sized_read(&chosen, sizeof chosen, options, "gait_mover_options", error));
    GT_TRY(check_mode(chosen.mode, error));
    gt_quat rotation = gt_quat_from_doubles(chosen.space.rotation);
    if (!gt_quat_usable(rotation) || !isnormal(chosen.space.scale))
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "mover: make its space with gait_space_make");
    memset(mover, 0, sizeof *mover);
    mover->heading = gt_quat_unit(rotation);
    mover->space = (gait_space){gt_quat_doubles(mover->heading), chosen.space.scale};
    mover->scale = 1;
    mover->wanted = mover->announced = mover->active = (uint8_t)chosen.mode;
    mover->physics_first = chosen.physics_first != 0;
    return GAIT_OK;
}

gait_status gait_mover_create(const gait_mover_options *options, const gait_allocator *allocator,
                              gait_mover **mover, gait_error *error) {
    if (!mover) return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "no place for the mover");
    *mover = NULL;
    owned_mover made = {.allocator = gt_allocator(allocator)};
    GT_TRY(gait_mover_reset(&made.mover, options, error));
    *mover = gt_copy(&made.allocator, &made, 1, sizeof made);
    return *mover ? GAIT_OK : GT_NO_MEMORY(error);
}

void gait_mover_destroy(gait_mover *mover) {
    if (mover) gt_free(&((owned_mover *)mover)->allocator, mover);
}

size_t gait_mover_size(void) {
    return sizeof(gait_mover);
}

static bool is_scale(double scale) {
    return gt_in_range(scale, 1 / GT_LARGEST_SAVED, GT_LARGEST_SAVED);
}

/* The real velocity over a very short tick may be of any size. */
bool gt_mover_is_valid(const gait_mover *mover) {
    return gt_vec_is_moderate(mover->position) && gt_quat_is_unit(mover->heading) &&
           gt_quat_is_unit(gt_quat_from_doubles(mover->space.rotation)) &&
           is_scale(fabs(mover->space.scale)) && is_scale(mover->scale) &&
           is_scale(fabs(gt_mover_factor(mover))) && gt_vec_is_moderate(mover->velocity) &&
           gt_vec_finite(mover->real_velocity) &&
           gt_vec_is_moderate(gt_delta_offset(mover->pending)) &&
           gt_is_moderate(mover->pending.yaw) && gt_is_duration(mover->driven_seconds) &&
           gt_is_duration(mover->free_seconds) && gt_is_duration(mover->last_seconds) &&
           gt_in_range(mover->squared_speeds[0], 0, FLT_MAX) &&
           gt_in_range(mover->squared_speeds[1], 0, FLT_MAX) && mover->wanted <= GAIT_MODE_ACCEL &&
           mover->announced <= GAIT_MODE_ACCEL && mover->active <= GAIT_MODE_ACCEL &&
           gt_is_flag(&mover->physics_first) && gt_is_flag(&mover->owes_physics);
}

gait_status gait_mover_restore(gait_mover *mover, const void *snapshot, size_t size,
                               gait_error *error) {
    if (!mover || !snapshot || size != sizeof *mover)
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "a mover and a snapshot of %zu bytes are needed",
                       sizeof *mover);
    gait_mover saved;
    memcpy(&saved, snapshot, size);
    if (!gt_mover_is_valid(&saved))
        return GT_FAIL(error, GAIT_ERROR_DATA,
                       "the mover's snapshot is damaged: a value is out of range");
    *mover = saved;
    return GAIT_OK;
}

gait_status gait_mover_set_mode(gait_mover *mover, gait_mode mode, gait_error *error) {
    if (!mover) return no_mover(error);
    GT_TRY(check_mode(mode, error));
    mover->wanted = (uint8_t)mode;
    return GAIT_OK;
}

gait_mode gait_mover_mode(const gait_mover *mover) {
    return (gait_mode)(mover ? mover : &NEW)->announced;
}

bool gait_mover_mode_changed(const gait_mover *mover) {
    return mover && mover->announced != mover->active;
}

gait_status gait_mover_set_place(gait_mover *mover, gait_place place, gait_error *error) {
    if (!mover) return no_mover(error);
    gt_quat rotation = gt_quat_from_doubles(place.rotation);
    if (!gt_vec_finite(place.position) || !gt_quat_usable(rotation))
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT,
                       "mover: a place must be finite, and its rotation not zero");
    mover->position = place.position;
    mover->heading =
        gt_quat_mul(gt_quat_unit(rotation), gt_quat_from_doubles(mover->space.rotation));
    return GAIT_OK;
}

gait_place gait_mover_place(const gait_mover *mover) {
    if (!mover) mover = &NEW;
    gt_quat back = gt_quat_inverse(gt_quat_from_doubles(mover->space.rotation));
    return (gait_place){mover->position, gt_quat_doubles(gt_quat_mul(mover->heading, back))};
}

gait_status gait_mover_set_scale(gait_mover *mover, double scale, gait_error *error) {
    if (!mover) return no_mover(error);
    if (!isnormal(scale * mover->space.scale) || scale < 0)
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "mover: the scale is %g; it must be above zero",
                       scale);
    mover->scale = scale;
    return GAIT_OK;
}

gait_status gait_mover_set_velocity(gait_mover *mover, gait_dvec3 velocity, gait_error *error) {
    if (!mover) return no_mover(error);
    if (!isfinite(gt_vec_length(velocity)))
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "mover: the velocity must be finite");
    mover->velocity = velocity;
    return GAIT_OK;
}

gait_dvec3 gait_mover_real_velocity(const gait_mover *mover) {
    return (mover ? mover : &NEW)->real_velocity;
}

gait_matrix gait_mover_matrix(const gait_mover *mover) {
    if (!mover) mover = &NEW;
    gt_affine matrix = gt_affine_even(mover->heading, gt_mover_factor(mover), mover->position);
    return gt_affine_floats(&matrix);
}
