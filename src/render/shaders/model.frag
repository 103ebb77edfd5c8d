uniform mediump sampler2DArray model_images;

#if !DEPTH_ONLY
in vec3 normal;
in vec3 nature;
#endif

void main()
{
    vec4 texel = texture(model_images, place);
    float covered = coverage(texel.a, 512.0);
    if (covered < 0.1 || is_cards_pixel()) {
        discard;
    }
#if !DEPTH_ONLY
    // Leaves look for shade a little sunwards of themselves, or each would darken its neighbours.
    vec3 unit = normalize(normal);
    float sunlight = nature.z * loam_cascade_light(position + loam_sun.xyz * 0.45 * nature.y, unit);
    colour = vec4(
        shade_foliage(texel.rgb * tint, unit, nature.x, nature.y, sunlight * mix(1.0, 0.4 + 0.6 * nature.x, nature.y)),
        covered);
#endif
}
