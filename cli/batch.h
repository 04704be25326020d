/* Does the same work on many files. Where it can, each gets its own process, so that a crash
 * costs only that file. What they print is passed on in the order of the inputs, so it does not
 * depend on -j. */
#ifndef CLI_BATCH_H
#define CLI_BATCH_H

#include "files.h"

/* The work on one of the inputs. It prints its results, and reports its failure. */
typedef bool batch_task(const request *asked, const input_list *inputs, int index,
                        const void *context);

/* Carries on past failures, and ends with a summary. True if all went well. */
bool run_batch(const request *asked, const input_list *inputs, batch_task *task,
               const void *context);

/* The threads that this process may use: its share of -j. */
int thread_count(const request *asked);

#endif
