/* From a compiled document and its config to a match database. A subcommand that makes one lists
 * &match_options among its groups. */
#ifndef CLI_MATCH_DATABASE_H
#define CLI_MATCH_DATABASE_H

#include "clips/document.h"
#include "match/keys.h"

#include <gait/database.h>

/* The request, with every clip turned to face +Z, as matching needs. Open the document with it. */
request facing_ahead(const request *asked);

/* Adds a database to the document's pack, where gait_pack_database finds it. */
bool document_add_database(document *opened, const request *asked);

/* Prints its size, and the speeds and rates of turn that it covers. */
void print_database(const gait_database *database, double height);

#endif
