// Triangle meshes of a heightfield's ground or water, for export and for other engines.
//
// A mesh starts as a triangulation of samples: a regular grid, or one from mesh simplification (mesh/simplify.h). It
// then gains heights and normals, an optional skirt, and the layout that the caller asked for.
#include <loam/heightfield.h>
#include <loam/mesh.h>
#include <loam/world.h>

#include "base/fields/fields.h"
#include "base/kinds.h"
#include "base/maths/box.h"
#include "heightfield/mesh/mesh_work.h"
#include "heightfield/query/surface.h"
#include "heightfield/samples.h"
#include "mesh/owned_mesh.h"
#include "query/context.h"

#include <assert.h>

static const loam_field fields[] = {
    {INT_FIELD(loam_mesh_desc, stride, 1, 1 << 30), .initial = {1}},
    {NUMBER_FIELD(loam_mesh_desc, max_error, 0, 1e9), .optional = true, .initial = {NAN}, .unit = "m"},
    {NUMBER_FIELD(loam_mesh_desc, skirt, 0, LOAM_MAX_HEIGHT), .unit = "m"},
    {BOOL_FIELD(loam_mesh_desc, indexed), .initial = {true}},
    {NUMBER_FIELD(loam_mesh_desc, origin, -1e15, 1e15), .unit = "m"},
    {NUMBER_FIELD(loam_mesh_desc, uv_rect, -1e15, 1e15), .optional = true, .initial = {NAN, NAN, NAN, NAN},
     .unit = "m"},
};

static const loam_fields table = OPTIONS_TABLE(loam_mesh_desc, fields);

void loam_mesh_desc_init(loam_mesh_desc *desc, size_t size)
{
    lm_options_init(&table, desc, size);
}

int32_t loam_mesh_chunk_count(int32_t cells)
{
    int32_t best = 1;
    for (int32_t count = 2; count <= 8; count++) {
        if (cells % count == 0 && fabs(count - cells / 16.0) < fabs(best - cells / 16.0)) {
            best = count;
        }
    }
    return best;
}

static loam_vec2 local_place(const loam_terrain_info *info, int64_t x, int64_t z)
{
    return (loam_vec2){info->corner.x + (double)x * info->cell.x, info->corner.z + (double)z * info->cell.z};
}

static bool check_span(const mesh_work *work, int64_t first, int32_t count, int32_t samples, loam_error *error)
{
    const bool bounded = work->info.domain == LOAM_DOMAIN_BOUNDED;
    if (count < 2 || first < (bounded ? 0 : -ENDLESS_REACH) || first > (bounded ? samples : ENDLESS_REACH) - count) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "a mesh needs a window of at least 2 x 2 samples inside the terrain");
    }
    return (count - 2) / work->desc.stride + 2 <= LOAM_MAX_MESH_SIDE ||
           FAIL(error, LOAM_ERROR_ARGUMENT, "one mesh can take %d samples a side, not %d; make it in parts",
                LOAM_MAX_MESH_SIDE, count);
}

// Checks the options, and fills in the window and `uv_rect` where they were left to their defaults.
static bool resolve_desc(mesh_work *work, loam_error *error)
{
    const loam_terrain_info *info = &work->info;
    loam_mesh_desc *desc = &work->desc;
    if (!info_is_heightfield(info, error)) {
        return false;
    }
    const int32_t seam = info->domain == LOAM_DOMAIN_TORUS;
    const loam_window whole = {0, 0, info->samples.x + seam, info->samples.z + seam};
    desc->window = desc->window.width == 0 ? whole : desc->window;
    if (!check_span(work, desc->window.x, desc->window.width, info->samples.x, error) ||
        !check_span(work, desc->window.z, desc->window.depth, info->samples.z, error)) {
        return false;
    }
    loam_rect *rect = &desc->uv_rect;
    if (isnan(rect->min.x)) {
        const loam_window mapped = info->domain == LOAM_DOMAIN_ENDLESS ? desc->window : whole;
        *rect = (loam_rect){local_place(info, mapped.x, mapped.z),
                            local_place(info, mapped.x + mapped.width - 1, mapped.z + mapped.depth - 1)};
    }
    if (!(fabs(rect->max.x - rect->min.x) > 0 && fabs(rect->max.z - rect->min.z) > 0)) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "uv_rect has no area");
    }
    if (work->is_water && (!isnan(desc->max_error) || desc->skirt > 0)) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "a mesh of water takes no max_error and no skirt");
    }
    return isnan(desc->max_error) || desc->stride == 1 ||
           FAIL(error, LOAM_ERROR_ARGUMENT, "a mesh takes a stride or a max_error, not both");
}

