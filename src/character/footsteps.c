/* Decides which clip's footfalls are the character's footsteps, and where they land. */
#include "character/footsteps.h"

#include "pose/sample.h"

/* Clips that step with less weight than this together do not lift a foot visibly. */
static const double MIN_STEPPING_WEIGHT = 0.1;

/* In seconds. A foot that was up for less has not taken a step: playback jumped back. */
static const float MIN_FOOTSTEP_SWING = 0.08F;

/* Receives each clip of a mix, with its final weight at one joint. */
typedef struct clip_visitor {
    void (*visit)(void *context, const gt_step *step, double weight);
    void *context;
    int joint;
} clip_visitor;

static double override_weight(const gt_step *step, int joint) {
    if (step->join != GAIT_JOIN_OVER) return 0;
    return gt_min(step->weight, 1) * (step->mask ? gt_mask_weight(step->mask, joint) : 1);
}

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than GAIT_MAX_NESTING */
static void visit_clips(const gt_step *first, const gt_step *end, double weight,
                        const clip_visitor *visitor) {
    double total = 0;
    double uncovered = 1;
    for (const gt_step *step = first; step < end; step = gt_step_next(step)) {
        if (step->join == GAIT_JOIN_BLEND) total += step->weight;
        uncovered *= 1 - override_weight(step, visitor->joint);
    }
    for (const gt_step *step = first; step < end; step = gt_step_next(step)) {
        double own = uncovered * step->weight / gt_max(total, 1);
        if (step->join != GAIT_JOIN_BLEND) {
            own = override_weight(step, visitor->joint);
            for (const gt_step *over = gt_step_next(step); over < end; over = gt_step_next(over))
                own *= 1 - override_weight(over, visitor->joint);
        }
        if (own <= 0) continue;
        if (step->nested > 0)
            visit_clips(step + 1, gt_step_next(step), weight * own, visitor);
        else if (step->clip)
            visitor->visit(visitor->context, step, weight * own);
    }
}

/* From 0 for a clip that stands, to 1 for one with a footfall or more in each second. */
static double stepping_rate(const gait_clip *clip) {
    const gt_footfalls *footfalls = &clip->footfalls;
    bool steps = footfalls->count > footfalls->contact_count;
    for (int i = 0; !steps && i < footfalls->count; i++)
        steps = footfalls->falls[i].plant > clip->from || footfalls->falls[i].lift < clip->to;
    return steps ? gt_min(footfalls->count / (clip->to - clip->from), 1) : 0;
}

typedef struct leader_search {
    const gait_clip *clip;
    double score;
    double weight; /* Of all the clips that step. */
} leader_search;

static void consider_leader(void *context, const gt_step *step, double weight) {
    leader_search *search = context;
    double score = weight * stepping_rate(step->clip);
    if (score > 0) search->weight += weight;
    if (score <= search->score) return;
    search->score = score;
    search->clip = step->clip;
}

gt_step_leader gt_footsteps_leader(const gait_character *character) {
    const gait_mix *mix = &character->mix;
    leader_search search = {0};
    clip_visitor visitor = {consider_leader, &search, GAIT_NONE};
    for (int i = 0; i < mix->count && visitor.joint == GAIT_NONE; i++) {
        const gait_clip *clip = mix->steps[i].clip;
        if (clip && clip->footfalls.count > 0) visitor.joint = clip->footfalls.contacts[0].node;
    }
    gt_step_leader leader = {NULL, 0};
    if (visitor.joint != GAIT_NONE) visit_clips(mix->steps, mix->steps + mix->count, 1, &visitor);
    if (search.weight < MIN_STEPPING_WEIGHT) return leader;
    leader.weight = (float)search.weight;
    for (int i = 0; i < character->span_count; i++) {
        const gt_span *span = &character->spans[i];
        if (span->cues->clip != search.clip) continue;
        if (!leader.span || span->influence > leader.span->influence ||
            (span->influence == leader.span->influence && span->node < leader.span->node))
            leader.span = span;
    }
    return leader;
}

