/* Connects libgait-io to what JavaScript lends it: a progress callback. */
#include "job_glue.h"

#define IMPORTED(module, name) __attribute__((import_module(#module), import_name(#name)))

IMPORTED(process, progress)
bool host_progress(void *context, const char *stage, int done, int total);

gait_status gait_js_job_create(gait_job_kind kind, gait_job **job, gait_error *error) {
    gait_job_host host;
    gait_job_host_init(&host, sizeof host);
    host.progress = host_progress;
    return gait_job_create(kind, &host, NULL, job, error);
}
