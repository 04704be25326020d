/* The stages that decide how each row may be used: whether it can be played or jumped to, its
 * traits and its cost multiplier. They go by glitches, tags, the ends of clips and idles. */
#include "match/build/plan.h"

#include "core/sort.h"

/* Glitches. Frames around a spike in motion capture, where a marker was lost or swapped, are
 * excluded. Real movement is either sharp throughout a clip or builds up, while a glitch is far
 * sharper than the rest of its clip. */

/* A frame's peak acceleration is the largest of any joint, by central differences over GLITCH_LAG
 * frames on each side, at this frame rate. */
static const double GLITCH_FRAME_RATE = 60;
enum { GLITCH_LAG = 2 };

/* A glitch exceeds the clip's upper quartile of peak accelerations by this ratio. It also exceeds a
 * minimum, in character heights per second squared, which is about 10 g for a person. */
static const double GLITCH_RATIO = 3;
static const double GLITCH_QUANTILE = 0.75;
static const double MIN_GLITCH_ACCELERATION = 60;
/* A running foot stops and starts sharply, even if most of its clip stands. So the minimum is also
 * the body's speed divided by these seconds. The speed is taken over the second, on each side. */
static const double FOOT_STRIKE_SECONDS = 0.015;
static const double GLITCH_SPEED_REACH = 0.15;

/* Writes the peak acceleration of each frame, with the frame's number. */
static void measure_peak_accelerations(gt_draft *draft, const gait_clip *clip, double step,
                                       gt_keyed *peaks, int count) {
    gait_delta roots[GT_DRAFT_POSES];
    for (int frame = 0; frame < count + 2 * GLITCH_LAG; frame++) {
        double time = clip->from + frame * step;
        roots[frame % GT_DRAFT_POSES] = gait_motion_at(gt_clip_motion(clip), time);
        gait_pose_sample(&draft->pose, clip, time, NULL);
        gait_pose_matrices(&draft->pose, NULL, gt_draft_matrices(draft, frame), sizeof(gait_matrix),
                           NULL);
        int first = frame - 2 * GLITCH_LAG;
        int middle = frame - GLITCH_LAG;
        if (first < 0) continue;
        gait_delta here = roots[middle % GT_DRAFT_POSES];
        gt_affine from_previous =
            gt_delta_affine(gait_delta_between(here, roots[first % GT_DRAFT_POSES]));
        gt_affine from_next =
            gt_delta_affine(gait_delta_between(here, roots[frame % GT_DRAFT_POSES]));
        const gait_matrix *a = gt_draft_matrices(draft, first);
        const gait_matrix *b = gt_draft_matrices(draft, middle);
        const gait_matrix *c = gt_draft_matrices(draft, frame);
        double most = 0;
        for (int j = 0; j < clip->skeleton->joint_count; j++) {
            gt_vec ends = gt_vec_add(gt_affine_point(&from_previous, gt_draft_joint_position(a, j)),
                                     gt_affine_point(&from_next, gt_draft_joint_position(c, j)));
            gt_vec second_difference =
                gt_vec_sub(ends, gt_vec_scale(gt_draft_joint_position(b, j), 2));
            most = gt_max(gt_vec_dot(second_difference, second_difference), most);
        }
        peaks[first] = (gt_keyed){
            sqrt(most) / (GLITCH_LAG * GLITCH_LAG * step * step * clip->skeleton->height), middle};
    }
}

/* Adds a "glitch" tag, or extends the last one if the two overlap. */
static gait_status exclude_glitch(gt_draft *draft, int clip, double from, double to,
                                  gait_error *error) {
    gt_tag *last =
        draft->database.tables.glitches > 0 ? &draft->tags.items[draft->tags.count - 1] : NULL;
    if (last && last->clip == clip && last->to >= from) {
        last->to = to;
        return GAIT_OK;
    }
    gt_tag tag = {from, to, 1, clip, GAIT_TAG_DO_NOT_USE, 0, GAIT_NONE};
    GT_TRY(gt_draft_name(draft, "glitch", &tag.name, error));
    GT_RESERVE(&draft->scratch, draft->tags, 1, error);
    draft->tags.items[draft->tags.count++] = tag;
    draft->database.tables.glitches++;
    return GAIT_OK;
}

