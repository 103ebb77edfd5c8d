// Samples noise at scattered points and on grids, in 2D and 3D.
#include "generate/noise/noise_lanes.h"

#include "base/maths/maths.h"

#include <assert.h>

enum {
    STRIP_VECTORS = 16, ///< Vectors of scattered points that are worked on together.
    BAND_ROWS = 128,    ///< Rows of a 2D grid that are worked on together.
    BRICK_ROWS = 32,    ///< Rows of a 3D grid, along z, that are worked on together.
    BRICK_LAYERS = 16   ///< Likewise layers, along y.
};

/// A line of the 3D lattice has a slope along y as well as along z.
typedef struct space_line {
    lattice_line along_y;
    floats z_slope;
} space_line;

typedef struct gradient {
    floats x, y, z;
} gradient;

// A uniform height and a uniform angle spread the gradients evenly over the sphere.
VECTOR_FUNCTION gradient gradient_3d(uints key)
{
    const uints angle = scramble(key);
    const floats y = floats_from_ints((ints)(angle << 10)) * 0x1p-31f;
    const floats radius = floats_sqrt(1.0f - y * y);
    return (gradient){rough_cosine(angle) * radius, y * 0x1p60f, rough_sine(angle) * radius};
}

VECTOR_FUNCTION space_line line_3d(const lattice_span *x, uints line_key)
{
    const gradient first = gradient_3d(x->first ^ line_key), second = gradient_3d(x->second ^ line_key);
    return (space_line){
        {floats_mix(first.x * x->part, second.x * (x->part - 1.0f), x->blend), floats_mix(first.y, second.y, x->blend)},
        floats_mix(first.z, second.z, x->blend)};
}

VECTOR_FUNCTION lattice_line between_layers(const space_line *lower, const space_line *upper, span_weights y)
{
    return (lattice_line){between_lines(lower->along_y, upper->along_y, y),
                          lower->z_slope * y.first_value + upper->z_slope * y.second_value};
}

VECTOR_FUNCTION lattice_line plane_3d(const lattice_span *x, const lattice_span *y, uints plane_key)
{
    const space_line lower = line_3d(x, y->first + plane_key), upper = line_3d(x, y->second + plane_key);
    return between_layers(&lower, &upper, weights_of(y, 1));
}

static floats octave_3d(const noise_octave *octave, const places *at, const doubles *height, float amplitude)
{
    const lattice_span x = span_along(&octave->x, at->x, X_PRIME), z = span_along(&octave->z, at->z, Z_PRIME);
    const lattice_span y = span_along(&octave->y, *height, Y_PRIME);
    return between_lines(plane_3d(&x, &y, z.first + octave->seed), plane_3d(&x, &y, z.second + octave->seed),
                         weights_of(&z, amplitude * SCALE_3D));
}

static floats field_3d(const noise_field *field, places at, doubles height)
{
    floats sum = {0}, crest = floats_all(1);
    for (const noise_octave *octave = field->octaves; octave < field->octaves + field->count; octave++) {
        if (field->is_rotated) {
            at = rotate_places(at);
        }
        if (field->ridged) {
            crest = next_crest(octave_3d(octave, &at, &height, 1), crest);
            sum += crest * octave->amplitude;
        } else {
            sum += octave_3d(octave, &at, &height, octave->amplitude);
        }
    }
    return sum;
}

typedef struct point_strip {
    int32_t count; ///< Of vectors.
    places at[STRIP_VECTORS];
    floats sums[STRIP_VECTORS], crests[STRIP_VECTORS];
} point_strip;

// An octave is a long chain of dependent operations, which would stall the processor. So each step runs over a whole
// strip of vectors.
static void add_octave_to_strip(const noise_field *field, noise_octave octave, point_strip *strip)
{
    lattice_span x[STRIP_VECTORS], z[STRIP_VECTORS];
    for (int32_t i = 0; i < strip->count; i++) {
        if (field->is_rotated) {
            strip->at[i] = rotate_places(strip->at[i]);
        }
        x[i] = span_along(&octave.x, strip->at[i].x, X_PRIME);
        z[i] = span_along(&octave.z, strip->at[i].z, Z_PRIME);
    }
    const float scale = (field->ridged ? 1 : octave.amplitude) * SCALE_2D;
    floats values[STRIP_VECTORS];
    for (int32_t i = 0; i < strip->count; i++) {
        values[i] = between_lines(line_2d(&x[i], z[i].first + octave.seed), line_2d(&x[i], z[i].second + octave.seed),
                                  weights_of(&z[i], scale));
    }
    for (int32_t i = 0; i < strip->count; i++) {
        if (field->ridged) {
            strip->crests[i] = next_crest(values[i], strip->crests[i]);
            values[i] = strip->crests[i] * octave.amplitude;
        }
        strip->sums[i] += values[i];
    }
}

