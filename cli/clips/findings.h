/* What `inspect` says of a file, whether that is a scene or a pack. */
#ifndef CLI_CLIPS_FINDINGS_H
#define CLI_CLIPS_FINDINGS_H

#include "clips/document.h"

/* Of a foot on the ground. */
typedef struct stay {
    double plant, lift;
} stay;

typedef struct foot_finding {
    const char *name;
    stay *stays;
    int node, count;
} foot_finding;

typedef struct finding {
    const char *name;
    gait_summary summary;         /* what is not known is NaN */
    const char *character, *root; /* names of nodes, or NULL */
    const char **contacts;        /* as many as the summary says */
    foot_finding *feet;
    int foot_count;
} finding;

typedef struct findings {
    const char *path;
    finding *clips;
    int count;
} findings;

/* They last as long as the document, which has been analysed. */
findings document_findings(const document *opened);

/* A node's name, or NULL for none. One without a name goes by its number, as --root takes it. */
const char *node_label(const char *name, int node);

/* "root", "contacts" or "none". */
/* How much higher a clip ends, along its up axis. */
double rise_of(const gait_summary *summary);

const char *source_name(gait_source source);

void print_findings_json(const findings *found);

void print_findings_table(const findings *found);

#endif
