/* Names come from files, and may hold anything. These make copies that are plain text where they
 * are going: valid UTF-8, with nothing that moves a cursor, reorders a line or opens a tag. */
#ifndef CLI_TEXT_ESCAPE_H
#define CLI_TEXT_ESCAPE_H

/* Shows control characters and invalid bytes as \x1b or \u202e. */
const char *for_terminal(const char *text);

/* As for a terminal, and with entities: fit for the text and attributes of SVG and HTML. */
const char *for_markup(const char *text);

/* For serialised JSON: escapes the controls that JSON allows, and replaces invalid bytes. */
const char *for_json(const char *json);

/* The columns that text takes on a terminal, in any locale. */
int text_width(const char *text);

#endif
