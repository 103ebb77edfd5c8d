#include "render/terrain/voxel_meshes.h"

#include "base/hash.h"
#include "base/palette.h"

#include <assert.h>

/// In voxels, how far the finest LOD level reaches.
#define WALK_VOXELS 64.0
#define PHONE_VOXELS 32.0
#define OVERVIEW_VOXELS 192.0
/// Metres under open ground from which a vertex counts as being inside a hollow.
#define HOLLOW_DEPTH 0.3f

/// The vertex attributes of voxel.vert.
typedef struct gpu_vertex {
    float position[3], depth;
    uint32_t weights[2];
    int16_t normal[4];
} gpu_vertex;

static void free_piece(const gl_api *gl, const gpu_piece *piece)
{
    gl->DeleteVertexArrays(1, &piece->vertex_array);
    gl->DeleteBuffers(2, piece->buffers);
}

static void free_volume(const gl_api *gl, const loam_allocator *allocator, gpu_volume *volume)
{
    for (size_t i = 0; i < volume->count; i++) {
        free_piece(gl, &volume->pieces[i]);
    }
    lm_release(allocator, volume->pieces);
    loam_voxel_stream_destroy(volume->stream);
    *volume = (gpu_volume){.handle = volume->handle};
}

void lm_voxels_free(voxel_state *voxels, const gl_api *gl, const loam_allocator *allocator)
{
    for (size_t i = 0; i < voxels->count; i++) {
        free_volume(gl, allocator, &voxels->volumes[i]);
    }
    lm_release(allocator, voxels->volumes);
    lm_release(allocator, voxels->scratch);
}

uint64_t lm_voxels_bytes(const voxel_state *voxels)
{
    uint64_t bytes = 0;
    for (const gpu_volume *volume = voxels->volumes; volume && volume < voxels->volumes + voxels->count; volume++) {
        for (size_t i = 0; i < volume->count; i++) {
            bytes += volume->pieces[i].bytes;
        }
    }
    return bytes;
}

const gpu_volume *lm_volume_of(const voxel_state *voxels, const scene_terrain *land)
{
    for (size_t i = 0; i < voxels->count; i++) {
        if (voxels->volumes[i].handle.id == land->voxels.terrain.id) {
            return &voxels->volumes[i];
        }
    }
    return NULL;
}

static void write_vertices(const loam_mesh *mesh, gpu_piece *piece, gpu_vertex *vertices)
{
    uint32_t totals[LOAM_MAX_LAYERS] = {0};
    uint8_t places[LOAM_MAX_LAYERS];
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        total_layers(mesh->layers[i], totals);
    }
    lm_palette_choose(totals, piece->palette);
    lm_palette_places(piece->palette, places);
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        const float *at = mesh->positions + 3 * i, *normal = mesh->normals + 3 * i;
        const uint64_t weights = weights_in_palette(mesh->layers[i], places);
        vertices[i] =
            (gpu_vertex){{at[0], at[1], at[2]},
                         mesh->depths[i],
                         {(uint32_t)weights, (uint32_t)(weights >> 32)},
                         {(int16_t)(normal[0] * 32767), (int16_t)(normal[1] * 32767), (int16_t)(normal[2] * 32767), 0}};
        piece->has_open_ground |= mesh->depths[i] < HOLLOW_DEPTH;
        piece->has_hollows |= mesh->depths[i] >= HOLLOW_DEPTH;
    }
}

