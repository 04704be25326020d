/* Telling gait's earlier outputs from the user's own models, where the output folder lies in an
 * input folder. A hidden file there holds a checksum of the name and bytes of each output, so one
 * that has been edited or renamed since counts as the user's. */
#ifndef CLI_FILES_LEDGER_H
#define CLI_FILES_LEDGER_H

#include <stdbool.h>

typedef struct ledger ledger;

/* The ledger of an output folder, which need not exist yet. */
ledger *ledger_open(const char *folder);

/* Whether a file is an earlier output, unchanged. */
bool ledger_has(const ledger *outputs, const char *path);

/* Records a file that was just written, or reports why not. Processes may do so at once. */
bool ledger_add(const ledger *outputs, const char *path);

#endif