static bool sample_points(mesh_work *work, size_t first, size_t end, loam_error *error)
{
    reader scope;
    const terrain *land = lm_reader_begin_on(&scope, work->world, work->terrain, error);
    if (!land) {
        return false;
    }
    loam_status status = LOAM_EXACT;
    for (size_t i = first; i < end && status != LOAM_FAILED; i++) {
        const grid_point point = work->shape.points[i];
        double height = 0;
        loam_vec3 normal = {0, 1, 0};
        status = lm_surface_sample(land, work->desc.window.x + point.x, work->desc.window.z + point.z, &height, &normal,
                                   error);
        // The mouth of a cave has a height and a normal, but the caves' own mesh covers it, so it counts as a hole.
        uint8_t hole = 0;
        const loam_window sample = {work->desc.window.x + point.x, work->desc.window.z + point.z, 1, 1};
        if (work->info.caves.id != 0 && !lm_samples_read(land, NULL, LOAM_CHANNEL_HOLE, 0, sample, &hole, error)) {
            status = LOAM_FAILED;
        }
        work->vertices[i] = (mesh_vertex){.height = status == LOAM_EXACT && !hole ? (float)height : NAN,
                                          .normal = {(float)normal.x, (float)normal.y, (float)normal.z}};
    }
    reader_end(&scope);
    return status != LOAM_FAILED;
}

static bool sample_vertices(mesh_work *work, loam_error *error)
{
    const size_t count = work->shape.point_count;
    work->vertices = lm_allocate(work->allocator, count, sizeof(mesh_vertex), error);
    bool done = work->vertices != NULL;
    for (size_t first = 0; done && first < count; first += QUERIES_PER_READER) {
        done = sample_points(work, first, MIN(first + QUERIES_PER_READER, count), error);
    }
    return done;
}

static bool is_wet(const mesh_work *work, uint32_t first, uint32_t across)
{
    float(*waters)[3] = work->waters + first;
    return waters[0][0] > 0 || waters[1][0] > 0 || waters[across][0] > 0 || waters[across + 1][0] > 0;
}

// Triangulates every `stride`-th sample, leaving out the cells that touch a hole and, for water, those that are dry.
static bool triangulate_grid(mesh_work *work, loam_error *error)
{
    const loam_window window = work->desc.window;
    const int64_t stride = work->desc.stride;
    const uint32_t across = (uint32_t)((window.width - 2) / stride + 2);
    const uint32_t along = (uint32_t)((window.depth - 2) / stride + 2);
    triangulation *shape = &work->shape;
    shape->point_count = (size_t)across * along;
    shape->points = lm_allocate(work->allocator, shape->point_count, sizeof(grid_point), error);
    shape->corners = lm_allocate(work->allocator, shape->point_count, 6 * sizeof(uint32_t), error);
    if (!shape->points || !shape->corners) {
        return false;
    }
    for (uint32_t i = 0; i < shape->point_count; i++) {
        shape->points[i] = (grid_point){(int32_t)MIN(i % across * stride, window.width - 1),
                                        (int32_t)MIN(i / across * stride, window.depth - 1)};
    }
    if (!(work->is_water ? lm_water_vertices(work, (loam_extent){(int32_t)across, (int32_t)along}, error)
                         : sample_vertices(work, error))) {
        return false;
    }
    for (uint32_t i = 0; i + across < shape->point_count; i++) {
        const mesh_vertex *near = &work->vertices[i];
        if (i % across + 1 < across && (!work->is_water || is_wet(work, i, across)) &&
            !isnan(near[0].height + near[1].height + near[across].height + near[across + 1].height)) {
            const uint32_t cell[] = {i, i + across, i + 1, i + 1, i + across, i + across + 1};
            memcpy(&shape->corners[3 * shape->triangle_count], cell, sizeof cell);
            shape->triangle_count += 2;
        }
    }
    return true;
}

static bool simplify(mesh_work *work, loam_error *error)
{
    const loam_window window = work->desc.window;
    const size_t count = (size_t)window.width * (size_t)window.depth;
    const bool holed = work->info.holes > 0;
    float *heights = lm_allocate(work->allocator, count, sizeof(float) + holed, error);
    uint8_t *holes = heights && holed ? (uint8_t *)(heights + count) : NULL;
    const simplify_input input = {{window.width, window.depth}, heights, holes, work->desc.max_error};
    const bool done =
        heights && loam_read_heights(work->world, work->terrain, window, heights, error) &&
        (!holes || loam_read_samples(work->world, work->terrain, LOAM_CHANNEL_HOLE, 0, window, holes, error)) &&
        lm_simplify(work->allocator, &loam_world_get_desc(work->world)->progress, &input, &work->shape, error);
    lm_release(work->allocator, heights);
    return done && sample_vertices(work, error);
}

