/* The gait command: chooses between the help and a subcommand. */
#include "help.h"
#include "platform/platform.h"
#include "text.h"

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
    const char **names = NULL;
    int count = 0;
    for (const command *const *each = commands; *each; each++) {
        if (strcmp((*each)->name, name) == 0) return *each;
        APPEND(names, count, (*each)->name);
    }
    APPEND(names, count, "--version");
    APPEND(names, count, "--help");
    const char *nearest = gait_text_nearest(name, names, count);
    if (!nearest && strpbrk(name, "./")) nearest = format("gait inspect %s", name);
    refuse("unknown command \"%s\"%s", name, did_you_mean("", nearest));
}

int main(int count, char **words) {
    if (count < 2) {
        print_overview(stderr);
        return EXIT_BAD_USAGE;
    }
    prepare_process();
    describe_options();

    bool succeeded = true;
    bool helps = is_help(words[1]) || strcmp(words[1], "help") == 0;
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
        succeeded = run_command(find_command(words[1]), words + 2);
    return exit_code(succeeded);
}