/* The acceleration that the body's speed explains, in character heights per second squared. */
static double striking_acceleration(const gait_clip *clip, double time) {
    double from = gt_max(time - GLITCH_SPEED_REACH, clip->from);
    double to = gt_min(time + GLITCH_SPEED_REACH, clip->to);
    gait_delta travel = gait_delta_between(gait_motion_at(gt_clip_motion(clip), from),
                                           gait_motion_at(gt_clip_motion(clip), to));
    return gt_hypot(travel.x, travel.z) /
           ((to - from) * clip->skeleton->height * FOOT_STRIKE_SECONDS);
}

/* Excludes the glitches of one clip. `peaks` must have room for twice `count`. */
static gait_status exclude_clip_glitches(gt_draft *draft, int index, gt_keyed *peaks, int count,
                                         gait_error *error) {
    const gait_clip *clip = draft->clips.items[index];
    double step = (clip->to - clip->from) / (count + 2 * GLITCH_LAG - 1);
    measure_peak_accelerations(draft, clip, step, peaks, count);
    gt_keyed *sorted = memcpy(peaks + count, peaks, (size_t)count * sizeof *peaks);
    if (!gt_sort(&draft->scratch.allocator, sorted, count)) return GT_NO_MEMORY(error);
    double limit =
        gt_max(GLITCH_RATIO * sorted[(int)(count * GLITCH_QUANTILE)].key, MIN_GLITCH_ACCELERATION);
    for (int i = 0; i < count; i++) {
        double time = clip->from + peaks[i].index * step;
        if (peaks[i].key > limit && peaks[i].key > striking_acceleration(clip, time))
            GT_TRY(exclude_glitch(draft, index, time - GLITCH_LAG * step, time + GLITCH_LAG * step,
                                  error));
    }
    return GAIT_OK;
}

gait_status gt_draft_glitches(gt_draft *draft, gait_error *error) {
    for (int i = 0; i < draft->takes.count && !draft->plan->options.keep_glitches; i++) {
        const gt_take *take = &draft->takes.items[i];
        const gait_clip *clip = draft->clips.items[take->clip];
        int count = (int)round((clip->to - clip->from) * GLITCH_FRAME_RATE) + 1 - 2 * GLITCH_LAG;
        /* An animator has already cleaned up a looping clip, and excluding frames would break the
         * loop. */
        if (take->mirrored || take->loops || count < 1) continue;
        gt_keyed *peaks = gt_alloc(&draft->scratch.allocator, 2 * (size_t)count, sizeof *peaks);
        gait_status status = peaks ? exclude_clip_glitches(draft, take->clip, peaks, count, error)
                                   : GT_NO_MEMORY(error);
        gt_free(&draft->scratch.allocator, peaks);
        GT_TRY(status);
    }
    return GAIT_OK;
}

/* Row flags and costs. */

/* A row's speed and yaw rate are averaged over this many seconds around it. */
static const double ROW_SPEED_SECONDS = 0.2;

/* The tolerance, in seconds, for a row that lies exactly on the end of a range. */
static const double ROW_TIME_TOLERANCE = 1e-6;

/* A row with less than this many seconds left to play forces another jump soon, so its cost is
 * multiplied by up to the second number. Otherwise a good last step of a clip would repeat for
 * ever. */
static const double ENDING_SECONDS = 1;
static const double ENDING_COST = 1.5;

