// A full-screen pass that shades the sea where no ground lies behind it. With DEPTH_ONLY it writes the depth of the
// whole sea.

in vec3 ray;
flat in vec2 depth_mapping;

out vec4 colour;

void main()
{
    float depth = sea.x / ray.y;
    bool meets = depth > 0.0 && depth < 1e30;
    vec3 position = ray * (meets ? min(depth, 1e7) : 1e7), local = to_local(position);
    bool is_beyond = sea.y > 0.0 && (any(lessThan(local.xz, edges.xy)) || any(greaterThan(local.xz, edges.zw)));
    if ((!meets || is_beyond) && !is_under_sea()) {
        discard;
    }
#if DEPTH_ONLY
    // The depth stays just inside the far plane, or the sky would cover the sea.
    gl_FragDepth = clamp(depth_mapping.x + depth_mapping.y / dot(position, loam_forward.xyz), 1e-12, 0.9999998);
#else
    if (is_under_sea()) {
        vec3 window = loam_skylight.rgb * 2.0 * smoothstep(0.55, 0.75, normalize(ray).y);
        colour = loam_tone_map(through_sea(window + deep.rgb * loam_sun_colour.rgb, length(position)));
    } else {
        colour = loam_finish(shade_water(water(position, 1e3, vec2(0.0), 1.0), vec3(0.0)), position);
    }
#endif
}
