// `loam export`: writes a terrain to a file, and prints the settings that other engines need to import it.
#include "commands.h"

#include <loam/formats.h>

/// Unreal's landscape spans this many centimetres for each unit of its Z scale.
#define UNREAL_SPAN 512.0

static void print_engine_settings(const loam_export_report *report)
{
    const double low = report->range[0];
    const double span = report->range[1] - low;
    const loam_vec3 origin = report->origin;
    printf("  range   %s,%s\n", cli_number(low).text, cli_number(report->range[1]).text);
    if (report->full_scale > 1) {
        printf("  Unity   size %.9g x %.9g x %.9g (width, height, length), position y %.9g\n",
               (report->samples.x - 1) * report->cell.x, span, (report->samples.z - 1) * report->cell.z, low);
        printf("  Unreal  scale %.9g, %.9g, %.9g, location z %.9g\n", report->cell.x * 100, report->cell.z * 100,
               span * 100 / UNREAL_SPAN, (low + span / 2) * 100);
    }
    printf("  Godot   height scale %.9g, height offset %.9g, vertex spacing %.9g, position %.9g, %.9g\n", span, low,
           report->cell.x, origin.x, origin.z);
}

static void print_report(const char *path, const loam_export_report *report)
{
    cli_clear_progress();
    if (report->instances > 0) {
        printf("%s: %llu instances\n", path, (unsigned long long)report->instances);
        return;
    }
    if (report->triangles > 0) {
        printf("%s: %llu triangles", path, (unsigned long long)report->triangles);
    } else {
        printf("%s: %d x %d samples, %.9g x %.9g m apart", path, report->samples.x, report->samples.z, report->cell.x,
               report->cell.z);
    }
    if (report->files > 1) {
        printf(", in %d files", report->files);
    }
    printf("\n");
    if (report->full_scale > 0) {
        print_engine_settings(report);
    }
}

int command_export(int count, char **words)
{
    loam_export_desc desc = loam_export_defaults();
    const cli_command command = {
        .name = "export",
        .operands = {"WORLD", "FILE"},
        .summary = "Writes a terrain in the form that FILE's extension names, and prints what to type into other "
                   "engines. .png, .r16 and .raw hold 16-bit fractions of a range. .r32, .exr and .tif hold world y as "
                   "floats, with NaN at holes. Rows run along +z. .glb and .obj are meshes in world coordinates, .csv "
                   "lists the trees and rocks, and "
                   ".json is a terrain document.",
        .examples = {"loam export island.loam island.png", "loam export island.loam bay.r32 --rect -200,-100,0,100",
                     "loam export island.loam tiles/island.r16 --tile 513 --range 0,256",
                     "loam export island.loam normals.png --map normal",
                     "loam export island.loam island.glb --max-error 0.25", "loam export island.loam trees.csv"},
        .groups = {{"File", loam_export_fields(), &desc}},
    };
    const cli_arguments arguments = cli_parse(&command, count, words);
    loam_world *world = cli_open_world(&arguments);
    loam_terrain terrain;
    int status = world ? cli_choose_terrain(&arguments, world, &terrain) : CLI_FAILURE;
    if (status == CLI_SUCCESS) {
        cli_cancel_on_interrupt();
        loam_export_report report;
        loam_error error;
        if (loam_export(world, terrain, arguments.operands[1], &desc, &report, &error)) {
            print_report(cli_escaped(arguments.operands[1]).text, &report);
        } else {
            status = cli_fail(&error);
        }
    }
    loam_world_destroy(world);
    return status;
}
