#include "text/progress.h"

#include <stdio.h>
#include <unistd.h>

static const char filled[] = "##############################";

static int shown; /* columns */

void progress_show(int done, int total, const char *noun) {
    if (total < 2 || !isatty(STDERR_FILENO)) return;
    int width = sizeof filled - 1, length = (int)((double)done / total * width);
    shown = fprintf(stderr, "\r[%-*.*s] %d of %d %s", width, length, filled, done, total, noun);
}

void progress_hide(void) {
    if (shown > 0) fprintf(stderr, "\r%*s\r", shown, "");
    shown = 0;
}
