/* The options and config keys of a match database. docs/matching.md describes them. */
#ifndef CLI_MATCH_KEYS_H
#define CLI_MATCH_KEYS_H

#include "options/option.h"

/* Flags, which a config may give for each clip too. */
extern const option_group match_options;

/* What only a config gives: for each clip, and in its section "match". */
extern const option_group match_clip_keys;
extern const option match_section;

#endif
