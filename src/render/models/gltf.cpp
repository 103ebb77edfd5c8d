#include "render/models/gltf.h"

extern "C" {
#include "base/text/json_size.h"
#include "render/materials/images.h"
}

#include <cJSON.h>
#include <meshoptimizer.h>
#include <tiny_gltf.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <stdexcept>

namespace
{

const size_t LARGEST_BUFFER = size_t(1) << 28;
const size_t MOST_VERTICES = size_t(1) << 21;
const int MOST_NODE_VISITS = 4096;

using vector4 = std::array<float, 4>;
using matrix = std::array<vector4, 4>; // Columns

void require(bool condition, const char *complaint)
{
    if (!condition) {
        throw std::runtime_error(complaint);
    }
}

template <typename item> const item &item_at(const std::vector<item> &items, int index)
{
    require(index >= 0 && size_t(index) < items.size(), "it refers to a part that it lacks");
    return items[size_t(index)];
}

uint32_t word_at(const std::vector<uint8_t> &bytes, size_t offset)
{
    uint32_t word = 0;
    require(offset + sizeof word <= bytes.size(), "it is cut short");
    memcpy(&word, &bytes[offset], sizeof word);
    return word;
}

void check_json(const uint8_t *text, size_t size)
{
    loam_error error;
    require(lm_json_check_size(reinterpret_cast<const char *>(text), size, LOAM_ERROR_DAMAGED, &error), error.message);
}

// A file with meshopt compression declares a buffer that has no bytes, to decode into. tinygltf would look for those
// bytes in the binary chunk, so the chunk is padded to the size of the largest such buffer.
void pad_for_compression(std::vector<uint8_t> &file)
{
    const size_t json_size = word_at(file, 12), chunk = 20 + json_size;
    require(word_at(file, 8) == file.size() && chunk <= file.size(), "it is cut short");
    check_json(file.data() + 20, json_size);
    cJSON *json = cJSON_ParseWithLength(reinterpret_cast<const char *>(file.data() + 20), json_size);
    double largest = 0, sum = 0;
    const cJSON *buffer = nullptr, *buffers = cJSON_GetObjectItem(json, "buffers");
    cJSON_ArrayForEach (buffer, buffers) {
        const double length = fmax(0, cJSON_GetNumberValue(cJSON_GetObjectItem(buffer, "byteLength")));
        largest = cJSON_HasObjectItem(buffer, "extensions") ? fmax(largest, length) : largest;
        sum += length;
    }
    cJSON_Delete(json);
    require(sum <= double(LARGEST_BUFFER), "it would decode to more than 256 MiB");
    if (largest > 0 && double(word_at(file, chunk)) < largest) {
        const uint32_t padded = (uint32_t(largest) + 3) & ~3u, total = uint32_t(chunk + 8 + padded);
        file.resize(total);
        memcpy(&file[chunk], &padded, sizeof padded);
        memcpy(&file[8], &total, sizeof total);
    }
}

size_t size_in(const tinygltf::Value &object, const char *key)
{
    const double number = object.Has(key) ? object.Get(key).GetNumberAsDouble() : 0;
    require(number >= 0 && number <= double(LARGEST_BUFFER), "its compressed data is damaged");
    return size_t(number);
}

// meshoptimizer asserts on sizes that it does not expect, so they are checked first.
void decompress(tinygltf::Model &file, const tinygltf::BufferView &view, const tinygltf::Value &packing)
{
    const std::vector<uint8_t> &source = item_at(file.buffers, int(size_in(packing, "buffer"))).data;
    const size_t room = item_at(file.buffers, view.buffer).data.size();
    const size_t offset = size_in(packing, "byteOffset"), length = size_in(packing, "byteLength");
    const size_t count = size_in(packing, "count"), stride = size_in(packing, "byteStride");
    require(offset + length <= source.size() && view.byteOffset <= room && count * stride <= room - view.byteOffset,
            "its compressed data is cut short");
    const std::string mode = packing.Get("mode").Get<std::string>(), filter = packing.Get("filter").Get<std::string>();
    const uint8_t *from = source.data() + offset;
    std::vector<uint32_t> to(count * stride / 4 + 1);
    int status = -1;
    if (mode == "ATTRIBUTES" && stride > 0 && stride <= 256 && stride % 4 == 0) {
        status = meshopt_decodeVertexBuffer(to.data(), count, stride, from, length);
    } else if (mode == "TRIANGLES" && count % 3 == 0 && (stride == 2 || stride == 4)) {
        status = meshopt_decodeIndexBuffer(to.data(), count, stride, from, length);
    } else if (mode == "INDICES" && (stride == 2 || stride == 4)) {
        status = meshopt_decodeIndexSequence(to.data(), count, stride, from, length);
    }
    require(status == 0, "its compressed data is damaged");
    if (filter == "OCTAHEDRAL" && (stride == 4 || stride == 8)) {
        meshopt_decodeFilterOct(to.data(), count, stride);
    } else if (filter == "EXPONENTIAL" && stride % 4 == 0) {
        meshopt_decodeFilterExp(to.data(), count, stride);
    }
    std::copy_n(reinterpret_cast<const uint8_t *>(to.data()), count * stride,
                file.buffers[size_t(view.buffer)].data.data() + view.byteOffset);
}

// tinygltf's image callback. Images stay encoded until a material needs one. Many images may name the same bytes, so
// the limit is on their sum.
bool keep_image(tinygltf::Image *image, int, std::string *, std::string *, int, int, const unsigned char *bytes,
                int size, void *kept)
{
    require((*static_cast<size_t *>(kept) += size_t(size)) <= LARGEST_BUFFER, "its images take more than 256 MiB");
    image->image.assign(bytes, bytes + size);
    return true;
}

tinygltf::Model parse(std::vector<uint8_t> bytes)
{
    tinygltf::TinyGLTF reader;
    tinygltf::Model file;
    std::string complaint, warning;
    size_t image_bytes = 0, decoded_bytes = 0;
    reader.SetImageLoader(keep_image, &image_bytes);
    // With no file callbacks a URI can only hold its own data, so a model cannot read other files.
    reader.SetFsCallbacks(tinygltf::FsCallbacks{});
    const bool is_binary = bytes.size() >= 4 && memcmp(bytes.data(), "glTF", 4) == 0;
    if (is_binary) {
        pad_for_compression(bytes);
    } else {
        check_json(bytes.data(), bytes.size());
    }
    const bool done =
        is_binary
            ? reader.LoadBinaryFromMemory(&file, &complaint, &warning, bytes.data(), unsigned(bytes.size()))
            : reader.LoadASCIIFromString(&file, &complaint, &warning, reinterpret_cast<const char *>(bytes.data()),
                                         unsigned(bytes.size()), "");
    if (!done) {
        throw std::runtime_error("it is no whole glTF file; export it as .glb (" +
                                 complaint.substr(0, std::min<size_t>(complaint.find('\n'), 120)) + ")");
    }
    for (const std::string &name : file.extensionsRequired) {
        if (name != "EXT_meshopt_compression" && name != "KHR_mesh_quantization" && name != "KHR_materials_unlit") {
            throw std::runtime_error("it needs " + name + ", which Loam does not read");
        }
    }
    for (const tinygltf::BufferView &view : file.bufferViews) {
        const auto packing = view.extensions.find("EXT_meshopt_compression");
        if (packing != view.extensions.end() && packing->second.IsObject()) {
            decoded_bytes += size_in(packing->second, "count") * size_in(packing->second, "byteStride");
            require(decoded_bytes <= LARGEST_BUFFER, "it would decode to more than 256 MiB");
            decompress(file, view, packing->second);
        }
    }
    return file;
}

template <typename number> float number_at(const uint8_t *place, bool normalised)
{
    number value;
    memcpy(&value, place, sizeof value);
    return normalised ? std::max(float(value) / float(std::numeric_limits<number>::max()), -1.0f) : float(value);
}

float component_at(const uint8_t *place, const tinygltf::Accessor &accessor)
{
    switch (accessor.componentType) {
    case TINYGLTF_COMPONENT_TYPE_BYTE:
        return number_at<int8_t>(place, accessor.normalized);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE:
        return number_at<uint8_t>(place, accessor.normalized);
    case TINYGLTF_COMPONENT_TYPE_SHORT:
        return number_at<int16_t>(place, accessor.normalized);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT:
        return number_at<uint16_t>(place, accessor.normalized);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT:
        return number_at<uint32_t>(place, false);
    default:
        return number_at<float>(place, false);
    }
}

// Reads any accessor as floats, indices too: a float holds every index up to MOST_VERTICES exactly.
std::vector<vector4> read_accessor(const tinygltf::Model &file, int index)
{
    const tinygltf::Accessor &accessor = item_at(file.accessors, index);
    const tinygltf::BufferView &view = item_at(file.bufferViews, accessor.bufferView);
    const std::vector<uint8_t> &data = item_at(file.buffers, view.buffer).data;
    const int stride = accessor.ByteStride(view),
              size = tinygltf::GetComponentSizeInBytes(uint32_t(accessor.componentType));
    const int components = tinygltf::GetNumComponentsInType(uint32_t(accessor.type));
    require(stride > 0 && size > 0 && components > 0 && components <= 4 && !accessor.sparse.isSparse,
            "it has an accessor that Loam does not read");
    require(accessor.count > 0 && accessor.count <= 3 * MOST_VERTICES, "it has an empty mesh, or too large a one");
    require(std::max(view.byteOffset, accessor.byteOffset) <= data.size() &&
                view.byteOffset + accessor.byteOffset + (accessor.count - 1) * size_t(stride) +
                        size_t(size) * size_t(components) <=
                    data.size(),
            "its mesh reaches past its buffer");
    std::vector<vector4> values(accessor.count, vector4{});
    const uint8_t *place = data.data() + view.byteOffset + accessor.byteOffset;
    for (vector4 &value : values) {
        for (int i = 0; i < components; i++) {
            value[size_t(i)] = component_at(place + i * size, accessor);
        }
        place += stride;
    }
    return values;
}

vector4 transformed(const matrix &by, const vector4 &value, float w)
{
    vector4 result{};
    for (size_t i = 0; i < 4; i++) {
        result[i] = by[0][i] * value[0] + by[1][i] * value[1] + by[2][i] * value[2] + by[3][i] * w;
    }
    return result;
}

float number_or(const std::vector<double> &numbers, size_t index, float otherwise)
{
    return index < numbers.size() ? float(numbers[index]) : otherwise;
}

matrix pose_of(const tinygltf::Node &node)
{
    const float x = number_or(node.rotation, 0, 0), y = number_or(node.rotation, 1, 0);
    const float z = number_or(node.rotation, 2, 0), w = number_or(node.rotation, 3, 1);
    matrix pose = {
        {{1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w), 0},
         {2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w), 0},
         {2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y), 0},
         {number_or(node.translation, 0, 0), number_or(node.translation, 1, 0), number_or(node.translation, 2, 0), 1}}};
    for (size_t i = 0; i < 16; i++) {
        pose[i / 4][i % 4] =
            number_or(node.matrix, i, pose[i / 4][i % 4] * (i < 12 ? number_or(node.scale, i / 4, 1) : 1));
    }
    return pose;
}

