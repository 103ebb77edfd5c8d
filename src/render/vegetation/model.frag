// Alpha-tests and lights the mesh of a scattered model.

uniform mediump sampler2DArray model_images;

#if !DEPTH_ONLY
in vec3 position, normal;
in vec2 traits;
#endif

void main()
{
    float level = level_in(vec2(512.0));
    level = DEPTH_ONLY == 1 ? round(level) : level;
    vec4 texel = textureLod(model_images, place, level);
    float covered = coverage(texel.a, level, 0.032);
    if (covered < 0.1 || is_impostors_pixel()) {
        discard;
    }
#if !DEPTH_ONLY
    // Leaves sample the shadow map a little towards the sun, or each would darken its neighbours.
    vec3 unit = normalize(normal);
    float sunlight = loam_cascade_light(position + loam_sun.xyz * 0.45 * traits.y, unit, traits.y < 0.5);
    sunlight *= mix(1.0, 0.4 + 0.6 * traits.x, traits.y);
    colour = vec4(shade_foliage(texel.rgb, dot(unit, loam_sun.xyz), unit.y, traits.x, traits.y, sunlight), covered);
#endif
}
