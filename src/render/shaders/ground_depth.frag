in vec3 local;
#if VOXELS
in float buried;
#else
centroid in vec2 texel;
flat in ivec4 tile_corners;
flat in float level;
#endif

void main()
{
#if HOLES && VOXELS
    if (is_closed_mouth(local, buried)) {
        discard;
    }
#elif HOLES
    if (is_hole(tile_corners.xy + ivec2(clamp(texel, 0.0, level > 0.0 ? 63.5 : 31.5)), length(local))) {
        discard;
    }
#endif
}
