/* Whether a route is in the clips' axes, units and reach. */
#ifndef CLI_MATCH_FIT_H
#define CLI_MATCH_FIT_H

#include "clips/document.h"
#include "match/route.h"

/* Brings a route into the units of a document's clips, and near enough to the origin for float
 * keys. Fails, with the likely cause, if the character would only stand. The pack must have a
 * database. */
bool route_fit(const char *path, route *way, const document *opened);

/* "the route's top speed is ... and the clips' ...", for a message. */
const char *route_speeds(const route *way, const document *opened);

#endif