/// The parts of a glTF material that the renderer uses.
struct surface {
    vector4 colour = {1, 1, 1, 1};
    int image = 0;
    bool is_leafy = false;
};

struct builder {
    tinygltf::Model file;
    std::vector<loam_model_vertex> vertices;
    std::vector<uint32_t> indices;
    std::vector<square_image> images; ///< The first is white.
    std::map<int, surface> surfaces;
    int visits = 0;
};

// Makes alpha 0 or 255 by the material's cutoff, since the shaders always alpha-test at a half. Clear texels get the
// mean colour, so that filtering gives edges no fringe. Returns whether enough are clear for it to count as foliage.
bool cut_out(square_image &image, const tinygltf::Material &material)
{
    const double cutoff = material.alphaMode == "OPAQUE" ? 0
                          : material.alphaMode == "MASK" ? material.alphaCutoff
                                                         : 0.5;
    double sums[3] = {0, 0, 0}, solid = 0;
    for (uint8_t *texel : image.texels) {
        texel[3] = texel[3] >= 255 * cutoff ? 255 : 0;
        solid += texel[3] > 0;
        for (int i = 0; i < 3; i++) {
            sums[i] += texel[3] > 0 ? texel[i] : 0;
        }
    }
    for (uint8_t *texel : image.texels) {
        for (int i = 0; i < 3 && texel[3] == 0; i++) {
            texel[i] = uint8_t(sums[i] / std::max(solid, 1.0));
        }
    }
    return solid < 0.95 * int(IMAGE_TEXELS);
}

