/* The options of jobs, and lists of their values. An option is a row of a table, from which both
 * gait_job_set and the config reader work. A step of a job asks for a value by name:
 *
 *     double rate = gt_setting_number(&job->options, "rate", 60); */
#ifndef GT_CONVERT_OPTIONS_H
#define GT_CONVERT_OPTIONS_H

#include "convert/job.h"

/* Each table ends with a NULL name. */
extern const gait_option gt_extraction_options[], gt_bvh_options[], gt_compile_options[];

/* The keys of a config's section "match". */
extern const gait_option gt_match_section[];

/* These lists of tables end with NULL. The first has the keys that a config may give for a clip. */
extern const gait_option *const gt_config_tables[];
const gait_option *const *gt_job_tables(gait_job_kind kind);

const gait_option *gt_option_in(const gait_option *table, const char *name);

/* Finds an option in a list of tables. `in_degrees` tells whether it was named as "snapDegrees". */
const gait_option *gt_option_find(const gait_option *const *tables, const char *name,
                                  bool *in_degrees);

/* Fills a setting from its text, which must last. Returns NULL, or what was expected instead: "a
 * number from 0 to 1". */
const char *gt_setting_parse(gait_job *job, const gait_option *option, const char *text,
                             bool in_degrees, gt_setting *parsed);

bool gt_setting_is(const gt_setting *setting, const char *name);

/* The last setting of that option, or NULL. The next four look at that one too. */
const gt_setting *gt_setting_find(const gt_settings *list, const char *name);
const char *gt_setting_text(const gt_settings *list, const char *name);
double gt_setting_number(const gt_settings *list, const char *name, double fallback);
bool gt_setting_on(const gt_settings *list, const char *name);
bool gt_setting_equals(const gt_settings *list, const char *name, const char *text);

/* Returns `below`, with every option that `above` sets replaced. Times and records accumulate. */
gt_settings gt_settings_overlay(gait_job *job, const gt_settings *below, const gt_settings *above);

#endif
