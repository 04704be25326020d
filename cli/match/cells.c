#include "match/cells.h"

#include "text/numbers.h"

#include <string.h>

static const char MINUS_SIGN[] = "\xE2\x88\x92", HARD_SPACE[] = "\xC2\xA0",
                  THIN_SPACE[] = "\xE2\x80\xAF";

static bool skip(const char **text, const char *word) {
    bool there = **text == *word && strncmp(*text, word, strlen(word)) == 0;
    if (there) *text += strlen(word);
    return there;
}

/* The next character, with each kind of line end, space and minus as the plain one. */
static char next_character(cell_reader *reader) {
    const char **at = &reader->next;
    if (skip(at, "\r\n") || skip(at, "\r") || skip(at, "\n")) {
        reader->line++;
        return '\n';
    }
    if (skip(at, HARD_SPACE) || skip(at, THIN_SPACE) ||
        (reader->separator != '\t' && skip(at, "\t")))
        return ' ';
    if (skip(at, MINUS_SIGN)) return '-';
    return (char)(**at ? *(*at)++ : '\0');
}

void cell_read(cell_reader *reader, char cell[CELL_SIZE]) {
    int length = 0;
    bool quoted = false;
    char c;
    while ((c = next_character(reader)) && (quoted || c != '\n')) {
        if (c == ' ' && length == 0) continue;
        if (!quoted && c == reader->separator) break;
        if (c == '"' && (quoted ? !skip(&reader->next, "\"") : length == 0))
            quoted = !quoted;
        else if (length < CELL_SIZE - 1)
            cell[length++] = c;
    }
    while (length > 0 && cell[length - 1] == ' ')
        length--;
    cell[length] = '\0';
    reader->row_ended = c != reader->separator;
}

bool cell_number(const char *cell, double *value) {
    const char *point = strrchr(cell, '.'), *comma = strrchr(cell, ',');
    const char *decimal = comma && (!point || comma > point) ? comma : point;
    char plain[CELL_SIZE];
    size_t length = 0;
    for (const char *at = cell; *at; at++) {
        bool groups = strchr(".,' ", *at) && at > cell && strspn(at + 1, "0123456789") == 3 &&
                      (!decimal || (at < decimal && *at != *decimal));
        if (!groups) plain[length++] = (char)(at == decimal ? '.' : *at);
    }
    plain[length] = '\0';
    return parse_number(plain, length, value);
}
