#include "rig/legs.h"

#include "core/sized.h"
#include "pose/checks.h"
#include "pose/clip.h"

static const double FAR = 1e6; /* heights or seconds: as good as no limit */

GT_NO_TAIL_PADDING(gait_legs_options, foot_count);

static const gait_legs_options DEFAULTS = {.size = sizeof DEFAULTS,
                                           .softness = 0.02,
                                           .max_drop = 0.05,
                                           .max_slip = 0.25,
                                           .max_twist = 30 * GT_DEGREE,
                                           .max_step = 0.3,
                                           .release = 0.2,
                                           .teleport = 1};

void gait_legs_options_init(gait_legs_options *options, size_t size) {
    gt_sized_init(options, size, &DEFAULTS, sizeof DEFAULTS);
}

static gait_status check_amounts(const gait_legs_options *o, gait_error *error) {
    const struct {
        const char *name;
        double value, most;
    } amounts[] = {{"softness", o->softness, 1},   {"max_drop", o->max_drop, 1},
                   {"max_slip", o->max_slip, FAR}, {"max_twist", o->max_twist, GT_PI / 2},
                   {"max_step", o->max_step, FAR}, {"release", o->release, FAR},
                   {"teleport", o->teleport, FAR}};
    for (int i = 0; i < GT_COUNT(amounts); i++)
        if (!(amounts[i].value >= 0 && amounts[i].value <= amounts[i].most))
            return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "%s is %g; it must be from 0 to %g",
                           amounts[i].name, amounts[i].value, amounts[i].most);
    if ((unsigned)o->source <= GAIT_LOCK_CALLS) return GAIT_OK;
    return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "there is no lock source %d", (int)o->source);
}

static gait_status check_named(const gait_skeleton *skeleton, const gait_legs_options *o,
                               gait_error *error) {
    if (o->feet ? o->foot_count < 1 : o->foot_count != 0 || o->hips || o->shins)
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "named legs need both feet and their count");
    if (o->foot_count > GAIT_MAX_LEGS)
        return GT_FAIL(error, GAIT_ERROR_LIMIT, "%d feet; the most is %d", o->foot_count,
                       GAIT_MAX_LEGS);
    for (int i = 0; i < o->foot_count; i++) {
        GT_TRY(gt_skeleton_check_joint(skeleton, o->feet[i], error));
        if (o->hips && o->hips[i] != GAIT_AUTO)
            GT_TRY(gt_skeleton_check_joint(skeleton, o->hips[i], error));
        if (o->shins && o->shins[i] != GAIT_AUTO)
            GT_TRY(gt_skeleton_check_joint(skeleton, o->shins[i], error));
    }
    return GAIT_OK;
}

gait_status gt_legs_options_read(const gait_skeleton *skeleton, const gait_legs_options *given,
                                 gait_legs_options *options, gait_error *error) {
    *options = DEFAULTS;
    GT_TRY(gt_sized_read(options, sizeof *options, given, "gait_legs_options", error));
    GT_TRY(check_amounts(options, error));
    return check_named(skeleton, options, error);
}

gt_contacts gt_contacts_named(const gait_legs_options *options) {
    gt_contacts contacts = {.count = options->foot_count, .named = options->foot_count > 0};
    for (int i = 0; i < options->foot_count; i++)
        contacts.items[i].node = options->feet[i];
    return contacts;
}

void gt_contacts_add(gt_contacts *contacts, const gt_footfalls *footfalls) {
    for (int i = 0; i < footfalls->contact_count; i++) {
        gt_contact contact = footfalls->contacts[i];
        int at = 0;
        while (at < contacts->count && contacts->items[at].node != contact.node)
            at++;
        if (at == contacts->count && !contacts->named && at < GT_MAX_CONTACTS) contacts->count++;
        if (at == contacts->count) continue;
        contacts->items[at] = contact;
        contacts->uses[at]++;
    }
}

/* What only a few clips stand on is no foot: a hand in a roll, or a back in a fall. */
static void drop_rare(gt_contacts *contacts) {
    int most = 0, kept = 0;
    for (int i = 0; i < contacts->count; i++)
        most = gt_imax(most, contacts->uses[i]);
    for (int i = 0; i < contacts->count; i++)
        if (3 * contacts->uses[i] > most) contacts->items[kept++] = contacts->items[i];
    contacts->count = kept;
}

