// Writes binary glTF 2.0 (.glb): a node with a child for each piece, a textured material for a heightfield, and a
// material with vertex colours for voxels.
//
// The JSON must come first in the file, but is only known last, so the pieces wait in a spool. The texture is written
// after them, into the file itself, and the JSON has placeholders for the two lengths that depend on it.
#include "formats/export/colour_texture.h"
#include "formats/format.h"
#include "formats/io/spool.h"
#include "formats/mesh/export_mesh.h"

#include "base/error.h"
#include "base/maths/maths.h"
#include "base/memory.h"
#include "base/text/text.h"

#include <assert.h>
#include <stdarg.h>

/// The header counts bytes in 32 bits, and rounds up to 4.
#define LARGEST_FILE 0xfffffffcu

// Numbers that glTF takes from OpenGL.
enum {
    UNSIGNED_SHORT = 5123,
    UNSIGNED_INT = 5125,
    FLOAT = 5126,
    VERTEX_BUFFER = 34962,
    INDEX_BUFFER = 34963,
    LINEAR = 9729,
    LINEAR_MIPMAP_LINEAR = 9987,
    CLAMP_TO_EDGE = 33071
};

enum {
    VIEWS_A_PIECE = 4, ///< Positions, normals, UVs or colours, and indices. Each has one accessor, of the same number.
    PLACEHOLDER_SIZE = 10,
    COPY_SIZE = 1 << 20
};

typedef struct piece_record {
    uint64_t offset;
    uint32_t vertices, corners;
    float low[3], high[3];
    bool has_colours;
} piece_record;

typedef struct glb_writer {
    const mesh_file *file;
    const loam_allocator *allocator;
    spool data;
    uint64_t size;
    piece_record *pieces;
    size_t count, capacity;
    file_sink *sink;
    uint64_t texture_placeholder, buffer_placeholder; ///< Their offsets in the file.
    loam_error failure;                               ///< The first failure while writing JSON.
} glb_writer;

static bool check_size(uint64_t size, loam_error *error)
{
    return size <= LARGEST_FILE ||
           FAIL(error, LOAM_ERROR_ARGUMENT, "a .glb holds 4 GiB at most; give --max-error, or a smaller --rect");
}

static bool add_data(glb_writer *writer, const void *bytes, size_t size, loam_error *error)
{
    const size_t padding = (4 - size % 4) % 4;
    if (!check_size(writer->size + size, error)) {
        return false;
    }
    writer->size += size + padding;
    return lm_spool_write(&writer->data, writer->size - padding - size, bytes, size, error) &&
           lm_spool_write(&writer->data, writer->size - padding, "\0\0\0", padding, error);
}

static size_t index_size(uint32_t vertices)
{
    return vertices < UINT16_MAX ? sizeof(uint16_t) : sizeof(uint32_t);
}

static bool add_indices(glb_writer *writer, const file_piece *piece, loam_error *error)
{
    const size_t count = 3 * (size_t)piece->triangle_count;
    if (index_size(piece->vertex_count) == sizeof(uint32_t)) {
        return add_data(writer, piece->indices, count * sizeof(uint32_t), error);
    }
    uint16_t *narrow = lm_allocate(writer->allocator, count, sizeof *narrow, error);
    for (size_t i = 0; narrow && i < count; i++) {
        narrow[i] = (uint16_t)piece->indices[i];
    }
    const bool added = narrow && add_data(writer, narrow, count * sizeof *narrow, error);
    lm_release(writer->allocator, narrow);
    return added;
}

static bool write_piece(void *context, const file_piece *piece, loam_error *error)
{
    glb_writer *writer = context;
    piece_record *pieces =
        lm_reserve(writer->allocator, writer->pieces, &writer->capacity, writer->count + 1, sizeof *pieces, error);
    if (!pieces) {
        return false;
    }
    writer->pieces = pieces;
    piece_record *record = &pieces[writer->count++];
    *record = (piece_record){writer->size,
                             piece->vertex_count,
                             3 * piece->triangle_count,
                             {INFINITY, INFINITY, INFINITY},
                             {-INFINITY, -INFINITY, -INFINITY},
                             piece->colours != NULL};
    const size_t vertices = piece->vertex_count;
    for (size_t i = 0; i < 3 * vertices; i++) {
        record->low[i % 3] = MIN(record->low[i % 3], piece->positions[i]);
        record->high[i % 3] = MAX(record->high[i % 3], piece->positions[i]);
    }
    return add_data(writer, piece->positions, 3 * vertices * sizeof(float), error) &&
           add_data(writer, piece->normals, 3 * vertices * sizeof(float), error) &&
           add_data(writer, piece->colours ? piece->colours : piece->uvs,
                    (piece->colours ? 3 : 2) * vertices * sizeof(float), error) &&
           add_indices(writer, piece, error);
}

