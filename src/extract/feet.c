/* Reads the feet of a clip: finds them, samples them, and fits level, straight ground to them. */
#include "extract/feet_data.h"

/* A contact point slower than this, in character heights a second, stands on something. */
static const double STANDING_SPEED = 0.12;
/* The ground at either end of a clip is looked for within this many seconds of it. */
static const double END_SPAN = 0.6;
/* Feet that move about the hips faster than this, in heights a second, take steps. */
static const double STEPPING_SPEED = 0.05;

static gait_status study(gt_feet *feet, gt_arena *arena, gt_arena *scratch, gait_error *error) {
    const gt_subject *subject = feet->subject;
    gt_poser poser;
    GT_TRY(gt_poser_init(&poser, scratch, subject->scene, subject->animation, &subject->ground,
                         error));
    GT_TRY(gt_feet_find(feet, &poser, arena, scratch, error));
    if (!feet->pad_count || subject->sample_count < 2) return GAIT_OK;
    GT_TRY(gt_feet_sample(feet, &poser, arena, scratch, error));
    GT_TRY(gt_feet_weigh(feet, scratch, error));
    gt_feet_fit(feet);
    return GAIT_OK;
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

const gt_contact *gt_feet_contacts(const gt_feet *feet, int *count) {
    *count = feet->foot_count;
    return feet->contacts;
}

bool gt_feet_take_steps(const gt_feet *feet) {
    double distance = 0;
    for (int pad = 0; pad < feet->pad_count; pad++)
        for (int i = 0; i < feet->step_count; i++)
            distance += gt_vec_distance(gt_vec_from(gt_feet_touches(feet, pad)[i].velocity),
                                        gt_vec_from(feet->strides[i].carried));
    return distance > STEPPING_SPEED * feet->subject->height * feet->pad_count * feet->step_count;
}

void gt_feet_add_travel(const gt_feet *feet, gt_keys *trace) {
    gt_vec offset = {0, 0, 0};
    for (int key = 0, step = 0; key < trace->count; key++) {
        for (; step < feet->step_count && gt_feet_time(feet, step + 1) <= trace->times[key]; step++)
            offset = gt_vec_add(offset, gt_vec_scale(feet->strides[step].velocity, feet->step));
        trace->keys[key].x += offset.x;
        trace->keys[key].z += offset.z;
    }
}

/* The height of the lowest contact point, at the first step from `start` on, in the direction
 * `inwards`, at which some point stands still. NAN if none does near that end. */
static double ground_near(const gt_feet *feet, int start, int inwards) {
    int steps = (int)gt_clamp(END_SPAN / feet->step, 1, feet->step_count);
    for (int i = 0; i < steps; i++) {
        int step = start + inwards * i;
        double lowest = INFINITY, slowest = INFINITY;
        for (int pad = 0; pad < feet->pad_count; pad++) {
            const gt_touch *touch = &gt_feet_touches(feet, pad)[step];
            lowest = gt_min(lowest, touch->place.y);
            slowest = gt_min(slowest, gt_vec_length(gt_vec_from(touch->velocity)));
        }
        if (slowest < STANDING_SPEED * feet->subject->height) return lowest;
    }
    return NAN;
}

bool gt_feet_ground_rise(const gt_feet *feet, double *rise) {
    if (feet->step_count == 0) return false;
    double found = ground_near(feet, feet->step_count - 1, -1) - ground_near(feet, 0, 1);
    if (isnan(found)) return false;
    *rise = found;
    return true;
}
