/* Stands in for gait_scene_load in gait-faulty, and is killed or hangs, by
 * the name of the file. */
#include <gait/io.h>

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

typedef gait_status loader(const char *path, const gait_load_options *options,
                           const gait_allocator *allocator, gait_scene **scene, gait_error *error);

loader real_load __asm__("__real_gait_scene_load"), faulty_load __asm__("__wrap_gait_scene_load");

gait_status faulty_load(const char *path, const gait_load_options *options,
                        const gait_allocator *allocator, gait_scene **scene, gait_error *error) {
    if (strcmp(path, "huge.fbx") == 0) raise(SIGKILL); /* as when memory runs out */
    /* The file is a pipe: the test that opens it knows that the hang has begun. */
    if (strcmp(path, "watched.fbx") == 0 && fopen(path, "rb")) pause();
    return real_load(path, options, allocator, scene, error);
}