void KERNEL(lm_noise_points_2d)(const noise_field *field, const loam_vec2 *points, size_t count, float *out)
{
    for (size_t first = 0; first < count; first += STRIP_VECTORS * LANES) {
        point_strip strip;
        strip.count = (int32_t)MIN((count - first + LANES - 1) / LANES, STRIP_VECTORS);
        for (int32_t i = 0; i < strip.count; i++) {
            double x[LANES], z[LANES];
            for (size_t lane = 0; lane < LANES; lane++) {
                const loam_vec2 *point = &points[MIN(first + (size_t)i * LANES + lane, count - 1)];
                x[lane] = point->x;
                z[lane] = point->z;
            }
            strip.at[i] = (places){doubles_load(x), doubles_load(z)};
            strip.sums[i] = floats_all(0);
            strip.crests[i] = floats_all(1);
        }
        for (int32_t i = 0; i < field->count; i++) {
            add_octave_to_strip(field, field->octaves[i], &strip);
        }
        for (size_t i = 0, at = first; i < (size_t)strip.count; i++, at += LANES) {
            floats_store_some(out + at, strip.sums[i], count - at);
        }
    }
}

void KERNEL(lm_noise_points_3d)(const noise_field *field, const loam_vec3 *points, size_t count, float *out)
{
    for (size_t first = 0; first < count; first += LANES) {
        double x[LANES], y[LANES], z[LANES];
        for (size_t lane = 0; lane < LANES; lane++) {
            const loam_vec3 *point = &points[MIN(first + lane, count - 1)];
            x[lane] = point->x;
            y[lane] = point->y;
            z[lane] = point->z;
        }
        const floats values = field_3d(field, (places){doubles_load(x), doubles_load(z)}, doubles_load(y));
        floats_store_some(out + first, values, count - first);
    }
}

VECTOR_FUNCTION doubles grid_positions(double origin, double step, int64_t first)
{
    const doubles lanes = doubles_from_floats(floats_from_ints(lane_numbers()));
    return doubles_shift(doubles_scale(doubles_shift(lanes, (double)first), step), origin);
}

/// The lattice lines and weights of one octave, for each row or each layer of a grid.
typedef struct row_table {
    uint32_t first[BAND_ROWS], second[BAND_ROWS];
    float weights[4][BAND_ROWS];
} row_table;

typedef struct row_range {
    double origin, step;
    int64_t first;
    int32_t count;
} row_range;

static void fill_rows(row_table *table, row_range rows, const noise_axis *axis, uint32_t prime, float scale)
{
    assert(rows.count <= BAND_ROWS);
    for (int32_t row = 0; row < rows.count; row += LANES) {
        const lattice_span span = span_along(axis, grid_positions(rows.origin, rows.step, rows.first + row), prime);
        const span_weights weights = weights_of(&span, scale);
        memcpy(table->first + row, &span.first, sizeof span.first);
        memcpy(table->second + row, &span.second, sizeof span.second);
        floats_store(table->weights[0] + row, weights.first_value);
        floats_store(table->weights[1] + row, weights.first_slope);
        floats_store(table->weights[2] + row, weights.second_value);
        floats_store(table->weights[3] + row, weights.second_slope);
    }
}

VECTOR_FUNCTION span_weights row_weights(const row_table *table, int32_t row)
{
    return (span_weights){floats_all(table->weights[0][row]), floats_all(table->weights[1][row]),
                          floats_all(table->weights[2][row]), floats_all(table->weights[3][row])};
}

/// The first row after `row` that lies in another lattice cell.
static int32_t end_of_cell(const row_table *table, int32_t row, int32_t count)
{
    int32_t end = row + 1;
    while (end < count && table->first[end] == table->first[row]) {
        end++;
    }
    return end;
}

VECTOR_FUNCTION uints key_all(uint32_t key)
{
    return key + (uints){0};
}

/// Two vectors side by side fill a cache line, and share each row's weights.
typedef struct column_pair {
    floats left, right;
} column_pair;

VECTOR_FUNCTION void store_pair(float *to, column_pair pair, int64_t room)
{
    floats_store_some(to, pair.left, (size_t)room);
    if (room > LANES) {
        floats_store_some(to + LANES, pair.right, (size_t)room - LANES);
    }
}

