// Cutting a terrain's mesh into pieces that engines can cull.
#include "formats/mesh_file.h"

#include <loam/art.h>

#include "base/error.h"
#include "base/maths/maths.h"
#include "base/maths/srgb.h"
#include "base/memory.h"

/// Beyond this many metres, floats are more than a millimetre apart.
#define NEAR_ORIGIN 8192.0

enum {
    PIECE_CELLS = 128, ///< Few enough for 16-bit indices.
    SIMPLE_PIECE_CELLS = 512
};

static loam_vec3 load_vector(const float *from)
{
    return (loam_vec3){from[0], from[1], from[2]};
}

static void store_vector(float *to, loam_vec3 vector)
{
    memcpy(to, (float[]){(float)vector.x, (float)vector.y, (float)vector.z}, 3 * sizeof *to);
}

// Mixed as a colormap of the layers is, so that a cave's mouth matches the ground round it.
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

// Each position is rounded once, from its place on the terrain, so pieces that share it get the same bits.
bool lm_mesh_give(const mesh_file *file, const loam_mesh *mesh, loam_error *error)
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
    const bool taken = file->take(file->context, &piece, error);
    lm_release(&job->host->allocator, positions);
    return taken;
}

static loam_mesh *make_mesh(const mesh_file *file, loam_window window, loam_error *error)
{
    loam_mesh_desc desc = loam_mesh_defaults();
    desc.window = window;
    desc.max_error = file->job->desc.max_error;
    desc.origin = file->origin;
    desc.uv_rect = file->uv_rect;

    return loam_mesh_create(file->job->world, file->job->terrain, &desc, error);
}

static bool give_full_detail(const mesh_file *file, loam_error *error)
{
    const loam_window all = file->job->window;
    for (int32_t z = 0; z < all.depth - 1; z += PIECE_CELLS) {
        for (int32_t x = 0; x < all.width - 1; x += PIECE_CELLS) {
            const loam_window window = {all.x + x, all.z + z, MIN(PIECE_CELLS + 1, all.width - x),
                                        MIN(PIECE_CELLS + 1, all.depth - z)};
            loam_mesh *piece = make_mesh(file, window, error);
            const bool given = piece && lm_mesh_give(file, piece, error) &&
                               lm_progress(&file->job->host->progress, "exporting", (double)z / all.depth, error);
            loam_mesh_destroy(piece);
            if (!given) {
                return false;
            }
        }
    }
    return true;
}

// A simplified mesh is made whole, so that it has no cracks, and its triangles are then sorted into squares.
typedef struct sorted_mesh {
    const loam_mesh *whole;
    loam_extent squares;
    uint32_t *first;   ///< Of each square: a triangle's number from 1, or 0.
    uint32_t *next;    ///< Of each triangle, likewise.
    uint32_t *numbers; ///< Of each vertex: its number from 1 in the piece that is being made, or 0.
} sorted_mesh;

static void sort_triangles(sorted_mesh *sorted)
{
    const loam_mesh *whole = sorted->whole;
    for (size_t i = 0; i < whole->triangle_count; i++) {
        const float *uv = &whole->uvs[2 * (size_t)whole->indices[3 * i]];
        const int32_t x = CLAMP((int32_t)(uv[0] * (float)sorted->squares.x), 0, sorted->squares.x - 1);
        const int32_t z = CLAMP((int32_t)(uv[1] * (float)sorted->squares.z), 0, sorted->squares.z - 1);
        sorted->next[i] = sorted->first[z * sorted->squares.x + x];
        sorted->first[z * sorted->squares.x + x] = (uint32_t)i + 1;
    }
}

static void add_corner(const sorted_mesh *sorted, size_t vertex, loam_mesh *piece, size_t corner)
{
    if (sorted->numbers[vertex] == 0) {
        const size_t place = piece->vertex_count++;
        memcpy(&piece->positions[3 * place], &sorted->whole->positions[3 * vertex], 3 * sizeof(float));
        memcpy(&piece->normals[3 * place], &sorted->whole->normals[3 * vertex], 3 * sizeof(float));
        memcpy(&piece->uvs[2 * place], &sorted->whole->uvs[2 * vertex], 2 * sizeof(float));
        sorted->numbers[vertex] = piece->vertex_count;
    }
    piece->indices[corner] = sorted->numbers[vertex] - 1;
}

static bool give_square(const mesh_file *file, const sorted_mesh *sorted, uint32_t first, loam_error *error)
{
    const loam_allocator *allocator = &file->job->host->allocator;
    loam_mesh piece = {.origin = file->origin};
    for (uint32_t number = first; number != 0; number = sorted->next[number - 1]) {
        piece.triangle_count++;
        for (size_t i = 0; i < 3; i++) {
            sorted->numbers[sorted->whole->indices[3 * (size_t)(number - 1) + i]] = 0;
        }
    }
    const size_t corners = 3 * (size_t)piece.triangle_count;
    piece.positions = lm_allocate(allocator, corners, 9 * sizeof(float), error);
    if (!piece.positions) {
        return false;
    }
    piece.normals = piece.positions + 3 * corners;
    piece.uvs = piece.normals + 3 * corners;
    piece.indices = (uint32_t *)(piece.uvs + 2 * corners);
    size_t corner = 0;
    for (uint32_t number = first; number != 0; number = sorted->next[number - 1]) {
        for (size_t i = 0; i < 3; i++) {
            add_corner(sorted, sorted->whole->indices[3 * (size_t)(number - 1) + i], &piece, corner++);
        }
    }
    const bool given = lm_mesh_give(file, &piece, error);
    lm_release(allocator, piece.positions);
    return given;
}

