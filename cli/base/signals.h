/* Keeping signals from leaving half a file behind. */
#ifndef CLI_BASE_SIGNALS_H
#define CLI_BASE_SIGNALS_H

#include <stdbool.h>

/* From here an interrupt, a hang-up or a closed pipe is only noted. Holds do not nest. */
void interrupts_hold(void);

/* Whether one has been noted, so that long work can give up early. */
bool interrupted(void);

/* Ends the hold. If a signal was noted, it now ends the process. */
void interrupts_release(void);

#endif
