/* Runs that cannot finish leave no partial output, and their inputs whole. */
#include "support/command.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define START(prepare, ...) command_start(prepare, (const char *[]){"gait", __VA_ARGS__, NULL})
#define FAULTY(...) start_faulty((const char *[]){"gait", __VA_ARGS__, NULL})
#define FAULTY_GAIT BUILD_DIR "/tests/gait-faulty" /* see faulty_reader.c */

/* Writes fail past this size, as they do on a full disk. */
static void limit_files(void) {
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){1000, 1000});
}

static void close_the_reader(void) {
    int ends[2];
    if (pipe(ends) != 0 || dup2(ends[1], STDOUT_FILENO) < 0) _exit(127);
    close(ends[0]);
    signal(SIGPIPE, SIG_DFL);
}

static void print_to_a_full_disk(void) {
    if (dup2(open("/dev/full", O_WRONLY), STDOUT_FILENO) < 0) _exit(127);
}

TEST(a_full_disk_leaves_nothing_new_and_the_old_whole) {
    put_cases("cases.glb");
    mkdir("full", 0777);
    put_cases("full/in.glb");
    static const char *const runs[][2] = {
        {"extract", "full/out.glb"}, {"bake", "full/out.gltf"}, {"extract", "full/in.glb"},
        {"pack", "full/out.gait"},   {"trace", "full/out.svg"},
    };
    for (size_t i = 0; i < sizeof runs / sizeof *runs; i++) {
        pid_t run = START(limit_files, runs[i][0], "full/in.glb", "-o", runs[i][1]);
        assert_exit(command_wait(run), 1, "File too large");
        assert_int_equal(entry_count("full"), 1);
        assert_true(files_match("full/in.glb", "cases.glb"));
    }
}

TEST(results_that_cannot_be_printed_are_an_error) {
    put_cases("cases.glb");
    if (access("/dev/full", W_OK) != 0) skip();
    assert_exit(command_wait(START(print_to_a_full_disk, "inspect", "cases.glb")), 1,
                "cannot write to standard output");
}

TEST(a_closed_pipe_ends_a_batch_with_whole_files) {
    put_cases("a.glb");
    put_cases("b.glb");
    put_cases("c.glb");
    pid_t run = START(close_the_reader, "extract", "a.glb", "b.glb", "c.glb", "-o", "piped", "-j1");
    assert_exit(command_wait(run), -SIGPIPE, "");
    assert_int_equal(entry_count("piped"), 1);
    assert_near(tree_number(INSPECT("piped/a.glb"), "/1/cycleDistance"), 2, 1e-4);
}

static pid_t start_faulty(const char **words) {
    put_cases("a.glb");
    if (access(FAULTY_GAIT, X_OK) != 0) skip();
    return program_start(FAULTY_GAIT, NULL, words);
}

TEST(a_worker_that_dies_costs_only_its_file) {
    command_run run = command_wait(FAULTY("extract", "huge.fbx", "a.glb", "-o", "spared"));
    assert_exit(run, 1, "1 done, 1 failed");
    assert_contains(run.err, "huge.fbx: the work on this file was cut short");
    assert_int_equal(entry_count("spared"), 1);
}

TEST(an_interrupt_ends_a_batch_and_its_workers) {
    command_scratch();
    assert_int_equal(mkfifo("watched.fbx", 0666), 0);
    pid_t run = FAULTY("extract", "a.glb", "watched.fbx", "-o", "stopped", "-j1");
    close(open("watched.fbx", O_WRONLY)); /* waits for the reader */
    kill(run, SIGTERM);
    assert_exit(command_wait(run), -SIGTERM, "");
    assert_int_equal(entry_count("stopped"), 1);
    assert_int_equal(open("watched.fbx", O_WRONLY | O_NONBLOCK), -1); /* the reader is gone */
}

TEST(an_interrupt_removes_a_file_that_is_half_written) {
    put_cases("cases.glb");
    mkdir("long", 0777);
    pid_t run = START(NULL, "trace", "cases.glb", "--seconds", "1e6", "-o", "long/path.csv");
    for (int tries = 0; tries < 10000 && entry_count("long") == 0; tries++)
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    kill(run, SIGTERM);
    assert_exit(command_wait(run), -SIGTERM, "");
    assert_int_equal(entry_count("long"), 0);
}

RUN(CASE(an_interrupt_removes_a_file_that_is_half_written),
    CASE(a_full_disk_leaves_nothing_new_and_the_old_whole),
    CASE(results_that_cannot_be_printed_are_an_error),
    CASE(a_closed_pipe_ends_a_batch_with_whole_files), CASE(a_worker_that_dies_costs_only_its_file),
    CASE(an_interrupt_ends_a_batch_and_its_workers))
