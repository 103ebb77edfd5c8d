// `loam apply`: edits a world with one tool, or with a script of edits. The tool registry supplies the flags and help.
#include "commands.h"
#include "text_file.h"

#include <loam/formats.h>

#include <errno.h>
#include <stdlib.h>
#include <string.h>

typedef struct target_flags {
    loam_rect rect;
    double rect_turn;
    bool pad;
    loam_box box;
    char brush[256];
    double feather;
    bool local;
    char script[CLI_PATH_SIZE];
} target_flags;

typedef struct output_flags {
    char delta[CLI_PATH_SIZE];
} output_flags;

typedef struct stamp_flags {
    char file[CLI_PATH_SIZE];
} stamp_flags;

static const loam_field target_fields[] = {
    {CLI_NUMBER(target_flags, rect, -1e12, 1e12), CLI_UNSET, .unit = "m", .help = "Full effect everywhere inside"},
    {CLI_NUMBER(target_flags, rect_turn, -360, 360), .unit = "degrees", .help = "Turns the rectangle about its middle"},
    {CLI_BOOL(target_flags, pad), .help = "Level the whole of each cell that the rectangle touches"},
    {CLI_NUMBER(target_flags, box, -1e12, 1e12), CLI_UNSET, .unit = "m", .help = "Likewise, for voxels and excavate"},
    {CLI_TEXT(target_flags, brush), .help = "Full effect at the centre, and none beyond the radius"},
    {CLI_NUMBER(target_flags, feather, 0, 1e9), CLI_UNSET, .unit = "m",
     .help = "How far the effect fades: outside a rectangle, by default not at all, or inside a brush's rim"},
    {CLI_BOOL(target_flags, local), .help = "Places and heights are the terrain's own, not the world's"},
    {CLI_TEXT(target_flags, script),
     .help = "A JSON list of edits to apply, all or none, in place of TOOL; - reads it from standard input"},
};
static const loam_fields target_table = CLI_TABLE(target_flags, target_fields);

static const loam_field output_fields[] = {
    {CLI_TEXT(output_flags, delta),
     .help = "A new file to write the change to, for 'loam merge'; the world stays as it is"},
};
static const loam_fields output_table = CLI_TABLE(output_flags, output_fields);

static const loam_field stamp_fields[] = {
    {CLI_TEXT(stamp_flags, file), .help = "A heightmap to take the grid from; an image's runs from 0 to 1"},
};
static const loam_fields stamp_table = CLI_TABLE(stamp_flags, stamp_fields);

typedef struct apply_job {
    cli_arguments arguments;
    target_flags flags;
    output_flags output;
    stamp_flags stamp;
    const loam_tool *tool; ///< NULL with a script.
    void *desc;
    loam_target target;
    float *stamp_heights;
} apply_job;

static bool takes_a_value(const char *flag, const char *next)
{
    const char *key = flag + strspn(flag, "-");
    const loam_field *field = loam_fields_find(&target_table, key);
    field = field ? field : loam_fields_find(cli_common_fields(), key);
    for (int32_t i = 0; !field && loam_tool_at(i); i++) {
        field = loam_fields_find(loam_tool_at(i)->fields, key);
    }
    if (field && field->type == LOAM_FIELD_BOOL) {
        return strcmp(next, "true") == 0 || strcmp(next, "false") == 0;
    }
    return key[0] != '\0' && !strchr(key, '=') && strncmp(key, "no-", 3) != 0 && strncmp(next, "--", 2) != 0;
}

// The tool decides which flags there are, so it must be found before they are parsed. It is the second operand, but
// may be the first in `loam apply TOOL --help`.
static const char *find_tool_name(int count, char **words)
{
    const char *operands[2] = {NULL, NULL};
    bool wants_help = false;
    for (int i = 0, found = 0; i < count; i++) {
        if (strcmp(words[i], "--help") == 0 || strcmp(words[i], "-h") == 0) {
            wants_help = true;
        } else if (words[i][0] == '-') {
            i += i + 1 < count && takes_a_value(words[i], words[i + 1]);
        } else if (found < 2) {
            operands[found++] = words[i];
        }
    }
    return wants_help && !operands[1] && operands[0] && loam_tool_find(operands[0], NULL) ? operands[0] : operands[1];
}

static bool parse_brush(const char *text, loam_target *target)
{
    for (int32_t count = 3; count <= 4; count++) {
        double numbers[4];
        const loam_field field = {
            .name = "brush", .type = LOAM_FIELD_NUMBER, .count = count, .min = -1e12, .max = 1e12};
        if (loam_fields_set(&(loam_fields){&field, 1, sizeof numbers, false}, numbers, "brush", text, NULL)) {
            *target = loam_ball((loam_vec3){numbers[0], count == 4 ? numbers[1] : (double)NAN, numbers[count - 2]},
                                numbers[count - 1]);
            return true;
        }
    }
    return false;
}

