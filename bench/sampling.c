/* One clip, sampled to model matrices; and what clips cost in bytes and in error. */
#include "scalar.h"

#include <math.h>
#include <stdlib.h>

enum { SAMPLES = 64 };

typedef struct sampling {
    const gait_clip *clip;
    gait_pose *pose;
    scalar_clip scalar;
    scalar_rig rig;
    gait_matrix *ours, *theirs;
    double times[SAMPLES];
} sampling;

static void sample_with_gait(void *context) {
    sampling *s = context;
    for (int i = 0; i < SAMPLES; i++) {
        gait_pose_sample(s->pose, s->clip, s->times[i], NULL);
        gait_pose_matrices(s->pose, NULL, s->ours, sizeof *s->ours, NULL);
    }
}

static void sample_with_scalar(void *context) {
    sampling *s = context;
    for (int i = 0; i < SAMPLES; i++) {
        scalar_sample(&s->scalar, s->times[i], s->rig.pose);
        scalar_matrices(&s->rig, s->theirs);
    }
}

static void report_sizes(const bench_cast *cast) {
    double bytes = 0;
    double seconds = 0;
    double error = 0;
    for (int i = 0; i < BENCH_CLIPS; i++) {
        bytes += (double)gait_clip_size(cast->clips[i]);
        seconds += gait_clip_to(cast->clips[i]) - gait_clip_from(cast->clips[i]);
        error = fmax(error, gait_clip_max_error(cast->clips[i]));
    }
    bench_figure("clipBytes", "Size of the three clips", bytes, "bytes");
    bench_figure("clipSeconds", "Their length", seconds, "s");
    bench_figure("clipErrorPercent", "Their largest error",
                 100 * error / gait_skeleton_height(cast->skeleton), "% of the height");
}

void bench_sampling(const bench_cast *cast) {
    size_t joints = (size_t)cast->joint_count;
    sampling s = {.clip = cast->clips[0],
                  .scalar = scalar_clip_make(cast, 0, false),
                  .rig = scalar_rig_make(cast->skeleton),
                  .ours = bench_alloc(joints, sizeof *s.ours),
                  .theirs = bench_alloc(joints, sizeof *s.theirs)};
    bench_ok(gait_pose_create(cast->skeleton, NULL, &s.pose, &bench_error));
    for (int i = 0; i < SAMPLES; i++)
        s.times[i] = s.scalar.from + (s.scalar.to - s.scalar.from) * (i + 0.5) / SAMPLES;
    bench_job jobs[] = {{.run = sample_with_gait, &s, SAMPLES},
                        {.run = sample_with_scalar, &s, SAMPLES}};
    bench_race(jobs, COUNT(jobs));
    scalar_require_same(cast, s.ours, s.theirs);
    bench_compare("sampleVsScalar", "One clip to model matrices", jobs[0].ns, "scalar C",
                  jobs[1].ns);
    report_sizes(cast);
    gait_pose_destroy(s.pose);
    scalar_clip_free(&s.scalar);
    scalar_rig_free(&s.rig);
    free(s.ours);
    free(s.theirs);
}
