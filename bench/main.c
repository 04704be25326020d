/* The gait-bench command: reads its arguments and runs each topic. */
#include "report.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int usage(FILE *to, int code) {
    fputs("usage: gait-bench [--json] [--only TOPIC] [--pack OUT.gait] [FILE]\n\n"
          "Times gait beside its baselines, on the clips of FILE or of the demo character.\n"
          "--pack saves the three clips that it plays, and times nothing.\n"
          "Topics:",
          to);
    for (const bench_topic *topic = BENCH_TOPICS; topic->name; topic++)
        fprintf(to, " %s", topic->name);
    fputc('\n', to);
    return code;
}

static bool is_topic(const char *name) {
    for (const bench_topic *topic = BENCH_TOPICS; topic->name; topic++)
        if (strcmp(topic->name, name) == 0) return true;
    return false;
}

static void save_pack(const gait_pack *pack, const char *path) {
    size_t size = gait_pack_size(pack);
    void *bytes = bench_alloc(size, 1);
    bench_ok(gait_pack_save(pack, bytes, size, &bench_error));
    FILE *file = fopen(path, "wb");
    bench_require(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0,
                  "the pack cannot be written");
    free(bytes);
}

static void run_topics(const bench_cast *cast, const char *only, bool json) {
    report_begin(cast, json);
    for (const bench_topic *topic = BENCH_TOPICS; topic->name; topic++) {
        if (only && strcmp(topic->name, only) != 0) continue;
        report_topic(topic->name);
        topic->run(cast);
    }
    report_end();
}

int main(int count, char **words) {
    const char *path = NULL;
    const char *only = NULL;
    const char *pack_path = NULL;
    bool json = false;
    for (int i = 1; i < count; i++) {
        if (strcmp(words[i], "--help") == 0) return usage(stdout, 0);
        if (strcmp(words[i], "--json") == 0)
            json = true;
        else if (strcmp(words[i], "--only") == 0 && i + 1 < count && is_topic(words[i + 1]))
            only = words[++i];
        else if (strcmp(words[i], "--pack") == 0 && i + 1 < count)
            pack_path = words[++i];
        else if (words[i][0] != '-' && !path)
            path = words[i];
        else
            return usage(stderr, 2);
    }
    bench_cast cast = bench_cast_make(path, false);
    if (pack_path)
        save_pack(cast.pack, pack_path);
    else
        run_topics(&cast, only, json);
    bench_cast_free(&cast);
    return 0;
}
