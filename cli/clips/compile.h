/* From the inputs of a request to a skeleton and clips that the runtime plays:
 *
 *     document opened;
 *     if (document_gather(&opened, asked) && document_compile(&opened))
 *         play(gait_pack_skeleton(opened.pack), opened.clips[0].compiled);
 *     document_close(&opened);
 *
 * A subcommand that does so lists &compile_options and DOCUMENT_OPTIONS among its groups. */
#ifndef CLI_CLIPS_COMPILE_H
#define CLI_CLIPS_COMPILE_H

#include "clips/document.h"

/* Opens all the files and folders of a request as one analysed document: the first file's character
 * with the clips of all, or one pack, which has no scene and no analyses. It has at least one clip.
 * Close the document even after a failure. */
bool document_gather(document *opened, const request *asked);

/* The same, but there need be no clip. */
bool document_collect(document *opened, const request *asked);

/* The same for some of the files. */
bool document_read(document *opened, const request *asked, const input *files, int count);

/* Sets the document's `pack` and each clip's `compiled`. Those of a pack have been set already. */
bool document_compile(document *opened);

/* Drops every clip but one, before compiling. */
void document_keep_only(document *opened, int index);

/* Opens a .gait file as a document, with the clips that --clip names. */
bool document_open_pack(document *opened, const request *asked, const char *path);

#endif
