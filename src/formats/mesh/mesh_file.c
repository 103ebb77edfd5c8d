#include "formats/mesh/mesh_file.h"

#include <loam/art.h>

#include "base/maths/maths.h"
#include "base/maths/srgb.h"
#include "base/memory.h"

static loam_vec3 load_vector(const float *from)
{
    return (loam_vec3){from[0], from[1], from[2]};
}

static void store_vector(float *to, loam_vec3 vector)
{
    memcpy(to, (float[]){(float)vector.x, (float)vector.y, (float)vector.z}, 3 * sizeof *to);
}

// A vertex's linear colour. Its layers are mixed as in the colormap, so that a cave's mouth matches the ground around.
static loam_vec3 colour_of(loam_layer_mix mix, const double tint[3])
{
    loam_colour sum = {0, 0, 0};
    for (int32_t i = 0; i < COUNT_OF(mix.ids) && mix.weights[i] > 0; i++) {
        const loam_colour own = loam_layer_texturing(mix.ids[i]).colour;
        const double share = mix.weights[i] / 255.0;
        sum = (loam_colour){sum.red + share * own.red, sum.green + share * own.green, sum.blue + share * own.blue};
    }
    const loam_vec3 linear = lm_linear_colour(sum);
    return (loam_vec3){MIN(linear.x * tint[0], 1), MIN(linear.y * tint[1], 1), MIN(linear.z * tint[2], 1)};
}

// Each position is transformed in doubles and rounded once, so that pieces which share a vertex get the same bits.
bool lm_mesh_emit(const mesh_file *file, const loam_mesh *mesh, loam_error *error)
{
    export_job *job = file->job;
    const size_t count = 3 * (size_t)mesh->vertex_count;
    float *positions =
        mesh->triangle_count > 0 ? lm_allocate(&job->host->allocator, 3 * count, sizeof(float), error) : NULL;
    if (!positions) {
        return mesh->triangle_count == 0;
    }
    float *normals = positions + count, *colours = mesh->layers ? normals + count : NULL;
    loam_transform place = job->info.transform, turn = place;
    place.position = vec3_subtract(place.position, file->offset);
    turn.position = (loam_vec3){0, 0, 0};
    for (size_t i = 0; i < count; i += 3) {
        store_vector(positions + i, loam_to_world(&place, vec3_add(mesh->origin, load_vector(mesh->positions + i))));
        store_vector(normals + i, loam_to_world(&turn, load_vector(mesh->normals + i)));
        if (colours) {
            store_vector(colours + i, colour_of(mesh->layers[i / 3], job->properties.look.tint));
        }
    }
    job->report.triangles += mesh->triangle_count;
    const file_piece piece = {
        mesh->vertex_count, mesh->triangle_count, positions, normals, colours ? NULL : mesh->uvs, colours,
        mesh->indices};
    const bool taken = file->write_piece(file->context, &piece, error);
    lm_release(&job->host->allocator, positions);
    return taken;
}
