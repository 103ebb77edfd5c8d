// Exports scattered vegetation and rocks as CSV: a line for each instance, with its transform in the world.
#include "formats/format.h"
#include "formats/io/sink.h"

#include <loam/art.h>
#include <loam/scatter.h>

#include "base/error.h"
#include "base/maths/rect.h"
#include "base/memory.h"
#include "base/text/text.h"

#include <inttypes.h>

/// Metres along the side of the squares that are listed at a time.
#define SQUARE 128.0

typedef struct quaternion {
    double x, y, z, w;
} quaternion;

// An instance's rotation as the renderer applies it: about y by its turn, then about x and z to tilt y onto its `up`.
static quaternion rotation_of(const loam_instance *instance)
{
    const double roll = atan2(-instance->up.x, instance->up.y) / 2, pitch = asin(CLAMP(instance->up.z, -1, 1)) / 2;
    const quaternion lean = {cos(roll) * sin(pitch), sin(roll) * sin(pitch), sin(roll) * cos(pitch),
                             cos(roll) * cos(pitch)};
    const double sine = lm_sin_degrees(instance->turn / 2.0), cosine = lm_cos_degrees(instance->turn / 2.0);
    return (quaternion){lean.x * cosine - lean.z * sine, lean.y * cosine + lean.w * sine,
                        lean.z * cosine + lean.x * sine, lean.w * cosine - lean.y * sine};
}

static bool write_instance(file_sink *sink, const char *model, const loam_instance *instance, loam_error *error)
{
    const quaternion turned = rotation_of(instance);
    const loam_vec3 at = instance->position;
    const double numbers[] = {at.x, at.y, at.z, turned.x, turned.y, turned.z, turned.w, instance->scale};
    char line[1024];
    int length = snprintf(line, sizeof line, "%016" PRIx64 ",%s", instance->id, model);
    for (int32_t i = 0; i < COUNT_OF(numbers); i++) {
        const double rounded = round(numbers[i] * 1e6) / 1e6 + 0.0;
        length += snprintf(line + length, sizeof line - (size_t)length, ",%s", lm_format_number(rounded).text);
    }
    line[length++] = '\n';
    return lm_sink_append(sink, line, (size_t)length, error);
}

// Writes the columns `rule` and `model`, with CSV's quoting where the model's name needs it.
static void name_rule(const export_job *job, int32_t rule, char names[3 * LOAM_ASSET_NAME_SIZE])
{
    const loam_fields *rules = loam_fields_find(loam_properties_fields(), "scatter")->members;
    const char *model = loam_scatter_model(&job->properties.scatter, rule), *quote = strpbrk(model, ",;\"") ? "\"" : "";
    names += snprintf(names, LOAM_NAME_SIZE, "%s,%s", rules->fields[rules->count - LOAM_MAX_SCATTER_RULES + rule].name,
                      quote);
    // A spreadsheet would run such a name as a formula.
    if (model[0] && strchr("=+-@", model[0])) {
        *names++ = '\'';
    }
    for (; *model; model++) {
        *names++ = *model;
        if (*model == '"') {
            *names++ = '"';
        }
    }
    memcpy(names, quote, strlen(quote) + 1);
}

static bool write_rule(export_job *job, file_sink *sink, int32_t rule, loam_rect area, loam_error *error)
{
    const int64_t room = loam_scatter_bound(job->world, job->terrain, rule, (loam_vec2){SQUARE, SQUARE});
    const int64_t columns = (int64_t)ceil((area.max.x - area.min.x) / SQUARE);
    const int64_t squares = room > 0 ? columns * (int64_t)ceil((area.max.z - area.min.z) / SQUARE) : 0;
    char names[3 * LOAM_ASSET_NAME_SIZE];
    name_rule(job, rule, names);
    loam_instance *listed = lm_allocate(&job->host->allocator, (size_t)room, sizeof *listed, error);
    bool done = listed != NULL;
    for (int64_t i = 0; done && i < squares; i++) {
        const int64_t row = i / columns;
        const double x = (double)(i % columns), z = (double)row;
        const loam_rect square = {{area.min.x + x * SQUARE, area.min.z + z * SQUARE},
                                  {area.min.x + (x + 1) * SQUARE, area.min.z + (z + 1) * SQUARE}};
        const int64_t count =
            loam_scatter_list(job->world, job->terrain, rule, rect_overlap(square, area), listed, room, error);
        done = count >= 0 && lm_progress(&job->host->progress, "exporting",
                                         (rule + (double)i / (double)squares) / LOAM_MAX_SCATTER_RULES, error);
        for (int64_t j = 0; done && j < MIN(count, room); j++, job->report.instances++) {
            done = write_instance(sink, names, &listed[j], error);
        }
    }
    lm_release(&job->host->allocator, listed);
    return done;
}

// The area to list, in the terrain's own coordinates: the caller's exact rectangle, not rounded to samples.
static loam_rect scatter_area(const export_job *job)
{
    const loam_terrain_info *info = &job->info;
    const loam_rect given = job->desc.rect,
                    whole = {info->corner, {info->corner.x + info->size.x, info->corner.z + info->size.z}};
    if (isnan(given.min.x)) {
        return whole;
    }
    const loam_vec3 shift = job->desc.local ? (loam_vec3){0} : info->transform.position;
    const loam_rect area =
        rect_joined(rect_joined(EMPTY_RECT, (loam_vec2){given.min.x - shift.x, given.min.z - shift.z}),
                    (loam_vec2){given.max.x - shift.x, given.max.z - shift.z});
    return info->domain == LOAM_DOMAIN_BOUNDED ? rect_overlap(area, whole) : area;
}

static bool export_scatter(export_job *job, loam_error *error)
{
    if (!lm_refuse_image_settings(&job->desc, error) || !lm_refuse_mesh_settings(&job->desc, error)) {
        return false;
    }
    const loam_rect area = scatter_area(job);
    static const char header[] = "id,rule,model,x,y,z,qx,qy,qz,qw,scale\n";
    file_sink sink;
    bool done = lm_sink_open(&sink, job->path, error) && lm_sink_append(&sink, header, sizeof header - 1, error);
    for (int32_t rule = 0; done && rule < LOAM_MAX_SCATTER_RULES; rule++) {
        done = write_rule(job, &sink, rule, area, error);
    }
    done = done && lm_sink_finish(&sink, error) && lm_sink_publish(&sink, error);
    lm_sink_discard(&sink);
    if (done && job->report.instances == 0) {
        lm_log(&job->host->log, LOAM_LOG_WARNING,
               "nothing is scattered there; land that was not generated needs scatter.mode=on");
    }
    return done;
}

const file_format lm_scatter_csv_format = {
    .name = "CSV",
    .extensions = {".csv"},
    .export_terrain = IS_BUILT(PART_CSV) ? export_scatter : lm_export_is_left_out,
};