/* Returns a bit for each tracked contact that is down at a playhead. */
static unsigned contacts_down(const gt_cues *cues, double playhead) {
    const gait_clip *clip = cues->clip;
    double time = gt_timeline_fold(&cues->timeline, playhead).time;
    unsigned down = 0;
    for (int i = 0; i < clip->footfalls.count && clip->footfalls.falls[i].plant <= time; i++) {
        const gt_footfall *fall = &clip->footfalls.falls[i];
        if (fall->contact < GT_TRACKED_FEET && (time < fall->lift || fall->lift >= clip->to))
            down |= 1U << fall->contact;
    }
    return down;
}

void gt_footsteps_track(gait_character *character) {
    gt_state *state = character->state;
    const gt_span *span = gt_footsteps_leader(character).span;
    bool known = state->tracks_feet;
    state->tracks_feet = span != NULL;
    character->skipped_plants = 0;
    character->repeated_plants = 0;
    if (!span) return;
    unsigned before = contacts_down(span->cues, span->stretch.before);
    unsigned after = contacts_down(span->cues, span->stretch.after);
    float seconds = (float)fabs(character->dt);
    for (int foot = 0; foot < GT_TRACKED_FEET; foot++) {
        unsigned bit = 1U << foot;
        float swing = state->swing_seconds[foot];
        if (!known) swing = before & bit ? 0 : MIN_FOOTSTEP_SWING;
        if (swing >= MIN_FOOTSTEP_SWING && (before & bit)) {
            character->skipped_plants |= bit;
            swing = 0;
        }
        if (known && swing + seconds < MIN_FOOTSTEP_SWING) character->repeated_plants |= bit;
        state->swing_seconds[foot] =
            after & bit ? 0 : (float)gt_min(swing + seconds, MIN_FOOTSTEP_SWING);
    }
}

typedef struct contact_blend {
    gt_contact contact;
    double fraction; /* Of the last substep. */
    gt_vec sum;
    double weight;
} contact_blend;

/* Adds the contact point's model-space position in one clip. Only its ancestors are sampled. */
static void add_contact_position(void *context, const gt_step *step, double weight) {
    contact_blend *blend = context;
    const gait_skeleton *skeleton = step->clip->skeleton;
    double playhead = gt_lerp(step->time_before, step->time, blend->fraction);
    double time = gt_timeline_fold(&step->timeline, playhead).time;
    gt_vec point = gt_vec_from(blend->contact.point);
    _Alignas(32) gt_group group;
    for (int joint = blend->contact.node; joint != GAIT_NONE;
         joint = skeleton->joints[joint].parent) {
        int rank = skeleton->joints[joint].rank;
        gt_sample_clip(gt_kernels_for(skeleton->simd), step->clip, time, rank / GT_LANES, 1,
                       &group);
        gait_transform local = gt_group_get(&group, rank % GT_LANES);
        point = (gt_vec){point.x * local.scale.x, point.y * local.scale.y, point.z * local.scale.z};
        point = gt_vec_add(gt_quat_apply(gt_quat_from(local.rotation), point),
                           gt_vec_from(local.translation));
    }
    if (gt_step_has_modes(step)) point = gt_delta_apply(gt_step_shift(step, time, false), point);
    blend->sum = gt_vec_add(blend->sum, gt_vec_scale(point, weight));
    blend->weight += weight;
}

gt_vec gt_footsteps_position(const gait_character *character, const gait_clip *clip, int joint,
                             double seconds) {
    const gait_mix *mix = &character->mix;
    const gait_mover *mover = &character->state->mover;
    double left = fabs(character->dt) - seconds;
    contact_blend blend = {.contact = {.node = joint}, .fraction = 1};
    for (int i = 0; i < clip->footfalls.contact_count; i++)
        if (clip->footfalls.contacts[i].node == joint) blend.contact = clip->footfalls.contacts[i];
    if (character->substep_seconds > 0) blend.fraction = 1 - left / character->substep_seconds;
    visit_clips(mix->steps, mix->steps + mix->count, 1,
                &(clip_visitor){add_contact_position, &blend, joint});
    gt_vec point = blend.weight > 0 ? gt_vec_scale(blend.sum, 1 / blend.weight) : blend.sum;
    /* The actor has moved on since then, at the tick's mean velocity. */
    double back = left > 0 ? -left / fabs(character->dt) : 0;
    point =
        gt_delta_apply(gt_twist_delta(gt_twist_scale(gt_twist_of(character->delta), back)), point);
    return gt_vec_add(mover->position, gt_mover_to_world(mover, point));
}
