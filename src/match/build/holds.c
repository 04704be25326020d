/* Somewhere to stand. Clips without an idle would leave a character with a released stick shuffling
 * through the last steps of a stop for ever, so their stillest pose is added as one that holds. */
#include "match/build/plan.h"

/* A root slower than this, in character heights a second, and turning slower, in radians, stands.
 */
static const double STANDING = 0.05, FACING = 0.2;

/* A root slower than the first, under joints whose mean speed is above the second, is restless.
 * Both are in character heights a second. */
static const double SLOW = 0.15, BUSY = 0.25;

/* Seconds of standing that make a stretch of a clip an idle. */
static const double IDLE_SECONDS = 2;

/* Seconds between the poses that show how fast the feet move. */
static const double MOMENT = 1.0 / 30;

/* What the feet's spread and their height add to a pose's unrest, for each character height. Its
 * speeds, in heights a second, count once. */
static const double SPREAD_COST = 3, RAISED_COST = 30;

typedef struct stance {
    uint32_t traits;
    bool has_idle;
    int row; /* the stillest so far, or GAIT_NONE */
    double unrest;
} stance;

/* Poses a row and a moment beside it, in the first two of the draft's matrices. Returns the root's
 * step between them. */
static gait_delta pose_moment(gt_draft *draft, const gt_row_source *source, int row) {
    double time = gt_row_time(source, row);
    double other = time + (time + MOMENT <= source->duration ? MOMENT : -MOMENT);
    gait_delta step = gt_source_travel(&draft->database, source, time, other);
    for (int i = 0; i < 2; i++) {
        gt_source_pose(&draft->database, source, i == 0 ? time : other, &draft->pose);
        gait_pose_matrices(&draft->pose, NULL, gt_draft_matrices(draft, i), sizeof(gait_matrix),
                           NULL);
    }
    return step;
}

static bool is_restless(gt_draft *draft, const gt_row_source *source, int row) {
    const gait_skeleton *skeleton = draft->database.skeleton;
    if (draft->rows.items[row].speed >= SLOW * skeleton->height) return false;
    pose_moment(draft, source, row);
    double way = 0;
    for (int j = 0; j < skeleton->joint_count; j++)
        way += gt_vec_distance(gt_draft_origin(gt_draft_matrices(draft, 0), j),
                               gt_draft_origin(gt_draft_matrices(draft, 1), j));
    return way > BUSY * skeleton->height * MOMENT * skeleton->joint_count;
}

static double unrest_of(gt_draft *draft, const gt_row_source *source, int row) {
    gait_delta step = pose_moment(draft, source, row);
    double sum = 0, low = INFINITY, high = -INFINITY;
    for (int i = 0; i < draft->feet.count; i++) {
        gt_vec foot = gt_draft_origin(gt_draft_matrices(draft, 0), draft->feet.items[i]);
        gt_vec next = gt_draft_origin(gt_draft_matrices(draft, 1), draft->feet.items[i]);
        sum += gt_vec_distance(foot, gt_delta_apply(step, next)) / MOMENT +
               SPREAD_COST * gt_hypot(foot.x, foot.z);
        low = gt_min(low, foot.y), high = gt_max(high, foot.y);
    }
    return draft->feet.count > 0 ? sum / draft->feet.count + RAISED_COST * (high - low) : 0;
}

static stance *stance_of(stance *stances, int *count, uint32_t traits) {
    for (int i = 0; i < *count; i++)
        if (stances[i].traits == traits) return &stances[i];
    if (*count == GT_MAX_TRAIT_SETS) return NULL;
    stances[*count] = (stance){traits, false, GAIT_NONE, INFINITY};
    return &stances[(*count)++];
}

static bool stands(const gt_draft *draft, const gt_row *row) {
    return row->flags && !(row->flags & GT_ROW_RESTLESS) &&
           row->speed < STANDING * draft->database.skeleton->height && fabsf(row->turning) < FACING;
}

static void find_idles(gt_draft *draft, const gt_row_source *source, stance *stances, int *count) {
    gt_row *rows = draft->rows.items + source->first_row;
    double left = source->loops ? INFINITY : 0; /* the seconds of standing after a row */
    for (int i = 0; i < source->row_count; i++) {
        if (rows[i].flags && is_restless(draft, source, source->first_row + i))
            rows[i].flags |= GT_ROW_RESTLESS;
        if (!stands(draft, &rows[i])) left = 0;
    }
    for (gt_row *row = rows + source->row_count; row-- > rows;) {
        left = stands(draft, row) ? left + gt_source_step(source) : 0;
        stance *found =
            row->flags & GT_ROW_SEARCHABLE ? stance_of(stances, count, row->traits) : NULL;
        if (found && left >= IDLE_SECONDS) found->has_idle = true, row->flags |= GT_ROW_IDLE;
    }
}

static void find_stillest(gt_draft *draft, stance *found) {
    for (int i = 0; i < draft->rows.count; i++) {
        const gt_row *row = &draft->rows.items[i];
        if (row->traits != found->traits || !row->flags || row->speed >= found->unrest) continue;
        double unrest = row->speed + unrest_of(draft, gt_source_of(&draft->database.tables, i), i);
        if (unrest < found->unrest) found->unrest = unrest, found->row = i;
    }
}

static gait_status add_hold(gt_draft *draft, const stance *found, gait_error *error) {
    const gt_row_source *from = gt_source_of(&draft->database.tables, found->row);
    gt_row_source hold = {.duration = 1, .part_count = from->part_count, .loops = 1};
    for (int i = 0; i < from->part_count; i++) {
        hold.parts[i] = from->parts[i];
        hold.parts[i].start =
            gt_part_time(&draft->database, &from->parts[i], gt_row_time(from, found->row));
        hold.parts[i].pace = 0;
    }
    GT_TRY(
        gt_draft_add_source(draft, &hold, draft->uses.items[from - draft->sources.items], error));
    GT_RESERVE(&draft->scratch, draft->rows, hold.row_count, error);
    GT_RESERVE(&draft->scratch, draft->multipliers, hold.row_count, error);
    for (int i = 0; i < hold.row_count; i++) {
        uint32_t flags = GT_ROW_PLAYABLE | (i == 0 ? GT_ROW_SEARCHABLE | GT_ROW_IDLE : 0);
        draft->rows.items[draft->rows.count++] = (gt_row){found->traits, flags, 0, 0};
        draft->multipliers.items[draft->multipliers.count++] = 1;
    }
    draft->database.tables.holds++;
    gt_draft_show(draft);
    return GAIT_OK;
}

gait_status gt_draft_holds(gt_draft *draft, gait_error *error) {

    stance *stances = GT_ARENA_NEW(&draft->scratch, stance, GT_MAX_TRAIT_SETS);
    if (!stances) return GT_NO_MEMORY(error);
    int count = 0;
    for (int i = 0; i < draft->sources.count; i++)
        find_idles(draft, &draft->sources.items[i], stances, &count);
    for (stance *found = stances; found < stances + count; found++) {
        if (!found->has_idle && draft->plan->options.hold_standing) find_stillest(draft, found);
        if (found->row != GAIT_NONE) GT_TRY(add_hold(draft, found, error));
    }
    return GAIT_OK;
}
