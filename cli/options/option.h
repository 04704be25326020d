/* An option is a row of a table. The parser, the help and the config reader all work from the rows,
 * and a subcommand asks for values by name:
 *
 *     {"rate", OPTION_NUMBER, "HZ", "Rows a second (60).", .least = 0.001, .most = 100000},
 *
 *     double rate = setting_number(flags, "rate", 60); */
#ifndef CLI_OPTIONS_OPTION_H
#define CLI_OPTIONS_OPTION_H

#include <stdbool.h>

typedef enum option_kind {
    OPTION_SWITCH,  /* 1 or 0 */
    OPTION_TEXT,    /* any name */
    OPTION_PATH,    /* a file or folder */
    OPTION_CHOICE,  /* a word of `value`, which is "one|two"; its number is its index */
    OPTION_NUMBER,  /* from `least` to `most` */
    OPTION_INTEGER, /* the same, and whole */
    OPTION_ANGLE,   /* degrees from `least` to `most`; its number is in radians */
    OPTION_RANGE,   /* FROM:TO; an end that is left out is infinite */
    OPTION_AXIS,    /* x, -z or X,Y,Z */
    OPTION_MOMENTS, /* in a config only: names with times, a setting for each */
    OPTION_RECORD   /* in a config only: an object whose keys are `fields` */
} option_kind;

typedef struct option {
    const char *name; /* without dashes; NULL ends a table */
    option_kind kind;
    const char *value; /* what the help calls its value */
    const char *help;
    double least, most;
    const char *implied; /* the value of a bare --name; another is given as --name=VALUE */
    char letter;         /* of its short form */
    bool repeats;        /* every use counts, not just the last */
    bool required;
    const struct option *fields;
} option;

/* A table with a heading for the help. */
typedef struct option_group {
    const char *title;
    const option *options;
} option_group;

/* An option with its value. */
typedef struct setting {
    const option *option;
    const char *text;
    double numbers[3];
    const struct settings *record;
} setting;

/* In the order given. */
typedef struct settings {
    setting *items;
    int count;
} settings;

/* Fills a setting from its text. Returns NULL, or what was expected: "a number from 0 to 1". */
const char *setting_parse(const option *of, const char *text, setting *parsed);

bool setting_is(const setting *item, const char *name);

/* The last setting of that option, or NULL. */
const setting *setting_find(const settings *list, const char *name);

/* The text of the last setting of that option, or NULL. */
const char *setting_text(const settings *list, const char *name);

double setting_number(const settings *list, const char *name, double fallback);

/* Whether a switch is on. */
bool setting_on(const settings *list, const char *name);

/* Whether the last setting of that option has this text. */
bool setting_equals(const settings *list, const char *name, const char *text);

/* `below`, with every option that `above` sets replaced. Moments and records add up instead. */
settings settings_overlay(const settings *below, const settings *above);

#endif
