#include "world/properties/assets.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/memory.h"
#include "base/text/text.h"
#include "store/folder_write.h"

#include <assert.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    HASH_DIGITS = 16,
    LONGEST_LABEL = LOAM_ASSET_NAME_SIZE - HASH_DIGITS - 2,
    LARGEST_ASSET = 256 << 20
};

/// An asset in memory. It never changes once it is in the world's list.
struct held_asset {
    held_asset *next;
    uint64_t hash;
    size_t size;
    uint8_t bytes[];
};

bool loam_is_asset_name(const char *text)
{
    const char *mark = text ? strrchr(text, '#') : NULL;
    return mark && strlen(mark + 1) == HASH_DIGITS && strspn(mark + 1, "0123456789abcdef") == HASH_DIGITS;
}

uint64_t lm_asset_hash(const char *name)
{
    assert(loam_is_asset_name(name));
    return strtoull(strrchr(name, '#') + 1, NULL, 16);
}

static const held_asset *find_held(const loam_world *world, uint64_t hash)
{
    const held_asset *held = world->assets;
    while (held && held->hash != hash) {
        held = held->next;
    }
    return held;
}

static held_asset *allocate_asset(const loam_world *world, uint64_t size, loam_error *error)
{
    if (size > LARGEST_ASSET) {
        lm_error_set(error, LOAM_ERROR_UNSUPPORTED, "it is larger than 256 MiB");
        return NULL;
    }
    held_asset *made = lm_allocate(&world->desc.allocator, 1, sizeof *made + (size_t)size, error);
    if (made) {
        made->size = (size_t)size;
    }
    return made;
}

// Adds an asset to the world's lock-free list, or frees it if the list has it already. Returns its hash.
static uint64_t add_to_world(loam_world *world, held_asset *made)
{
    const uint64_t hash = made->hash = lm_hash(made->bytes, made->size, 0);
    if (find_held(world, hash)) {
        lm_release(&world->desc.allocator, made);
        return hash;
    }
    made->next = world->assets;
    while (!atomic_compare_exchange_weak(&world->assets, &made->next, made)) {
    }
    return hash;
}

// The label is the end of the path's last part, cut between two UTF-8 characters.
static void write_name(const char *path, uint64_t hash, char name[LOAM_ASSET_NAME_SIZE])
{
    const char *slash = strrchr(path, '/'), *label = slash ? slash + 1 : path;
    label += strlen(label) - MIN(strlen(label), LONGEST_LABEL);
    while ((*label & 0xc0) == 0x80) {
        label++;
    }
    char whole[LOAM_ASSET_NAME_SIZE] = {0};
    snprintf(whole, sizeof whole, "%.*s#%016" PRIx64, LONGEST_LABEL, label, hash);
    lm_make_printable(whole, "");
    memcpy(name, whole, sizeof whole);
}

static bool starts_with(const held_asset *file, const char *mark)
{
    return file->size >= strlen(mark) && memcmp(file->bytes, mark, strlen(mark)) == 0;
}

static bool contains(const held_asset *file, const char *mark)
{
    const size_t length = strlen(mark);
    for (size_t at = 0; at + length <= file->size; at++) {
        if (memcmp(file->bytes + at, mark, length) == 0) {
            return true;
        }
    }
    return false;
}

static bool is_image(const held_asset *file)
{
    return starts_with(file, "\x89PNG") || starts_with(file, "\xff\xd8");
}

static bool is_model(const held_asset *file)
{
    return starts_with(file, "glTF") || contains(file, "\"asset\"");
}

bool lm_asset_add_bytes(loam_world *world, const void *bytes, size_t size, loam_error *error)
{
    held_asset *made = allocate_asset(world, size, error);
    if (made) {
        memcpy(made->bytes, bytes, size);
        add_to_world(world, made);
    }
    return made != NULL;
}

bool loam_asset_add(loam_world *world, const char *label, const void *bytes, size_t size,
                    char name[LOAM_ASSET_NAME_SIZE], loam_error *error)
{
    if (!world || !label || !bytes || !name) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "the world, the label, the bytes and the name must not be NULL");
    }
    held_asset *made = allocate_asset(world, size, error);
    if (!made) {
        return false;
    }
    memcpy(made->bytes, bytes, size);
    if (!is_image(made) && !is_model(made)) {
        lm_release(&world->desc.allocator, made);
        return FAIL(error, LOAM_ERROR_UNSUPPORTED, "'%s' is not a PNG, a JPEG or a glTF file", label);
    }
    write_name(label, add_to_world(world, made), name);
    return true;
}

// The offset within loam_properties of each text that may name an asset: the images first, and then the models.
static size_t asset_field_offset(int32_t index)
{
    assert(index >= 0 && index < MOST_TERRAIN_ASSETS);
    const size_t materials = offsetof(loam_properties, materials), rules = offsetof(loam_properties, scatter.rules);
    if (index >= 2 * LOAM_MAX_LAYERS) {
        return rules + (size_t)(index - 2 * LOAM_MAX_LAYERS) * sizeof(loam_scatter_rule) +
               offsetof(loam_scatter_rule, model);
    }
    return materials + (size_t)(index / 2) * sizeof(loam_material) +
           (index % 2 ? offsetof(loam_material, normal_map) : offsetof(loam_material, texture));
}

