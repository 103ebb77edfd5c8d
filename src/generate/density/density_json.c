// Converts solids to and from JSON, and hashes them. Each part is an object with only the settings that its type reads.
#include "base/error.h"
#include "base/fields/fields.h"
#include "base/fields/fields_json.h"
#include "base/hash.h"
#include "base/text/json.h"
#include "generate/density/density.h"

#include <stdio.h>

static const char *const settings[][7] = {
    [LOAM_DENSITY_SPHERE] = {"centre", "radius"},
    [LOAM_DENSITY_BOX] = {"centre", "size", "turn"},
    [LOAM_DENSITY_PLANE] = {"centre", "normal"},
    [LOAM_DENSITY_GROUND] = {"base", "amplitude", "seed", "octaves", "wavelength", "ridged"},
    [LOAM_DENSITY_CAVES] = {"radius", "seed", "octaves", "wavelength"},
    [LOAM_DENSITY_FUNCTION] = {"slope", "bottom", "top"},
    [LOAM_DENSITY_ROUGHEN] = {"amplitude", "seed", "octaves", "wavelength", "ridged"},
    [LOAM_DENSITY_UNION] = {"smoothness"},
    [LOAM_DENSITY_INTERSECT] = {"smoothness"},
    [LOAM_DENSITY_SUBTRACT] = {"smoothness"},
};

static const char *name_of(loam_density_type type)
{
    return loam_density_fields()->fields[0].choices[type];
}

static bool reads(loam_density_type type, const char *key)
{
    const char *const *name = settings[type];
    while (*name && strcmp(*name, key) != 0) {
        name++;
    }
    return *name || strcmp(key, "type") == 0;
}

// An optional setting that is left at "auto" is neither saved nor hashed.
static bool is_unstated(const loam_density *given, const loam_field *field)
{
    return field->optional && isnan(lm_field_number(field, (const char *)given + field->offset, 0));
}

static cJSON *part_to_json(const density_part *part)
{
    cJSON *object = lm_fields_to_object(loam_density_fields(), &part->given);
    for (cJSON *member = object ? object->child : NULL, *next; member; member = next) {
        next = member->next;
        if (!reads(part->given.type, member->string) ||
            is_unstated(&part->given, loam_fields_find(loam_density_fields(), member->string))) {
            cJSON_Delete(cJSON_DetachItemViaPointer(object, member));
        }
    }
    if ((part->given.function.name && !lm_json_add(object, "function", cJSON_CreateString(part->function_name))) ||
        (part->first && !lm_json_add(object, "first", part_to_json(part->first))) ||
        (part->second && !lm_json_add(object, "second", part_to_json(part->second)))) {
        cJSON_Delete(object);
        return NULL;
    }
    return object;
}

cJSON *lm_solid_to_json(const solid *shape)
{
    return part_to_json(shape->parts);
}

uint64_t lm_solid_hash(const solid *shape)
{
    uint64_t hash = lm_hash(&shape->surface, sizeof shape->surface, 0);
    for (const density_part *part = shape->parts; part < shape->parts + shape->count; part++) {
        hash = lm_hash(part->function_name, sizeof part->function_name, hash_mix(hash, part->given.type));
        for (const char *const *name = settings[part->given.type]; *name; name++) {
            const loam_field *field = loam_fields_find(loam_density_fields(), *name);
            if (!is_unstated(&part->given, field)) {
                hash = hash_mix(hash, lm_fields_hash(&(loam_fields){field, 1, sizeof part->given, true}, &part->given));
            }
        }
    }
    return hash;
}

typedef struct json_reader {
    loam_density *parts;
    int32_t count;
    const loam_function *functions;
    int32_t function_count;
    char path[96]; ///< Of the current part, such as "first.second". A failure leaves it set.
} json_reader;

