/* A progress bar on standard error, if that is a terminal. */
#ifndef CLI_TEXT_PROGRESS_H
#define CLI_TEXT_PROGRESS_H

void progress_show(int done, int total, const char *noun);

/* Takes the bar away, if one is showing, so that something else can be printed. */
void progress_hide(void);

#endif
