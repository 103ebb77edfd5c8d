#include "render/models/models.h"

#include "base/error.h"
#include "render/materials/images.h"
#include "render/models/gltf.h"
#include "render/models/overdraw.h"

#include <assert.h>
#include <stdio.h>

enum {
    MOST_IMAGES = 16,
    MOST_IMAGE_SIDE = 8192
};

#define LARGEST_MODEL 1e5f

static bool check_vertex(const loam_model *model, int32_t index, loam_error *error)
{
    float numbers[sizeof(loam_model_vertex) / sizeof(float)];
    memcpy(numbers, &model->vertices[index], sizeof numbers);
    for (int32_t i = 0; i < COUNT_OF(numbers); i++) {
        if (!(fabsf(numbers[i]) <= LARGEST_MODEL)) {
            return FAIL(error, LOAM_ERROR_ARGUMENT, "the model's vertex %d has a number that is NaN or too large",
                        index);
        }
    }
    const float image = model->vertices[index].image;
    return (image >= 0 && image < (float)MAX(model->image_count, 1)) ||
           FAIL(error, LOAM_ERROR_ARGUMENT, "the model's vertex %d names an image that it does not have", index);
}

bool lm_model_check(const char *name, const loam_model *model, loam_error *error)
{
    if (!name || !name[0] || strlen(name) >= LOAM_ASSET_NAME_SIZE) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "a model's name must have from 1 to %d bytes",
                    LOAM_ASSET_NAME_SIZE - 1);
    }
    if (!model || !model->vertices || !model->indices || model->vertex_count < 3 || model->index_count < 3 ||
        model->index_count % 3 != 0) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "a model needs vertices, and three indices for each triangle");
    }
    if (model->image_count < 0 || model->image_count > MOST_IMAGES || (model->image_count > 0 && !model->images)) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "a model may have from 0 to %d images", MOST_IMAGES);
    }
    for (int32_t i = 0; i < model->image_count; i++) {
        const loam_model_image image = model->images[i];
        if (!image.pixels || MIN(image.width, image.height) < 1 || MAX(image.width, image.height) > MOST_IMAGE_SIDE) {
            return FAIL(error, LOAM_ERROR_ARGUMENT, "the model's image %d must have from 1 to %d pixels a side", i,
                        MOST_IMAGE_SIDE);
        }
    }
    for (int32_t i = 0; i < model->index_count; i++) {
        if (model->indices[i] >= (uint32_t)model->vertex_count) {
            return FAIL(error, LOAM_ERROR_ARGUMENT, "the model's index %d is %u, but it has only %d vertices", i,
                        model->indices[i], model->vertex_count);
        }
    }
    bool is_sound = true;
    for (int32_t i = 0; is_sound && i < model->vertex_count; i++) {
        is_sound = check_vertex(model, i, error);
    }
    return is_sound;
}

void lm_point_at_instances(const gl_api *gl, size_t first)
{
    const size_t start = first * sizeof(gpu_instance);
    lm_gl_attribute(gl, 0, GL_FLOAT, sizeof(gpu_instance), start + offsetof(gpu_instance, x), 1);
    lm_gl_attribute(gl, 1, GL_FLOAT, sizeof(gpu_instance), start + offsetof(gpu_instance, up_x), 1);
}

// Measures some of a model's triangles, as gpu_species.shape describes.
static float4 shape_of(const loam_model *model, int32_t first_index, int32_t count)
{
    float radius = 1e-3f, low = INFINITY, high = -INFINITY, leafiness = 0;
    for (int32_t i = first_index; i < first_index + count; i++) {
        const loam_model_vertex *vertex = &model->vertices[model->indices[i]];
        radius = MAX(radius, hypotf(vertex->position[0], vertex->position[2]));
        low = MIN(low, vertex->position[1]);
        high = MAX(high, vertex->position[1]);
        leafiness += vertex->leafiness / (float)count;
    }
    return (float4){radius, (low + high) / 2, MAX((high - low) / 2, 1e-3f), leafiness};
}