// The scratch memory must have room for the vertices, and for the indices.
static gpu_piece upload(const gl_api *gl, const loam_voxel_piece *given, void *scratch)
{
    const loam_mesh *mesh = given->mesh;
    const loam_vec3 half = vec3_scale(mesh->size, 0.5);
    const bool is_small = mesh->vertex_count < UINT16_MAX;
    const size_t corners = 3 * (size_t)mesh->triangle_count;
    const size_t sizes[2] = {mesh->vertex_count * sizeof(gpu_vertex), corners * (is_small ? 2 : 4)};
    gpu_piece piece = {.id = given->id,
                       .index_type = is_small ? GL_UNSIGNED_SHORT : GL_UNSIGNED_INT,
                       .triangles = (int32_t)mesh->triangle_count,
                       .level = given->key.level,
                       .bytes = sizes[0] + sizes[1],
                       .origin = mesh->origin,
                       .box = {vec3_subtract(mesh->centre, half), vec3_add(mesh->centre, half)}};
    gl->GenVertexArrays(1, &piece.vertex_array);
    gl->GenBuffers(2, piece.buffers);
    gl->BindVertexArray(piece.vertex_array);
    write_vertices(mesh, &piece, scratch);
    gl->BindBuffer(GL_ARRAY_BUFFER, piece.buffers[0]);
    gl->BufferData(GL_ARRAY_BUFFER, (GLsizeiptr)sizes[0], scratch, GL_STATIC_DRAW);
    lm_gl_attribute(gl, 0, GL_FLOAT, sizeof(gpu_vertex), offsetof(gpu_vertex, position), 0);
    lm_gl_attribute(gl, 1, GL_INT, sizeof(gpu_vertex), offsetof(gpu_vertex, weights), 0);
    for (size_t i = 0; is_small && i < corners; i++) {
        ((uint16_t *)scratch)[i] = (uint16_t)mesh->indices[i];
    }
    gl->BindBuffer(GL_ELEMENT_ARRAY_BUFFER, piece.buffers[1]);
    gl->BufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)sizes[1], is_small ? scratch : mesh->indices, GL_STATIC_DRAW);
    return piece;
}

// Frees the pieces that the stream has dropped, and uploads its new ones. Both lists are sorted by id, so new pieces
// come last.
static bool follow_stream(voxel_state *voxels, const render_context *context, gpu_volume *volume, loam_error *error)
{
    const loam_voxel_pieces view = loam_voxel_stream_get_pieces(volume->stream);
    const size_t count = (size_t)view.count;
    size_t kept = 0;
    for (size_t i = 0; i < volume->count; i++) {
        if (kept < count && view.pieces[kept].id == volume->pieces[i].id) {
            volume->pieces[kept++] = volume->pieces[i];
        } else {
            free_piece(context->gl, &volume->pieces[i]);
        }
    }
    voxels->changes += kept != volume->count || kept != count;
    volume->count = kept;
    volume->has_settled |= view.is_settled;
    context->scene->pending += !view.is_settled;
    const loam_allocator *allocator = context->scene->allocator;
    bool done = RESERVE(allocator, volume->pieces, volume->capacity, count + 1, error);
    while (done && volume->count < count) {
        const loam_voxel_piece *next = &view.pieces[volume->count];
        assert(volume->count == 0 || volume->pieces[volume->count - 1].id < next->id);
        const size_t size =
            MAX(next->mesh->vertex_count * sizeof(gpu_vertex), next->mesh->triangle_count * sizeof(uint16_t[3]));
        done = RESERVE(allocator, voxels->scratch, voxels->scratch_capacity, size, error);
        if (done) {
            volume->pieces[volume->count++] = upload(context->gl, next, voxels->scratch);
        }
    }
    return done;
}

static loam_voxel_stream_desc settings_for(const render_context *context, const scene_terrain *land, double cell)
{
    const bool is_phone = context->tier == LOAM_TIER_PHONE;
    loam_voxel_stream_desc desc = loam_voxel_stream_defaults();
    desc.distances[0] = cell * (is_phone                                              ? PHONE_VOXELS
                                : land->properties.display.detail == LOAM_DETAIL_WALK ? WALK_VOXELS
                                                                                      : OVERVIEW_VOXELS);
    desc.load_radius = cell * land->voxels.reach;
    // A small volume is cheap at full detail from anywhere near.
    const double longest = MAX(MAX(land->info.size.x, land->info.size.z), land->info.size_y);
    if (!is_phone && longest > 0 && longest <= 300 * cell) {
        desc.distances[0] = 512 * cell;
    }
    desc.seconds = context->scene->frame.meshing_seconds;
    return desc;
}

