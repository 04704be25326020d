/* What `extract` and `bake` share: read scenes, change their clips, and write them out. */
#ifndef CLI_CLIPS_REWRITE_H
#define CLI_CLIPS_REWRITE_H

#include "clips/document.h"

/* Changes the clips of an analysed document, and sets `outcome` to a few words on what it did.
 * Afterwards each clip's `animation` is the one that stands for it in the output. */
typedef bool rewrite_step(document *opened, const request *asked, const char **outcome);

extern const option_group rewrite_options;

bool run_rewrite(const request *asked, rewrite_step *step);

/* Puts an animation that was just appended in a clip's place, under the clip's title. */
bool clip_replace(gait_scene *scene, const clip *old, int replacement);

/* A number of clips, and what became of them. */
typedef struct tally {
    int count;
    const char *fate;
} tally;

/* "2 clips baked, 1 left alone", from a list that ends with a NULL fate. */
const char *describe_clips(const tally *tallies);

#endif
