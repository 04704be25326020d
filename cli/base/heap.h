/* Fits malloc to a short run that reads a file whole. */
#ifndef CLI_BASE_HEAP_H
#define CLI_BASE_HEAP_H

/* Call it first. It changes only speed, and only with glibc. */
void prepare_heap(void);

#endif
