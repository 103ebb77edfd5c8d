// Writes Wavefront OBJ: one object, with a group for each piece. Its material and its texture are files beside it.
// Voxels have a colour after each position, as Blender and MeshLab read it.
#include "formats/export/colour_texture.h"
#include "formats/format.h"
#include "formats/mesh/export_mesh.h"

#include "base/maths/maths.h"
#include "base/maths/srgb.h"
#include "base/text/text.h"

#include <assert.h>

enum {
    LONGEST_LINE = 256
};

typedef struct obj_writer {
    const mesh_file *file;
    file_sink *sink;
    uint64_t vertices;
    uint64_t pieces;
    bool is_coloured; ///< The current piece has colours, and no UVs.
} obj_writer;

static char *put_digits(char *text, uint64_t value, int least)
{
    char reversed[20];
    int count = 0;
    for (; value > 0 || count < least; value /= 10) {
        reversed[count++] = (char)('0' + value % 10);
    }
    while (count > 0) {
        *text++ = reversed[--count];
    }
    return text;
}

// Writes a space and a number, rounded to a millionth. printf would be ten times slower, and follow the locale.
static char *put_number(char *text, double value)
{
    const double whole = floor(fabs(value) + 0.5e-6);
    uint64_t millionths = (uint64_t)MIN((fabs(value) + 0.5e-6 - whole) * 1e6, 999999);
    *text++ = ' ';
    if (value < 0 && (whole > 0 || millionths > 0)) {
        *text++ = '-';
    }
    text = put_digits(text, (uint64_t)whole, 1);
    if (millionths > 0) {
        int digits = 6;
        for (; millionths % 10 == 0; millionths /= 10) {
            digits--;
        }
        *text++ = '.';
        text = put_digits(text, millionths, digits);
    }
    return text;
}

static char *put_line(char *text, const char *word, const double *numbers, int count)
{
    while (*word) {
        *text++ = *word++;
    }
    for (int i = 0; i < count; i++) {
        text = put_number(text, numbers[i]);
    }
    *text++ = '\n';
    return text;
}

static bool write_vertex(const obj_writer *writer, const file_piece *piece, size_t index, loam_error *error)
{
    const loam_vec3 offset = writer->file->offset;
    const float *at = &piece->positions[3 * index];
    const float *normal = &piece->normals[3 * index];
    char lines[LONGEST_LINE];
    const float *linear = piece->colours ? &piece->colours[3 * index] : (const float[3]){0};
    const loam_colour colour = lm_srgb_colour((loam_vec3){linear[0], linear[1], linear[2]});
    char *end = put_line(
        lines, "v",
        (double[]){at[0] + offset.x, at[1] + offset.y, at[2] + offset.z, colour.red, colour.green, colour.blue},
        piece->colours ? 6 : 3);
    if (piece->uvs) {
        // OBJ counts v up from an image's bottom row.
        end = put_line(end, "vt", (double[]){piece->uvs[2 * index], 1 - piece->uvs[2 * index + 1]}, 2);
    }
    end = put_line(end, "vn", (double[]){normal[0], normal[1], normal[2]}, 3);
    return lm_sink_append(writer->sink, lines, (size_t)(end - lines), error);
}

static bool write_face(const obj_writer *writer, const uint32_t *corners, loam_error *error)
{
    char line[LONGEST_LINE] = "f";
    char *end = line + 1;
    for (int i = 0; i < 9; i++) {
        *end++ = i % 3 == 0 ? ' ' : '/';
        end = writer->is_coloured && i % 3 == 1 ? end : put_digits(end, writer->vertices + corners[i / 3] + 1, 1);
    }
    *end++ = '\n';
    return lm_sink_append(writer->sink, line, (size_t)(end - line), error);
}