// Adds some JSON, written with ' for ". After a failure it does nothing.
static void PRINTF_LIKE(2) put(glb_writer *writer, const char *format, ...)
{
    char text[512];
    va_list values;
    va_start(values, format);
    vsnprintf(text, sizeof text, format, values);
    va_end(values);
    assert(strlen(text) + 1 < sizeof text);
    for (char *quote = strchr(text, '\''); quote; quote = strchr(quote, '\'')) {
        *quote = '"';
    }
    if (writer->failure.code == LOAM_OK) {
        lm_sink_append(writer->sink, text, strlen(text), &writer->failure);
    }
}

static void put_vector(glb_writer *writer, const char *key, loam_vec3 vector)
{
    put(writer, ",'%s':[%s,%s,%s]", key, lm_format_number(vector.x).text, lm_format_number(vector.y).text,
        lm_format_number(vector.z).text);
}

static uint64_t put_placeholder(glb_writer *writer)
{
    const uint64_t place = writer->sink->size;
    put(writer, "%*s", PLACEHOLDER_SIZE, "");
    return place;
}

static bool fill_placeholder(const glb_writer *writer, uint64_t place, uint32_t number, loam_error *error)
{
    char digits[PLACEHOLDER_SIZE + 1];
    return lm_sink_write_at(writer->sink, place, digits, (size_t)snprintf(digits, sizeof digits, "%u", number), error);
}

static void put_nodes(glb_writer *writer)
{
    put(writer, ",'scene':0,'scenes':[{'nodes':[0]}],'nodes':[{'name':'");
    for (const char *c = writer->file->job->properties.name; *c; c++) {
        put(writer, strchr("'\"\\", *c) ? "\\u%04x" : "%c", *c);
    }
    put(writer, "','children':[");
    for (size_t i = 0; i < writer->count; i++) {
        put(writer, "%s%zu", i ? "," : "", i + 1);
    }
    put(writer, "]");
    if (vec3_length(writer->file->offset) > 0) {
        put_vector(writer, "translation", writer->file->offset);
    }
    put(writer, "}");
    for (size_t i = 0; i < writer->count; i++) {
        put(writer, ",{'name':'chunk_%zu','mesh':%zu}", i, i);
    }
    put(writer, "],'meshes':[");
    for (size_t i = 0; i < writer->count; i++) {
        const bool has_colours = writer->pieces[i].has_colours;
        const size_t first = VIEWS_A_PIECE * i;
        put(writer,
            "%s{'primitives':[{'attributes':{'POSITION':%zu,'NORMAL':%zu,'%s':%zu},'indices':%zu,"
            "'material':%d}]}",
            i ? "," : "", first, first + 1, has_colours ? "COLOR_0" : "TEXCOORD_0", first + 2, first + 3,
            has_colours && writer->file->has_texture);
    }
    put(writer, "]");
}

static void put_accessors(glb_writer *writer)
{
    put(writer, ",'accessors':[");
    for (size_t i = 0; i < VIEWS_A_PIECE * writer->count; i++) {
        const piece_record *piece = &writer->pieces[i / VIEWS_A_PIECE];
        const char *const types[VIEWS_A_PIECE] = {"VEC3", "VEC3", piece->has_colours ? "VEC3" : "VEC2", "SCALAR"};
        const bool indices = i % VIEWS_A_PIECE == VIEWS_A_PIECE - 1;
        const int index_type = index_size(piece->vertices) == sizeof(uint16_t) ? UNSIGNED_SHORT : UNSIGNED_INT;
        put(writer, "%s{'bufferView':%zu,'type':'%s','componentType':%d,'count':%u", i ? "," : "", i,
            types[i % VIEWS_A_PIECE], indices ? index_type : FLOAT, indices ? piece->corners : piece->vertices);
        if (i % VIEWS_A_PIECE == 0) {
            put_vector(writer, "min", (loam_vec3){piece->low[0], piece->low[1], piece->low[2]});
            put_vector(writer, "max", (loam_vec3){piece->high[0], piece->high[1], piece->high[2]});
        }
        put(writer, "}");
    }
    put(writer, "]");
}

static void put_views(glb_writer *writer)
{
    put(writer, ",'bufferViews':[");
    for (size_t i = 0; i < writer->count; i++) {
        const piece_record *piece = &writer->pieces[i];
        const size_t floats = piece->vertices * sizeof(float);
        const size_t sizes[] = {3 * floats, 3 * floats, (piece->has_colours ? 3 : 2) * floats,
                                piece->corners * index_size(piece->vertices)};
        unsigned long long offset = piece->offset;
        for (size_t view = 0; view < VIEWS_A_PIECE; offset += sizes[view++]) {
            put(writer, "%s{'buffer':0,'byteOffset':%llu,'byteLength':%zu,'target':%d}", i + view ? "," : "", offset,
                sizes[view], view == VIEWS_A_PIECE - 1 ? INDEX_BUFFER : VERTEX_BUFFER);
        }
    }
    if (writer->file->has_texture) {
        put(writer, ",{'buffer':0,'byteOffset':%llu,'byteLength':", (unsigned long long)writer->size);
        writer->texture_placeholder = put_placeholder(writer);
        put(writer, "}");
    }
    put(writer, "]");
}