static int choose_target(apply_job *job)
{
    const target_flags *flags = &job->flags;
    const bool box = cli_given(&job->arguments, "box");
    const bool rect = box || cli_given(&job->arguments, "rect");
    const bool brush = cli_given(&job->arguments, "brush");
    if (cli_given(&job->arguments, "script") == (job->tool != NULL)) {
        return cli_wrong_usage("apply needs either a TOOL, which 'loam tools' lists, or --script");
    }
    if (!job->tool && (rect || brush)) {
        return cli_wrong_usage("a script's edits each have their own rect or brush");
    }
    if ((rect && brush) || (box && cli_given(&job->arguments, "rect"))) {
        return cli_wrong_usage("give --rect or --brush, not both; --box stands in place of either");
    }
    if (!rect && !brush && !isnan(flags->feather)) {
        return cli_wrong_usage("--feather goes with --rect or --brush");
    }
    if ((flags->rect_turn != 0 || flags->pad) && !cli_given(&job->arguments, "rect")) {
        return cli_wrong_usage("%s goes with --rect", flags->pad ? "--pad" : "--rect-turn");
    }
    const loam_rect area = flags->rect;
    job->target = box    ? loam_cuboid(flags->box.min, flags->box.max)
                  : rect ? loam_rectangle(area.min.x, area.min.z, area.max.x, area.max.z)
                         : loam_whole();
    if (brush && !parse_brush(flags->brush, &job->target)) {
        return cli_wrong_usage("--brush must be the numbers X,Z,RADIUS or X,Y,Z,RADIUS, not '%s'", flags->brush);
    }
    job->target.feather = flags->feather;
    job->target.rect_turn = flags->rect_turn;
    job->target.is_pad = flags->pad;
    return CLI_SUCCESS;
}

// Reads the stamp tool's grid from a heightmap, by importing it into a scratch world.
static bool load_stamp(apply_job *job, loam_error *error)
{
    loam_stamp_tool *stamp = job->desc;
    loam_import_desc desc = loam_import_defaults();
    desc.range[0] = 0;
    desc.range[1] = 1;
    desc.samples = stamp->samples;
    desc.nodata = LOAM_NODATA_FILL;
    desc.tiles = LOAM_TILING_NONE;
    loam_terrain_info info = loam_terrain_info_defaults();
    loam_world *scratch = loam_world_create(NULL, error);
    const loam_terrain grid = scratch ? loam_import(scratch, job->stamp.file, &desc, error) : (loam_terrain){0};
    bool done = grid.id != 0 && loam_terrain_get_info(scratch, grid, &info, error);
    if (done) {
        const size_t count = (size_t)info.samples.x * (size_t)info.samples.z;
        job->stamp_heights = cli_allocate(count, sizeof(float));
        stamp->samples = info.samples;
        stamp->heights = (loam_floats){job->stamp_heights, count < INT32_MAX ? (int32_t)count : INT32_MAX};
        done = loam_read_heights(scratch, grid, (loam_window){0, 0, info.samples.x, info.samples.z}, job->stamp_heights,
                                 error);
    }
    loam_world_destroy(scratch);
    return done;
}

static int add_tool(apply_job *job, const loam_world *world, loam_batch *batch)
{
    loam_terrain terrain;
    const int status = cli_choose_terrain(&job->arguments, world, &terrain);
    if (status != CLI_SUCCESS) {
        return status;
    }
    loam_error error;
    if (job->stamp.file[0] && !load_stamp(job, &error)) {
        return cli_fail(&error);
    }
    loam_edit edit = loam_edit_of(terrain, job->tool->name, job->target, job->desc);
    edit.words = job->arguments.lists;
    edit.in_world = !job->flags.local;
    return loam_batch_add(batch, &edit, &error) ? CLI_SUCCESS : cli_fail(&error);
}

static int add_script(const apply_job *job, const loam_world *world, loam_batch *batch)
{
    loam_terrain terrain = {0};
    int status = job->arguments.common.terrain[0] ? cli_choose_terrain(&job->arguments, world, &terrain) : CLI_SUCCESS;
    if (status != CLI_SUCCESS) {
        return status;
    }
    char *json = read_text_file(job->flags.script);
    loam_error error;
    if (!json) {
        status = CLI_FAILURE;
    } else if (!loam_batch_add_json(batch, terrain, job->flags.local, json, &error)) {
        status = cli_failure("%s: %s", text_file_name(job->flags.script), error.message);
    }
    free(json);
    return status;
}

