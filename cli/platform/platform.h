/* All that the command needs from the operating system. A port replaces only this folder.
 *
 * files.c serves every system, over stand-ins for what Windows and WebAssembly lack of POSIX. Each
 * has a process.c in its own folder. Those two cannot fork, so their workers are in_turn.c's. */
#ifndef CLI_PLATFORM_H
#define CLI_PLATFORM_H

#include <stdbool.h>
#include <stdio.h>

/* Files (files.c). A function that can fail reports why. */

bool is_folder(const char *path);
bool is_regular_file(const char *path);

/* Text that is the same for every name of one file, or NULL if there is no such file. */
const char *file_identity(const char *path);

/* The absolute path with no links, or NULL if there is no such file. */
const char *resolved_path(const char *path);

/* Gives the names in a folder, sorted, without hidden ones. Returns their count, or -1. */
int list_folder(const char *path, const char ***names);

/* Makes the folders that lead to a file. */
bool make_folders_for(const char *path);

/* Reads a whole file or pipe of at most `largest` bytes. Returns NULL after a failure. */
char *read_file(const char *path, size_t largest, size_t *size);

/* A map from text to a positive number. It lasts until the process ends. */
typedef struct lookup lookup;

lookup *lookup_create(void);

/* 0 for a key that was never set. */
int lookup_get(const lookup *map, const char *key);

void lookup_set(lookup *map, const char *key, int value);

/* Processes, threads and signals. */

/* Call this first. It sets up signals and the heap. */
void prepare_process(void);

/* Whether a letter is a slash, or on Windows a backslash. */
bool separates_folders(char letter);

bool errors_go_to_terminal(void);
int core_count(void);

/* Zeroed memory that child processes share with this one. */
void *allocate_shared(size_t size);

/* Defers interrupts, hang-ups and closed pipes, so that none leaves half a file. It does not nest.
 */
void interrupts_hold(void);

/* Whether a deferred signal is waiting, so that long work can give up early. */
bool interrupted(void);

/* Ends the hold. If a signal was noted, it now ends the process. */
void interrupts_release(void);

/* Calls `job` once with each index below `count`, on at most `threads` threads, this one among
 * them, and returns when all are done. A job must not use allocate(), or print. */
void parallel_for(int count, int threads, void (*job)(int index, void *context), void *context);

enum { WORKER_STREAMS = 2 };

/* A child process whose standard output and error are kept for later. */
typedef struct worker {
    long process;
    bool running;
    bool failed;
    const char *signal_name;   /* The signal that ended it, or NULL. */
    int pipes[WORKER_STREAMS]; /* Each is -1 once it is closed. */
    char *kept[WORKER_STREAMS];
    size_t sizes[WORKER_STREAMS];
} worker;

/* How many workers can run at once. */
int most_workers(void);

/* Runs a task in a child process, or returns false with errno set. Without child processes it runs
 * the task in this one, so the worker has already ended. Call it while interrupts are held. */
bool worker_start(worker *child, bool (*task)(void *context), void *context);

/* Asks a worker to end. One that is writing its output finishes that first. */
void worker_stop(const worker *child);

/* Waits briefly for output from the running workers, and returns how many have ended. */
int workers_listen(worker *children, int count);

/* Prints what a worker that has ended printed. */
void worker_pass_on(worker *child);

#endif