static bool mesh_volume(voxel_state *voxels, const render_context *context, const scene_terrain *land, double cell,
                        gpu_volume *volume, loam_error *error)
{
    const scene *shown = context->scene;
    loam_voxel_mesh_desc mesh = loam_voxel_mesh_defaults();
    mesh.layers = true;
    mesh.layer_function = voxels->layer_function;
    mesh.context = voxels->layer_context;
    loam_voxel_stream_desc desc = settings_for(context, land, cell);
    desc.mesh = &mesh;
    const uint64_t settings = hash_mix(float_bits((float)desc.distances[0]), float_bits((float)desc.seconds));
    if (!volume->stream || volume->settings != settings) {
        free_volume(context->gl, shown->allocator, volume);
        voxels->changes++;
        volume->stream = loam_voxel_stream_create(shown->world, volume->handle, &desc, error);
        volume->settings = settings;
    }
    const bool done = volume->stream && (desc.seconds > 0 ? loam_voxel_stream_update : loam_voxel_stream_finish)(
                                            volume->stream, &shown->camera.eye, 1, error);
    volume->is_in_frame = done;
    return done && follow_stream(voxels, context, volume, error);
}

static bool prepare_terrain(voxel_state *voxels, const patch_selection *selection, const render_context *context,
                            scene_terrain *land, loam_error *error)
{
    loam_terrain_info info = loam_terrain_info_defaults();
    gpu_volume *volume = (gpu_volume *)lm_volume_of(voxels, land);
    if (!loam_terrain_get_info(context->scene->world, land->voxels.terrain, &info, error) ||
        (!volume && !RESERVE(context->scene->allocator, voxels->volumes, voxels->capacity, voxels->count + 1, error))) {
        return false;
    }
    if (!volume) {
        volume = &voxels->volumes[voxels->count++];
        *volume = (gpu_volume){.handle = land->voxels.terrain};
    }
    if (!mesh_volume(voxels, context, land, info.cell_y, volume, error)) {
        return false;
    }
    // The mouths of caves stay closed until the caves have been meshed once, or the sky would show through them.
    land->mouth_range = volume->has_settled
                            ? MIN(lm_lod_exact_range(selection, context, land), 0.9 * land->voxels.reach * info.cell_y)
                            : 0;
    for (size_t i = 0; land->voxels.gives_clearance && i < volume->count; i++) {
        land->viewer.clearance =
            MIN(land->viewer.clearance, distance_to_box(volume->pieces[i].box, land->viewer.local));
    }
    return true;
}

bool lm_voxels_prepare(voxel_state *voxels, const patch_selection *selection, const render_context *context,
                       loam_error *error)
{
    scene *shown = context->scene;
    const uint64_t changes = voxels->changes;
    bool done = true;
    for (scene_terrain *land = shown->terrains; done && land < shown->terrains + shown->count; land++) {
        done = land->voxels.terrain.id == 0 || prepare_terrain(voxels, selection, context, land, error);
    }
    size_t kept = 0;
    for (size_t i = 0; i < voxels->count; i++) {
        gpu_volume *volume = &voxels->volumes[i];
        // A terrain that is only hidden keeps its meshes.
        const bool stays = volume->is_in_frame || (done && loam_terrain_exists(shown->world, volume->handle));
        if (!stays) {
            free_volume(context->gl, shown->allocator, volume);
        }
        volume->is_in_frame = false;
        voxels->volumes[kept] = *volume;
        kept += stays;
    }
    voxels->count = kept;
    shown->arrivals += voxels->changes != changes;
    return done;
}
