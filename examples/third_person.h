/* What a game would have of its own: reading a file, a log, and waiting for the next frame. */
#ifndef EXAMPLES_THIRD_PERSON_H
#define EXAMPLES_THIRD_PERSON_H

#include "common.h"

#include <string.h>
#include <time.h>

/* Reads as much of a file as fits, and ends it with a zero. */
static inline bool read_text(const char *path, char *text, size_t size) {
    FILE *file = fopen(path, "rb");
    if (!file) return false;
    text[fread(text, 1, size - 1, file)] = '\0';
    return fclose(file) == 0;
}

/* For a call that was given &error: prints a failure, and returns whether the call succeeded. */
static inline bool reported(gait_status status) {
    if (status != GAIT_OK) (void)fprintf(stderr, "%s\n", error.message);
    return status == GAIT_OK;
}

static inline void print_explanation(const gait_character *character) {
    char text[2048];
    gait_character_explain(character, text, sizeof text);
    puts(text);
    (void)fflush(stdout);
}

/* It spins, because standard C has no sleep that every compiler provides. */
static inline void wait_for_frame(double rate) {
    static double due;
    due += CLOCKS_PER_SEC / rate;
    while ((double)clock() < due)
        continue;
}

#endif