static bool is_on_border(loam_window window, grid_point from, grid_point to)
{
    return (from.x == to.x && (from.x == 0 || from.x == window.width - 1)) ||
           (from.z == to.z && (from.z == 0 || from.z == window.depth - 1));
}

// Moves `count` items to an allocation with room for `more`. The former one is freed even on failure.
static void *copy_with_room(const loam_allocator *allocator, void *items, size_t count, size_t more, size_t item_size,
                            loam_error *error)
{
    void *copy = lm_allocate(allocator, count + more, item_size, error);
    if (copy) {
        memcpy(copy, items, count * item_size);
    }
    lm_release(allocator, items);
    return copy;
}

static uint32_t skirt_vertex_below(mesh_work *work, uint32_t top)
{
    if (work->vertices[top].skirt_vertex == 0) {
        const uint32_t skirt_vertex = (uint32_t)work->shape.point_count++;
        work->shape.points[skirt_vertex] = work->shape.points[top];
        work->vertices[skirt_vertex] = work->vertices[top];
        work->vertices[skirt_vertex].height -= (float)work->desc.skirt;
        work->vertices[top].skirt_vertex = skirt_vertex;
    }
    return work->vertices[top].skirt_vertex;
}

// Hangs a vertical wall from each border edge, which hides cracks between neighbouring meshes of different detail.
static bool add_skirt(mesh_work *work, loam_error *error)
{
    const loam_allocator *allocator = work->allocator;
    const loam_window window = work->desc.window;
    triangulation *shape = &work->shape;
    const size_t most = 2 * (((size_t)window.width + (size_t)window.depth) / (size_t)work->desc.stride + 2);
    const size_t edges = 3 * shape->triangle_count;
    shape->points = copy_with_room(allocator, shape->points, shape->point_count, most, sizeof(grid_point), error);
    work->vertices = copy_with_room(allocator, work->vertices, shape->point_count, most, sizeof(mesh_vertex), error);
    shape->corners = copy_with_room(allocator, shape->corners, edges, 6 * most, sizeof(uint32_t), error);
    if (!shape->points || !work->vertices || !shape->corners) {
        return false;
    }
    for (size_t edge = 0; edge < edges; edge++) {
        const uint32_t from = shape->corners[edge];
        const uint32_t to = shape->corners[edge % 3 == 2 ? edge - 2 : edge + 1];
        if (is_on_border(window, shape->points[from], shape->points[to])) {
            assert(3 * shape->triangle_count + 6 <= edges + 6 * most);
            const uint32_t from_below = skirt_vertex_below(work, from);
            const uint32_t wall[] = {to, from, from_below, to, from_below, skirt_vertex_below(work, to)};
            memcpy(&shape->corners[3 * shape->triangle_count], wall, sizeof wall);
            shape->triangle_count += 2;
        }
    }
    return true;
}

static loam_vec3 position_of(const mesh_work *work, size_t index)
{
    const grid_point point = work->shape.points[index];
    const loam_vec2 place = local_place(&work->info, work->desc.window.x + point.x, work->desc.window.z + point.z);
    return (loam_vec3){place.x, work->vertices[index].height, place.z};
}

// Numbers the vertices that triangles use, and returns a mesh that has its counts and bounds but no arrays.
static loam_mesh number_vertices(mesh_work *work)
{
    const triangulation *shape = &work->shape;
    for (size_t i = 0; i < 3 * shape->triangle_count; i++) {
        work->vertices[shape->corners[i]].number = 1;
    }
    uint32_t used = 0;
    loam_box box = {{0, 0, 0}, {0, 0, 0}};
    for (size_t i = 0; i < shape->point_count; i++) {
        if (work->vertices[i].number != 0) {
            const loam_vec3 at = position_of(work, i);
            box = used == 0 ? (loam_box){at, at} : box;
            box = box_joined(box, at);
            work->vertices[i].number = ++used;
        }
    }
    const loam_vec3 size = vec3_subtract(box.max, box.min);
    return (loam_mesh){.vertex_count = work->desc.indexed ? used : (uint32_t)(3 * shape->triangle_count),
                       .triangle_count = (uint32_t)shape->triangle_count,
                       .centre = vec3_scale(vec3_add(box.min, box.max), 0.5),
                       .size = {size.x > 0 ? size.x : 1, size.y > 0 ? size.y : 1, size.z > 0 ? size.z : 1},
                       .origin = work->desc.origin};
}

