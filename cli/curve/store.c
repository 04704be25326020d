#include "curve/curves.h"

#include "base/memory.h"

typedef struct usual_curve {
    const char *name;
    const char *marker; /* NULL: the first frame of a loop */
    gait_basis basis;
} usual_curve;

static const usual_curve USUAL[] = {
    {"start", "start", GAIT_BASIS_POSITION}, {"stop", "stop", GAIT_BASIS_POSITION},
    {"plant", "plant", GAIT_BASIS_POSITION}, {"apex", "apex", GAIT_BASIS_HEIGHT},
    {"turn", "stop", GAIT_BASIS_ROTATION},   {"loop", NULL, GAIT_BASIS_POSITION}};

/* A marker named "stop" makes no turn of a clip that goes straight, so the path has the say. */
static bool suits(const gait_clip *of, const usual_curve *usual) {
    double time, height = gait_skeleton_height(gait_clip_skeleton(of));
    if (!usual->marker) return gait_clip_loops(of) && gait_clip_motion(of);
    if (usual->basis != GAIT_BASIS_ROTATION)
        return gait_clip_find_marker(of, usual->marker, usual->basis, &time, NULL) == GAIT_OK;
    return !gait_clip_loops(of) &&
           gait_motion_find_marker(gait_clip_path(of), usual->marker, usual->basis, height, &time,
                                   NULL) == GAIT_OK;
}

static bool store(gait_pack *pack, const clip *of, const usual_curve *usual) {
    gait_curve *curve;
    gait_error error;
    gait_status status =
        gait_curve_of_clip(of->compiled, usual->marker, usual->basis, NULL, &curve, &error);
    if (status == GAIT_OK)
        status = gait_pack_add_curve(pack, of->compiled, usual->name, curve, &error);
    gait_curve_destroy(curve);
    return clip_check(of, status, &error);
}

bool curves_store(const document *compiled) {
    for (const clip *each = compiled->clips; each && each < compiled->clips + compiled->count;
         each++)
        for (int i = 0; i < COUNT_OF(USUAL); i++)
            if (suits(each->compiled, &USUAL[i]) && !store(compiled->pack, each, &USUAL[i]))
                return false;
    return true;
}
