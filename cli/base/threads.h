/* Work that is shared among threads. */
#ifndef CLI_BASE_THREADS_H
#define CLI_BASE_THREADS_H

/* Calls `job` once with each index below `count`, on at most `threads` threads, this one among
 * them, and returns when all are done. A job must not use allocate(), or print. */
void share_work(int count, int threads, void (*job)(int index, void *context), void *context);

#endif
