/* The C functions that the converter needs besides gait/convert.h. Its TypeScript declarations are
 * generated from this header too. */
#ifndef GAIT_JS_JOB_GLUE_H
#define GAIT_JS_JOB_GLUE_H

#include <gait/convert.h>

/* Creates a job that reports its progress to JavaScript (src/convert/job.ts). */
gait_status gait_js_job_create(gait_job_kind kind, gait_job **job, gait_error *error);

#endif
