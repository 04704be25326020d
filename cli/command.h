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
    /* The command handles this option itself, and does not pass it to the job. */
    bool is_own;
    /* Unless it is the command's own, describe_options copies these from the library. */
    gait_option_kind kind;
    /* The value that a bare --name has. Any other is given as --name=VALUE. */
    const char *implied;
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
    /* Replaces `job`, which has run, by a new one with the same flags and config. */
    void (*renew_job)(void);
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

/* Runs a subcommand, and reports what goes wrong. Returns false for bad input (run.c). */
bool run_command(const command *chosen, char **arguments);

/* Print a job's figures for people (tables.c). */
void print_clips(const char *path, const gait_job_figures *figures);
void print_pack(const char *path, const gait_job_figures *packed);

/* Prints the parts that the locomotion controller gives a pack's clips. */
void print_cast(const gait_pack *pack);

#endif
