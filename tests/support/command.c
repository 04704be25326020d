#include "support/command.h"

#include "support/paths.h"

#include <gait/io.h>

#include <dirent.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static const char WINDOWS_LAUNCHER[] = "GAIT_WINDOWS_LAUNCHER";

static char scratch[] = BUILD_DIR "/scratch-XXXXXX";

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *place) {
    (void)facts, (void)kind, (void)place;
    return remove(path);
}

static void remove_scratch(void) {
    nftw(scratch, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

void command_scratch(void) {
    static bool made;
    if (made) return;
    made = true;
    assert_non_null(mkdtemp(scratch));
    assert_int_equal(chdir(scratch), 0);
    atexit(remove_scratch);
}

static const char *read_into(char **kept, const char *path, size_t *size) {
    FILE *file = fopen(path, "rb");
    if (!file) fail_msg("%s is missing", path);
    fseek(file, 0, SEEK_END);
    size_t length = (size_t)ftell(file);
    fseek(file, 0, SEEK_SET);
    free(*kept);
    *kept = calloc(length + 1, 1);
    assert_int_equal(fread(*kept, 1, length, file), length);
    fclose(file);
    if (size) *size = length;
    return *kept;
}

pid_t program_start(const char *program, void (*prepare)(void), const char **words) {
    command_scratch();
    fflush(NULL);
    pid_t process = fork();
    assert_true(process >= 0);
    if (process > 0) return process;
    if (freopen(".out", "w", stdout) && freopen(".err", "w", stderr)) {
        if (prepare) prepare();
        execvp(program, (char *const *)words);
    }
    _exit(127);
}

pid_t command_start(void (*prepare)(void), const char **words) {
    const char *launcher = getenv(WINDOWS_LAUNCHER);
    return program_start(launcher ? launcher : BUILD_DIR "/gait", prepare, words);
}

bool command_is_for_windows(void) {
    return getenv(WINDOWS_LAUNCHER) != NULL;
}

command_run command_wait(pid_t process) {
    static char *out, *err;
    int status;
    assert_int_equal(waitpid(process, &status, 0), process);
    return (command_run){WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status),
                         read_into(&out, ".out", NULL), read_into(&err, ".err", NULL)};
}

const char *check_exit(command_run run, int code, const char *text, const char *file, int line) {
    if (run.code != code) {
        print_error("exit code %d, not %d: %s\n", run.code, code, run.err);
        _fail(file, line);
    }
    check_contains(run.err, text, file, line);
    return run.out;
}

void put_file(const char *path, const char *text) {
    command_scratch();
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    fputs(text, file);
    assert_int_equal(fclose(file), 0);
}

const char *file_bytes(const char *path, size_t *size) {
    static char *kept;
    return read_into(&kept, path, size);
}

bool files_match(const char *a, const char *b) {
    static char *kept;
    size_t size, other_size;
    const char *bytes = read_into(&kept, a, &size);
    const char *other = file_bytes(b, &other_size);
    return size == other_size && memcmp(bytes, other, size) == 0;
}

int entry_count(const char *folder) {
    DIR *listing = opendir(folder);
    if (!listing) return 0;
    int count = -2; /* . and .. */
    while (readdir(listing))
        count++;
    closedir(listing);
    return count;
}

int count_of(const char *part, const char *text) {
    int count = 0;
    for (text = strstr(text, part); text; text = strstr(text + 1, part))
        count++;
    return count;
}

void put_scene(const char *path, gait_scene *scene) {
    command_scratch();
    assert_ok(gait_scene_save(scene, path, NULL, &failure));
    gait_scene_destroy(scene);
}

void put_cases(const char *path) {
    gait_scene *scene = stick_figure();
    add_path(scene, "idle", path_idle, 1);
    add_path(scene, "walk", path_walk, 1);
    add_path(scene, "strafe", path_strafe, 1);
    add_path(scene, "arc", path_arc, 1);
    add_path(scene, "stop", path_stop, 1);
    put_scene(path, scene);
}
