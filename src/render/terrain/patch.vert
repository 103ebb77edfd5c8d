// A vertex of a heightfield's patch, placed from gl_VertexID and the tile's heights. Towards the end of its LOD range
// it morphs onto the next coarser level (geomorphing, as in CDLOD). Samples are counted at full detail on every level.

// xy: the first sample, from the anchor. zw: samples from there to the terrain's end
layout(location = 0) in ivec4 extent;
layout(location = 1) in ivec4 corners; // The first texel. xy: in the patch's own tile. zw: in the next coarser
// x: the distance at which morphing starts. y: its rate. z: whether both tiles have one palette. w: the level
layout(location = 2) in vec4 morphing;
// xy: the palette's eight bytes. z: a bit for each decal. w: the level of the patch's own tile
layout(location = 3) in ivec4 looks;

uniform mat4 clip_from_eye;

invariant gl_Position;

// Varyings are costly on small triangles, so they are packed, and each variant has only those that it needs.
out vec3 local;
#if HOLES || !DEPTH_ONLY
centroid out vec2 texel;
flat out ivec2 tile_corners; // Packed for first_texel. Bit 30 says that the patch is above level 0
#endif
#if DEBUG_VIEW
flat out float level;
#endif
#if !DEPTH_ONLY
out float morph;
flat out ivec3 patch_looks;
out vec3 glow;
out vec4 clearness; // rgb: the haze's transmittance. w: the sunlight that passes the clouds
#endif

vec2 place_of(ivec2 samples)
{
    return vec2(extent.xy + samples) * vec2(x_axis.w, z_axis.w) + anchor.xz;
}

ivec2 steps_to(ivec2 samples, int shift)
{
    return (samples + (1 << shift) - 1) >> shift;
}

// The height of the next coarser level, which has every second vertex of this one. Its last cell may be short.
float coarse_height(ivec2 samples, int shift)
{
    ivec2 last_cell = (extent.zw - 1) >> (shift + 1) << (shift + 1);
    ivec2 first = min(samples >> (shift + 1) << (shift + 1), last_cell);
    ivec2 last = min(first + (2 << shift), extent.zw);
    vec2 within = vec2(samples - first) / vec2(last - first);
    // On a vertex or an edge nothing beyond is read, so patches that share one agree to the bit.
    ivec2 from = corners.zw + (first >> shift), to = corners.zw + steps_to(last, shift);
    from += (to - from) * ivec2(equal(samples, last));
    to += (from - to) * ivec2(equal(samples, first));
    return height_between(from, to, within * vec2(notEqual(from, to)));
}

void main()
{
    int shift = int(morphing.w), texel_shift = looks.w;
    ivec2 vertex = ivec2(gl_VertexID % 33, gl_VertexID / 33);
    ivec2 samples = min(vertex << shift, extent.zw);
    float share = clamp((max(length(place_of(samples)), y_axis.w) - morphing.x) * morphing.y, 0.0, 1.0);

    // Beside a coarser patch, a vertex halfway along one of that patch's edges would be a T-junction and leave
    // pinholes. So it is collapsed onto the next vertex.
    if (share >= 1.0) {
        bvec2 on_edge = equal(vertex.yx & 31, ivec2(0));
        samples = min((vertex + (vertex & ivec2(on_edge))) << shift, extent.zw);
    }
    ivec2 own = steps_to(samples, texel_shift);
    float height = height_of(corners.xy + own);
    if (share > 0.0) {
        float coarse = coarse_height(samples, shift);
        height = share >= 1.0 ? coarse : mix(height, coarse, share);
    }
#if DEPTH_ONLY && WATER
    height += max(texelFetch(tile_depths, corners.xy + own, 0).r, 0.0);
#endif

    vec2 place = place_of(samples);
    vec3 position = vec3(place.x, height + anchor.y, place.y);
    local = position;
#if HOLES || !DEPTH_ONLY
    texel = vec2(own);
    tile_corners = corners.xz | corners.yw << 15 | min(shift, 1) << 30;
#endif
#if DEBUG_VIEW
    level = morphing.w;
#endif
#if !DEPTH_ONLY
    morph = shift > 0 || DEBUG_VIEW == 1 ? share : 0.0;
    patch_looks = ivec3(looks.x | int(morphing.z) << 7, looks.yz);
    loam_air air = loam_haze_to(to_world(position));
    glow = air.glow;
    clearness = vec4(air.clearness, loam_cloud_light(to_world(position)));
#endif
    gl_Position = clip_from_eye * vec4(to_world(position), 1.0);
}
