/* Prints a job's messages, with the options that they mention worded as flags. */
#include "messages.h"

#include "text.h"

#include <ctype.h>

/* The flag for an option of the library: "--min-travel" for "minTravel". */
static const char *flag_of(const char *key) {
    const char *name = "--";
    for (; *key; key++)
        name = format("%s%s%c", name, isupper((unsigned char)*key) ? "-" : "",
                      tolower((unsigned char)*key));
    return name;
}

static int printed; /* The job's messages that have been dealt with. */
static bool misuse_is_fatal = true;

void set_misuse_fatal(bool is_fatal) {
    misuse_is_fatal = is_fatal;
}

void skip_messages(const gait_job *job) {
    printed = 0;
    while (gait_job_message(job, printed))
        printed++;
}

void print_messages(const gait_job *job, bool with_errors) {
    for (const gait_message *message; (message = gait_job_message(job, printed)); printed++) {
        if (message->kind != GAIT_MESSAGE_NOTICE && !with_errors) return;
        const char *text = message->text;
        for (int i = message->mention_count - 1; i >= 0; i--) {
            const gait_mention *mention = &message->mentions[i];
            text = format("%.*s%s%s", mention->start, text, flag_of(mention->option),
                          text + mention->start + mention->length);
        }
        if (message->kind == GAIT_MESSAGE_MISUSE && misuse_is_fatal) refuse("%s", text);
        if (message->kind == GAIT_MESSAGE_NOTICE)
            notice("%s", text);
        else
            report("%s", text);
        if (message->kind == GAIT_MESSAGE_MISUSE) point_at_help();
    }
}
