// Rasterises a block's irregular nodes into its regular surface, as triangles whose edges follow the streams.
#include "generate/v1/erosion/network.h"

#include "base/maths/maths.h"
#include "base/memory.h"

typedef struct vertex {
    vec2f at; ///< In texels, from the middle of the quad's first.
    float relief, bedrock, flow, sediment;
} vertex;

/// Where the triangles of one quad of nodes are drawn.
typedef struct quad_target {
    surface *ground;
    int32_t x, z; ///< The quad's first texel, in the surface.
} quad_target;

// The flow channel: eight steps for each doubling of the square metres drained. A float's bits, read as an integer, are
// nearly its logarithm.
static float flow_of(float square_metres)
{
    return CLAMP((float)((int32_t)float_bits(square_metres) - (int32_t)float_bits(1)) * 0x1p-20f, 0, 255);
}

// Loose ground lies deep on valley floors, and thins out up the slopes above them.
static float sediment_of(const network *nodes, int32_t node)
{
    const float floor = nodes->floor[node];
    return floor > 0 ? FOOT_SEDIMENT + (255 - FOOT_SEDIMENT) * floor / (floor + 0.006f)
                     : FOOT_SEDIMENT * MAX(0, 1 + floor * 40);
}

static vertex vertex_of(const network *nodes, int32_t node, float across, float down)
{
    const float feature = (float)nodes->land->form->desc.feature_size;
    const float cell_area = nodes->spacing.x * nodes->spacing.z * feature * feature;
    const float bedrock = nodes->bedrock[node];
    return (vertex){{2 * (across + nodes->x[node]) - 0.5f, 2 * (down + nodes->z[node]) - 0.5f},
                    nodes->height[node],
                    uplifted(bedrock, 1 / nodes->land->law.uplift),
                    flow_of(MAX(nodes->area[node], 1) * cell_area),
                    sediment_of(nodes, node)};
}

// Twice the signed area of a triangle.
static float signed_area(vec2f a, vec2f b, vec2f c)
{
    return (b.x - a.x) * (c.z - a.z) - (b.z - a.z) * (c.x - a.x);
}

static void draw_triangle(quad_target to, const vertex *a, const vertex *b, const vertex *c)
{
    const float area = signed_area(a->at, b->at, c->at);
    if (area < 1e-6f) {
        return;
    }
    surface *ground = to.ground;
    const float scale = 1 / area, slack = -1e-4f;
    const int32_t left = MAX((int32_t)(MIN(MIN(a->at.x, b->at.x), c->at.x) + 0.999f), -to.x);
    const int32_t top = MAX((int32_t)(MIN(MIN(a->at.z, b->at.z), c->at.z) + 0.999f), -to.z);
    const int32_t right = MIN((int32_t)(MAX(MAX(a->at.x, b->at.x), c->at.x) + 0.001f), ground->texels.width - 1 - to.x);
    const int32_t bottom =
        MIN((int32_t)(MAX(MAX(a->at.z, b->at.z), c->at.z) + 0.001f), ground->texels.depth - 1 - to.z);
    for (int32_t z = top; z <= bottom; z++) {
        for (int32_t x = left; x <= right; x++) {
            const vec2f at = {(float)x, (float)z};
            const float u = signed_area(at, b->at, c->at) * scale, v = signed_area(a->at, at, c->at) * scale,
                        w = 1 - u - v;
            if (MIN(MIN(u, v), w) < slack) {
                continue;
            }
            const int32_t texel = (to.z + z) * ground->texels.width + to.x + x;
            ground->relief[texel] = u * a->relief + v * b->relief + w * c->relief;
            ground->flow[texel] = (uint8_t)(u * a->flow + v * b->flow + w * c->flow + 0.4f);
            ground->sediment[texel] = (uint8_t)(u * a->sediment + v * b->sediment + w * c->sediment + 0.4f);
            if (ground->bedrock) {
                ground->bedrock[texel] = u * a->bedrock + v * b->bedrock + w * c->bedrock;
            }
        }
    }
}

// How much water runs between two nodes.
static float link_between(const network *nodes, int32_t a, int32_t b)
{
    const bool joined = nodes->receiver[a] == b || nodes->receiver[b] == a || (nodes->fixed[a] && nodes->fixed[b]);
    return joined ? MIN(nodes->area[a], nodes->area[b]) : 0;
}

// A quad is split along the diagonal that a stream runs on, or else along the higher one. A concave quad has only one
// valid diagonal.
static void draw_quad(const network *nodes, int32_t node, quad_target to)
{
    const int32_t below = node + nodes->cells.width;
    const vertex a = vertex_of(nodes, node, 0, 0), b = vertex_of(nodes, node + 1, 1, 0);
    const vertex c = vertex_of(nodes, below + 1, 1, 1), d = vertex_of(nodes, below, 0, 1);
    const float along_ac = link_between(nodes, node, below + 1), along_bd = link_between(nodes, node + 1, below);
    const float least_ac = MIN(signed_area(a.at, b.at, c.at), signed_area(a.at, c.at, d.at));
    const float least_bd = MIN(signed_area(a.at, b.at, d.at), signed_area(b.at, c.at, d.at));
    bool cut_ac = MAX(along_ac, along_bd) > 1 ? along_ac > along_bd : a.relief + c.relief > b.relief + d.relief;
    cut_ac = MIN(least_ac, least_bd) <= 0 ? least_ac > least_bd : cut_ac;
    draw_triangle(to, &a, &b, cut_ac ? &c : &d);
    draw_triangle(to, cut_ac ? &a : &b, &c, &d);
}

bool lm_network_draw(const network *nodes, block *part, loam_error *error)
{
    surface *ground = &part->ground;
    ground->texels = (cell_rect){2 * part->cells.x - SURFACE_APRON, 2 * part->cells.z - SURFACE_APRON,
                                 2 * (part->cells.width + SURFACE_APRON), 2 * (part->cells.depth + SURFACE_APRON)};
    const size_t count = (size_t)ground->texels.width * (size_t)ground->texels.depth;
    const size_t planes = nodes->land->keeps_bedrock ? 2 : 1, texel_size = planes * sizeof(float) + 2;
    ground->relief = lm_allocate_zeroed(nodes->land->allocator, count, texel_size, error);
    if (!ground->relief) {
        return false;
    }
    ground->bedrock = planes == 2 ? ground->relief + count : NULL;
    ground->flow = (uint8_t *)(ground->relief + planes * count);
    ground->sediment = ground->flow + count;
    part->bytes += count * texel_size;

    const int32_t left = (int32_t)(ground->texels.x / 2 - nodes->cells.x);
    const int32_t top = (int32_t)(ground->texels.z / 2 - nodes->cells.z);
    for (int32_t row = -1; row < ground->texels.depth / 2; row++) {
        for (int32_t column = -1; column < ground->texels.width / 2; column++) {
            draw_quad(nodes, (top + row) * nodes->cells.width + left + column,
                      (quad_target){ground, 2 * column, 2 * row});
        }
    }
    return true;
}