// `ending` is in lower case, and the text may be in either.
static bool has_ending(const char *text, const char *ending)
{
    const size_t length = strlen(text), count = strlen(ending);
    for (size_t i = 0; i < count && count <= length; i++) {
        const char c = text[length - count + i];
        if ((c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c) != ending[i]) {
            return false;
        }
    }
    return count <= length;
}

// A model's text may also name a built-in model or one of the host's, so only glTF file names count as paths.
static bool is_path(const char *text, int32_t index)
{
    const bool is_gltf = has_ending(text, ".glb") || has_ending(text, ".gltf");
    return text[0] && !loam_is_asset_name(text) && (index < 2 * LOAM_MAX_LAYERS || is_gltf);
}

static bool adopt_file(loam_world *world, char *path, bool wants_image, loam_error *error)
{
    const loam_file_hooks *files = &world->desc.files;
    uint64_t size = 0;
    loam_error caught;
    held_asset *made =
        files->measure(files->context, path, &size, &caught) ? allocate_asset(world, size, &caught) : NULL;
    if (!made || !files->read(files->context, path, 0, made->bytes, made->size, &caught) ||
        !(wants_image ? is_image(made) || FAIL(&caught, LOAM_ERROR_UNSUPPORTED, "it is neither a PNG nor a JPEG")
                      : is_model(made) || FAIL(&caught, LOAM_ERROR_UNSUPPORTED, "it is no glTF file"))) {
        lm_release(&world->desc.allocator, made);
        lm_error_prefix(&caught, "the %s '%s' cannot be used", wants_image ? "image" : "model", path);
        return pass_error(error, &caught);
    }
    write_name(path, add_to_world(world, made), path);
    return true;
}

bool lm_assets_adopt(loam_world *world, loam_properties *properties, loam_error *error)
{
    for (int32_t i = 0; i < MOST_TERRAIN_ASSETS; i++) {
        char *text = (char *)properties + asset_field_offset(i);
        if (is_path(text, i) && !adopt_file(world, text, i < 2 * LOAM_MAX_LAYERS, error)) {
            return false;
        }
    }
    return true;
}

bool lm_assets_refuse_paths(const loam_properties *properties, loam_error *error)
{
    for (int32_t i = 0; i < MOST_TERRAIN_ASSETS; i++) {
        const char *text = (const char *)properties + asset_field_offset(i);
        if (is_path(text, i)) {
            return FAIL(error, LOAM_ERROR_DAMAGED, "a terrain names the file '%s', which is not one of the world's own",
                        text);
        }
    }
    return true;
}

int32_t lm_assets_used(const loam_properties *properties, const char *names[MOST_TERRAIN_ASSETS])
{
    int32_t count = 0;
    for (int32_t i = 0; i < MOST_TERRAIN_ASSETS; i++) {
        names[count] = (const char *)properties + asset_field_offset(i);
        count += loam_is_asset_name(names[count]);
    }
    return count;
}

// Git may convert the line ends of any file that has no zero byte. So a text asset is stored with a zero byte in front.
static bool is_text(const uint8_t *bytes, size_t size)
{
    return size > 0 && !memchr(bytes, 0, size);
}

// Format 1 stored text without that zero byte, so Git may have converted its line ends either way. This tries LF, and
// if the hash does not match, CRLF. `text` must have room for twice its size. Returns the new size.
static size_t restore_line_ends(uint8_t *text, size_t size, uint64_t hash)
{
    size_t length = 0, lines = 0;
    for (size_t i = 0; i < size; i++) {
        lines += text[i] == '\n';
        text[length] = text[i];
        length += !(text[i] == '\r' && i + 1 < size && text[i + 1] == '\n');
    }
    if (lm_hash(text, length, 0) == hash) {
        return length;
    }
    for (size_t from = length, to = length + lines; from > 0;) {
        text[--to] = text[--from];
        if (text[to] == '\n') {
            text[--to] = '\r';
        }
    }
    return length + lines;
}

// Reads and verifies an asset's file.
static held_asset *read_stored(const loam_world *world, const folder *place, uint64_t hash, loam_error *error)
{
    const folder_path path = lm_blob_path(place, (blob_name){hash, BLOB_ASSET});
    uint64_t size = 0;
    uint8_t first = 0;
    if (!lm_folder_measure(place, path.text, &size, error) || !lm_folder_read(place, path.text, 0, &first, 1, error)) {
        return NULL;
    }
    const uint64_t start = first == 0;
    held_asset *made = size - start <= LARGEST_ASSET ? allocate_asset(world, size - start, error) : NULL;
    if (size - start <= LARGEST_ASSET &&
        (!made || !lm_folder_read(place, path.text, start, made->bytes, made->size, error))) {
        lm_release(&world->desc.allocator, made);
        return NULL;
    }
    if (made && lm_hash(made->bytes, made->size, 0) != hash && is_text(made->bytes, made->size)) {
        held_asset *roomy = lm_allocate(&world->desc.allocator, 1, sizeof *roomy + 2 * made->size, error);
        if (roomy) {
            roomy->size = restore_line_ends(memcpy(roomy->bytes, made->bytes, made->size), made->size, hash);
        }
        lm_release(&world->desc.allocator, made);
        if (!roomy) {
            return NULL;
        }
        made = roomy;
    }
    if (!made || lm_hash(made->bytes, made->size, 0) != hash) {
        lm_release(&world->desc.allocator, made);
        lm_error_set(error, LOAM_ERROR_DAMAGED, "%s is damaged: it fails its checksum", path.text);
        return NULL;
    }
    return made;
}

