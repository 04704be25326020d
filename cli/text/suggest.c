#include "text/suggest.h"

#include "base/memory.h"

#include <ctype.h>
#include <string.h>

enum {
    LONGEST = 40,         /* bytes; no word of ours is longer */
    LETTERS_PER_SLIP = 3, /* a word with more slips than this allows is another word */
    SHORTEST_PART = 3     /* letters that may stand for a word that holds them */
};

static int least(int a, int b) {
    return a < b ? a : b;
}

/* Letters added, dropped, changed or swapped, whatever their case. */
static int edits_between(const char *a, int rows, const char *b, int columns) {
    int edits[LONGEST + 1][LONGEST + 1] = {{0}};
    for (int i = 0; i <= rows; i++)
        for (int j = 0; j <= columns; j++) {
            edits[i][j] = i + j;
            if (i == 0 || j == 0) continue;
            int changed = tolower((unsigned char)a[i - 1]) != tolower((unsigned char)b[j - 1]);
            int best = least(edits[i - 1][j], edits[i][j - 1]) + 1;
            best = least(best, edits[i - 1][j - 1] + changed);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                best = least(best, edits[i - 2][j - 2] + 1);
            edits[i][j] = best;
        }
    return edits[rows][columns];
}

void suggestion_offer(suggestion *search, const char *word) {
    int typed = (int)strnlen(search->typed, LONGEST), length = (int)strnlen(word, LONGEST);
    int edits = edits_between(search->typed, typed, word, length);
    int is_part = least(typed, length) >= SHORTEST_PART &&
                  (strstr(word, search->typed) || strstr(search->typed, word));
    if (!is_part && edits * LETTERS_PER_SLIP > typed + 1) return;
    if (search->nearest && search->edits <= edits) return;
    search->nearest = word;
    search->edits = edits;
}

const char *suggestion_text(const suggestion *search, const char *prefix) {
    return search->nearest ? format("; did you mean \"%s%s\"?", prefix, search->nearest) : "";
}
