/* What the fuzz targets share. They run in a scratch folder, which `run` makes. */
#ifndef FUZZ_SUPPORT_H
#define FUZZ_SUPPORT_H

#include <gait/gait.h>
#include <gait/io.h>

/* Each target defines this: it is given one input, and returns 0. */
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

/* Writes a file, for readers that take a path, and gives that path. */
const char *fuzz_file(const char *path, const void *bytes, size_t size);

/* Ends the run with a finding unless something holds. */
void fuzz_require(bool holds, const char *what, const gait_error *error);

/* Loads a file. A refusal must name it; a scene must analyse, save, and load again. */
void fuzz_scene(const char *path);

#endif