static void apply_tag_to_rows(gt_draft *draft, const gt_row_source *source, int part,
                              const gt_tag *tag) {
    /* An excluded range that falls between two rows must exclude the nearer one, or playback would
     * run through it. */
    bool excludes = tag->kind == GAIT_TAG_DO_NOT_USE;
    double slack =
        ROW_TIME_TOLERANCE + (excludes ? gt_source_step(source) * source->parts[part].pace / 2 : 0);
    if (part > 0 && !excludes) return;
    for (int row = source->first_row; row < source->first_row + source->row_count; row++) {
        double time =
            gt_part_time(&draft->database, &source->parts[part], gt_row_time(source, row));
        if (time < tag->from - slack || time > tag->to + slack) continue;
        float *cost = &draft->multipliers.items[row];
        if (excludes) draft->rows.items[row].flags = 0;
        if (tag->kind == GAIT_TAG_NO_ENTRY) draft->rows.items[row].flags &= GT_ROW_PLAYABLE;
        if (tag->kind == GAIT_TAG_TRAIT) draft->rows.items[row].traits |= 1U << tag->trait;
        if (tag->kind == GAIT_TAG_COST)
            *cost =
                (float)gt_clamp(*cost * tag->cost, GT_MIN_COST_MULTIPLIER, GT_MAX_COST_MULTIPLIER);
    }
}

/* Makes rows unsearchable if playback would have to leave them at once, and raises the cost of
 * those that end soon. */
static void restrict_ending_rows(gt_draft *draft, const gt_row_source *source,
                                 const gait_database_clip_options *use) {
    const gt_tables *tables = &draft->database.tables;
    double ahead = 0;
    double behind = 0;
    double step = gt_source_step(source);
    for (int i = 0; i < tables->time_count && !source->loops && use->ends == GAIT_ENDS_SKIP; i++) {
        if (!use->after) ahead = gt_max(ahead, tables->times[i]);
        if (!use->before) behind = gt_max(behind, -tables->times[i]);
    }
    gt_row *rows = draft->rows.items + source->first_row;
    int last = source->row_count - 1;
    /* A loop shorter than the edge is a single pose, such as a T-pose. Only gt_draft_holds may use
     * it. */
    double left = source->loops && source->duration >= draft->plan->options.edge ? INFINITY : -step;
    for (int i = source->loops ? 2 * last - 1 : last; i >= 0; i--) {
        gt_row *row = &rows[source->loops ? i % last : i];
        left = row->flags & GT_ROW_PLAYABLE ? left + step : 0;
        bool passes_end = !source->loops && ((last - i) * step < ahead - ROW_TIME_TOLERANCE ||
                                             i * step < behind - ROW_TIME_TOLERANCE);
        if (left < draft->plan->options.edge - ROW_TIME_TOLERANCE || passes_end)
            row->flags &= GT_ROW_PLAYABLE;
        float *cost = &draft->multipliers.items[row - draft->rows.items];
        double short_by = gt_max(1 - left / ENDING_SECONDS, 0);
        if (i <= last)
            *cost =
                (float)gt_min(*cost * gt_lerp(1, ENDING_COST, short_by), GT_MAX_COST_MULTIPLIER);
    }
    rows[last].flags &= GT_ROW_PLAYABLE; /* A loop's last row repeats its first. */
}

static void measure_row_speed(const gt_draft *draft, const gt_row_source *source, int row) {
    double time = gt_row_time(source, row);
    double from = time - ROW_SPEED_SECONDS / 2;
    double to = time + ROW_SPEED_SECONDS / 2;
    if (!source->loops) {
        from = gt_source_wrap_time(source, from);
        to = gt_source_wrap_time(source, to);
    }
    gait_delta step = gt_source_travel(&draft->database, source, from, to);
    draft->rows.items[row].speed = (float)(gt_hypot(step.x, step.z) / (to - from));
    draft->rows.items[row].turning = (float)(step.yaw / (to - from));
}

