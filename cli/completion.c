/* Prints shell scripts that complete subcommands, options, the words of a choice, and files. */
#include "help.h"
#include "text.h"

#include <string.h>

typedef struct shell {
    const char *name, *head, *tail;
    void (*begin_command)(const command *chosen);
    void (*put_option)(const command *chosen, const option *row);
    const char *command_tail;
} shell;

/* Escapes text for use between single quotes. All three shells let a quote be closed and reopened.
 * The characters of `special` get a backslash. */
static const char *quoted(const char *text, const char *special) {
    const char *result = "";
    for (; *text; text++)
        result = *text == '\''
                     ? format("%s'\\''", result)
                     : format("%s%s%c", result, strchr(special, *text) ? "\\" : "", *text);
    return result;
}

/* The words of a choice, with spaces between them; else "". */
static const char *words_of(const option *row) {
    char *words = format("%s", row->kind == GAIT_OPTION_CHOICE ? row->value : "");
    for (char *bar = strchr(words, '|'); bar; bar = strchr(bar, '|'))
        *bar = ' ';
    return words;
}

static void bash_command(const command *chosen) {
    printf("    commands+=' %s'\n    if [[ ${COMP_WORDS[1]} == %s ]]; then\n", chosen->name,
           chosen->name);
}

static void bash_option(const command *chosen, const option *row) {
    (void)chosen;
    printf("        options+=' --%s'\n", row->name);
    if (row->kind == GAIT_OPTION_SWITCH || row->kind == GAIT_OPTION_PATH) return;
    printf("        [[ $before == --%s%s ]] && choices='%s '\n", row->name,
           row->implied ? " && $joined" : "", words_of(row));
}

static const char BASH_HEAD[] =
    "_gait() {\n"
    "    local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD-1]}\n"
    "    local commands='help completion manual' options=--help choices= joined=\n"
    "    [[ $word == = ]] && word= joined=yes\n"
    "    [[ $before == = ]] && before=${COMP_WORDS[COMP_CWORD-2]} joined=yes\n";

static const char BASH_TAIL[] =
    "    [[ $COMP_CWORD == 1 || $before == help ]] && choices=\"$commands --help --version\"\n"
    "    [[ $before == completion ]] && choices='bash zsh fish'\n"
    "    [[ -z $choices && $word == -* ]] && choices=$options\n"
    "    COMPREPLY=($(compgen -W \"$choices\" -- \"$word\"))\n"
    "    [[ -z $choices ]] || compopt +o default 2>/dev/null\n"
    "    return 0\n"
    "}\n"
    "complete -o default -F _gait gait\n";

static void zsh_command(const command *chosen) {
    printf("commands+=('%s:%s')\n[[ $words[2] == %s ]] && specs=(\n", chosen->name,
           quoted(chosen->summary, ""), chosen->name);
}

static void zsh_option(const command *chosen, const option *row) {
    (void)chosen;
    const char *help = quoted(row->help, "[]:");
    const char *value = "";
    if (row->kind != GAIT_OPTION_SWITCH)
        value = format(":%s:%s", quoted(row->value, ":"),
                       row->kind == GAIT_OPTION_PATH ? "_files"
                       : *words_of(row)              ? format("(%s)", words_of(row))
                                                     : " ");
    const char *joint = !*value ? "" : row->implied ? "=-" : "=";
    printf("  '%s--%s%s[%s]%s%s'\n", row->repeats ? "*" : "", row->name, joint, help,
           row->implied ? ":" : "", value);
    if (row->letter) printf("  '-%c[%s]%s'\n", row->letter, help, value);
}

static const char ZSH_TAIL[] =
    "if (( CURRENT == 2 )); then\n"
    "  _describe command commands\n"
    "else\n"
    "  shift words; (( CURRENT-- ))\n"
    "  _arguments -S $specs '--help[List the options.]' '*:file:_files'\n"
    "fi\n";

static void fish_command(const command *chosen) {
    printf("complete -c gait -n __fish_use_subcommand -f -a %s -d '%s'\n", chosen->name,
           quoted(chosen->summary, ""));
}

static void fish_option(const command *chosen, const option *row) {
    printf("complete -c gait -n '__fish_seen_subcommand_from %s' -l %s", chosen->name, row->name);
    if (row->letter) printf(" -s %c", row->letter);
    if (row->kind == GAIT_OPTION_PATH)
        fputs(" -r", stdout);
    else if (row->kind != GAIT_OPTION_SWITCH)
        printf(" %s -a '%s'", row->implied ? "-f" : "-x", words_of(row));
    printf(" -d '%s'\n", quoted(row->help, ""));
}

static const shell shells[] = {
    {"bash", BASH_HEAD, BASH_TAIL, bash_command, bash_option, "    fi\n"},
    {"zsh", "#compdef gait\nlocal -a commands specs\n", ZSH_TAIL, zsh_command, zsh_option, ")\n"},
    {"fish", "complete -c gait -l help -d 'List the options.'\n", "", fish_command, fish_option,
     ""}};

static void print_script(const shell *target) {
    fputs(target->head, stdout);
    for (const command *const *each = commands; *each; each++) {
        target->begin_command(*each);
        for (const option_group *const *group = (*each)->groups; *group; group++)
            for (const option *row = (*group)->options; row->name; row++)
                target->put_option(*each, row);
        fputs(target->command_tail, stdout);
    }
    fputs(target->tail, stdout);
}

void print_completion(const char *name) {
    const shell *target = shells;
    while (name && target < shells + COUNT_OF(shells) && strcmp(target->name, name) != 0)
        target++;
    if (!name || target == shells + COUNT_OF(shells))
        refuse("the usage is: gait completion bash|zsh|fish");
    print_script(target);
}
