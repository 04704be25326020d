/* Finding the word that a user meant. */
#ifndef CLI_TEXT_SUGGEST_H
#define CLI_TEXT_SUGGEST_H

/* Start one as {.typed = word}, and offer it every word that would have been right. */
typedef struct suggestion {
    const char *typed, *nearest;
    int edits;
} suggestion;

void suggestion_offer(suggestion *search, const char *word);

/* "; did you mean PREFIXWORD?", or "" if no word was near. */
const char *suggestion_text(const suggestion *search, const char *prefix);

#endif
