/* Shows a job's notices and errors on standard error, each only once. */
#ifndef CLI_MESSAGES_H
#define CLI_MESSAGES_H

#include <gait/convert.h>

/* Prints the job's new messages, with options worded as flags. It stops at an error unless told
 * otherwise. */
void print_messages(const gait_job *job, bool with_errors);

/* Counts a new job's messages so far as printed. */
void skip_messages(const gait_job *job);

/* Sets whether print_messages ends the command at a misuse, as it does outside a batch. */
void set_misuse_fatal(bool is_fatal);

#endif
