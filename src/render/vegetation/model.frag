uniform mediump sampler2DArray model_images;

#if !DEPTH_ONLY
in vec3 position, normal;
in vec2 nature;
#endif

void main()
{
    float level = level_in(vec2(512.0));
    level = DEPTH_ONLY == 1 ? round(level) : level;
    vec4 texel = textureLod(model_images, place, level);
    float covered = coverage(texel.a, level, 0.032);
    if (covered < 0.1 || is_cards_pixel()) {
        discard;
    }
#if !DEPTH_ONLY
    // Leaves look for shade a little sunwards of themselves, or each would darken its neighbours.
    vec3 unit = normalize(normal);
    float sunlight = loam_cascade_light(position + loam_sun.xyz * 0.45 * nature.y, unit, nature.y < 0.5);
    sunlight *= mix(1.0, 0.4 + 0.6 * nature.x, nature.y);
    colour = vec4(shade_foliage(texel.rgb, dot(unit, loam_sun.xyz), unit.y, nature.x, nature.y, sunlight), covered);
#endif
}
