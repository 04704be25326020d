/* Formatting numbers, names and paths for a job's messages and outputs. */
#ifndef GT_CONVERT_TEXT_H
#define GT_CONVERT_TEXT_H

#include "convert/job.h"
#include "core/number.h"
#include "core/scalar.h"
#include "io/json/tree.h"

#define GT_RADIANS_PER_DEGREE GT_DEGREE

typedef struct gt_number_text {
    char text[GT_NUMBER_SIZE];
} gt_number_text;

/* For programs to read: ten significant digits, and never "-0". */
gt_number_text gt_precise(double value);

/* For people to read: a fixed number of decimals, and never "-0.00". */
const char *gt_rounded(gait_job *job, double value, int decimals);

/* The decimals that show a length near this one to about three digits, whatever its unit. */
int gt_decimals_for(double length);

/* "1 clip", "2 clips". */
const char *gt_counted(gait_job *job, int count, const char *noun);

/* The same precision in JSON. A number that is not finite, and NULL text, become null. */
gt_tree_node *gt_json_of_number(gt_tree *tree, double value);
gt_tree_node *gt_json_of_text(gt_tree *tree, const char *text);

/* Appends a row of CSV to the job's output. */
void gt_write_csv_row(gait_job *job, const double *values, int count);

/* The name itself, or "#N" if it is empty. NULL stays NULL. */
const char *gt_name_or_number(gait_job *job, const char *name, int index);

/* Names come from files and may hold anything. Escaping makes them plain text in a medium. */
typedef enum gt_medium {
    GT_MEDIUM_TERMINAL, /* Control characters and invalid bytes become \x1b or \u202e. */
    GT_MEDIUM_MARKUP,   /* The same, with entities for the text and attributes of SVG and HTML. */
    GT_MEDIUM_JSON      /* For serialised JSON: escapes the controls that JSON itself allows. */
} gt_medium;

const char *gt_escape(gait_job *job, const char *text, gt_medium medium);

/* "walk" for "clips/walk.glb". */
const char *gt_file_stem(gait_job *job, const char *path);

/* Whether a path, which may be NULL, has that extension in any case. */
bool gt_file_is(const char *path, const char *extension);

#endif
