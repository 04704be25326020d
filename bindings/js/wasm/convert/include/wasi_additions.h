/* POSIX functions that wasi-libc does not declare, and that posix.c defines. The build includes
 * this header in the platform folders of libgait-io and the command. */
#ifndef GAIT_JS_WASI_ADDITIONS_H
#define GAIT_JS_WASI_ADDITIONS_H

char *realpath(const char *restrict path, char *restrict resolved);
int fchmod(int descriptor, unsigned mode);

#endif