/* Poses from all over the clips that have feet on the ground; lacking any, the rest pose. */
static gait_status sample_clips(const gait_clip *const *clips, int count, gt_arena *scratch,
                                gt_poses *poses, gait_error *error) {
    const gait_skeleton *skeleton = poses->skeleton;
    void *groups = gt_arena_copy(scratch, skeleton->rest, 1, gt_pose_size(skeleton));
    const gait_clip **standing = GT_ARENA_NEW(scratch, const gait_clip *, count);
    if (!groups || !standing) return GT_NO_MEMORY(error);
    gait_pose pose = gt_pose_view(skeleton, groups);
    int used = 0;
    for (int i = 0; i < count; i++)
        if (!clips[i]->additive && clips[i]->footfalls.count) standing[used++] = clips[i];
    if (!used) gt_poses_add(poses, &pose);
    for (int i = 0; used && i < poses->capacity; i++) {
        const gait_clip *clip = standing[(int64_t)i * used / poses->capacity];
        double time = gt_lerp(clip->from, clip->to, gt_poses_share(i));
        GT_TRY(gait_pose_sample(&pose, clip, time, error));
        gt_poses_add(poses, &pose);
    }
    return GAIT_OK;
}

gait_status gait_legs_create(const gait_skeleton *skeleton, const gait_clip *const *clips,
                             int clip_count, const gait_legs_options *options,
                             const gait_allocator *allocator, gait_legs **legs, gait_error *error) {
    if (legs) *legs = NULL;
    if (!skeleton || !legs)
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "no skeleton, or no place for the legs");
    if (clip_count < 0) return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "%d clips", clip_count);
    for (int i = 0; i < clip_count; i++) {
        if (!clips || !clips[i]) return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "no clip %d", i);
        GT_TRY(gt_clip_check_skeleton(clips[i], skeleton, error));
    }
    gait_legs_options chosen;
    GT_TRY(gt_legs_options_read(skeleton, options, &chosen, error));
    gt_contacts contacts = gt_contacts_named(&chosen);
    for (int i = 0; i < clip_count; i++)
        gt_contacts_add(&contacts, &clips[i]->footfalls);
    if (!contacts.named) drop_rare(&contacts);
    if (!contacts.count)
        return GT_FAIL(error, GAIT_ERROR_NOT_FOUND,
                       "no clip has a foot on the ground; name the feet");
    gt_arena scratch = gt_arena_make(allocator);
    gt_poses poses;
    gait_status status = gt_poses_init(&poses, skeleton, &scratch, error);
    if (status == GAIT_OK) status = sample_clips(clips, clip_count, &scratch, &poses, error);
    if (status == GAIT_OK)
        status =
            gt_legs_find(&poses, contacts.items, contacts.count, &chosen, allocator, legs, error);
    gt_arena_free(&scratch);
    return status;
}

void gait_legs_destroy(gait_legs *legs) {
    if (legs) gt_arena_free(&legs->arena);
}

int gait_legs_count(const gait_legs *legs) {
    return legs ? legs->count : 0;
}

static bool has_leg(const gait_legs *legs, int leg) {
    return legs && leg >= 0 && leg < legs->count;
}

int gait_legs_joints(const gait_legs *legs, int leg, const int **joints) {
    if (joints) *joints = has_leg(legs, leg) ? legs->legs[leg].joints : NULL;
    return has_leg(legs, leg) ? legs->legs[leg].bone_count : 0;
}

int gait_legs_foot(const gait_legs *legs, int leg) {
    return has_leg(legs, leg) ? legs->legs[leg].foot : GAIT_NONE;
}

int gait_legs_find(const gait_legs *legs, int joint) {
    return legs && gt_skeleton_has(legs->skeleton, joint) ? legs->leg_of[joint] : GAIT_NONE;
}

gait_status gt_legs_check_pose(const gait_legs *legs, const gait_pose *pose, gait_error *error) {
    if (!legs || !pose) return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "no legs, or no pose");
    if (gt_skeleton_same(legs->skeleton, pose->skeleton)) return GAIT_OK;
    return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "the legs are of another skeleton");
}

gait_status gt_legs_check_index(const gait_legs *legs, int leg, gait_error *error) {
    if (has_leg(legs, leg)) return GAIT_OK;
    return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "there is no leg %d; there are %d", leg,
                   gait_legs_count(legs));
}
