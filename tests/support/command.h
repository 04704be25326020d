/* Running the gait command as a user would, in a scratch folder that is the working directory. */
#ifndef TESTS_COMMAND_H
#define TESTS_COMMAND_H

#include "support/check.h"
#include "support/json_tree.h"

#include <sys/types.h>

/* The demo character, which the build writes. */
#define HERO_FILE (BUILD_DIR "/hero.glb")

/* It lasts until the next run. */
typedef struct command_run {
    int code; /* the exit code; minus the signal, if one ended it */
    const char *out, *err;
} command_run;

/* Enters the scratch folder, which is made at the first call and removed at exit. */
void command_scratch(void);

/* GAIT("inspect", "hero.glb") */
#define GAIT(...) command_wait(command_start(NULL, (const char *[]){"gait", __VA_ARGS__, NULL}))

/* `prepare`, which may be NULL, runs in the new process just before the command. */
pid_t command_start(void (*prepare)(void), const char **words);

/* Whether the Windows build is being tested. The variable GAIT_WINDOWS_LAUNCHER then names a
 * program that runs it in the place of build/gait. See .ci/windows. */
bool command_is_for_windows(void);

/* Like command_start, for another program. */
pid_t program_start(const char *program, void (*prepare)(void), const char **words);

command_run command_wait(pid_t process);

/* The run ended with this code, and its standard error holds this text. */
#define assert_exit(run, code, text) check_exit(run, code, text, __FILE__, __LINE__)

/* Checks that a run succeeded, and gives its standard output. */
#define OUTPUT_OF(...) check_exit(GAIT(__VA_ARGS__), 0, "", __FILE__, __LINE__)

/* Runs `inspect --json`, and gives the list of clips.  */
#define INSPECT(...) tree_at(tree_parse(OUTPUT_OF("inspect", "--json", __VA_ARGS__)), "/clips")

const char *check_exit(command_run run, int code, const char *text, const char *file, int line);

void put_file(const char *path, const char *text);

/* The bytes of a file and a zero. They last until the next call. `size` may be NULL. */
const char *file_bytes(const char *path, size_t *size);

bool files_match(const char *a, const char *b);

/* The entries of a folder, hidden ones too. */
int entry_count(const char *folder);

int count_of(const char *part, const char *text);

/* Saves a scene and destroys it. */
void put_scene(const char *path, gait_scene *scene);

/* Saves the stick figure with the clips idle, walk, strafe, arc and stop of paths.h. */
void put_cases(const char *path);

#endif
