/* Figures as a table, or as one JSON object. */
#include "report.h"
#include "pose/pose.h"

#include <stdio.h>

static bool as_json;

void report_begin(const bench_cast *cast, bool json) {
    static const char *const lanes[] = {"none", "four lanes", "AVX2"};
    gait_pose *pose;
    bench_ok(gait_pose_create(cast->skeleton, NULL, &pose, &bench_error));
    const char *simd = lanes[gt_pose_set_simd(pose, GT_SIMD_EIGHT)];
    gait_pose_destroy(pose);
    as_json = json;
    if (json)
        printf("{\n  \"version\": \"%s\",\n  \"joints\": %d,\n  \"simd\": \"%s\"", gait_version(),
               cast->joint_count, simd);
    else
        printf("gait %s, %d joints, SIMD: %s. Times are for one character or query.\n",
               gait_version(), cast->joint_count, simd);
}

void report_topic(const char *name) {
    if (!as_json) printf("\n%s\n", name);
}

void report_end(void) {
    if (as_json) puts("\n}");
}

void bench_compare(const char *key, const char *label, double ns, const char *baseline,
                   double baseline_ns) {
    if (as_json)
        printf(",\n  \"%s\": %.3f,\n  \"%sNs\": {\"gait\": %.1f, \"baseline\": %.1f}", key,
               baseline_ns / ns, key, ns, baseline_ns);
    else
        printf("  %-42s %8.0f ns %7.2fx  %9.0f ns  %s\n", label, ns, baseline_ns / ns, baseline_ns,
               baseline);
    fflush(stdout);
}

void bench_figure(const char *key, const char *label, double value, const char *unit) {
    if (as_json)
        printf(",\n  \"%s\": %.6g", key, value);
    else
        printf("  %-42s %8.*f %s\n", label, value < 100 ? 3 : 0, value, unit);
    fflush(stdout);
}
