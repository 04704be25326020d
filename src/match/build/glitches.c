/* Banning the frames around a spike in a capture, where a marker was lost or swapped. Real movement
 * is sharp throughout a clip or builds up; a glitch stands far above the clip's usual sharpness. */
#include "match/build/plan.h"

#include "core/sort.h"

/* A jolt is the acceleration of the joint that has most, over two frames each way at this rate. */
static const double FRAMES_PER_SECOND = 60;
enum { LAG = 2 };

/* A glitch jolts this many times more than all but the sharpest quarter of its clip, and by at
 * least so many character heights a second squared: some 10 g for a person. */
static const double STANDS_OUT = 3, USUAL = 0.75, LEAST_GLITCH = 60;

static void measure(gt_draft *draft, const gait_clip *clip, double step, gt_keyed *jolts,
                    int count) {
    gait_delta places[GT_DRAFT_POSES];
    for (int frame = 0; frame < count + 2 * LAG; frame++) {
        double time = clip->from + frame * step;
        places[frame % GT_DRAFT_POSES] = gait_motion_at(gt_clip_motion(clip), time);
        gait_pose_sample(&draft->pose, clip, time, NULL);
        gait_pose_matrices(&draft->pose, NULL, gt_draft_matrices(draft, frame), sizeof(gait_matrix),
                           NULL);
        int first = frame - 2 * LAG, middle = frame - LAG;
        if (first < 0) continue;
        gait_delta here = places[middle % GT_DRAFT_POSES];
        gt_affine back = gt_delta_affine(gait_delta_between(here, places[first % GT_DRAFT_POSES]));
        gt_affine on = gt_delta_affine(gait_delta_between(here, places[frame % GT_DRAFT_POSES]));
        const gait_matrix *a = gt_draft_matrices(draft, first),
                          *b = gt_draft_matrices(draft, middle);
        const gait_matrix *c = gt_draft_matrices(draft, frame);
        double most = 0;
        for (int j = 0; j < clip->skeleton->joint_count; j++) {
            gt_vec ends = gt_vec_add(gt_affine_point(&back, gt_draft_origin(a, j)),
                                     gt_affine_point(&on, gt_draft_origin(c, j)));
            gt_vec bend = gt_vec_sub(ends, gt_vec_scale(gt_draft_origin(b, j), 2));
            most = gt_max(gt_vec_dot(bend, bend), most);
        }
        jolts[first] =
            (gt_keyed){sqrt(most) / (LAG * LAG * step * step * clip->skeleton->height), middle};
    }
}

static gait_status ban(gt_draft *draft, int clip, double from, double to, gait_error *error) {
    gt_tag *last =
        draft->database.tables.glitches > 0 ? &draft->tags.items[draft->tags.count - 1] : NULL;
    if (last && last->clip == clip && last->to >= from) {
        last->to = to;
        return GAIT_OK;
    }
    gt_tag tag = {from, to, 1, clip, GAIT_TAG_DO_NOT_USE, 0, GAIT_NONE};
    GT_TRY(gt_draft_name(draft, "glitch", &tag.name, error));
    GT_RESERVE(&draft->scratch, draft->tags, 1, error);
    draft->tags.items[draft->tags.count++] = tag;
    draft->database.tables.glitches++;
    return GAIT_OK;
}

/* `jolts` has room for twice `count`. */
static gait_status ban_in(gt_draft *draft, int index, gt_keyed *jolts, int count,
                          gait_error *error) {
    const gait_clip *clip = draft->clips.items[index];
    double step = (clip->to - clip->from) / (count + 2 * LAG - 1);
    measure(draft, clip, step, jolts, count);
    gt_keyed *sorted = memcpy(jolts + count, jolts, (size_t)count * sizeof *jolts);
    if (!gt_sort(&draft->scratch.allocator, sorted, count)) return GT_NO_MEMORY(error);
    double limit = gt_max(STANDS_OUT * sorted[(int)(count * USUAL)].key, LEAST_GLITCH);
    for (int i = 0; i < count; i++) {
        double time = clip->from + jolts[i].index * step;
        if (jolts[i].key > limit)
            GT_TRY(ban(draft, index, time - LAG * step, time + LAG * step, error));
    }
    return GAIT_OK;
}

gait_status gt_draft_glitches(gt_draft *draft, gait_error *error) {
    for (int i = 0; i < draft->takes.count && !draft->plan->options.keep_glitches; i++) {
        const gt_take *take = &draft->takes.items[i];
        const gait_clip *clip = draft->clips.items[take->clip];
        int count = (int)round((clip->to - clip->from) * FRAMES_PER_SECOND) + 1 - 2 * LAG;
        /* A cycle has been through an animator's hands, and a ban would break it. */
        if (take->mirrored || take->loops || count < 1) continue;
        gt_keyed *jolts = gt_alloc(&draft->scratch.allocator, 2 * (size_t)count, sizeof *jolts);
        gait_status status =
            jolts ? ban_in(draft, take->clip, jolts, count, error) : GT_NO_MEMORY(error);
        gt_free(&draft->scratch.allocator, jolts);
        GT_TRY(status);
    }
    return GAIT_OK;
}
