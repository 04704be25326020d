/* The frame: three clips blended, root motion, and model matrices. */
#include "pose/pose.h"
#include "troop.h"

#include <string.h>

enum { USUAL = 1000, MANY_COPIES = 100 };

static void race_scalar(const bench_cast *cast, troop_plan plan, const char *key,
                        const char *label) {
    troop t = troop_make(cast, plan);
    bench_job jobs[] = {troop_job(troop_frame, &t), troop_job(troop_scalar_frame, &t)};
    bench_race(jobs, COUNT(jobs));
    bench_compare(key, label, jobs[0].ns, "scalar C", jobs[1].ns);
    troop_free(&t);
}

typedef struct by_hand {
    troop *troop;
    gait_pose *pose;
} by_hand;

static void frame_by_hand(void *context) {
    const by_hand *loop = context;
    const troop *t = loop->troop;
    for (ptrdiff_t i = 0; i < t->plan.count; i++) {
        gait_character_tick(t->characters[i], BENCH_DT, NULL, NULL);
        gait_character_pose(t->characters[i], loop->pose, NULL);
        gait_pose_matrices(loop->pose, NULL, t->crowd.matrices + i * t->cast->joint_count,
                           sizeof(gait_matrix), NULL);
    }
}

/* The least that any runtime must do: copy finished matrices to where they go. */
static void only_write(void *context) {
    const troop *t = context;
    for (ptrdiff_t i = 0; i < t->plan.count; i++)
        memcpy(t->crowd.matrices + i * t->cast->joint_count, t->twin_matrices,
               (size_t)t->cast->joint_count * sizeof(gait_matrix));
}

static void race_the_usual(const bench_cast *cast) {
    enum { FRAME, FRAME_3X4, SCALAR, WIDEST, FOUR, ROOTS, SCALAR_ROOTS, WRITING, JOBS };
    troop t = troop_make(cast, (troop_plan){USUAL, 1, false});
    by_hand widest = {&t, NULL};
    by_hand four = {&t, NULL};
    bench_ok(gait_pose_create(cast->skeleton, NULL, &widest.pose, &bench_error));
    bench_ok(gait_pose_create(cast->skeleton, NULL, &four.pose, &bench_error));
    gt_pose_set_simd(four.pose, GT_SIMD_FOUR);
    bench_job jobs[JOBS] = {[FRAME] = troop_job(troop_frame, &t),
                            [FRAME_3X4] = troop_job(troop_frame_3x4, &t),
                            [SCALAR] = troop_job(troop_scalar_frame, &t),
                            [WIDEST] = {.run = frame_by_hand, &widest, USUAL},
                            [FOUR] = {.run = frame_by_hand, &four, USUAL},
                            [ROOTS] = troop_job(troop_roots, &t),
                            [SCALAR_ROOTS] = troop_job(troop_scalar_roots, &t),
                            [WRITING] = troop_job(only_write, &t)};
    bench_race(jobs, JOBS);
    double frame = jobs[FRAME].ns;
    double scalar = jobs[SCALAR].ns;
    bench_compare("frameVsScalar", "1,000 characters", frame, "scalar C", scalar);
    bench_compare("frameByHandVsScalar", "The same, one call at a time", jobs[WIDEST].ns,
                  "scalar C", scalar);
    bench_compare("frameFourLanesVsScalar", "The same, on four lanes", jobs[FOUR].ns, "scalar C",
                  scalar);
    bench_compare("frame3x4VsScalar", "1,000 characters, 3x4 matrices", jobs[FRAME_3X4].ns,
                  "scalar C", scalar);
    bench_compare("rootVsScalar", "Root motion alone", jobs[ROOTS].ns, "scalar C",
                  jobs[SCALAR_ROOTS].ns);
    bench_figure("rootShareOfFrame", "Root motion alone", jobs[ROOTS].ns / frame, "of the frame");
    bench_figure("writingShareOfFrame", "Merely writing the matrices", jobs[WRITING].ns / frame,
                 "of the frame");
    bench_figure("stateBytes", "A character's state",
                 (double)gait_character_block_size(t.characters[0], GAIT_BLOCK_STATE), "bytes");
    gait_pose_destroy(widest.pose);
    gait_pose_destroy(four.pose);
    troop_free(&t);
}

void bench_frames(const bench_cast *cast) {
    race_the_usual(cast);
    race_scalar(cast, (troop_plan){1, 1, false}, "frameOfOneVsScalar", "1 character");
    race_scalar(cast, (troop_plan){USUAL, MANY_COPIES, false}, "frameOf300ClipsVsScalar",
                "1,000 characters, 300 clips");
    race_scalar(cast, (troop_plan){USUAL, 1, true}, "layersVsScalar",
                "With a masked and an additive layer");
    if (!cast->is_hero) return;
    bench_cast busy = bench_cast_make(NULL, true);
    race_scalar(&busy, (troop_plan){USUAL, 1, false}, "everyJointVsScalar", "Every joint animated");
    bench_cast_free(&busy);
}
