/* From the uses of clips to takes and sources. */
#include "match/build/plan.h"

/* Seconds of a source that has a single pose, and the shortest clip that is more than one. */
static const double STILL_SECONDS = 0.1, INSTANT = 1e-4;

/* Seconds at a source's start that show the direction it enters in. */
static const double ENTRY_SECONDS = 0.05;

/* Less travel than this, in character heights a second, has no direction. */
static const double CREEPING = 0.02;

/* Cycles of more strides than this are blended as wholes. */
enum { MOST_STRIDES = 4 };

static gait_status find_take(gt_draft *draft, const gait_clip *clip, bool loops, bool mirrored,
                             int *found, gait_error *error) {
    gt_take take = {.clip = gt_draft_clip(draft, clip), .loops = loops, .mirrored = mirrored};
    if (take.clip == GAIT_NONE) {
        GT_RESERVE(&draft->scratch, draft->clips, 1, error);
        take.clip = draft->clips.count++;
        draft->clips.items[take.clip] = clip;
    }
    for (*found = 0; *found < draft->takes.count; ++*found) {
        const gt_take *other = &draft->takes.items[*found];
        if (other->clip != take.clip || other->loops != take.loops) continue;
        if (other->mirrored == take.mirrored) return GAIT_OK;
        take.first_key = other->first_key, take.key_count = other->key_count;
    }
    if (take.key_count == 0) GT_TRY(gt_draft_smooth(draft, &take, error));
    GT_RESERVE(&draft->scratch, draft->takes, 1, error);
    draft->takes.items[draft->takes.count++] = take;
    return GAIT_OK;
}

/* Returns how often a foot plants in a cycle, and sets the first time that it does. */
static int count_plants(const gait_clip *clip, int foot, double *first) {
    int count = 0;
    bool cut = false, ends_down = false;
    for (int i = 0; i < clip->footfalls.count; i++) {
        const gt_footfall *fall = &clip->footfalls.falls[i];
        if (clip->footfalls.contacts[fall->contact].node != foot) continue;
        ends_down |= fall->lift >= clip->to;
        if (fall->plant <= clip->from)
            cut = true;
        else if (count++ == 0)
            *first = fall->plant;
    }
    return count + (cut && !ends_down);
}

/* The parts of a blend go through their strides together, each of the mean length. */
static void set_timing(const gt_use *use, gt_row_source *source) {
    const gt_footfalls *feet = &use->clips[0]->footfalls;
    bool synced = use->count > 1 && source->loops && feet->contact_count > 0;
    int strides[GT_MAX_PARTS], common = 1;
    double stride = 0, timed = 0;
    for (int i = 0; i < use->count; i++) {
        const gait_clip *clip = use->clips[i];
        source->parts[i].start = clip->from;
        strides[i] =
            synced ? count_plants(clip, feet->contacts[0].node, &source->parts[i].start) : 1;
        if (strides[i] < 1 || strides[i] > MOST_STRIDES) strides[i] = 1;
        for (int step = common; common % strides[i] != 0;)
            common += step;
        /* A mere pose has no pace to give a blend. */
        if (use->count > 1 && clip->to - clip->from < STILL_SECONDS) continue;
        stride += use->weights[i] * (clip->to - clip->from) / strides[i];
        timed += use->weights[i];
    }
    if (timed > 0) stride /= timed;
    source->duration = stride < INSTANT ? STILL_SECONDS : stride * common / use->options.rate;
    for (int i = 0; i < use->count; i++) {
        double length = use->clips[i]->to - use->clips[i]->from;
        source->parts[i].pace = length / strides[i] * common / source->duration;
    }
}