// A copy of an asset from the world's folder.
static held_asset *read_whole(const loam_world *world, const char *name, loam_error *error)
{
    const reader scope = reader_begin(world);
    const folder *home = lm_world_folder(world);
    loam_error caught = {LOAM_ERROR_MISSING, "it belongs to another world"};
    held_asset *copy = home ? read_stored(world, home, lm_asset_hash(name), &caught) : NULL;
    reader_end(&scope);
    if (!copy) {
        lm_error_prefix(&caught, "the asset '%s' cannot be read", name);
        pass_error(error, &caught);
    }
    return copy;
}

// The size of a stored asset, if its first byte shows that its line ends cannot have been converted. Otherwise -1.
static int64_t quick_size(const loam_world *world, uint64_t hash)
{
    const reader scope = reader_begin(world);
    const folder *home = lm_world_folder(world);
    const folder_path path = home ? lm_blob_path(home, (blob_name){hash, BLOB_ASSET}) : (folder_path){0};
    uint64_t size = 0;
    uint8_t first = 0;
    const bool is_known = home && lm_folder_measure(home, path.text, &size, NULL) && size <= LARGEST_ASSET &&
                          lm_folder_read(home, path.text, 0, &first, 1, NULL) &&
                          (first == 0 || first == 0x89 || first == 0xff || first == 'g');
    reader_end(&scope);
    return is_known ? (int64_t)size - (first == 0) : -1;
}

int64_t loam_asset_read(const loam_world *world, const char *name, void *bytes, size_t capacity, loam_error *error)
{
    if (!world || !loam_is_asset_name(name)) {
        lm_error_set(error, LOAM_ERROR_ARGUMENT,
                     "reading an asset needs a world, and a name that ends in '#' and a hash");
        return -1;
    }
    const held_asset *held = find_held(world, lm_asset_hash(name));
    const int64_t known = held || bytes ? -1 : quick_size(world, lm_asset_hash(name));
    if (known >= 0) {
        return known;
    }
    held_asset *copy = held ? NULL : read_whole(world, name, error);
    held = held ? held : copy;
    const int64_t size = held ? (int64_t)held->size : -1;
    if (held && bytes && held->size <= capacity) {
        memcpy(bytes, held->bytes, held->size);
    }
    lm_release(&world->desc.allocator, copy);
    return size;
}

bool lm_asset_hold(loam_world *world, const char *name, loam_error *error)
{
    held_asset *copy = find_held(world, lm_asset_hash(name)) ? NULL : read_whole(world, name, error);
    if (copy) {
        add_to_world(world, copy);
    }
    return find_held(world, lm_asset_hash(name)) != NULL;
}

static bool write_stored(const folder *target, uint64_t hash, const held_asset *file, loam_error *error)
{
    const loam_allocator *allocator = &target->host->allocator;
    const blob_name name = {hash, BLOB_ASSET};
    if (!is_text(file->bytes, file->size) || is_image(file)) {
        return lm_folder_write_blob(target, name, file->bytes, file->size, hash, error);
    }
    uint8_t *marked = lm_allocate_zeroed(allocator, file->size + 1, 1, error);
    const bool done = marked && memcpy(marked + 1, file->bytes, file->size) &&
                      lm_folder_write_blob(target, name, marked, file->size + 1, hash, error);
    lm_release(allocator, marked);
    return done;
}

bool lm_asset_save(const loam_world *world, const char *name, const folder *target, bool is_home, loam_error *error)
{
    const uint64_t hash = lm_asset_hash(name);
    const held_asset *held = find_held(world, hash);
    if (held || is_home) {
        return !held || write_stored(target, hash, held, error);
    }
    held_asset *copy = read_whole(world, name, error);
    const bool done = copy && write_stored(target, hash, copy, error);
    lm_release(&world->desc.allocator, copy);
    return done;
}

bool lm_asset_check(const loam_world *world, const char *name, loam_error *error)
{
    held_asset *copy = read_whole(world, name, error);
    lm_release(&world->desc.allocator, copy);
    return copy != NULL;
}

void lm_assets_destroy(loam_world *world)
{
    for (held_asset *held = world->assets, *next = NULL; held; held = next) {
        next = held->next;
        lm_release(&world->desc.allocator, held);
    }
}
