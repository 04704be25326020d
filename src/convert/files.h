/* Gets the bytes of a job's inputs, and turns a scene into the bytes of its outputs. */
#ifndef GT_CONVERT_FILES_H
#define GT_CONVERT_FILES_H

#include "convert/job.h"

/* Sets the file's bytes from its path, unless the host gave them. */
bool gt_job_read(gait_job *job, gt_job_file *file);

/* The same, as UTF-8 text that lasts as long as the job. Returns NULL after a failure. */
const char *gt_job_read_text(gait_job *job, gt_job_file *file);

/* The same for a JSON file, which must be valid UTF-8. A CSV file need not be, because all that
 * is read from it but a column's name is numbers. */
const char *gt_job_read_json_text(gait_job *job, gt_job_file *file);

bool gt_job_encode_scene(gait_job *job, const gait_scene *scene, const char *name,
                         const gait_save_options *options, const gait_job_output **outputs,
                         int *count);

#endif
