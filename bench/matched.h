/* Large databases of a cast's clips, and characters that are steered through them. */
#ifndef BENCH_MATCHED_H
#define BENCH_MATCHED_H

#include "bench.h"

typedef struct matched {
    gait_pack *pack;
    gait_database *database;
    gait_database_report report;
    double build_seconds;
} matched;

/* All of the cast's clips and their mirror images, at one rate after another until there are at
 * least `poses`. With `blends`, the demo character's cycles also come in two blend spaces. */
matched matched_make(const bench_cast *cast, int poses, bool blends);

void matched_free(matched *made);

/* Moves the stick of node 0 now and then, as a player does. Call it each tick. */
void matched_steer(gait_character *character, uint64_t *seed);

/* The thread's CPU time, in seconds. */
double matched_clock(void);

#endif
