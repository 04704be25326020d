/* The job pack: compiled clips, the distance curves that each turns out to have, their roles, and
 * any match database or graph that is asked for. */
#include "convert/document.h"
#include "convert/graph/file.h"

#include <gait/controller.h>
#include <gait/curve.h>
#include <gait/database.h>

#include <string.h>

typedef struct standard_curve {
    const char *name;
    const char *marker; /* NULL means the first frame of a loop. */
    gait_basis basis;
} standard_curve;

static const standard_curve STANDARD_CURVES[] = {
    {"start", "start", GAIT_BASIS_POSITION}, {"stop", "stop", GAIT_BASIS_POSITION},
    {"plant", "plant", GAIT_BASIS_POSITION}, {"apex", "apex", GAIT_BASIS_HEIGHT},
    {"turn", "stop", GAIT_BASIS_ROTATION},   {"loop", NULL, GAIT_BASIS_POSITION}};

/* Whether a clip has what a curve measures to. For a turn, the root's path is searched and not the
 * clip's markers, because a clip that goes straight may have a marker "stop" too. */
static bool clip_has_curve(const gait_clip *clip, const standard_curve *standard) {
    double time;
    double height = gait_skeleton_height(gait_clip_skeleton(clip));
    if (!standard->marker) return gait_clip_loops(clip) && gait_clip_motion(clip);
    if (standard->basis != GAIT_BASIS_ROTATION)
        return gait_clip_find_marker(clip, standard->marker, standard->basis, &time, NULL) ==
               GAIT_OK;
    return !gait_clip_loops(clip) &&
           gait_motion_find_marker(gait_clip_path(clip), standard->marker, standard->basis, height,
                                   &time, NULL) == GAIT_OK;
}

static bool store_curve(gait_job *job, gait_pack *pack, const gt_job_clip *clip,
                        const standard_curve *standard) {
    gait_curve *curve;
    gait_error error;
    gait_status status = gait_curve_of_clip(clip->compiled, standard->marker, standard->basis,
                                            &job->arena.allocator, &curve, &error);
    if (status == GAIT_OK)
        status = gait_pack_add_curve(pack, clip->compiled, standard->name, curve, &error);
    gait_curve_destroy(curve);
    return gt_job_clip_check(job, clip, status, &error);
}

/* Stores each distance curve that a clip turns out to have. */
static bool store_curves(gait_job *job, const gt_document *document) {
    for (const gt_job_clip *each = document->clips;
         each && each < document->clips + document->count; each++)
        for (int i = 0; i < GT_COUNT(STANDARD_CURVES); i++)
            if (clip_has_curve(each->compiled, &STANDARD_CURVES[i]) &&
                !store_curve(job, document->pack, each, &STANDARD_CURVES[i]))
                return false;
    return true;
}

/* A game finds its clips by name, so a duplicate is worth a notice. */
static void report_duplicate_names(gait_job *job, const gt_document *packed) {
    for (int i = 0; i < packed->count; i++) {
        const gt_job_clip *each = &packed->clips[i];
        const gait_clip *found = each->compiled;
        gait_pack_find_clip(packed->pack, gt_job_clip_title(each), &found, NULL);
        if (found != each->compiled)
            GT_NOTICE(job, "%s: an earlier clip has its name, so only \"#%d\" finds it in the pack",
                      gt_job_clip_location(job, each), i);
    }
}

bool gt_document_store_roles(gait_job *job, gt_document *document) {
    for (const gt_job_clip *each = document->clips;
         each && each < document->clips + document->count; each++) {
        gait_role role = (gait_role)gt_setting_number(&each->settings, "role", GAIT_ROLE_AUTO);
        gait_error error;
        if (role != GAIT_ROLE_AUTO &&
            !gt_job_clip_check(job, each,
                               gait_pack_set_role(document->pack, each->compiled, role, &error),
                               &error))
            return false;
    }
    return true;
}

/* Whether any node has that type. */
static bool has_node_type(const gt_description *description, const char *type) {
    for (int i = 0; i < description->item_count; i++)
        if (strcmp(gt_item_key(description, &description->items[i]), "type") == 0 &&
            strcmp(gt_item_text(description, &description->items[i]), type) == 0)
            return true;
    return false;
}

static bool needs_database(const gt_description *description) {
    for (int i = 0; i < description->item_count; i++)
        if (strcmp(gt_item_key(description, &description->items[i]), "database") == 0) return true;
    return has_node_type(description, "matching") || has_node_type(description, "picker");
}

bool gt_document_add_graph(gait_job *job, gt_document *document) {
    if (!job->graph_text) return true;
    gt_description description;
    gait_error error;
    if (!gt_job_check(job, job->graph_path,
                      gt_graph_file_parse(&job->arena, job->graph_text, &description, &error),
                      &error))
        return false;
    if (document->scene) {
        /* The jobs pack and preview always store the curves. */
        if (job->kind != GAIT_JOB_PACK && job->kind != GAIT_JOB_PREVIEW &&
            has_node_type(&description, "distance") && !store_curves(job, document))
            return false;
        if (needs_database(&description) && !gait_pack_database(document->pack, 0) &&
            !gt_document_add_database(job, document))
            return false;
    }
    return gt_job_check(job, job->graph_path,
                        gt_pack_add_graph(document->pack, &description, &error), &error);
}

bool gt_document_finish_pack(gait_job *job, gt_document *document) {
    if (!gt_document_compile(job, document) || !store_curves(job, document) ||
        !gt_document_store_roles(job, document))
        return false;
    if (gt_setting_on(&job->options, "match") && !gt_document_add_database(job, document))
        return false;
    if (!gt_document_add_graph(job, document)) return false;
    report_duplicate_names(job, document);
    return gt_document_describe(job, document);
}

bool gt_run_pack(gait_job *job, gt_document *document) {
    if (!gt_document_finish_pack(job, document)) return false;
    size_t size;
    const void *bytes = gt_document_pack_bytes(job, document, &size);
    if (bytes) gt_job_write(job, bytes, size);
    return bytes != NULL;
}
