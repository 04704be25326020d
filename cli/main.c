#include "base/heap.h"
#include "base/report.h"
#include "help/help.h"
#include "text/suggest.h"

#include <gait/base.h>

#include <signal.h>
#include <string.h>

static bool is_help(const char *word) {
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
}

static bool wants_help(char **arguments) {
    for (; *arguments && strcmp(*arguments, "--") != 0; arguments++)
        if (is_help(*arguments)) return true;
    return false;
}

static const command *find_command(const char *name) {
    suggestion search = {.typed = name};
    for (const command *const *each = commands; *each; each++) {
        if (strcmp((*each)->name, name) == 0) return *each;
        suggestion_offer(&search, (*each)->name);
    }
    suggestion_offer(&search, "--version");
    suggestion_offer(&search, "--help");
    if (!search.nearest && strpbrk(name, "./")) search.nearest = format("gait inspect %s", name);
    refuse("unknown command \"%s\"%s", name, suggestion_text(&search, ""));
}

static bool run(const command *chosen, char **arguments) {
    prepare_heap();
    report_usage_of(chosen->name);
    request asked = parse_arguments(chosen, arguments);
    const char *config_path = setting_text(&asked.flags, "config");
    if (config_path && !config_read(config_path, &asked.config)) return false;
    bool succeeded = chosen->run(&asked);
    if (succeeded) config_report_unused(&asked.config);
    return succeeded;
}

int main(int count, char **words) {
    if (count < 2) {
        print_overview(stderr);
        return EXIT_BAD_USAGE;
    }
    /* A limit on file size then fails a write, as a full disk does, and the file is removed. */
    signal(SIGXFSZ, SIG_IGN);

    bool succeeded = true, helps = is_help(words[1]) || strcmp(words[1], "help") == 0;
    if (strcmp(words[1], "--version") == 0)
        printf("gait %s\n", gait_version());
    else if (strcmp(words[1], "manual") == 0)
        print_manual();
    else if (strcmp(words[1], "completion") == 0)
        print_completion(words[2]);
    else if (helps && (count == 2 || is_help(words[2])))
        print_overview(stdout);
    else if (helps || wants_help(words + 2))
        print_help(find_command(words[1 + helps]));
    else
        succeeded = run(find_command(words[1]), words + 2);
    return exit_code(succeeded);
}
