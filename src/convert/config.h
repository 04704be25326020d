/* The config: options for each file and clip. docs/config.md describes its format. */
#ifndef GT_CONVERT_CONFIG_H
#define GT_CONVERT_CONFIG_H

#include "convert/job.h"

/* Reads the job's config. An error names the file and the key. */
bool gt_config_read(gait_job *job, const char *path, const char *text);

/* The settings for a clip of a file: the config's defaults, then each entry that matches, then the
 * job's options. A NULL clip gives the settings for loading the file. */
gt_settings gt_config_settings(gait_job *job, const char *file, const char *clip);

#endif
