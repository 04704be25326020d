#include "base/report.h"

#include "text/escape.h"
#include "text/progress.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *help_command = "gait --help";

PRINTF_LIKE(2, 0) static void tell(const char *label, const char *pattern, va_list values) {
    progress_hide();
    fflush(stdout); /* keeps the order where both streams go to one place */
    fprintf(stderr, "gait: %s%s\n", label, for_terminal(format_list(pattern, values)));
}

void report(const char *pattern, ...) {
    va_list values;
    va_start(values, pattern);
    tell("", pattern, values);
    va_end(values);
}

void notice(const char *pattern, ...) {
    va_list values;
    va_start(values, pattern);
    tell("notice: ", pattern, values);
    va_end(values);
}

void refuse(const char *pattern, ...) {
    va_list values;
    va_start(values, pattern);
    tell("", pattern, values);
    va_end(values);
    fprintf(stderr, "Try \"%s\".\n", help_command);
    exit(EXIT_BAD_USAGE);
}

void report_usage_of(const char *subcommand) {
    help_command = format("gait %s --help", subcommand);
}

int exit_code(bool succeeded) {
    if (fflush(stdout) != 0)
        succeeded = FAIL("cannot write to standard output: %s", strerror(errno));
    else if (ferror(stdout))
        succeeded = FAIL("cannot write to standard output");
    return succeeded ? EXIT_SUCCESS : EXIT_BAD_INPUT;
}
