/* Turns the words of a command line into a job's options. */
#include "command.h"
#include "messages.h"
#include "platform/platform.h"
#include "text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_JOBS = 1024 };

/* The library's name for a flag: "minTravel" for "min-travel". */
static const char *key_of(const char *name) {
    char *key = format("%s", name);
    char *end = key;
    for (; *name; name++)
        *end++ = (char)(*name == '-' ? toupper((unsigned char)*++name) : *name);
    *end = '\0';
    return key;
}

void describe_options(void) {
    for (const command *const *each = commands; *each; each++)
        for (const option_group *const *group = (*each)->groups; *group; group++)
            for (option *row = (*group)->options; row->name; row++) {
                if (row->is_own) continue;
                const gait_option *known = gait_job_option((*each)->kind, key_of(row->name));
                row->kind = known->kind;
                row->implied = known->implied;
                row->repeats = known->repeats;
                if (known->choices) row->value = known->choices;
            }
}

const char *flag_text(const request *asked, const char *name) {
    for (int i = asked->flag_count - 1; i >= 0; i--)
        if (strcmp(asked->flags[i].name, name) == 0) return asked->flags[i].text;
    return NULL;
}

/* Finds an option by its name, or by its letter if that is not 0. */
static const option *find_option(const command *in, const char *name, char letter) {
    for (const option_group *const *group = in->groups; *group; group++)
        for (const option *row = (*group)->options; row->name; row++)
            if (letter ? row->letter == letter : strcmp(row->name, name) == 0) return row;
    return NULL;
}

static _Noreturn void refuse_unknown(const command *chosen, const char *word, const char *name) {
    for (const command *const *other = commands; *other; other++)
        if (*other != chosen && find_option(*other, name, 0))
            refuse("\"%s\" is an option of %s, not of %s", word, (*other)->name, chosen->name);
    const char **names = NULL;
    int count = 0;
    for (const option_group *const *group = chosen->groups; *group; group++)
        for (const option *row = (*group)->options; row->name; row++)
            APPEND(names, count, row->name);
    APPEND(names, count, "help");
    refuse("unknown option \"%s\"%s", word,
           did_you_mean("--", gait_text_nearest(name, names, count)));
}

/* Finds the option of "--name", "--name=VALUE", "-x" or "-xVALUE", and the value if it has one. */
static const option *identify(const command *chosen, const char *word, const char **value) {
    bool is_long = word[1] == '-';
    const char *start = word + 1 + is_long;
    size_t length = strcspn(start, "=");
    const char *name = format("%.*s", (int)length, start);
    const option *found = find_option(chosen, name, 0);
    *value = start[length] ? start + length + 1 : NULL;
    if (!is_long) {
        /* Without this check, "-json" would be read as -j with the value "son". */
        if (found) refuse("unknown option \"%s\"; did you mean \"-%s\"?", word, word);
        found = find_option(chosen, name, word[1]);
        *value = word[2] ? word + 2 + (word[2] == '=') : NULL;
    }
    if (!found) refuse_unknown(chosen, word, name);
    return found;
}

/* Whether the word after an option is its value. */
static bool takes(const option *row, const char *next) {
    if (row->kind == GAIT_OPTION_SWITCH || !next || strncmp(next, "--", 2) == 0) return false;
    return !row->implied || (row->kind == GAIT_OPTION_CHOICE && !strchr(next, '|') &&
                             strstr(format("|%s|", row->value), format("|%s|", next)));
}

/* Whether the word after an option whose value is optional was meant as that value. */
static bool is_stray_value(const option *row, const char *next) {
    return row->implied && row->kind == GAIT_OPTION_TEXT && next && next[0] != '-' &&
           !strpbrk(next, "./") && !file_identity(next);
}

/* Replaces Windows's backslashes, so that the rest of the command sees only forward slashes. */
static const char *with_slashes(const char *typed) {
    char *path = format("%s", typed);
    for (char *letter = path; *letter; letter++)
        if (separates_folders(*letter)) *letter = '/';
    return path;
}

static void set_option(request *asked, const option *row, const char *value) {
    if (value && row->kind == GAIT_OPTION_PATH) value = with_slashes(value);
    APPEND(asked->flags, asked->flag_count, ((given_flag){row->name, value ? value : ""}));
    if (!row->is_own) {
        const char *key =
            format("%s%s", key_of(row->name), row->kind == GAIT_OPTION_ANGLE ? "Degrees" : "");
        if (gait_job_set(asked->job, key, value, NULL) == GAIT_OK) return;
        print_messages(asked->job, true);
        exit(EXIT_BAD_INPUT);
    }
    if (!value) return;
    if (row->kind == GAIT_OPTION_PATH && !*value) refuse("--%s takes a path, not \"\"", row->name);
    if (strcmp(row->name, "jobs") != 0) return;
    long jobs = value[strspn(value, "0123456789")] ? 0 : strtol(value, NULL, 10);
    if (jobs < 1 || jobs > MOST_JOBS)
        refuse("--jobs takes a whole number from 1 to %d, not \"%s\"", MOST_JOBS, value);
    asked->jobs = (int)jobs;
}

/* Reads the option that `words` starts with, and returns how many words that took. */
static int read_option(const command *chosen, char **words, request *asked) {
    const char *value;
    const option *row = identify(chosen, words[0], &value);
    if (row->kind == GAIT_OPTION_SWITCH && value) refuse("--%s takes no value", row->name);
    bool takes_next = !value && takes(row, words[1]);
    if (!value && !takes_next && is_stray_value(row, words[1]))
        refuse("there is no file \"%s\"; if it is the value of --%s, write --%s=%s", words[1],
               row->name, row->name, words[1]);
    if (takes_next) value = words[1];
    if (row->kind != GAIT_OPTION_SWITCH && !value && !row->implied)
        refuse("%s needs a value: %s", words[0], row->value);

    set_option(asked, row, value);
    return 1 + takes_next;
}

static void check_complete(const command *chosen, const request *asked) {
    if (asked->file_count == 0 && chosen->kind != GAIT_JOB_VIEW)
        refuse("no input file; the usage is: gait %s %s", chosen->name, chosen->usage);
    for (const option_group *const *group = chosen->groups; *group; group++)
        for (const option *row = (*group)->options; row->name; row++)
            if (row->required && !flag_text(asked, row->name))
                refuse("--%s is missing; the usage is: gait %s %s", row->name, chosen->name,
                       chosen->usage);
    if (flag_text(asked, "scale") && flag_text(asked, "height"))
        refuse("give --scale or --height, not both");
}

void parse_arguments(const command *chosen, char **arguments, request *asked) {
    bool options_ended = false;
    for (int i = 0; arguments[i];) {
        const char *word = arguments[i];
        if (options_ended || word[0] != '-' || !word[1]) {
            APPEND(asked->files, asked->file_count, with_slashes(word));
            i++;
        } else if (strcmp(word, "--") == 0) {
            options_ended = true;
            i++;
        } else {
            i += read_option(chosen, arguments + i, asked);
        }
    }
    check_complete(chosen, asked);
}
