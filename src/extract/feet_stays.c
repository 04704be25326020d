#include "extract/feet_stays.h"

static const double SHORTEST_SWING = 0.07; /* seconds: a shorter lift is a glitch */

/* A stay is a graze below this share of the foot's usual one, and below this many seconds. */
static const double GRAZE = 0.3;
static const double LONGEST_GRAZE = 0.12;

/* A run of steps. In a cycle it may go on past the last. */
typedef struct run {
    int start, length;
} run;

/* Finds the first run of `value` that starts at or after `at`'s end. In a cycle, one that the seam
 * cuts is found once, whole. */
static bool next_run(const gt_feet *feet, const bool *flags, bool value, run *at) {
    int count = feet->step_count, start = at->start + at->length;
    bool wraps = feet->subject->loops && flags[0] == value && flags[count - 1] == value;
    while (wraps && at->length == 0 && start < count && flags[start] == value)
        start++;
    while (start < count && flags[start] != value)
        start++;
    int end = start;
    while (start < count && (end < count || wraps) && flags[end % count] == value)
        end++;
    *at = (run){start, end - start};
    return end > start;
}

static void fill(const gt_feet *feet, bool *flags, run span, bool value) {
    for (int i = 0; i < span.length; i++)
        flags[(span.start + i) % feet->step_count] = value;
}

/* Whether an end of the clip cuts a run, which may then be longer than it looks. */
static bool is_cut(const gt_feet *feet, run span) {
    return !feet->subject->loops &&
           (span.start == 0 || span.start + span.length == feet->step_count);
}

/* Between two stays, a foot may only have skidded. */
static bool is_swing(const gt_feet *feet, const gt_footing *footing, run gap) {
    bool leaves = false;
    for (int i = 0; i < gap.length; i++)
        leaves |= !footing[(gap.start + i) % feet->step_count].pushes;
    return leaves && gap.length * feet->step >= SHORTEST_SWING;
}

static void drop_grazes(const gt_feet *feet, bool *planted) {
    double steps = 0, squares = 0;
    for (run at = {0, 0}; next_run(feet, planted, true, &at);) {
        steps += at.length;
        squares += (double)at.length * at.length;
    }
    for (run at = {0, 0}; next_run(feet, planted, true, &at);)
        if (!is_cut(feet, at) &&
            at.length < gt_min(GRAZE * squares / steps, LONGEST_GRAZE / feet->step))
            fill(feet, planted, at, false);
}

/* A lock that outlasts a stay drags the foot, so a stay begins and ends where it is sure. */
static void trim(const gt_feet *feet, const gt_footing *footing, bool *planted, run stay,
                 double sure) {
    int count = feet->step_count, first = stay.start, last = stay.start + stay.length - 1;
    if (stay.length == count && feet->subject->loops) return;
    while (first <= last && footing[first % count].loose > sure)
        planted[first++ % count] = false;
    while (first <= last && footing[last % count].loose > sure)
        planted[last-- % count] = false;
}

void gt_feet_stays(const gt_feet *feet, const gt_footing *footing, bool *planted) {
    double least = INFINITY;
    for (int i = 0; i < feet->step_count; i++)
        least = gt_min(least, footing[i].loose);
    double sure = least > 1 ? gt_min(GT_LOOSE * least, GT_LOOSEST) : 1;
    for (int i = 0; i < feet->step_count; i++)
        planted[i] = footing[i].loose < GT_LOOSE * sure;
    for (run at = {0, 0}; next_run(feet, planted, true, &at);)
        trim(feet, footing, planted, at, sure);
    for (run at = {0, 0}; next_run(feet, planted, false, &at);)
        if (!is_cut(feet, at) && !is_swing(feet, footing, at)) fill(feet, planted, at, true);
    drop_grazes(feet, planted);
}
