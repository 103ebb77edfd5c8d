centroid in vec2 texel;
flat in ivec4 tile_corners;
flat in float level;

void main()
{
#if HOLES
    if (is_hole(tile_corners.xy + ivec2(clamp(texel, 0.0, level > 0.0 ? 63.5 : 31.5)))) {
        discard;
    }
#endif
}
