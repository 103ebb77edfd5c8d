// `loam query`: reads one question a line from standard input, and prints one answer a line.
#include "commands.h"
#include "number_lines.h"

#include <stdlib.h>
#include <string.h>

typedef struct query_flags {
    bool local;
} query_flags;

typedef struct query {
    const loam_world *world;
    loam_terrain terrain;
    bool local;
    loam_transform transform; ///< From the coordinates of questions and answers to the world's.
} query;

/// Answers one line's numbers. It prints the answer only if it returns LOAM_EXACT.
typedef loam_status answer_function(const query *session, const double *numbers, int count);

static void print_vector(loam_vec3 vector, const char *after)
{
    printf("%s %s %s%s", cli_number(vector.x).text, cli_number(vector.y).text, cli_number(vector.z).text, after);
}

static loam_transform rotation_of(const query *session)
{
    loam_transform rotation = session->transform;
    rotation.position = (loam_vec3){0, 0, 0};
    return rotation;
}

static loam_ground find_ground(const query *session, const double *numbers)
{
    if (!session->local) {
        return loam_ground_at(session->world, session->terrain, numbers[0], numbers[1]);
    }
    loam_vec3 point = loam_to_world(&session->transform, (loam_vec3){numbers[0], 0, numbers[1]});
    if (session->transform.y_axis.y != 1) {
        // A tilted terrain's own y axis is not the world's, so the ground is found by a ray down that axis.
        const loam_vec3 up = session->transform.y_axis;
        const loam_vec3 above =
            loam_to_world(&session->transform, (loam_vec3){numbers[0], LOAM_MAX_HEIGHT, numbers[1]});
        const loam_hit hit =
            loam_cast_ray(session->world, session->terrain, (loam_ray){above, {-up.x, -up.y, -up.z}, INFINITY});
        if (hit.status != LOAM_EXACT) {
            return (loam_ground){.status = hit.status};
        }
        point = hit.point;
    }
    return loam_ground_at(session->world, session->terrain, point.x, point.z);
}

static loam_status answer_height(const query *session, const double *numbers, int count)
{
    (void)count;
    const loam_ground ground = find_ground(session, numbers);
    if (ground.status == LOAM_EXACT) {
        puts(cli_number(loam_to_local(&session->transform, ground.point).y).text);
    }
    return ground.status;
}

static loam_status answer_normal(const query *session, const double *numbers, int count)
{
    (void)count;
    const loam_ground ground = find_ground(session, numbers);
    const loam_transform rotation = rotation_of(session);
    if (ground.status == LOAM_EXACT) {
        print_vector(loam_to_local(&rotation, ground.normal), "\n");
    }
    return ground.status;
}

static loam_status answer_slope(const query *session, const double *numbers, int count)
{
    (void)count;
    const loam_ground ground = find_ground(session, numbers);
    const loam_transform rotation = rotation_of(session);
    if (ground.status == LOAM_EXACT) {
        puts(cli_number(1 - loam_to_local(&rotation, ground.normal).y).text);
    }
    return ground.status;
}

static loam_status answer_layer(const query *session, const double *numbers, int count)
{
    (void)count;
    const loam_ground ground = find_ground(session, numbers);
    if (ground.status != LOAM_EXACT) {
        return ground.status;
    }
    const loam_layers layers = loam_layers_at(session->world, ground.terrain, ground.point.x, ground.point.z);
    if (layers.status == LOAM_EXACT) {
        puts(loam_layer_name(layers.dominant));
    }
    return layers.status;
}

static loam_status answer_water(const query *session, const double *numbers, int count)
{
    (void)count;
    const loam_ground ground = find_ground(session, numbers);
    if (ground.status != LOAM_EXACT) {
        return ground.status;
    }
    const double depth = loam_water_depth_at(session->world, ground.terrain, ground.point.x, ground.point.z);
    if (!isnan(depth)) {
        puts(cli_number(depth).text);
    }
    return isnan(depth) ? LOAM_FAILED : LOAM_EXACT;
}

static loam_status answer_ray(const query *session, const double *numbers, int count)
{
    const loam_transform rotation = rotation_of(session);
    const loam_ray ray = {
        .origin = loam_to_world(&session->transform, (loam_vec3){numbers[0], numbers[1], numbers[2]}),
        .direction = loam_to_world(&rotation, (loam_vec3){numbers[3], numbers[4], numbers[5]}),
        .max_distance = count > 6 ? numbers[6] : (double)INFINITY,
    };
    const loam_hit hit = loam_cast_ray(session->world, session->terrain, ray);
    if (hit.status == LOAM_EXACT) {
        printf("%s ", cli_number(hit.distance).text);
        print_vector(loam_to_local(&session->transform, hit.point), " ");
        print_vector(loam_to_local(&rotation, hit.normal), "\n");
    }
    return hit.status;
}

typedef struct question {
    const char *name;
    answer_function *answer;
    const char *form;
    int least, most; ///< How many numbers a line may have. The optional ones may be infinite.
} question;

