/* Messages on standard error. Each is one line, with whatever it quotes made harmless. */
#ifndef CLI_BASE_REPORT_H
#define CLI_BASE_REPORT_H

#include "base/memory.h"

#include <stdbool.h>

enum { EXIT_BAD_INPUT = 1, EXIT_BAD_USAGE = 2 };

/* Reports an error and gives false: `return FAIL(...)`. A macro, so that analysers see that. */
#define FAIL(...) (report(__VA_ARGS__), false)

void report(const char *pattern, ...) PRINTF_LIKE(1, 2);

/* Something that the user should hear, and that is no error. */
void notice(const char *pattern, ...) PRINTF_LIKE(1, 2);

/* Ends the command for bad usage, and points at the help. */
_Noreturn void refuse(const char *pattern, ...) PRINTF_LIKE(1, 2);

/* Names the subcommand whose help `refuse` points at. */
void report_usage_of(const char *subcommand);

/* Flushes standard output, and gives the exit code of work that went well or did not. */
int exit_code(bool succeeded);

#endif