static bool upload_images(gpu_model *made, const gl_api *gl, const loam_allocator *allocator, const loam_model *model,
                          loam_error *error)
{
    square_image *image = lm_allocate(allocator, 1, sizeof *image, error);
    if (!image) {
        return false;
    }
    const int32_t side = model->image_count > 0 ? IMAGE_SIDE : 1;
    const texture_format format = {GL_SRGB8_ALPHA8, GL_RGBA, GL_UNSIGNED_BYTE, 4};
    made->images = (texture){0, UNIT_MODEL, format, FILTER_REPEATING, side, side, MAX(model->image_count, 1)};
    lm_texture_allocate(gl, &made->images);
    memset(image->texels[0], 255, sizeof image->texels[0]);
    bool done = true;
    for (int32_t i = 0; done && i < made->images.layers; i++) {
        done = model->image_count == 0 ||
               lm_image_resample(model->images[i].pixels,
                                 (loam_extent){model->images[i].width, model->images[i].height}, image, error);
        lm_texture_write(gl, &made->images, i, image);
    }
    lm_texture_make_mipmaps(gl, &made->images);
    lm_release(allocator, image);
    return done;
}

static void upload_mesh(gpu_model *made, const gl_api *gl, GLuint instance_buffer, const loam_model *model,
                        const uint32_t *indices)
{
    const size_t stride = sizeof *model->vertices;
    const size_t vertex_bytes = (size_t)model->vertex_count * stride;
    const size_t index_bytes = (size_t)(model->index_count + SORTED_ORDERS * made->order_length) * sizeof *indices;
    gl->GenVertexArrays(1, &made->vertex_array);
    gl->GenBuffers(1, &made->vertices);
    gl->GenBuffers(1, &made->indices);
    gl->BindVertexArray(made->vertex_array);
    gl->BindBuffer(GL_ELEMENT_ARRAY_BUFFER, made->indices);
    gl->BufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)index_bytes, indices, GL_STATIC_DRAW);
    gl->BindBuffer(GL_ARRAY_BUFFER, made->vertices);
    gl->BufferData(GL_ARRAY_BUFFER, (GLsizeiptr)vertex_bytes, model->vertices, GL_STATIC_DRAW);
    // Every attribute is read as four floats, so they overlap. model_vertex.glsl picks them apart.
    lm_gl_attribute(gl, 2, GL_FLOAT, stride, offsetof(loam_model_vertex, position), 0);
    lm_gl_attribute(gl, 3, GL_FLOAT, stride, offsetof(loam_model_vertex, normal), 0);
    lm_gl_attribute(gl, 4, GL_FLOAT, stride, offsetof(loam_model_vertex, uv[1]), 0);
    lm_gl_attribute(gl, 5, GL_FLOAT, stride, offsetof(loam_model_vertex, openness), 0);
    gl->BindBuffer(GL_ARRAY_BUFFER, instance_buffer);
    lm_point_at_instances(gl, 0);
    made->buffer_bytes = vertex_bytes + index_bytes;
}

static void free_model(gpu_model *freed, const gl_api *gl)
{
    gl->DeleteVertexArrays(1, &freed->vertex_array);
    gl->DeleteBuffers(1, &freed->vertices);
    gl->DeleteBuffers(1, &freed->indices);
    lm_texture_free(gl, &freed->images);
    lm_texture_free(gl, &freed->impostor_colours);
    lm_texture_free(gl, &freed->impostor_normals);
}

static size_t index_of(const model_library *library, const char *name)
{
    size_t index = 0;
    while (index < library->count && strcmp(library->models[index].name, name) != 0) {
        index++;
    }
    return index;
}

