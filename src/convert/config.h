/* The config: options for each file and clip. docs/config.md describes its format. */
#ifndef GT_CONVERT_CONFIG_H
#define GT_CONVERT_CONFIG_H

#include "convert/job.h"
#include "io/json/tree.h"

/* Reads the job's config. An error names the file and the key. */
bool gt_config_read(gait_job *job, const char *path, const char *text);

/* The settings for a clip of a file: the config's defaults, then each entry that matches, then the
 * job's options. A NULL clip gives the settings for loading the file. */
gt_settings gt_config_settings(gait_job *job, const char *file, const char *clip);

/* The same for a clip whose index in its file is known, so that the pattern "#N" fits it too. */
gt_settings gt_config_clip_settings(gait_job *job, const char *file, const char *clip, int index);

bool gt_config_fits_file(const gt_config_entry *entry, const char *file);

/* Converts settings to the JSON of a config's entry. It leaves out markers, records, and options
 * that a config has no key for. */
gt_tree_node *gt_config_json(gait_job *job, gt_tree *tree, const gt_settings *settings);

#endif
