/* time-load FILE...: loads the files, and prints the CPU seconds that this took. */
#include <gait/io.h>

#include <stdio.h>
#include <time.h>

static double cpu_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

int main(int argc, char **argv) {
    double start = cpu_seconds();
    for (int i = 1; i < argc; i++) {
        gait_scene *scene;
        gait_error error;
        if (gait_scene_load(argv[i], NULL, NULL, &scene, &error) != GAIT_OK) {
            fprintf(stderr, "time-load: %s\n", error.message);
            return 1;
        }
        gait_scene_destroy(scene);
    }
    printf("%.9f\n", cpu_seconds() - start);
    return 0;
}
