#include "formats/mesh/export_mesh.h"

#include "formats/export/side_files.h"
#include "formats/mesh/pieces.h"

#include "base/error.h"
#include "base/maths/maths.h"

#include <assert.h>

/// Beyond this many metres, floats are more than a millimetre apart.
#define NEAR_ORIGIN 8192.0

bool lm_mesh_emit_all(mesh_file *file, loam_error *error)
{
    assert(file->write_piece);
    const export_job *job = file->job;
    const bool emitted = job->is_voxel                ? lm_mesh_emit_voxels(file, error)
                         : !isnan(job->desc.eye.x)    ? lm_mesh_emit_lod(file, error)
                         : isnan(job->desc.max_error) ? lm_mesh_emit_full_detail(file, error)
                                                      : lm_mesh_emit_simplified(file, error);
    return emitted && (job->info.caves.id == 0 || lm_mesh_emit_caves(file, job->info.caves, error)) &&
           (job->report.triangles > 0 ||
            FAIL(error, LOAM_ERROR_ARGUMENT, "there is no ground there to make a mesh of, only %s",
                 file->has_texture ? "holes" : "air or solid rock"));
}

static bool claim_side_files(mesh_file *file, side_files *sides, loam_error *error)
{
    bool done = lm_side_files_begin(sides, file->job, error);
    for (const side_file *side = file->sides; done && side < file->sides + SIDE_FILES; side++) {
        done = !side->path[0] || lm_side_files_claim(sides, side->path, error);
    }
    return done;
}

// The mesh is published after its side files, so that it never lacks its material.
static bool write_files(mesh_file *file, mesh_writer writer, loam_error *error)
{
    export_job *job = file->job;
    file_sink sink = {0};
    side_files sides = {0};
    if (writer.name_side_files) {
        writer.name_side_files(file);
    }
    bool done = (!writer.name_side_files || claim_side_files(file, &sides, error)) &&
                lm_sink_open(&sink, job->path, error) && writer.write(file, &sink, error) &&
                lm_progress(&job->host->progress, "exporting", 1, error) && lm_sink_finish(&sink, error);
    for (side_file *side = file->sides; side < file->sides + SIDE_FILES; side++) {
        done = done && (!side->path[0] ||
                        (lm_sink_finish(&side->sink, error) && lm_side_files_add(&sides, &side->sink, error)));
    }
    done = done && lm_side_files_publish_list(&sides, error);
    lm_side_files_end(&sides);
    for (side_file *side = file->sides; side < file->sides + SIDE_FILES; side++) {
        done = done && (!side->path[0] || lm_sink_publish(&side->sink, error));
        job->report.files += side->path[0] != 0;
        lm_sink_discard(&side->sink);
    }
    done = done && lm_sink_publish(&sink, error);
    lm_sink_discard(&sink);
    return done;
}

static bool check_settings(const export_job *job, loam_error *error)
{
    const loam_export_desc *desc = &job->desc;
    if (!isnan(desc->max_error) && !isnan(desc->eye.x)) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "--max-error and --eye each choose a mesh's detail; give one of them");
    }
    if (job->is_voxel && (!isnan(desc->max_error) || desc->palette != LOAM_PALETTE_LAYERS || desc->resolution.x != 0)) {
        return FAIL(error, LOAM_ERROR_ARGUMENT,
                    "--max-error, --palette and --resolution are for heightfields; --eye gives voxels fewer triangles");
    }
    return lm_refuse_image_settings(desc, error);
}

bool lm_export_mesh(export_job *job, mesh_writer writer, loam_error *error)
{
    if (!check_settings(job, error)) {
        return false;
    }
    if (job->desc.local) {
        job->desc.eye = loam_to_world(&job->info.transform, job->desc.eye);
    }
    const loam_terrain_info *info = &job->info;
    loam_window *window = &job->window;
    if (info->domain == LOAM_DOMAIN_TORUS && isnan(job->desc.rect.min.x)) {
        window->width++; // The cells across the seam, so that copies of the mesh meet.
        window->depth++;
    }
    if (window->width < 2 || window->depth < 2) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "the rectangle holds no whole cell to make a mesh of");
    }
    mesh_file file = {.job = job,
                      .uv_rect = lm_window_rect(info, *window),
                      .has_texture = !job->is_voxel,
                      .has_colours = job->is_voxel || info->caves.id != 0};
    const loam_rect rect = file.uv_rect;
    const loam_vec3 middle = {(rect.min.x + rect.max.x) / 2, 0, (rect.min.z + rect.max.z) / 2};
    const loam_vec3 in_world = loam_to_world(&info->transform, middle);
    file.origin = vec3_length(middle) > NEAR_ORIGIN ? middle : (loam_vec3){0, 0, 0};
    file.offset = vec3_length(in_world) > NEAR_ORIGIN ? in_world : (loam_vec3){0, 0, 0};
    return write_files(&file, writer, error);
}
