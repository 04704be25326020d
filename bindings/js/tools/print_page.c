/* Prints the viewer's page as the command holds it, for the npm package's command. */
#include <stdio.h>

extern const char *const viewer_page[];

int main(void) {
    for (const char *const *piece = viewer_page; *piece; piece++)
        fputs(*piece, stdout);
    return fflush(stdout) != 0 || ferror(stdout);
}
