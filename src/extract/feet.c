/* Reads the feet of a clip: finds them, follows them, and fits the ground to them. */
#include "extract/feet_data.h"

static gait_status study(gt_feet *feet, gt_arena *arena, gt_arena *scratch, gait_error *error) {
    const gt_subject *subject = feet->subject;
    GT_TRY(gt_feet_find(feet, arena, scratch, error));
    if (!feet->pad_count || subject->sample_count < 2 || !(subject->to > subject->from))
        return GAIT_OK;
    feet->step_count = subject->sample_count - 1;
    feet->step = (subject->to - subject->from) / feet->step_count;
    feet->strides = GT_ARENA_NEW(arena, gt_stride, feet->step_count);
    feet->touches =
        GT_ARENA_NEW(arena, gt_touch, (size_t)feet->pad_count * (size_t)feet->step_count);
    if (!feet->strides || !feet->touches) return GT_NO_MEMORY(error);
    GT_TRY(gt_feet_sample(feet, scratch, error));
    GT_TRY(gt_feet_weigh(feet, scratch, error));
    return gt_feet_fit(feet, scratch, error);
}

gait_status gt_feet_read(const gt_subject *subject, gt_arena *arena, gt_feet **feet,
                         gait_error *error) {
    *feet = GT_ARENA_NEW(arena, gt_feet, 1);
    if (!*feet) return GT_NO_MEMORY(error);
    (*feet)->subject = subject;
    if (subject->hips == GAIT_NONE) return GAIT_OK;
    gt_arena scratch = gt_arena_make(&arena->allocator);
    gait_status status = study(*feet, arena, &scratch, error);
    gt_arena_free(&scratch);
    return status;
}
