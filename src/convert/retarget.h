/* Retargeting within a job. `path` names the file that the clips, or the rig, came from. */
#ifndef GT_CONVERT_RETARGET_H
#define GT_CONVERT_RETARGET_H

#include "convert/config.h"
#include "convert/document.h"

/* Appends the clips to the character, with the pairs that the settings give, and reports on each.
 */
bool gt_job_merge(gait_job *job, gait_scene *character, const gait_scene *clips, const char *path);

/* Writes the map that merging would use to the job's output. */
bool gt_job_print_map(gait_job *job, gait_scene *character, const gait_scene *clips,
                      const char *path);

/* Writes the parts of a scene's rig to the job's output. */
bool gt_job_print_rig(gait_job *job, const gait_scene *scene, const char *path);

/* Loads a file for its clips, as if it were a later input (load.c). The caller destroys the scene.
 */
bool gt_job_load_clips(gait_job *job, const gt_job_file *file, gait_scene **clips);

#endif
