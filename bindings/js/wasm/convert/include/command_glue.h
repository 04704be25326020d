/* The way into the command, which cli/platform/wasm defines. Its TypeScript declaration is
 * generated from this header. */
#ifndef GAIT_JS_COMMAND_GLUE_H
#define GAIT_JS_COMMAND_GLUE_H

/* Runs the command, and returns its exit code. The first word is its name. `page` is the viewer's
 * page, which only `gait view` needs. */
int gait_js_main(const char *const *words, int count, const char *page);

#endif