static bool give_simplified(const mesh_file *file, loam_error *error)
{
    const loam_allocator *allocator = &file->job->host->allocator;
    const loam_window all = file->job->window;
    if (all.width > LOAM_MAX_MESH_SIDE || all.depth > LOAM_MAX_MESH_SIDE) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "--max-error takes up to %d samples a side; export parts with --rect",
                    LOAM_MAX_MESH_SIDE);
    }
    loam_mesh *whole = make_mesh(file, all, error);
    if (!whole) {
        return false;
    }
    sorted_mesh sorted = {
        whole, .squares = {(all.width - 2) / SIMPLE_PIECE_CELLS + 1, (all.depth - 2) / SIMPLE_PIECE_CELLS + 1}};
    const size_t squares = (size_t)sorted.squares.x * (size_t)sorted.squares.z;
    sorted.first =
        lm_allocate_zeroed(allocator, squares + whole->triangle_count + whole->vertex_count, sizeof(uint32_t), error);
    bool going = sorted.first != NULL;
    if (going) {
        sorted.next = sorted.first + squares;
        sorted.numbers = sorted.next + whole->triangle_count;
        sort_triangles(&sorted);
    }
    for (size_t i = 0; going && i < squares; i++) {
        going = give_square(file, &sorted, sorted.first[i], error);
    }
    lm_release(allocator, sorted.first);
    loam_mesh_destroy(whole);
    return going;
}

bool lm_mesh_pieces(mesh_file *file, loam_error *error)
{
    const export_job *job = file->job;
    const bool given = !file->has_texture           ? lm_mesh_voxels(file, error)
                       : !isnan(job->desc.eye.x)    ? lm_mesh_patches(file, error)
                       : isnan(job->desc.max_error) ? give_full_detail(file, error)
                                                    : give_simplified(file, error);
    return given && (job->info.caves.id == 0 || lm_mesh_caves(file, job->info.caves, error)) &&
           (job->report.triangles > 0 ||
            FAIL(error, LOAM_ERROR_ARGUMENT, "there is no ground there to make a mesh of, only %s",
                 file->has_texture ? "holes" : "air or solid rock"));
}

static bool claim_sides(mesh_file *file, side_files *sides, loam_error *error)
{
    lm_obj_name_sides(file);
    bool done = lm_sides_begin(sides, file->job, error);
    for (const side_file *side = file->sides; done && side < file->sides + SIDE_FILES; side++) {
        done = !side->path[0] || lm_sides_claim(sides, side->path, error);
    }
    return done;
}

// The mesh takes its name last, so that it never lacks its material.
static bool write_files(mesh_file *file, mesh_writer *write, loam_error *error)
{
    export_job *job = file->job;
    file_sink sink = {0};
    side_files sides = {0};
    bool done = (write != lm_obj_write || claim_sides(file, &sides, error)) && lm_sink_open(&sink, job->path, error) &&
                write(file, &sink, error) && lm_progress(&job->host->progress, "exporting", 1, error) &&
                lm_sink_finish(&sink, error);
    for (side_file *side = file->sides; side < file->sides + SIDE_FILES; side++) {
        done = done &&
               (!side->path[0] || (lm_sink_finish(&side->sink, error) && lm_sides_add(&sides, &side->sink, error)));
    }
    done = done && lm_sides_publish_list(&sides, error);
    lm_sides_end(&sides);
    for (side_file *side = file->sides; side < file->sides + SIDE_FILES; side++) {
        done = done && (!side->path[0] || lm_sink_publish(&side->sink, error));
        job->report.files += side->path[0] != 0;
        lm_sink_discard(&side->sink);
    }
    done = done && lm_sink_publish(&sink, error);
    lm_sink_discard(&sink);
    return done;
}

bool lm_export_mesh(export_job *job, mesh_writer *write, loam_error *error)
{
    const loam_terrain_info *info = &job->info;
    loam_window *window = &job->window;
    if (info->domain == LOAM_DOMAIN_TORUS && isnan(job->desc.rect.min.x)) {
        window->width++; // The cells across the seam, so that copies of the mesh meet.
        window->depth++;
    }
    if (window->width < 2 || window->depth < 2) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "the rectangle holds no whole cell to make a mesh of");
    }
    const bool is_heightfield = info->kind == LOAM_KIND_HEIGHTFIELD;
    mesh_file file = {.job = job,
                      .uv_rect = lm_window_rect(info, *window),
                      .has_texture = is_heightfield,
                      .has_colours = !is_heightfield || info->caves.id != 0};
    const loam_rect rect = file.uv_rect;
    const loam_vec3 middle = {(rect.min.x + rect.max.x) / 2, 0, (rect.min.z + rect.max.z) / 2};
    const loam_vec3 in_world = loam_to_world(&info->transform, middle);
    file.origin = vec3_length(middle) > NEAR_ORIGIN ? middle : (loam_vec3){0, 0, 0};
    file.offset = vec3_length(in_world) > NEAR_ORIGIN ? in_world : (loam_vec3){0, 0, 0};
    return write_files(&file, write, error);
}
