/* Does what `gait pack IN --clip walk -o OUT` does: example-convert hero.glb walk.gait */
#include <gait/gait.h>

#include <stdio.h>

int main(int argc, char **argv) {
    gait_job *job;
    if (argc != 3 || gait_job_create(GAIT_JOB_PACK, NULL, NULL, &job, NULL) != GAIT_OK) return 1;

    /* A job remembers its first error, so only the last call needs checking. */
    gait_job_set(job, "clip", "walk", NULL);
    gait_job_set(job, "output", argv[2], NULL);
    gait_job_add_file(job, GAIT_FILE_INPUT, argv[1], NULL, 0, NULL);
    gait_job_run(job, NULL);
    bool saved = gait_job_save(job, NULL) == GAIT_OK;
    if (saved) printf("%.2f m/s\n", gait_job_get_figures(job)->clips[0]->summary->average_speed);

    for (int i = 0; gait_job_message(job, i); i++) {
        char line[1024];
        gait_text_escape(gait_job_message(job, i)->text, line, sizeof line);
        (void)fprintf(stderr, "%s\n", line);
    }
    gait_job_destroy(job);
    return saved ? 0 : 1;
}