static void put_material(glb_writer *writer, const char *name, const char *colour)
{
    put(writer, "{'name':'%s','pbrMetallicRoughness':{%s'metallicFactor':0,'roughnessFactor':%s}}", name, colour,
        lm_format_number(loam_palette_preset(writer->file->job->desc.palette).roughness).text);
}

static void put_materials(glb_writer *writer)
{
    const mesh_file *file = writer->file;
    if (file->has_texture) {
        put(writer, ",'images':[{'mimeType':'image/png','bufferView':%zu}]", VIEWS_A_PIECE * writer->count);
        put(writer, ",'samplers':[{'magFilter':%d,'minFilter':%d,'wrapS':%d,'wrapT':%d}]", LINEAR, LINEAR_MIPMAP_LINEAR,
            CLAMP_TO_EDGE, CLAMP_TO_EDGE);
        put(writer, ",'textures':[{'source':0,'sampler':0}]");
    }
    put(writer, ",'materials':[");
    if (file->has_texture) {
        put_material(writer, "ground", "'baseColorTexture':{'index':0},");
    }
    if (file->has_colours) {
        put(writer, "%s", file->has_texture ? "," : "");
        put_material(writer, "voxels", "");
    }
    put(writer, "]");
}

static bool write_json(glb_writer *writer, loam_error *error)
{
    put(writer, "{'asset':{'version':'2.0','generator':'Loam %s'}", LOAM_VERSION);
    put_nodes(writer);
    put_accessors(writer);
    put_views(writer);
    put_materials(writer);
    put(writer, ",'buffers':[{'byteLength':");
    writer->buffer_placeholder = put_placeholder(writer);
    put(writer, "}]}");
    put(writer, "%*s", (int)((4 - writer->sink->size % 4) % 4), "");
    return writer->failure.code == LOAM_OK || pass_error(error, &writer->failure);
}

static bool copy_data(const glb_writer *writer, loam_error *error)
{
    uint8_t *block = lm_allocate(writer->allocator, COPY_SIZE, 1, error);
    bool done = block != NULL;
    for (uint64_t offset = 0; done && offset < writer->size; offset += COPY_SIZE) {
        const size_t size = (size_t)MIN(COPY_SIZE, writer->size - offset);
        done = lm_spool_read(&writer->data, offset, block, size, error) &&
               lm_sink_append(writer->sink, block, size, error);
    }
    lm_release(writer->allocator, block);
    return done;
}

// Numbers are written in the host's byte order.
_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "glTF is little-endian");

static bool write_file(glb_writer *writer, loam_error *error)
{
    file_sink *sink = writer->sink;
    struct {
        char magic[4];
        uint32_t version, file_size, json_size;
        char json_type[4];
    } header = {{'g', 'l', 'T', 'F'}, 2, 0, 0, {'J', 'S', 'O', 'N'}};
    struct {
        uint32_t size;
        char type[4];
    } data_header = {0, "BIN"};
    if (!lm_sink_append(sink, &header, sizeof header, error) || !write_json(writer, error)) {
        return false;
    }
    header.json_size = (uint32_t)(sink->size - sizeof header);
    const uint64_t data_start = sink->size + sizeof data_header;
    if (!lm_sink_append(sink, &data_header, sizeof data_header, error) || !copy_data(writer, error) ||
        (writer->file->has_texture && !lm_colour_texture_write(writer->file->job, sink, error))) {
        return false;
    }
    const uint32_t used = (uint32_t)(sink->size - data_start);
    data_header.size = (used + 3) / 4 * 4;
    header.file_size = (uint32_t)data_start + data_header.size;
    return check_size(sink->size, error) && lm_sink_append(sink, "\0\0\0", data_header.size - used, error) &&
           (!writer->file->has_texture ||
            fill_placeholder(writer, writer->texture_placeholder, used - (uint32_t)writer->size, error)) &&
           fill_placeholder(writer, writer->buffer_placeholder, used, error) &&
           lm_sink_write_at(sink, data_start - sizeof data_header, &data_header, sizeof data_header, error) &&
           lm_sink_write_at(sink, 0, &header, sizeof header, error);
}

static bool write_glb(mesh_file *file, file_sink *sink, loam_error *error)
{
    glb_writer writer = {.file = file, .allocator = &file->job->host->allocator, .sink = sink};
    file->write_piece = write_piece;
    file->context = &writer;
    const bool done = lm_spool_open(&writer.data, writer.allocator, LARGEST_FILE, error) &&
                      lm_mesh_emit_all(file, error) && write_file(&writer, error);
    lm_spool_close(&writer.data);
    lm_release(writer.allocator, writer.pieces);
    return done;
}

static bool export_glb(export_job *job, loam_error *error)
{
    return lm_export_mesh(job, (mesh_writer){.write = write_glb}, error);
}

const file_format lm_glb_format = {
    .name = "glTF",
    .extensions = {".glb"},
    .export_terrain = IS_BUILT(PART_GLB) ? export_glb : lm_export_is_left_out,
    .holds_voxels = true,
};
