/* Fuzzes the reader of routes, and samples each route that it accepts. */
#include "convert/drive/csv.h"
#include "support.h"

#include <math.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    gait_job *job;
    if (gait_job_create(GAIT_JOB_DRIVE, NULL, NULL, &job, NULL)) abort();
    gt_timed_route route;
    if (gait_job_add_file(job, GAIT_FILE_ROUTE, "input.csv", size ? bytes : (const void *)"", size,
                          NULL) == GAIT_OK &&
        gt_route_parse(job, "input.csv", job->route_text, &route))
        for (int i = 1; i < route.count; i++) {
            const gt_route_point *point = &route.points[i];
            gait_delta at = gt_route_sample(&route, (point[-1].time + point->time) / 2);
            if (point->time < point[-1].time || !isfinite(at.x + at.z + at.yaw)) abort();
        }
    gait_job_destroy(job);
    return 0;
}
