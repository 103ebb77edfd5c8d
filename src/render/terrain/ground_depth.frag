// The fragment shader of depth passes over the ground. It only cuts out holes, as ground.frag does.

in vec3 local;
#if VOXELS
in float buried;
#elif HOLES
centroid in vec2 texel;
flat in ivec2 tile_corners;
#endif

void main()
{
#if HOLES && VOXELS
    if (is_closed_mouth(local, buried)) {
        discard;
    }
#elif HOLES
    if (is_hole(cell_in(tile_corners.x, texel), length(local))) {
        discard;
    }
#endif
}
