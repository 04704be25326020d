/* The state of a job, and what every step of one needs: memory, messages and an output.
 *
 * All of a job's own memory lasts until the job is destroyed. Once an allocation fails, all later
 * ones do, and the job fails. gt_job_format then gives "", so text needs no checking. */
#ifndef GT_CONVERT_JOB_H
#define GT_CONVERT_JOB_H

#include "core/error.h"
#include "core/memory.h"

#include <gait/convert.h>

/* An option with its value. */
typedef struct gt_setting {
    const gait_option *option;
    const char *text;
    /* A switch is 1 or 0, a choice is the index of its word, and an angle is in radians. */
    double numbers[3];
    const struct gt_settings *record;
} gt_setting;

/* Settings in the order in which they were given. */
typedef struct gt_settings {
    gt_setting *items;
    int count;
} gt_settings;

/* An entry of a config's "clips". */
typedef struct gt_config_entry {
    const char *file, *clip; /* Glob patterns. NULL matches everything. */
    gt_settings settings;
} gt_config_entry;

/* A job without a config has one that is all zeros. */
typedef struct gt_config {
    const char *path, *text;
    gt_settings defaults;
    gt_settings match;
    gt_config_entry *entries;
    int count;
    bool *used; /* For each entry, whether it has matched. */
} gt_config;

typedef struct gt_job_file {
    const char *path;
    const void *bytes; /* NULL if the file is to be read from its path. */
    size_t size;
} gt_job_file;

struct gait_job {
    gait_job_kind kind;
    gait_job_host host;
    gt_arena arena;
    gt_settings options;
    gt_config config;
    gt_job_file *inputs;
    int input_count;
    const char *route_path, *route_text;
    struct gt_timed_route *route;
    bool route_is_stick; /* Its rows are wanted velocities, not positions. */
    const char *graph_path, *graph_text;
    const char *parameters_path, *parameters_text;

    gait_error error; /* The first error. */
    bool out_of_memory;
    gait_message *messages;
    int message_count;

    struct gt_document *document; /* NULL until the job runs. */
    gait_job_figures figures;
    char *output; /* The bytes that the host has not taken. They are not in the arena. */
    size_t output_size, output_capacity;
    gait_job_output *parts; /* The outputs of a preview. */
    int part_count;
};

/* Returns `count` zeroed items, or NULL. */
void *gt_job_allocate(gait_job *job, size_t count, size_t size);

/* Makes room for one more item in the array that `address` points to. */
bool gt_job_grow(gait_job *job, void *address, int count, size_t size);

/* Appends to an array that began as NULL and has only grown in this way. False without memory. */
#define GT_APPEND(job, array, count, item)                                                         \
    (gt_job_grow(job, (void *)&(array), count, sizeof *(array)) &&                                 \
     ((array)[count] = (item), (void)(count)++, true))

const char *gt_job_format(gait_job *job, const char *format, ...) GT_PRINTF(2, 3);

/* Adds a message. Whatever lies between backticks in the format is the name of an option. */
void gt_job_report(gait_job *job, gait_message_kind kind, gait_status status, const char *format,
                   ...) GT_PRINTF(4, 5);

#define GT_NOTICE(job, ...) gt_job_report(job, GAIT_MESSAGE_NOTICE, GAIT_OK, __VA_ARGS__)

/* These add an error and give false. They are macros so that static analysers see that. */
#define GT_JOB_FAIL(job, ...)                                                                      \
    (gt_job_report(job, GAIT_MESSAGE_ERROR, GAIT_ERROR_DATA, __VA_ARGS__), false)
#define GT_JOB_MISUSE(job, ...)                                                                    \
    (gt_job_report(job, GAIT_MESSAGE_MISUSE, GAIT_ERROR_ARGUMENT, __VA_ARGS__), false)

/* Appends the name of an option to the latest message. */
void gt_job_append_mention(gait_job *job, const char *option);

/* Adds a notice (GAIT_OK) or an error from another module to the job's messages, with a mention of
 * any option that deals with it. `location` is NULL if the text names its file already. */
void gt_job_relay(gait_job *job, const char *location, gait_status status, const char *text);

/* Relays the error of a library call, if it failed. Returns whether the job can go on. */
bool gt_job_check(gait_job *job, const char *location, gait_status status, const gait_error *error);

/* Tells the host how far a stage is. Returns false if the host cancels the job. */
bool gt_job_progress(gait_job *job, const char *stage, int done, int total);

/* These append to the output, and do nothing once the job has failed. */
void gt_job_write(gait_job *job, const void *bytes, size_t size);
void gt_job_puts(gait_job *job, const char *text);
void gt_job_print(gait_job *job, const char *format, ...) GT_PRINTF(2, 3);

/* Hands what has been written to the host, if it takes the output in pieces. */
bool gt_job_flush(gait_job *job);

static inline bool gt_job_is_ok(const gait_job *job) {
    return job->error.status == GAIT_OK;
}

#endif