static bool find_function(const json_reader *work, const char *name, loam_density *part, loam_error *error)
{
    for (int32_t i = 0; name && work->functions && i < work->function_count; i++) {
        const loam_function *given = &work->functions[i];
        if (given->name && strcmp(given->name, name) == 0 &&
            (part->type == LOAM_DENSITY_GROUND ? !!given->height : !!given->density)) {
            part->function = *given;
            return true;
        }
    }
    return FAIL(error, LOAM_ERROR_MISSING,
                "a voxel terrain is made by a program's own function, '%s'; supply it in loam_world_desc.functions",
                name ? name : "");
}

static const loam_density *read_part(json_reader *work, const cJSON *object, loam_error *error);

static bool read_member(json_reader *work, const cJSON *member, loam_density *part, loam_error *error)
{
    const char *key = member->string;
    const int32_t operand = strcmp(key, "first") == 0 ? 1 : strcmp(key, "second") == 0 ? 2 : 0;
    if (operand > 0 && operand <= operand_count(part->type)) {
        const size_t length = strlen(work->path);
        snprintf(work->path + length, sizeof work->path - length, "%s%s", length ? "." : "", key);
        const loam_density *inner = read_part(work, member, error);
        if (inner) {
            work->path[length] = '\0';
        }
        *(operand == 1 ? &part->first : &part->second) = inner;
        return inner != NULL;
    }
    if (strcmp(key, "function") == 0 && (part->type == LOAM_DENSITY_GROUND || part->type == LOAM_DENSITY_FUNCTION)) {
        return find_function(work, cJSON_GetStringValue(member), part, error);
    }
    return (operand == 0 && !lm_fields_from_member(loam_density_fields(), part, member, error))
               ? false
               : reads(part->type, key) ||
                     FAIL(error, LOAM_ERROR_ARGUMENT, "a density of type %s has no %s", name_of(part->type), key);
}

// lm_solid_create would find these faults too, but could not say where.
static bool check_part(const loam_density *part, loam_error *error)
{
    const int32_t operands = operand_count(part->type);
    if ((operands > 0 && !part->first) || (operands > 1 && !part->second)) {
        return FAIL(error, LOAM_ERROR_ARGUMENT, "a density of type %s needs a \"%s\"", name_of(part->type),
                    part->first ? "second" : "first");
    }
    return lm_density_check_normal(part, error);
}

static const loam_density *read_part(json_reader *work, const cJSON *object, loam_error *error)
{
    const cJSON *type = cJSON_IsObject(object) ? cJSON_GetObjectItemCaseSensitive(object, "type") : NULL;
    if (!type || work->count == LOAM_MAX_DENSITY_PARTS) {
        lm_error_set(error, LOAM_ERROR_ARGUMENT,
                     type ? "a density may have %d parts" : "each part of a density must be an object with a \"type\"",
                     LOAM_MAX_DENSITY_PARTS);
        return NULL;
    }
    loam_density *part = &work->parts[work->count++];
    lm_fields_reset_original(loam_density_fields(), part);
    bool done = lm_fields_from_member(loam_density_fields(), part, type, error);
    for (const cJSON *member = object->child; done && member; member = member->next) {
        done = lm_json_check_single(object, member, error) &&
               (strcmp(member->string, "type") == 0 || read_member(work, member, part, error));
    }
    return done && check_part(part, error) ? part : NULL;
}

solid *lm_solid_from_json(const loam_allocator *allocator, const cJSON *root, const voxel_lattice *lattice,
                          const loam_function *functions, int32_t function_count, loam_error *error)
{
    json_reader work = {lm_allocate(allocator, LOAM_MAX_DENSITY_PARTS, sizeof(loam_density), error), 0, functions,
                        function_count, ""};
    const loam_density *described = work.parts ? read_part(&work, root, error) : NULL;
    if (!described && work.path[0]) {
        lm_error_prefix(error, "in the part %s%s", work.path, strlen(work.path) + 1 == sizeof work.path ? "..." : "");
    }
    solid *shape = described ? lm_solid_create(allocator, described, lattice, error) : NULL;
    lm_release(allocator, work.parts);
    return shape;
}
