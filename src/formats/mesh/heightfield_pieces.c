// Cuts a heightfield's mesh, at full detail or simplified, into square pieces that an engine can cull separately.
#include "formats/mesh/pieces.h"

#include "base/error.h"
#include "base/maths/maths.h"
#include "base/memory.h"

#include <assert.h>

enum {
    PIECE_CELLS = 128, ///< Few enough for 16-bit indices.
    SIMPLE_PIECE_CELLS = 512
};

static loam_mesh *make_mesh(const mesh_file *file, loam_window window, loam_error *error)
{
    loam_mesh_desc desc = loam_mesh_defaults();
    desc.window = window;
    desc.max_error = file->job->desc.max_error;
    desc.origin = file->origin;
    desc.uv_rect = file->uv_rect;

    return loam_mesh_create(file->job->world, file->job->terrain, &desc, error);
}

bool lm_mesh_emit_full_detail(const mesh_file *file, loam_error *error)
{
    const loam_window all = file->job->window;
    for (int32_t z = 0; z < all.depth - 1; z += PIECE_CELLS) {
        for (int32_t x = 0; x < all.width - 1; x += PIECE_CELLS) {
            const loam_window window = {all.x + x, all.z + z, MIN(PIECE_CELLS + 1, all.width - x),
                                        MIN(PIECE_CELLS + 1, all.depth - z)};
            loam_mesh *piece = make_mesh(file, window, error);
            const bool emitted = piece && lm_mesh_emit(file, piece, error) &&
                                 lm_progress(&file->job->host->progress, "exporting", (double)z / all.depth, error);
            loam_mesh_destroy(piece);
            if (!emitted) {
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
    uint32_t *first;   ///< For each square, the head of a linked list of its triangles: a number from 1, or 0.
    uint32_t *next;    ///< For each triangle, the next in its list.
    uint32_t *numbers; ///< For each vertex, its number from 1 in the piece that is being made, or 0.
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

static bool emit_square(const mesh_file *file, const sorted_mesh *sorted, uint32_t first, loam_error *error)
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
    assert(corner == corners && piece.vertex_count <= corners);
    const bool emitted = lm_mesh_emit(file, &piece, error);
    lm_release(allocator, piece.positions);
    return emitted;
}

bool lm_mesh_emit_simplified(const mesh_file *file, loam_error *error)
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
    bool done = sorted.first != NULL;
    if (done) {
        sorted.next = sorted.first + squares;
        sorted.numbers = sorted.next + whole->triangle_count;
        sort_triangles(&sorted);
    }
    for (size_t i = 0; done && i < squares; i++) {
        done = emit_square(file, &sorted, sorted.first[i], error);
    }
    lm_release(allocator, sorted.first);
    loam_mesh_destroy(whole);
    return done;
}