static bool write_piece(void *context, const file_piece *piece, loam_error *error)
{
    obj_writer *writer = context;
    char line[LONGEST_LINE];
    const int length = snprintf(line, sizeof line, "g chunk_%llu\nusemtl %s\n", (unsigned long long)writer->pieces++,
                                piece->colours ? "voxels" : "ground");
    // A face uses one index for position, UV and normal, which only works if the pieces without UVs come last.
    assert(piece->colours || !writer->is_coloured);
    writer->is_coloured = piece->colours != NULL;
    bool done = lm_sink_append(writer->sink, line, (size_t)length, error);
    for (size_t i = 0; done && i < piece->vertex_count; i++) {
        done = write_vertex(writer, piece, i, error);
    }
    for (size_t i = 0; done && i < piece->triangle_count; i++) {
        done = write_face(writer, &piece->indices[3 * i], error);
    }
    writer->vertices += piece->vertex_count;
    return done;
}

// OBJ has no quotes or escapes, so special characters become '_'. A space ends a name, '#' starts a comment, a
// backslash joins two lines, and in a material a hyphen starts an option.
static void sanitise_name(char *name)
{
    lm_make_printable(name, " #\\\"");
    name[0] = name[0] == '-' ? '_' : name[0];
}

static void name_beside(const char *path, const char *ending, char beside[SIDE_PATH_SIZE])
{
    snprintf(beside, SIDE_PATH_SIZE, "%.*s%s", (int)(lm_extension(path) - path), path, ending);
    sanitise_name(beside + (lm_file_name(path) - path));
}

static void name_side_files(mesh_file *file)
{
    name_beside(file->job->path, ".mtl", file->sides[0].path);
    if (file->has_texture) {
        name_beside(file->job->path, "_colour.png", file->sides[1].path);
    }
}

static bool write_material(mesh_file *file, loam_error *error)
{
    export_job *job = file->job;
    side_file *material = &file->sides[0], *texture = &file->sides[1];
    static const char plain[] = "newmtl voxels\nKd 1 1 1\nKs 0 0 0\nillum 1\n";
    if (!lm_sink_open(&material->sink, material->path, error) ||
        (file->has_colours && !lm_sink_append(&material->sink, plain, sizeof plain - 1, error))) {
        return false;
    }
    if (!file->has_texture) {
        return true;
    }
    char text[SIDE_PATH_SIZE + LONGEST_LINE];
    const int length =
        snprintf(text, sizeof text, "newmtl ground\nKd 1 1 1\nKs 0 0 0\nillum 1\nPr %s\nmap_Kd %s\n",
                 lm_format_number(loam_palette_preset(job->desc.palette).roughness).text, lm_file_name(texture->path));
    return lm_sink_append(&material->sink, text, (size_t)length, error) &&
           lm_sink_open(&texture->sink, texture->path, error) && lm_colour_texture_write(job, &texture->sink, error);
}

static bool write_obj(mesh_file *file, file_sink *sink, loam_error *error)
{
    if (!write_material(file, error)) {
        return false;
    }
    char name[LOAM_NAME_SIZE];
    memcpy(name, file->job->properties.name, sizeof name);
    sanitise_name(name);
    char header[SIDE_PATH_SIZE + LONGEST_LINE];
    const int length = snprintf(header, sizeof header, "# Made by Loam. Metres, y up.\nmtllib %s\no %s\n",
                                lm_file_name(file->sides[0].path), name[0] ? name : "terrain");
    obj_writer writer = {.file = file, .sink = sink};
    file->write_piece = write_piece;
    file->context = &writer;
    return lm_sink_append(sink, header, (size_t)length, error) && lm_mesh_emit_all(file, error);
}

static bool export_obj(export_job *job, loam_error *error)
{
    return lm_export_mesh(job, (mesh_writer){.write = write_obj, .name_side_files = name_side_files}, error);
}

const file_format lm_obj_format = {
    .name = "OBJ",
    .extensions = {".obj"},
    .export_terrain = IS_BUILT(PART_OBJ) ? export_obj : lm_export_is_left_out,
    .holds_voxels = true,
};
