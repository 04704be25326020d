/* The clips of `gait trace`, blended and played by a character. */
#ifndef CLI_TRACE_PLAYBACK_H
#define CLI_TRACE_PLAYBACK_H

#include "clips/document.h"

#include <gait/character.h>

typedef struct layer {
    const clip *clip;
    double weight;
} layer;

typedef struct playback {
    layer *layers; /* each is the character's node of the same index */
    int count;
    int heaviest; /* the layer whose footfalls count */
    gait_character *character;
    double seconds; /* that it is to last */
    double time;
    gait_delta actor;
} playback;

/* Plays what each --clip names, with the --weight after it; without one, the document's only clip.
 * Stop the playback even after a failure. */
bool playback_start(playback *playing, const document *compiled, const settings *flags);

/* The ticks that reach the end at this rate. The last may be shorter. */
long playback_ticks(const playback *playing, double rate);

/* Ticks up to the end of tick number `tick`, which counts from 1. */
bool playback_advance(playback *playing, long tick, double rate);

void playback_stop(playback *playing);

#endif
