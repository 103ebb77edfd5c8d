// The terrain being drawn, and its tiles. "Local" positions are relative to the eye, with the terrain's axes.

struct layer {
    vec4 frame;  // xyz: the eye within the period of the largest scale. w: 1 / repeat length
    vec4 colour; // rgb: mean albedo. w: roughness
    // x: log2 of the contrast kept at each larger scale. y: mottling. z: index in the texture arrays. w: log2 of how
    // soon scales grow
    vec4 grain;
};

struct decal {
    vec4 centre; // xyz: from the eye, with the world's axes. w: 1 / its reach up and down
    vec4 axes;   // A 2 x 2 matrix from x and z to a square from -1 to 1
    vec4 colour;
    vec4 kind; // x: loam_decal_shape. y: index in the texture arrays, or -1. z: a seed
};

layout(std140) uniform terrain_block
{
    vec4 x_axis; // xyz: the terrain's x axis in the world. w: the cell's size along it
    vec4 y_axis; // xyz: its y axis. w: the eye's clearance
    vec4 z_axis; // xyz: its z axis. w: the cell's size along it
    // xyz: the local position of the sample that vertices count from, at height 0. w: the range within which the mouths
    // of caves are open
    vec4 anchor;
    vec4 pattern; // xyz: the eye within the period of the noise. w: 1 / the water's clarity
    // x: the sea's level over the eye. y: whether it ends at the terrain's edges. z: 1 / the margin in which its bed
    // sinks away. w: whether lakes are drawn
    vec4 sea;
    vec4 edges;       // xy: the terrain's least local x and z. zw: the greatest
    vec4 absorption;  // rgb: what water absorbs in each metre of depth. w: waves
    vec4 deep;        // rgb: the albedo of deep water. w: foam
    vec4 grass_shade; // rgb: multiplies the ground between grass blades. w: 1 / the grass's radius
    // x: 1 / the trees' radius. y: 1 / the period of their patches. z: their cover's bias. w: 1 / the greatest height
    // at which they grow
    vec4 far_forest;
    layer layers[32];
    decal decals[32];
};

uniform highp usampler2D tile_heights;
uniform mediump sampler2D tile_surface, tile_first_weights, tile_second_weights, tile_depths, tile_currents;

vec3 to_world(vec3 local)
{
    return local.x * x_axis.xyz + local.y * y_axis.xyz + local.z * z_axis.xyz;
}

vec3 to_local(vec3 world)
{
    return vec3(dot(world, x_axis.xyz), dot(world, y_axis.xyz), dot(world, z_axis.xyz));
}

float height_of(ivec2 texel)
{
    return uintBitsToFloat(texelFetch(tile_heights, texel, 0).r);
}

// The height on a cell's two triangles, `within` of the way from one corner texel to the opposite one.
float height_between(ivec2 first, ivec2 last, vec2 within)
{
    float east = height_of(ivec2(last.x, first.y)), south = height_of(ivec2(first.x, last.y));
    bool is_upper = within.x + within.y <= 1.0;
    float corner = height_of(is_upper ? first : last);
    vec2 share = is_upper ? within : 1.0 - within.yx;
    return corner + (east - corner) * share.x + (south - corner) * share.y;
}

ivec2 first_texel(int tile_corner)
{
    return ivec2(tile_corner, tile_corner >> 15) & 32767;
}

// With anti-aliasing a pixel's centre may lie off its patch, and some drivers take no notice of `centroid`.
vec2 within_patch(vec2 texel, int tile_corner, float margin)
{
    return clamp(texel, 0.0, (tile_corner >= 1 << 30 ? 64.0 : 32.0) - margin);
}

ivec2 cell_in(int tile_corner, vec2 texel)
{
    return first_texel(tile_corner) + ivec2(within_patch(texel, tile_corner, 0.5));
}

// A cave's mouth is a hole only where it is near enough for the cave to be drawn.
bool is_hole(ivec2 cell, float range)
{
    return texelFetch(tile_surface, cell, 0).a > (range < anchor.w ? 0.1 : 0.5);
}

// Beyond that range the heightfield covers the mouth, so the open ground in the cave's mesh is discarded.
bool is_closed_mouth(vec3 local, float buried)
{
    return buried < 0.02 && length(local) >= anchor.w;
}

// The local normal, and how hollow the ground is.
vec4 decode_surface(vec4 texel)
{
    vec3 values = (texel.xyz * 1023.0 - 512.0) / 511.0;
    return vec4(values.x, sqrt(max(1.0 - dot(values.xy, values.xy), 1e-4)), values.yz);
}
