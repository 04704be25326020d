/* The clips that Play starts with. Nothing in a clip's keys tells an idle from a wave, or a walk
 * from a lunge, so names choose among those that move or stand; the page lets the user overrule. */
#include "view/page.h"

#include "base/memory.h"

#include <gait/database.h>

#include <ctype.h>
#include <string.h>

static const char *const TRAVELLING[] = {"walk", "run",    "jog", "sprint", "straf",
                                         "trot", "gallop", "arc", "turn",   "start",
                                         "stop", "plant",  NULL};
static const char *const SPECIAL[] = {"jump",   "crouch", "sneak", "swim", "crawl",
                                      "attack", "shoot",  "gun",   "hold", NULL};
static const char *const STANDING[] = {"idle", "stand", "rest", NULL};

static bool mentions(const gait_clip *of, const char *const *words) {
    char *name = format("%s", gait_clip_name(of));
    for (char *letter = name; *letter; letter++)
        *letter = (char)tolower((unsigned char)*letter);
    while (*words && !strstr(name, *words))
        words++;
    return *words != NULL;
}

/* Higher is likelier, and 0 is out. */
static int as_travel(const gait_clip *of) {
    if (!gait_clip_motion(of) || gait_clip_additive(of)) return 0;
    return 1 + 2 * mentions(of, TRAVELLING) + !mentions(of, SPECIAL);
}

/* Of "Idle" and "Idle_Torch", the plainer. */
static double as_idle(const gait_clip *of) {
    if (gait_clip_motion(of) || gait_clip_additive(of) || !gait_clip_loops(of)) return 0;
    return mentions(of, STANDING) + 1 / (1 + (double)strlen(gait_clip_name(of)));
}

bool is_for_steering(const document *compiled, int index) {
    const gait_clip *of = compiled->clips[index].compiled;
    int best_travel = 1, idle = 0;
    for (int i = 0; i < compiled->count; i++) {
        const gait_clip *each = compiled->clips[i].compiled;
        if (as_travel(each) > best_travel) best_travel = as_travel(each);
        if (as_idle(each) > as_idle(compiled->clips[idle].compiled)) idle = i;
    }
    return as_travel(of) == best_travel || (index == idle && as_idle(of) > 0);
}

const char *add_steering_database(document *compiled) {
    gait_database *database = NULL;
    gait_error error;
    gait_status status =
        gait_database_create(gait_pack_skeleton(compiled->pack), NULL, NULL, &database, &error);
    bool travels = false;
    for (int i = 0; i < compiled->count && status == GAIT_OK; i++) {
        if (!is_for_steering(compiled, i)) continue;
        travels |= gait_clip_motion(compiled->clips[i].compiled) != NULL;
        status = gait_database_add_clip(database, compiled->clips[i].compiled, NULL, &error);
    }
    if (status == GAIT_OK && travels) status = gait_database_finish(database, &error);
    if (status == GAIT_OK && travels)
        status = gait_pack_add_database(compiled->pack, database, &error);
    gait_database_destroy(database);
    if (status != GAIT_OK) return format("%s", error.message);
    return travels ? "" : "it needs a clip that travels";
}