static void add_octave_2d(const noise_octave *octave, const doubles x[2], const row_table *rows, int32_t count,
                          column_pair *sums)
{
    const lattice_span left = span_along(&octave->x, x[0], X_PRIME), right = span_along(&octave->x, x[1], X_PRIME);
    lattice_line near[2] = {0}, far[2] = {0};
    for (int32_t row = 0; row < count;) {
        const uint32_t cell = rows->first[row];
        const bool adjoins = row > 0 && cell == rows->second[row - 1];
        near[0] = adjoins ? far[0] : line_2d(&left, key_all(cell + octave->seed));
        near[1] = adjoins ? far[1] : line_2d(&right, key_all(cell + octave->seed));
        far[0] = line_2d(&left, key_all(rows->second[row] + octave->seed));
        far[1] = line_2d(&right, key_all(rows->second[row] + octave->seed));
        for (; row < count && rows->first[row] == cell; row++) {
            const span_weights weights = row_weights(rows, row);
            sums[row].left += between_lines(near[0], far[0], weights);
            sums[row].right += between_lines(near[1], far[1], weights);
        }
    }
}

// Ridged noise is not a weighted sum of lattice lines, so it is sampled point by point.
static void ridged_grid(const noise_field *field, const loam_noise_grid *grid, bool solid, float *out)
{
    for (int32_t layer = 0; layer < (solid ? grid->height : 1); layer++) {
        const doubles y = doubles_all(layer * grid->step.y + grid->origin.y);
        for (int32_t row = 0; row < grid->depth; row++, out += grid->width) {
            for (int64_t column = 0; column < grid->width; column += LANES) {
                const places at = {grid_positions(grid->origin.x, grid->step.x, column),
                                   doubles_all(row * grid->step.z + grid->origin.z)};
                floats_store_some(out + column, solid ? field_3d(field, at, y) : field_2d(field, at),
                                  (size_t)(grid->width - column));
            }
        }
    }
}

enum {
    TABLED_OCTAVES = 8 ///< Row tables are on the stack, so octaves beyond these take further passes.
};

VECTOR_FUNCTION column_pair load_pair(const float *from, int64_t room)
{
    column_pair pair = {0};
    memcpy(&pair, from, (size_t)MIN(room, 2 * LANES) * sizeof(float));
    return pair;
}

static void band_2d(const noise_field *field, int32_t first_octave, const loam_noise_grid *grid, row_range rows,
                    float *out)
{
    const noise_octave *octaves = field->octaves + first_octave;
    const int32_t count = MIN(field->count - first_octave, TABLED_OCTAVES);
    row_table tables[TABLED_OCTAVES];
    for (int32_t i = 0; i < count; i++) {
        fill_rows(&tables[i], rows, &octaves[i].z, Z_PRIME, octaves[i].amplitude * SCALE_2D);
    }
    const int64_t width = grid->width;
    for (int64_t column = 0; column < width; column += 2 * LANES) {
        const doubles x[2] = {grid_positions(grid->origin.x, grid->step.x, column),
                              grid_positions(grid->origin.x, grid->step.x, column + LANES)};
        column_pair sums[BAND_ROWS];
        for (int32_t row = 0; row < rows.count; row++) {
            sums[row] = first_octave ? load_pair(out + row * width + column, width - column) : (column_pair){0};
        }
        for (int32_t i = 0; i < count; i++) {
            add_octave_2d(&octaves[i], x, &tables[i], rows.count, sums);
        }
        for (int32_t row = 0; row < rows.count; row++) {
            store_pair(out + row * width + column, sums[row], width - column);
        }
    }
}

void KERNEL(lm_noise_grid_2d)(const noise_field *field, const loam_noise_grid *grid, float *out)
{
    if (field->ridged) {
        ridged_grid(field, grid, false, out);
        return;
    }
    for (int64_t row = 0; row < grid->depth; row += BAND_ROWS) {
        const row_range rows = {grid->origin.z, grid->step.z, row, (int32_t)MIN(grid->depth - row, BAND_ROWS)};
        for (int32_t octave = 0; octave < field->count; octave += TABLED_OCTAVES) {
            band_2d(field, octave, grid, rows, out + row * grid->width);
        }
    }
}

/// Part of a 3D grid, and the tables of the current octave.
typedef struct brick {
    row_range layers, rows;
    row_table layer_table, row_table;
    column_pair sums[BRICK_LAYERS][BRICK_ROWS];
} brick;

