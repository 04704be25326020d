/* The names of roles, and the pack section that overrules a clip's role. A pack may have any number
 * of these sections, and the last one for a clip holds. */
#include "control/cast/cast.h"
#include "core/checks.h"
#include "pack/pack.h"
#include "pose/checks.h"

static const char ROLE_TAG[] = "ROLE";

typedef struct stored_role {
    int clip, role;
} stored_role;

const char *gait_role_name(gait_role role) {
    static const char *const names[] = {"auto", "none",  "idle", "cycle", "start",
                                        "stop", "pivot", "turn", "jump",  "travel"};
    return (unsigned)role <= GAIT_ROLE_TRAVEL ? names[role] : NULL;
}

gait_status gait_pack_set_role(gait_pack *pack, const gait_clip *clip, gait_role role,
                               gait_error *error) {
    stored_role stored = {pack ? gt_pack_clip_index(pack, clip) : GAIT_NONE, (int)role};
    if (stored.clip == GAIT_NONE)
        return GT_BAD_ARGUMENT(error, "a role needs a pack and one of its clips");
    if (!gait_role_name(role)) return GT_BAD_ARGUMENT(error, "%d is not a role", (int)role);
    if (clip->additive && role > GAIT_ROLE_NONE)
        return GT_BAD_ARGUMENT(error, "clip \"%s\" is additive, so it can have no role",
                               clip->names);
    return gt_pack_add(pack, ROLE_TAG, &GT_ARRAY(&stored, 1), 1, error);
}

gait_status gt_roles_read(const gait_pack *pack, gait_role *roles, gait_error *error) {
    for (int i = 0; i < pack->section_count; i++) {
        if (memcmp(pack->sections[i].tag, ROLE_TAG, GT_TAG_SIZE) != 0) continue;
        gt_array array = {NULL, 0, sizeof(stored_role)};
        GT_TRY(gt_section_arrays(&pack->sections[i], &array, 1, error));
        const stored_role *stored = array.items;
        for (int k = 0; k < array.count; k++) {
            if (!gt_is_index(stored[k].clip, pack->clip_count) ||
                !gt_is_index(stored[k].role, GAIT_ROLE_TRAVEL + 1))
                return GT_BAD_DATA(error, "section %d of the pack names no clip or no role", i);
            roles[stored[k].clip] = (gait_role)stored[k].role;
        }
    }
    return GAIT_OK;
}