static const question questions[] = {
    {"height", answer_height, "x z", 2, 2}, {"normal", answer_normal, "x z", 2, 2},
    {"slope", answer_slope, "x z", 2, 2},   {"layer", answer_layer, "x z", 2, 2},
    {"water", answer_water, "x z", 2, 2},   {"ray", answer_ray, "ox oy oz dx dy dz [max]", 6, 7},
};

// A spreadsheet's first line names its columns.
static bool is_heading(const char *line)
{
    const char *first = line + strspn(line, " \t\"");
    return !strpbrk(line, "0123456789") && strchr("xXoO", first[0]) && strpbrk(first, "zZ");
}

static int answer_line(const query *session, const question *kind, const line_reader *line, bool *started)
{
    double numbers[MOST_LINE_NUMBERS];
    const int count = parse_numbers(line->text, numbers);
    if (count == 0 || (!*started && is_heading(line->text))) {
        return CLI_SUCCESS;
    }
    *started = true;
    if (count < kind->least || count > kind->most) {
        const char *advice =
            "; part them in one way throughout, and write decimals with a point and nothing between thousands";
        return cli_failure("line %lld is '%.80s', where the numbers '%s' are needed%s", line->number, line->text,
                           kind->form, count == MIXED_MARKS ? advice : "");
    }
    for (int i = 0; i < count; i++) {
        if (i < kind->least ? !isfinite(numbers[i]) : isnan(numbers[i])) {
            return cli_failure("line %lld is '%.80s', and %s is not a finite number", line->number, line->text,
                               isnan(numbers[i]) ? "NaN" : "infinity");
        }
    }
    const loam_status status = kind->answer(session, numbers, count);
    if (status == LOAM_NO_GROUND || status == LOAM_GAVE_UP) {
        puts(status == LOAM_NO_GROUND ? "none" : "unknown");
    } else if (status != LOAM_EXACT) {
        return cli_failure("line %lld, '%.80s', cannot be answered", line->number, line->text);
    }
    return CLI_SUCCESS;
}

static int answer_all(const query *session, const question *kind)
{
    line_reader *line = cli_allocate(1, sizeof *line);
    int status = CLI_SUCCESS;
    bool started = false;
    while (status == CLI_SUCCESS && !ferror(stdout) && read_line(line)) {
        status = answer_line(session, kind, line, &started);
    }
    if (status == CLI_SUCCESS && line->failure.code != LOAM_OK) {
        status = cli_failure("cannot read the questions: %s", line->failure.message);
    }
    free(line);
    return status;
}

static int run_query(const cli_arguments *arguments, const question *kind, bool local)
{
    loam_world *world = cli_open_world(arguments);
    if (!world) {
        return CLI_FAILURE;
    }
    query session = {world, .local = local,
                     .transform = {.x_axis = {1, 0, 0}, .y_axis = {0, 1, 0}, .z_axis = {0, 0, 1}}};
    int status = (local ? cli_choose_terrain : cli_choose_terrain_or_world)(arguments, world, &session.terrain);
    loam_terrain_info info = loam_terrain_info_defaults();
    if (status == CLI_SUCCESS && local && loam_terrain_get_info(world, session.terrain, &info, NULL)) {
        session.transform = info.transform;
    }
    if (status == CLI_SUCCESS) {
        status = answer_all(&session, kind);
    }
    loam_world_destroy(world);
    return status;
}

int command_query(int count, char **words)
{
    static const loam_field fields[] = {
        {CLI_BOOL(query_flags, local), .help = "Ask and answer in the terrain's own coordinates"},
    };
    static const loam_fields table = CLI_TABLE(query_flags, fields);
    query_flags flags = {0};
    const cli_command command = {
        .name = "query",
        .operands = {"WORLD", "height|normal|slope|layer|water|ray"},
        .summary =
            "Reads one question a line from standard input, and writes one answer a line. 'x z' gives the "
            "height, the unit normal, the slope (1 - normal.y), the name of the dominant layer or the depth of "
            "water. 'ox oy oz dx dy dz [max]' "
            "gives a ray's 'distance x y z nx ny nz'. Where there is no ground the answer is 'none'. A ray with no max "
            "that is given up over endless land or a torus is 'unknown'. Without "
            "--terrain it asks the whole world.",
        .examples = {"echo 10 -25 | loam query island.loam height", "loam query island.loam slope < points.csv",
                     "echo 0 500 0 0.3 -1 0 | loam query island.loam ray"},
        .groups = {{"Coordinates", &table, &flags}},
    };
    const cli_arguments arguments = cli_parse(&command, count, words);
    const char *names[CLI_COUNT(questions) + 1] = {0};
    for (int32_t i = 0; i < CLI_COUNT(questions); i++) {
        if (strcmp(arguments.operands[1], questions[i].name) == 0) {
            return run_query(&arguments, &questions[i], flags.local);
        }
        names[i] = questions[i].name;
    }
    return cli_unknown_name("question", arguments.operands[1], names);
}
