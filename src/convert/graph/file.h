/* Turns the JSON of a graph file into a description, which libgait builds and packs store. */
#ifndef GT_CONVERT_GRAPH_FILE_H
#define GT_CONVERT_GRAPH_FILE_H

#include "pack/graph/description.h"

/* The description lives in the arena. Only its syntax is checked. */
gait_status gt_graph_file_parse(gt_arena *arena, const char *text, gt_description *description,
                                gait_error *error);

#endif