surface surface_of(builder &build, int index)
{
    if (index < 0 || build.surfaces.count(index) > 0) {
        return build.surfaces[index];
    }
    const tinygltf::Material &material = item_at(build.file.materials, index);
    surface made;
    for (size_t i = 0; i < 3; i++) {
        made.colour[i] = number_or(material.pbrMetallicRoughness.baseColorFactor, i, 1);
    }
    const int texture = material.pbrMetallicRoughness.baseColorTexture.index;
    if (texture >= 0) {
        const std::vector<uint8_t> &bytes =
            item_at(build.file.images, item_at(build.file.textures, texture).source).image;
        require(build.images.size() < 16, "it has more than 15 textured materials");
        made.image = int(build.images.size());
        build.images.emplace_back();
        loam_error error;
        if (!lm_image_decode(bytes.data(), bytes.size(), &build.images.back(), &error)) {
            throw std::runtime_error(std::string("one of its images cannot be used: ") + error.message);
        }
        made.is_leafy = cut_out(build.images.back(), material);
    }
    return build.surfaces[index] = made;
}

std::vector<vector4> attribute(const builder &build, const tinygltf::Primitive &part, const char *name, size_t count,
                               vector4 otherwise)
{
    const auto found = part.attributes.find(name);
    std::vector<vector4> values =
        found == part.attributes.end() ? std::vector<vector4>() : read_accessor(build.file, found->second);
    require(count == 0 || values.empty() || values.size() == count, "the attributes of a mesh differ in length");
    values.resize(count > 0 ? count : values.size(), otherwise);
    return values;
}