/// The lattice lines below and above some layers, at one z, for both vectors of a pair.
typedef struct lattice_wall {
    space_line lower[2], upper[2];
} lattice_wall;

static void build_wall(lattice_wall *wall, const lattice_span x[2], const row_table *layers, int32_t layer,
                       uint32_t plane_key)
{
    for (int side = 0; side < 2; side++) {
        wall->lower[side] = line_3d(&x[side], key_all(layers->first[layer] + plane_key));
        wall->upper[side] = line_3d(&x[side], key_all(layers->second[layer] + plane_key));
    }
}

VECTOR_FUNCTION void add_layer(brick *part, int32_t layer, int32_t row, int32_t end, const lattice_wall *near,
                               const lattice_wall *far)
{
    const span_weights y = row_weights(&part->layer_table, layer);
    const lattice_line near_left = between_layers(&near->lower[0], &near->upper[0], y);
    const lattice_line near_right = between_layers(&near->lower[1], &near->upper[1], y);
    const lattice_line far_left = between_layers(&far->lower[0], &far->upper[0], y);
    const lattice_line far_right = between_layers(&far->lower[1], &far->upper[1], y);
    for (; row < end; row++) {
        const span_weights z = row_weights(&part->row_table, row);
        part->sums[layer][row].left += between_lines(near_left, far_left, z);
        part->sums[layer][row].right += between_lines(near_right, far_right, z);
    }
}

static void add_octave_3d(const noise_octave *octave, const doubles x[2], brick *part)
{
    const row_table *layers = &part->layer_table, *rows = &part->row_table;
    fill_rows(&part->layer_table, part->layers, &octave->y, Y_PRIME, 1);
    fill_rows(&part->row_table, part->rows, &octave->z, Z_PRIME, octave->amplitude * SCALE_3D);
    const lattice_span spans[2] = {span_along(&octave->x, x[0], X_PRIME), span_along(&octave->x, x[1], X_PRIME)};
    for (int32_t layer = 0, top; layer < part->layers.count; layer = top) {
        top = end_of_cell(layers, layer, part->layers.count);
        lattice_wall walls[2];
        for (int32_t row = 0, end, near = 0; row < part->rows.count; row = end, near = !near) {
            end = end_of_cell(rows, row, part->rows.count);
            if (row == 0 || rows->first[row] != rows->second[row - 1]) {
                build_wall(&walls[near], spans, layers, layer, rows->first[row] + octave->seed);
            }
            build_wall(&walls[!near], spans, layers, layer, rows->second[row] + octave->seed);
            for (int32_t i = layer; i < top; i++) {
                add_layer(part, i, row, end, &walls[near], &walls[!near]);
            }
        }
    }
}

static void fill_brick(const noise_field *field, const loam_noise_grid *grid, int64_t column, brick *part, float *out)
{
    const doubles x[2] = {grid_positions(grid->origin.x, grid->step.x, column),
                          grid_positions(grid->origin.x, grid->step.x, column + LANES)};
    memset(part->sums, 0, (size_t)part->layers.count * sizeof part->sums[0]);
    for (int32_t i = 0; i < field->count; i++) {
        add_octave_3d(&field->octaves[i], x, part);
    }
    for (int32_t layer = 0; layer < part->layers.count; layer++) {
        float *corner = out + ((part->layers.first + layer) * grid->depth + part->rows.first) * grid->width + column;
        for (int64_t row = 0; row < part->rows.count; row++) {
            store_pair(corner + row * grid->width, part->sums[layer][row], grid->width - column);
        }
    }
}

void KERNEL(lm_noise_grid_3d)(const noise_field *field, const loam_noise_grid *grid, float *out)
{
    if (field->ridged) {
        ridged_grid(field, grid, true, out);
        return;
    }
    brick part;
    for (int64_t layer = 0; layer < grid->height; layer += BRICK_LAYERS) {
        part.layers =
            (row_range){grid->origin.y, grid->step.y, layer, (int32_t)MIN(grid->height - layer, BRICK_LAYERS)};
        for (int64_t row = 0; row < grid->depth; row += BRICK_ROWS) {
            part.rows = (row_range){grid->origin.z, grid->step.z, row, (int32_t)MIN(grid->depth - row, BRICK_ROWS)};
            for (int64_t column = 0; column < grid->width; column += 2 * LANES) {
                fill_brick(field, grid, column, &part, out);
            }
        }
    }
}
