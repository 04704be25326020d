/* A subcommand is one file in commands/ that defines a `command`, and a row in commands/list.c. */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include "options/config.h"

#include <stdio.h>

/* What the user asked for. */
typedef struct request {
    const char **files; /* as typed; at least one */
    int file_count;
    settings flags;
    config config; /* empty without --config */
} request;

typedef struct command_example {
    const char *purpose, *arguments;
} command_example;

enum { MOST_GROUPS = 8, MOST_EXAMPLES = 4 };

typedef struct command {
    const char *name;
    const char *usage;   /* what follows the name: "FILE... -o OUT" */
    const char *summary; /* a line for the list of subcommands */
    const char *description;
    command_example examples[MOST_EXAMPLES + 1];
    const option_group *groups[MOST_GROUPS + 1];
    /* Reports what goes wrong, and returns false for bad input. */
    bool (*run)(const request *asked);
} command;

/* Ends with NULL. */
extern const command *const commands[];

/* Reads what follows a subcommand's name. Bad usage ends the command. */
request parse_arguments(const command *chosen, char **arguments);

#endif
