/* From the words of a command line to a request. */
#include "command.h"

#include "base/report.h"
#include "text/suggest.h"

#include <string.h>
#include <unistd.h>

/* Finds an option by its name, or by its letter if that is not 0. */
static const option *find_option(const command *in, suggestion *name, char letter) {
    for (const option_group *const *group = in->groups; *group; group++)
        for (const option *row = (*group)->options; row->name; row++) {
            if (letter ? row->letter == letter : strcmp(row->name, name->typed) == 0) return row;
            suggestion_offer(name, row->name);
        }
    return NULL;
}

static _Noreturn void refuse_unknown(const command *chosen, const char *word, suggestion *name) {
    for (const command *const *other = commands; *other; other++)
        if (*other != chosen && find_option(*other, &(suggestion){.typed = name->typed}, 0))
            refuse("\"%s\" is an option of %s, not of %s", word, (*other)->name, chosen->name);
    suggestion_offer(name, "help");
    refuse("unknown option \"%s\"%s", word, suggestion_text(name, "--"));
}

/* Finds the option of "--name", "--name=VALUE", "-x" or "-xVALUE", and the value if it has one. */
static const option *identify(const command *chosen, const char *word, const char **value) {
    bool is_long = word[1] == '-';
    const char *start = word + 1 + is_long;
    size_t length = strcspn(start, "=");
    suggestion name = {.typed = format("%.*s", (int)length, start)};
    const option *found = find_option(chosen, &name, 0);
    *value = start[length] ? start + length + 1 : NULL;
    if (!is_long) {
        /* Else "-json" would ask for "son" jobs. */
        if (found) refuse("unknown option \"%s\"; did you mean \"-%s\"?", word, word);
        found = find_option(chosen, &name, word[1]);
        *value = word[2] ? word + 2 + (word[2] == '=') : NULL;
    }
    if (!found) refuse_unknown(chosen, word, &name);
    return found;
}

/* Whether the word after an option is its value. */
static bool takes(const option *of, const char *next) {
    setting unused;
    if (of->kind == OPTION_SWITCH || !next || strncmp(next, "--", 2) == 0) return false;
    return !of->implied || (of->kind == OPTION_CHOICE && !setting_parse(of, next, &unused));
}

/* Whether the word after an option whose value is optional was meant as that value. */
static bool is_stray_value(const option *of, const char *next) {
    return of->implied && of->kind == OPTION_TEXT && next && next[0] != '-' &&
           !strpbrk(next, "./") && access(next, F_OK) != 0;
}

/* Reads the option that `words` starts with, and returns how many words that took. */
static int read_option(const command *chosen, char **words, settings *flags) {
    const char *value;
    const option *of = identify(chosen, words[0], &value);
    if (of->kind == OPTION_SWITCH && value) refuse("--%s takes no value", of->name);
    bool takes_next = !value && takes(of, words[1]);
    if (!value && !takes_next && is_stray_value(of, words[1]))
        refuse("there is no file \"%s\"; if it is the value of --%s, write --%s=%s", words[1],
               of->name, of->name, words[1]);
    if (!value) value = takes_next ? words[1] : of->implied;
    if (of->kind != OPTION_SWITCH && !value) refuse("%s needs a value: %s", words[0], of->value);

    setting parsed;
    const char *expected = setting_parse(of, value, &parsed);
    if (expected) refuse("--%s takes %s, not \"%s\"", of->name, expected, value);
    APPEND(flags->items, flags->count, parsed);
    return 1 + takes_next;
}

static void check_complete(const command *chosen, const request *asked) {
    if (asked->file_count == 0)
        refuse("no input file; the usage is: gait %s %s", chosen->name, chosen->usage);
    for (const option_group *const *group = chosen->groups; *group; group++)
        for (const option *row = (*group)->options; row->name; row++)
            if (row->required && !setting_find(&asked->flags, row->name))
                refuse("--%s is missing; the usage is: gait %s %s", row->name, chosen->name,
                       chosen->usage);
    if (setting_find(&asked->flags, "scale") && setting_find(&asked->flags, "height"))
        refuse("give --scale or --height, not both");
}

request parse_arguments(const command *chosen, char **arguments) {
    request asked = {0};
    bool options_ended = false;
    for (int i = 0; arguments[i];) {
        const char *word = arguments[i];
        if (options_ended || word[0] != '-' || !word[1]) {
            APPEND(asked.files, asked.file_count, word);
            i++;
        } else if (strcmp(word, "--") == 0) {
            options_ended = true;
            i++;
        } else {
            i += read_option(chosen, arguments + i, &asked.flags);
        }
    }
    check_complete(chosen, &asked);
    return asked;
}