static void report(const char *path, int32_t edits, loam_batch_result result)
{
    printf("%s: %d edit%s ", path, edits, edits == 1 ? "" : "s");
    if (result.chunks == 0) {
        // An edit can succeed and change no chunk, as adding a biome region does.
        printf("applied; the samples are as they were\n");
        return;
    }
    printf("changed ");
    if (result.samples > 0) {
        printf("%llu samples in ", (unsigned long long)result.samples);
    }
    printf("%llu chunk%s\n", (unsigned long long)result.chunks, result.chunks == 1 ? "" : "s");
}

// Opening with "x" fails where the file exists, so nothing is ever replaced.
static int write_delta(loam_world *world, const char *path)
{
    loam_error error;
    loam_delta *delta = loam_delta_create(world, NULL, &error);
    if (!delta) {
        return cli_fail(&error);
    }
    FILE *file = fopen(path, "wbx");
    const bool is_written = file && fwrite(delta->bytes, delta->size, 1, file) == 1;
    const bool done = file && fclose(file) == 0 && is_written;
    const int status = done ? CLI_SUCCESS : cli_failure("cannot write %s: %s", path, strerror(errno));
    if (file && !done) {
        remove(path);
    }
    loam_delta_destroy(delta);
    return status;
}

static int keep_result(const apply_job *job, loam_world *world)
{
    loam_error error;
    if (job->output.delta[0]) {
        return write_delta(world, job->output.delta);
    }
    return loam_world_save(world, job->arguments.operands[0], &error) ? CLI_SUCCESS : cli_fail(&error);
}

static int apply_and_save(apply_job *job, loam_world *world)
{
    const char *path = job->output.delta[0] ? job->output.delta : job->arguments.operands[0];
    loam_error error;
    loam_batch *batch = loam_batch_create(world, &error);
    if (!batch) {
        return cli_fail(&error);
    }
    int status = job->tool ? add_tool(job, world, batch) : add_script(job, world, batch);
    cli_cancel_on_interrupt();
    loam_batch_result result = {0};
    if (status == CLI_SUCCESS) {
        status = loam_batch_apply(batch, &error) && loam_batch_get_result(batch, &result, NULL, 0, &error)
                     ? keep_result(job, world)
                     : cli_fail(&error);
    }
    if (status == CLI_SUCCESS) {
        cli_clear_progress();
        report(cli_escaped(path).text, loam_batch_get_reach(batch).edits, result);
    }
    loam_batch_destroy(batch);
    return status;
}

int command_apply(int count, char **words)
{
    apply_job job = {0};
    cli_reset(&target_table, &job.flags);
    cli_command command = {
        .name = "apply",
        .operands = {"WORLD", "[TOOL]"},
        .summary = "Edits a terrain with a tool, and saves the world. With no rectangle or brush it works on the whole "
                   "terrain. 'loam tools' lists the tools, and 'loam apply TOOL --help' shows one's flags.",
        .examples = {"loam apply island.loam raise --brush 0,0,30 --amount 12",
                     "loam apply island.loam flatten --rect -20,-20,20,20 --feather 15 --height 40",
                     "loam apply island.loam road --points '-100,0 0,40 100,0' --width 8",
                     "loam apply island.loam excavate --brush 40,-15,5", "loam apply island.loam --script edits.json"},
        .groups = {{"Target", &target_table, &job.flags}, {"Output", &output_table, &job.output}},
    };
    const char *name = find_tool_name(count, words);
    if (name) {
        loam_error error;
        job.tool = loam_tool_find(name, &error);
        if (!job.tool) {
            return cli_fail(&error);
        }
        job.desc = cli_allocate(1, job.tool->fields->struct_size);
        loam_tool_init(name, job.desc, job.tool->fields->struct_size);
        command.groups[2] = (cli_group){job.tool->help, job.tool->fields, job.desc};
        if (strcmp(name, "stamp") == 0) {
            command.groups[3] = (cli_group){NULL, &stamp_table, &job.stamp};
        }
    }
    job.arguments = cli_parse(&command, count, words);
    int status = choose_target(&job);
    if (status == CLI_SUCCESS) {
        loam_world *world = cli_open_world(&job.arguments);
        status = world ? apply_and_save(&job, world) : CLI_FAILURE;
        loam_world_destroy(world);
    }
    free(job.stamp_heights);
    free(job.desc);
    return status;
}
