/* Subcommands and their flags. The parser, the help and the completions all work from the tables in
 * commands.c. The library checks the values of flags, and does the work. */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include <gait/convert.h>

#include <stdio.h>

typedef struct option {
    const char *name;  /* Without dashes. NULL ends a table. */
    const char *value; /* What the help calls its value. NULL for a switch or a choice. */
    const char *help;
    char letter; /* Its short form, or 0. */
    bool required;
    bool is_own; /* The command handles it, and the job does not get it as it is. */
    /* Unless it is the command's own, describe_options copies these from the library. */
    gait_option_kind kind;
    const char *implied; /* The value of a bare --name. Another is given as --name=VALUE. */
    bool repeats;
} option;

/* A table, with a heading for the help. */
typedef struct option_group {
    const char *title;
    option *options;
} option_group;

typedef struct given_flag {
    const char *name, *text;
} given_flag;

/* What the user asked for. */
typedef struct request {
    const char **files; /* As typed. There is at least one. */
    int file_count;
    given_flag *flags;
    int flag_count;
    int jobs;      /* The value of --jobs, or 0. */
    gait_job *job; /* It has the flags and the config. Each worker of a batch gets a copy. */
    bool *config_entries_used; /* Shared with those workers. */
} request;

typedef struct command_example {
    const char *purpose, *arguments;
} command_example;

enum { MOST_GROUPS = 8, MOST_EXAMPLES = 4 };

typedef struct command {
    const char *name;
    gait_job_kind kind;
    const char *usage;   /* What follows the name: "FILE... -o OUT". */
    const char *summary; /* One line, for the list of subcommands. */
    const char *description;
    command_example examples[MOST_EXAMPLES + 1];
    const option_group *groups[MOST_GROUPS + 1];
    /* Reports what goes wrong, and returns false for bad input. */
    bool (*run)(const request *asked);
} command;

/* Ends with NULL. */
extern const command *const commands[];

/* Completes the tables of options. Call it before using them. */
void describe_options(void);

/* Reads what follows a subcommand's name, into a request that has its job. Bad usage ends the
 * command. */
void parse_arguments(const command *chosen, char **arguments, request *asked);

/* The value of a flag's last use: "" for a switch, and NULL if it was not given. */
const char *flag_text(const request *asked, const char *name);

/* Prints the job's new messages, with options worded as flags. It stops at an error unless told
 * otherwise. */
void print_messages(const gait_job *job, bool with_errors);

/* Counts a new job's messages so far as printed. */
void skip_messages(const gait_job *job);

/* Sets whether print_messages ends the command at a misuse, as it does outside a batch. */
void set_misuse_fatal(bool is_fatal);

/* Replaces the request's job, which has run, by one with the same flags and config (run.c). */
void renew_job(void);

/* Runs a subcommand, and reports what goes wrong (run.c). */
bool run_command(const command *chosen, char **arguments);

/* The `run` of each subcommand. */
bool run_inspect(const request *asked);
bool run_extract(const request *asked);
bool run_rewrite(const request *asked);
bool run_plot(const request *asked);
bool run_pack(const request *asked);
bool run_drive(const request *asked);
bool run_view(const request *asked);

/* Print a job's figures for people (tables.c). */
void print_clips(const char *path, const gait_job_figures *figures);
void print_pack(const char *path, const gait_job_figures *packed);

/* Prints the parts that the locomotion controller gives a pack's clips. */
void print_cast(const gait_pack *pack);

#endif
