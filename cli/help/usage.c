/* --help */
#include "help/help.h"

#include "base/memory.h"
#include "text/layout.h"

enum { COMMAND_COLUMN = 12, OPTION_COLUMN = 28 };

void print_overview(FILE *stream) {
    fputs("gait: " TAGLINE ". It reads glTF, GLB, VRM, BVH and FBX.\n\n"
          "Usage: gait COMMAND FILE... [OPTIONS]\n\n",
          stream);
    for (const command *const *each = commands; *each; each++)
        print_labelled(stream, format("  %s", (*each)->name), COMMAND_COLUMN, (*each)->summary);
    fputs(
        "\nExample:\n"
        "  gait inspect hero.glb\n\n"
        "\"gait COMMAND --help\" lists a command's options; \"gait --version\" names the release.\n"
        "\"gait manual\" prints the man page, and \"gait completion bash|zsh|fish\" a shell's "
        "script.\n" EXIT_CODES "\n",
        stream);
}

const char *option_synopsis(const option *of) {
    const char *letter = of->letter ? format("-%c, ", of->letter) : "";
    if (of->kind == OPTION_SWITCH) return format("%s--%s", letter, of->name);
    if (of->implied) return format("%s--%s[=%s]", letter, of->name, of->value);
    return format("%s--%s %s", letter, of->name, of->value);
}

void print_help(const command *chosen) {
    printf("Usage: gait %s %s [OPTIONS]\n\n", chosen->name, chosen->usage);
    print_labelled(stdout, "", 0, format("%s %s", chosen->summary, chosen->description));
    puts("\nExamples:");
    for (const command_example *each = chosen->examples; each->purpose; each++)
        printf("  # %s\n  gait %s %s\n", each->purpose, chosen->name, each->arguments);
    for (const option_group *const *group = chosen->groups; *group; group++) {
        if ((*group)->title) printf("\n%s:\n", (*group)->title);
        for (const option *row = (*group)->options; row->name; row++)
            print_labelled(stdout, format("  %s", option_synopsis(row)), OPTION_COLUMN, row->help);
    }
}