void add_primitive(builder &build, const tinygltf::Primitive &part, const matrix &pose)
{
    const surface look = surface_of(build, part.material);
    const std::vector<vector4> positions = attribute(build, part, "POSITION", 0, {});
    const size_t first = build.vertices.size(), count = positions.size();
    if (count == 0) {
        return;
    }
    const std::vector<vector4> normals = attribute(build, part, "NORMAL", count, {0, 1, 0, 0});
    const std::vector<vector4> places = attribute(build, part, "TEXCOORD_0", count, {});
    const std::vector<vector4> colours = attribute(build, part, "COLOR_0", count, {1, 1, 1, 1});
    require(first + count <= MOST_VERTICES && build.indices.size() <= 3 * MOST_VERTICES,
            "it has more than two million vertices");
    for (size_t i = 0; i < count; i++) {
        const vector4 at = transformed(pose, positions[i], 1), normal = transformed(pose, normals[i], 0);
        const float length =
            std::max(std::sqrt(normal[0] * normal[0] + normal[1] * normal[1] + normal[2] * normal[2]), 1e-20f);
        build.vertices.push_back(
            {{at[0], at[1], at[2]},
             {normal[0] / length, normal[1] / length, normal[2] / length},
             {places[i][0], places[i][1]},
             {colours[i][0] * look.colour[0], colours[i][1] * look.colour[1], colours[i][2] * look.colour[2]},
             1,
             look.is_leafy ? 0.08f : 0,
             float(look.is_leafy),
             float(look.image)});
    }
    const std::vector<vector4> order =
        part.indices >= 0 ? read_accessor(build.file, part.indices) : std::vector<vector4>();
    for (size_t i = 0; i < (order.empty() ? count : order.size()) / 3 * 3; i++) {
        const float index = order.empty() ? float(i) : order[i][0];
        require(index >= 0 && index < float(count), "a triangle names a vertex that it lacks");
        build.indices.push_back(uint32_t(first + size_t(index)));
    }
}

