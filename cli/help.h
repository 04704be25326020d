/* All that describes the command is generated from its tables of subcommands and options. */
#ifndef CLI_HELP_H
#define CLI_HELP_H

#include "command.h"

#define TAGLINE "root motion for any engine"
#define EXIT_CODES "The exit code is 0 on success, 1 for bad input and 2 for bad usage."

/* Lists the subcommands. */
void print_overview(FILE *stream);

void print_help(const command *chosen);

/* The man page, in roff. */
void print_manual(void);

/* A script for bash, zsh or fish. Any other shell, or NULL, is bad usage. */
void print_completion(const char *name);

#endif
