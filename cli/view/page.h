/* The viewer's page: a program that the build makes (web/), followed by what it is to show. */
#ifndef CLI_VIEW_PAGE_H
#define CLI_VIEW_PAGE_H

#include "clips/document.h"

#include <json.h>

/* The page up to its data, in pieces that end with NULL. */
extern const char *const viewer_page[];

/* Why this build has no page; or "". */
extern const char viewer_lacks[];

/* For each clip, whether it is one of those that Play starts with: locomotion, and one idle. */
const bool *steering_clips(const document *compiled);

/* Adds a match database of those clips to the pack. Returns why it could not, or "". */
const char *add_steering_database(document *compiled);

/* What the page cannot read off a pack: how each clip's travel was found, and with what options. */
json_object *page_facts(const document *compiled);

/* Writes the page for a compiled document. */
bool page_write(document *compiled, const char *path);

#endif
