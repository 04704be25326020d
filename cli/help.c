/* Prints --help and the man page. */
#include "help.h"

#include "text.h"

#include <string.h>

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

static const char *option_synopsis(const option *row) {
    const char *letter = row->letter ? format("-%c, ", row->letter) : "";
    if (row->kind == GAIT_OPTION_SWITCH) return format("%s--%s", letter, row->name);
    if (row->implied) return format("%s--%s[=%s]", letter, row->name, row->value);
    return format("%s--%s %s", letter, row->name, row->value);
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

/* Prints a line of text, after a macro such as ".B " or none. */
static void put_line(const char *macro, const char *text) {
    printf("%s\\&", macro);
    for (; *text; text++)
        if (*text == '-')
            fputs("\\-", stdout);
        else if (*text == '"')
            fputs("\\(dq", stdout);
        else if (*text == '\\')
            fputs("\\e", stdout);
        else
            putchar(*text);
    putchar('\n');
}

static void put_options(const option_group *group) {
    for (const option *row = group->options; row->name; row++) {
        put_line(".TP\n.B ", option_synopsis(row));
        put_line("", row->help);
    }
}

/* Returns the subcommands that take a group of options, as "inspect, extract", and sets the first
 * of them. */
static const char *commands_taking(const option_group *wanted, const command **first) {
    const char *names = NULL;
    for (const command *const *each = commands; *each; each++)
        for (const option_group *const *group = (*each)->groups; *group; group++) {
            if (*group != wanted) continue;
            if (!names) *first = *each;
            names = names ? format("%s, %s", names, (*each)->name) : (*each)->name;
        }
    return names;
}

/* Whether several subcommands take a group, which then gets a section of its own in the man page. A
 * subcommand's first group always stays with it. */
static bool is_shared(const command *row, const option_group *group) {
    const command *first;
    return group != row->groups[0] && group->title && strchr(commands_taking(group, &first), ',');
}

static void put_command(const command *chosen) {
    put_line(".SS ", format("gait %s %s", chosen->name, chosen->usage));
    put_line("", format("%s %s", chosen->summary, chosen->description));
    for (const option_group *const *group = chosen->groups; *group; group++)
        if (!is_shared(chosen, *group)) put_options(*group);
    for (const command_example *each = chosen->examples; each->purpose; each++) {
        put_line(".PP\n.EX\n", format("# %s", each->purpose));
        put_line("", format("gait %s %s", chosen->name, each->arguments));
        puts(".EE");
    }
}

static void put_shared_groups(const command *chosen) {
    for (const option_group *const *group = chosen->groups; *group; group++) {
        const command *first = NULL;
        const char *takers = commands_taking(*group, &first);
        if (first != chosen || !is_shared(chosen, *group)) continue;
        put_line(".SS ", (*group)->title);
        put_line("", format("For %s.", takers));
        put_options(*group);
    }
}

void print_manual(void) {
    printf(".TH GAIT 1 \"\" \"gait %s\" \"User Commands\"\n", gait_version());
    puts(".SH NAME\ngait \\- " TAGLINE "\n"
         ".SH SYNOPSIS\n.B gait\n.I COMMAND FILE...\n.RI [ OPTIONS ]\n"
         ".br\n.B gait completion\n.BR bash | zsh | fish\n"
         ".SH DESCRIPTION\n"
         "gait finds how animation clips travel, takes that motion out of the pose or puts it in, "
         "and plays and compiles clips. It reads glTF, GLB, VRM, BVH and FBX.\n.PP\n"
         "Results go to standard output; notices and progress bars go to standard error. An output "
         "is written whole or not at all. Flags and tables use degrees; JSON and CSV use radians.\n"
         ".SH COMMANDS");
    for (const command *const *each = commands; *each; each++)
        put_command(*each);
    puts(".SH SHARED OPTIONS");
    for (const command *const *each = commands; *each; each++)
        put_shared_groups(*each);
    puts(".SH EXIT STATUS\n" EXIT_CODES);
}