gait_status gt_draft_rows(gt_draft *draft, gait_error *error) {
    const gt_row_source *last = &draft->sources.items[draft->sources.count - 1];
    int count = last->first_row + last->row_count;
    GT_RESERVE(&draft->scratch, draft->rows, count, error);
    GT_RESERVE(&draft->scratch, draft->multipliers, count, error);
    draft->rows.count = count;
    draft->multipliers.count = count;
    for (int i = 0; i < draft->sources.count; i++) {
        const gt_row_source *source = &draft->sources.items[i];
        for (int row = source->first_row; row < source->first_row + source->row_count; row++) {
            draft->rows.items[row].flags = GT_ROW_PLAYABLE | GT_ROW_SEARCHABLE;
            draft->multipliers.items[row] = (float)source->cost;
            measure_row_speed(draft, source, row);
        }
        for (int part = 0; part < source->part_count; part++)
            for (int k = 0; k < draft->tags.count; k++)
                if (draft->tags.items[k].clip == draft->takes.items[source->parts[part].take].clip)
                    apply_tag_to_rows(draft, source, part, &draft->tags.items[k]);
        restrict_ending_rows(draft, source, &draft->uses.items[i]->options);
    }
    return GAIT_OK;
}

/* Idles and held poses. Without an idle, a character whose stick is released would repeat the last
 * steps of a stop for ever. So the stillest pose is added as a source that can be held. */

/* A root is standing below this speed, in character heights per second, and this yaw rate, in
 * radians per second. */
static const double STANDING_ROOT_SPEED = 0.05;
static const double STANDING_YAW_RATE = 0.2;

/* A row is restless if its root is slower than the first speed while its joints average more than
 * the second. Both are in character heights per second. */
static const double RESTLESS_ROOT_SPEED = 0.15;
static const double RESTLESS_JOINT_SPEED = 0.25;

/* Standing for this many seconds counts as an idle. */
static const double MIN_IDLE_SECONDS = 2;

/* Joint speeds are measured between two poses this many seconds apart. */
static const double JOINT_SPEED_SECONDS = 1.0 / 30;

/* A pose's unrest scores how poorly it would serve as an idle. It adds up the speeds of the root
 * and the feet, the feet's distance from the root, and their difference in height. These are the
 * weights of the last two, per second. */
static const double FOOT_SPREAD_COST = 3;
static const double RAISED_FOOT_COST = 30;

/* The search for an idle among the rows with one set of traits. */
typedef struct idle_search {
    uint32_t traits;
    bool has_idle;
    int row; /* The stillest row so far, or GAIT_NONE. */
    double unrest;
} idle_search;

/* Samples a row and a nearby time into the draft's first two matrix slots. Returns the root motion
 * between them. */
static gait_delta sample_pose_pair(gt_draft *draft, const gt_row_source *source, int row) {
    double time = gt_row_time(source, row);
    double other = time + (time + JOINT_SPEED_SECONDS <= source->duration ? JOINT_SPEED_SECONDS
                                                                          : -JOINT_SPEED_SECONDS);
    gait_delta step = gt_source_travel(&draft->database, source, time, other);
    for (int i = 0; i < 2; i++) {
        gt_source_pose(&draft->database, source, i == 0 ? time : other, &draft->pose);
        gait_pose_matrices(&draft->pose, NULL, gt_draft_matrices(draft, i), sizeof(gait_matrix),
                           NULL);
    }
    return step;
}

static bool row_is_restless(gt_draft *draft, const gt_row_source *source, int row) {
    const gait_skeleton *skeleton = draft->database.skeleton;
    if (draft->rows.items[row].speed >= RESTLESS_ROOT_SPEED * skeleton->height) return false;
    sample_pose_pair(draft, source, row);
    double distance = 0;
    for (int j = 0; j < skeleton->joint_count; j++)
        distance += gt_vec_distance(gt_draft_joint_position(gt_draft_matrices(draft, 0), j),
                                    gt_draft_joint_position(gt_draft_matrices(draft, 1), j));
    return distance >
           RESTLESS_JOINT_SPEED * skeleton->height * JOINT_SPEED_SECONDS * skeleton->joint_count;
}