gait_status gt_draft_add_source(gt_draft *draft, gt_row_source *source, const gt_use *use,
                                gait_error *error) {
    const gt_row_source *last =
        draft->sources.count > 0 ? &draft->sources.items[draft->sources.count - 1] : NULL;
    double steps = source->parts[0].pace > 0
                       ? round(source->duration * draft->plan->options.poses_per_second)
                       : 1;
    source->first_row = last ? last->first_row + last->row_count : 0;
    if (steps + 2 > GT_MAX_ROWS - source->first_row)
        return GT_FAIL(error, GAIT_ERROR_LIMIT, "a database holds at most %d poses", GT_MAX_ROWS);
    source->row_count = (int)gt_max(steps, 1) + 1;
    source->cost = use->options.cost;
    GT_RESERVE(&draft->scratch, draft->sources, 1, error);
    GT_RESERVE(&draft->scratch, draft->uses, 1, error);
    draft->sources.items[draft->sources.count++] = *source;
    draft->uses.items[draft->uses.count++] = use;
    return GAIT_OK;
}

static gait_status add_use(gt_draft *draft, const gt_use *use, bool mirrored, gait_error *error) {
    gt_row_source source = {.part_count = use->count, .loops = use->options.loops};
    set_timing(use, &source);
    for (int i = 0; i < use->count; i++) {
        source.parts[i].weight = use->weights[i];
        GT_TRY(find_take(draft, use->clips[i], source.loops != 0, mirrored, &source.parts[i].take,
                         error));
    }
    if (source.parts[0].pace == 0 && use->count == 1) source.loops = 1; /* a single pose holds */
    return gt_draft_add_source(draft, &source, use, error);
}

static gait_status find_mirror(gt_draft *draft, gait_error *error) {
    bool wanted = false, needed = false;
    for (int i = 0; i < draft->plan->uses.count; i++) {
        int mirror = draft->plan->uses.items[i].options.mirror;
        wanted |= mirror != 0, needed |= mirror != 0 && mirror != GAIT_AUTO;
    }
    if (!wanted) return GAIT_OK;
    gait_database *database = &draft->database;
    gait_status status = gt_mirror_find(&database->arena, database->skeleton, &draft->plan->mirror,
                                        &database->mirror, error);
    return status == GAIT_ERROR_NOT_FOUND && !needed ? GAIT_OK : status;
}

static void set_direction(const gt_draft *draft, const gt_row_source *source, gt_vec typed,
                          double seconds, double *direction) {
    gt_vec way =
        gt_vec_flat(gt_delta_offset(gt_source_travel(&draft->database, source, 0, seconds)));
    if (gt_vec_length(way) < CREEPING * draft->database.skeleton->height * seconds)
        way = (gt_vec){0, 0, 0};
    const gait_mirror *mirror = draft->database.views[source->parts[0].take].mirror;
    if (draft->takes.items[source->parts[0].take].mirrored) {
        double *across = mirror && mirror->across_z ? &typed.z : &typed.x;
        *across = -*across;
    }
    way = gt_vec_unit(gt_vec_length(typed) > 0 ? gt_vec_flat(typed) : way);
    direction[0] = way.x, direction[1] = way.z;
}

gait_status gt_draft_sources(gt_draft *draft, gait_error *error) {
    GT_TRY(find_mirror(draft, error));
    for (const gt_use *use = draft->plan->uses.items;
         use < draft->plan->uses.items + draft->plan->uses.count; use++) {
        GT_TRY(add_use(draft, use, false, error));
        if (use->options.mirror && draft->database.mirror) GT_TRY(add_use(draft, use, true, error));
    }
    GT_TRY(gt_draft_facing(draft, error));
    gt_tables *t = &draft->database.tables;
    gt_arena *kept = &draft->database.arena;
    t->key_count = draft->path_keys.count;
    t->path_times =
        gt_arena_copy(kept, draft->path_times.items, (size_t)t->key_count, sizeof(double));
    t->path_keys =
        gt_arena_copy(kept, draft->path_keys.items, (size_t)t->key_count, sizeof(gait_delta));
    if (!t->path_times || !t->path_keys) return GT_NO_MEMORY(error);
    gt_draft_show(draft);
    GT_TRY(gt_database_view(&draft->database, kept, error));
    for (int i = 0; i < draft->sources.count; i++) {
        gt_row_source *source = &draft->sources.items[i];
        set_direction(draft, source, draft->uses.items[i]->options.entry, ENTRY_SECONDS,
                      source->entry);
        set_direction(draft, source, draft->uses.items[i]->options.exit, source->duration,
                      source->exit);
    }
    return GAIT_OK;
}
