/* Reads graph files, which are JSON (docs/graphs.md), while a program runs. This function is in
 * libgait-io. A shipping game needs only gait_graph_of_pack. */
#ifndef GAIT_GRAPH_FILE_H
#define GAIT_GRAPH_FILE_H

#include "pack.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Builds a finished graph from the UTF-8 text of a graph file. The pack supplies the clips, and
 * must outlive the graph. An error names the key, and the nearest names to one that is unknown. */
GAIT_API gait_status gait_graph_parse(const gait_pack *pack, const char *text,
                                      const gait_allocator *allocator, gait_graph **graph,
                                      gait_error *error);

#ifdef __cplusplus
}
#endif

#endif