bool lm_models_add(model_library *library, const gl_api *gl, const loam_allocator *allocator, const char *name,
                   const mixed_model *mixed, loam_error *error)
{
    const loam_model *model = &mixed->model;
    assert(mixed->count >= 1 && mixed->index_ends[mixed->count - 1] == model->index_count);
    gpu_model made = {.shape = shape_of(model, 0, model->index_count), .species_count = mixed->count};
    for (int32_t i = 0, first = 0; i < mixed->count; first = mixed->index_ends[i++]) {
        const int32_t count = mixed->index_ends[i] - first;
        made.species[i] =
            (gpu_species){.first_index = first, .index_count = count, .shape = shape_of(model, first, count)};
        lm_species_outline(&made.species[i], model);
    }
    snprintf(made.name, sizeof made.name, "%s", name);
    uint32_t *indices = lm_model_order(&made, allocator, model, error);
    if (!indices || !RESERVE(allocator, library->models, library->capacity, library->count + 1, error) ||
        !upload_images(&made, gl, allocator, model, error)) {
        lm_release(allocator, indices);
        free_model(&made, gl);
        return false;
    }
    if (!library->instance_buffer) {
        gl->GenBuffers(1, &library->instance_buffer);
    }
    upload_mesh(&made, gl, library->instance_buffer, model, indices);
    lm_release(allocator, indices);
    const size_t index = index_of(library, name);
    if (index < library->count) {
        free_model(&library->models[index], gl);
    }
    library->models[index] = made;
    library->changes++;
    library->count = MAX(library->count, index + 1);
    return true;
}

typedef struct model_request {
    model_library *library;
    const render_context *context;
    const char *name;
} model_request;

static bool take_model(void *data, const loam_model *model, loam_error *error)
{
    const model_request *request = data;
    const render_context *context = request->context;
    const mixed_model mixed = single_species(model);
    return lm_model_check(request->name, model, error) &&
           lm_models_add(request->library, context->gl, context->scene->allocator, request->name, &mixed, error);
}

static bool read_model(model_request *request, loam_error *error)
{
    const render_context *context = request->context;
    size_t size = 0;
    uint8_t *bytes = lm_asset_load(context->scene->world, request->name, &size, error);
    const bool done = bytes && lm_gltf_read(bytes, size, take_model, request, error);
    lm_release(context->scene->allocator, bytes);
    if (!done) {
        lm_error_prefix(error, "the model '%s' cannot be used", request->name);
    }
    return done;
}

static bool grow_model(model_request *request, loam_error *error)
{
    const render_context *context = request->context;
    const loam_allocator *allocator = context->scene->allocator;
    mixed_model mixed = {0};
    const bool done = lm_mix_grow(&mixed, request->name, allocator, context->scene->jobs, error) &&
                      lm_models_add(request->library, context->gl, allocator, request->name, &mixed, error);
    lm_mix_free(&mixed, allocator);
    if (!done) {
        lm_error_prefix(error,
                        "a scatter rule or a card names neither a glTF file nor a model that the renderer was given");
    }
    return done;
}

int32_t lm_models_find(model_library *library, const render_context *context, const char *name, loam_error *error)
{
    const size_t index = index_of(library, name);
    model_request request = {library, context, name};
    const bool found = index < library->count ||
                       (loam_is_asset_name(name) ? read_model(&request, error) : grow_model(&request, error));
    return found ? (int32_t)index : -1;
}

void lm_models_free(model_library *library, const gl_api *gl, const loam_allocator *allocator)
{
    for (size_t i = 0; i < library->count; i++) {
        free_model(&library->models[i], gl);
    }
    gl->DeleteBuffers(1, &library->instance_buffer);
    lm_release(allocator, library->models);
}

uint64_t lm_models_bytes(const model_library *library)
{
    uint64_t bytes = 0;
    for (size_t i = 0; i < library->count; i++) {
        const gpu_model *model = &library->models[i];
        bytes += model->buffer_bytes + lm_texture_bytes(&model->images) + lm_texture_bytes(&model->impostor_colours) +
                 lm_texture_bytes(&model->impostor_normals);
    }
    return bytes;
}