static double unrest_of(gt_draft *draft, const gt_row_source *source, int row) {
    gait_delta step = sample_pose_pair(draft, source, row);
    double sum = 0;
    double low = INFINITY;
    double high = -INFINITY;
    for (int i = 0; i < draft->feet.count; i++) {
        gt_vec foot = gt_draft_joint_position(gt_draft_matrices(draft, 0), draft->feet.items[i]);
        gt_vec next = gt_draft_joint_position(gt_draft_matrices(draft, 1), draft->feet.items[i]);
        sum += gt_vec_distance(foot, gt_delta_apply(step, next)) / JOINT_SPEED_SECONDS +
               FOOT_SPREAD_COST * gt_hypot(foot.x, foot.z);
        low = gt_min(low, foot.y);
        high = gt_max(high, foot.y);
    }
    return draft->feet.count > 0 ? sum / draft->feet.count + RAISED_FOOT_COST * (high - low) : 0;
}

/* Finds or adds the entry for a set of traits. Returns NULL if there are too many sets. */
static idle_search *idle_search_for(idle_search *searches, int *count, uint32_t traits) {
    for (int i = 0; i < *count; i++)
        if (searches[i].traits == traits) return &searches[i];
    if (*count == GT_MAX_TRAIT_SETS) return NULL;
    searches[*count] = (idle_search){traits, false, GAIT_NONE, INFINITY};
    return &searches[(*count)++];
}

static bool row_is_standing(const gt_draft *draft, const gt_row *row) {
    return row->flags && !(row->flags & GT_ROW_RESTLESS) &&
           row->speed < STANDING_ROOT_SPEED * draft->database.skeleton->height &&
           fabsf(row->turning) < STANDING_YAW_RATE;
}

/* Flags the restless rows and the idle rows of a source. */
static void find_idles(gt_draft *draft, const gt_row_source *source, idle_search *searches,
                       int *count) {
    gt_row *rows = draft->rows.items + source->first_row;
    double left = source->loops ? INFINITY : 0; /* The seconds of standing that follow a row. */
    for (int i = 0; i < source->row_count; i++) {
        if (rows[i].flags && row_is_restless(draft, source, source->first_row + i))
            rows[i].flags |= GT_ROW_RESTLESS;
        if (!row_is_standing(draft, &rows[i])) left = 0;
    }
    for (gt_row *row = rows + source->row_count; row-- > rows;) {
        left = row_is_standing(draft, row) ? left + gt_source_step(source) : 0;
        idle_search *found =
            row->flags & GT_ROW_SEARCHABLE ? idle_search_for(searches, count, row->traits) : NULL;
        if (found && left >= MIN_IDLE_SECONDS) {
            found->has_idle = true;
            row->flags |= GT_ROW_IDLE;
        }
    }
}

static void find_stillest_row(gt_draft *draft, idle_search *found) {
    for (int i = 0; i < draft->rows.count; i++) {
        const gt_row *row = &draft->rows.items[i];
        if (row->traits != found->traits || !row->flags || row->speed >= found->unrest) continue;
        double unrest = row->speed + unrest_of(draft, gt_source_of(&draft->database.tables, i), i);
        if (unrest < found->unrest) {
            found->unrest = unrest;
            found->row = i;
        }
    }
}

static gait_status add_held_pose(gt_draft *draft, const idle_search *found, gait_error *error) {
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
    gt_draft_sync_tables(draft);
    return GAIT_OK;
}

gait_status gt_draft_holds(gt_draft *draft, gait_error *error) {
    idle_search *searches = GT_ARENA_NEW(&draft->scratch, idle_search, GT_MAX_TRAIT_SETS);
    if (!searches) return GT_NO_MEMORY(error);
    int count = 0;
    for (int i = 0; i < draft->sources.count; i++)
        find_idles(draft, &draft->sources.items[i], searches, &count);
    for (idle_search *found = searches; found < searches + count; found++) {
        if (!found->has_idle && draft->plan->options.hold_standing) find_stillest_row(draft, found);
        if (found->row != GAIT_NONE) GT_TRY(add_held_pose(draft, found, error));
    }
    return GAIT_OK;
}