static void store_vec3(float *to, loam_vec3 vector)
{
    to[0] = (float)vector.x;
    to[1] = (float)vector.y;
    to[2] = (float)vector.z;
}

static void write_vertex(const mesh_work *work, size_t index, loam_mesh *mesh, size_t place)
{
    assert(index < work->shape.point_count && place < mesh->vertex_count);
    const loam_rect rect = work->desc.uv_rect;
    const float *unit = work->vertices[index].normal;
    loam_vec3 normal = {unit[0], unit[1], unit[2]};
    loam_vec3 at = position_of(work, index);
    mesh->uvs[2 * place] = (float)((at.x - rect.min.x) / (rect.max.x - rect.min.x));
    mesh->uvs[2 * place + 1] = (float)((at.z - rect.min.z) / (rect.max.z - rect.min.z));
    at = vec3_subtract(at, work->desc.unit_box ? mesh->centre : work->desc.origin);
    if (work->desc.unit_box) {
        // Normals are scaled by the inverse of the scale that positions get.
        const loam_vec3 size = mesh->size;
        at = (loam_vec3){at.x / size.x, at.y / size.y, at.z / size.z};
        normal = vec3_normalise((loam_vec3){normal.x * size.x, normal.y * size.y, normal.z * size.z});
    }
    store_vec3(&mesh->positions[3 * place], at);
    store_vec3(&mesh->normals[3 * place], normal);
    if (work->is_water) {
        memcpy(&mesh->waters[3 * place], work->waters[index], sizeof *work->waters);
    }
}

static loam_mesh *finish(mesh_work *work, loam_error *error)
{
    const triangulation *shape = &work->shape;
    const loam_mesh counted = number_vertices(work);
    const size_t vertices = counted.vertex_count;
    const size_t corners = 3 * shape->triangle_count;
    const size_t floats_per_vertex = work->is_water ? 11 : 8;
    const size_t words =
        sizeof(owned_mesh) / sizeof(float) + floats_per_vertex * vertices + (work->desc.indexed ? corners : 0);
    owned_mesh *owned = lm_allocate(work->allocator, words, sizeof(float), error);
    if (!owned) {
        return NULL;
    }
    *owned = (owned_mesh){counted, *work->allocator};
    loam_mesh *mesh = &owned->mesh;
    mesh->positions = (float *)(owned + 1);
    mesh->normals = mesh->positions + 3 * vertices;
    mesh->uvs = mesh->normals + 3 * vertices;
    mesh->waters = work->is_water ? mesh->uvs + 2 * vertices : NULL;
    if (!work->desc.indexed) {
        for (size_t i = 0; i < corners; i++) {
            write_vertex(work, shape->corners[i], mesh, i);
        }
        return mesh;
    }
    mesh->indices = (uint32_t *)(mesh->positions + floats_per_vertex * vertices);
    for (size_t i = 0; i < corners; i++) {
        mesh->indices[i] = work->vertices[shape->corners[i]].number - 1;
    }
    for (size_t i = 0; i < shape->point_count; i++) {
        if (work->vertices[i].number != 0) {
            write_vertex(work, i, mesh, work->vertices[i].number - 1);
        }
    }
    return mesh;
}

static loam_mesh *create(const loam_world *world, loam_terrain handle, const loam_mesh_desc *desc, bool is_water,
                         loam_error *error)
{
    mesh_work work = {.world = world, .terrain = handle, .is_water = is_water, .info = loam_terrain_info_defaults()};
    if (!loam_terrain_get_info(world, handle, &work.info, error) ||
        !lm_options_accept(&table, desc, &work.desc, "loam_mesh_defaults", error) || !resolve_desc(&work, error)) {
        return NULL;
    }
    work.allocator = &loam_world_get_desc(world)->allocator;
    const bool ready = (isnan(work.desc.max_error) ? triangulate_grid(&work, error) : simplify(&work, error)) &&
                       (work.desc.skirt == 0 || add_skirt(&work, error));
    loam_mesh *mesh = ready ? finish(&work, error) : NULL;
    lm_release(work.allocator, work.waters);
    lm_release(work.allocator, work.shape.points);
    lm_release(work.allocator, work.shape.corners);
    lm_release(work.allocator, work.vertices);
    return mesh;
}

loam_mesh *loam_mesh_create(const loam_world *world, loam_terrain handle, const loam_mesh_desc *desc, loam_error *error)
{
    return create(world, handle, desc, false, error);
}

loam_mesh *loam_water_mesh_create(const loam_world *world, loam_terrain handle, const loam_mesh_desc *desc,
                                  loam_error *error)
{
    return create(world, handle, desc, true, error);
}