void add_node(builder &build, int index, const matrix &parent)
{
    require(++build.visits <= MOST_NODE_VISITS, "its nodes form a loop, or are too many");
    const tinygltf::Node &node = item_at(build.file.nodes, index);
    matrix pose = pose_of(node);
    for (vector4 &column : pose) {
        column = transformed(parent, column, column[3]);
    }
    if (node.mesh >= 0) {
        for (const tinygltf::Primitive &part : item_at(build.file.meshes, node.mesh).primitives) {
            if (part.mode == TINYGLTF_MODE_TRIANGLES) {
                add_primitive(build, part, pose);
            }
        }
    }
    for (const int child : node.children) {
        add_node(build, child, pose);
    }
}

// Estimates ambient occlusion, which the file does not give. Vertices low down and near the axis see the least sky.
void guess_openness(std::vector<loam_model_vertex> &vertices)
{
    float radius = 1e-6f, top = 1e-6f;
    for (const loam_model_vertex &vertex : vertices) {
        radius = std::max(radius, std::hypot(vertex.position[0], vertex.position[2]));
        top = std::max(top, vertex.position[1]);
    }
    for (loam_model_vertex &vertex : vertices) {
        const float out = std::hypot(vertex.position[0], vertex.position[2]) / radius;
        vertex.openness = std::min(0.35f + 0.45f * out + 0.5f * std::max(vertex.position[1], 0.0f) / top, 1.0f);
    }
}

bool read_model(const uint8_t *bytes, size_t size, model_callback *take, void *context, loam_error *error)
{
    builder build;
    build.file = parse(std::vector<uint8_t>(bytes, bytes + size));
    build.images.resize(1);
    memset(build.images[0].texels, 255, sizeof build.images[0].texels);
    for (const int node : item_at(build.file.scenes, std::max(build.file.defaultScene, 0)).nodes) {
        add_node(build, node, pose_of(tinygltf::Node()));
    }
    require(!build.indices.empty(), "its scene has no triangles");
    guess_openness(build.vertices);
    std::vector<loam_model_image> images;
    for (size_t i = 0; build.images.size() > 1 && i < build.images.size(); i++) {
        images.push_back({build.images[i].texels[0], IMAGE_SIDE, IMAGE_SIDE});
    }
    const loam_model model = {build.vertices.data(),          build.indices.data(),          images.data(),
                              int32_t(build.vertices.size()), int32_t(build.indices.size()), int32_t(images.size())};
    return take(context, &model, error);
}

bool fail(loam_error *error, loam_code code, const char *message)
{
    if (error) {
        error->code = code;
        snprintf(error->message, sizeof error->message, "%s", message);
    }
    return false;
}

} // namespace

bool lm_gltf_read(const uint8_t *bytes, size_t size, model_callback *take, void *context, loam_error *error)
{
    try {
        return read_model(bytes, size, take, context, error);
    } catch (const std::bad_alloc &) {
        return fail(error, LOAM_ERROR_MEMORY, "out of memory");
    } catch (const std::exception &caught) {
        return fail(error, LOAM_ERROR_DAMAGED, caught.what());
    }
}
