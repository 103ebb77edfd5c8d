// Alpha-tests an impostor, and lights it from its baked albedo and normals.

// Texels that the model did not cover are zero, so filtered values are divided by their alpha.
uniform mediump sampler2DArray impostor_colours, impostor_normals;

in float aside;
#if !DEPTH_ONLY
flat in vec4 sunward;
#endif

void main()
{
    float level = level_in(vec2(textureSize(impostor_colours, 0).xy));
    level = PHONE == 1 || DEPTH_ONLY == 1 ? round(level) : level;
    vec4 texel = textureLod(impostor_colours, place, level);
    float covered = coverage(texel.a, level, 0.012);
    if (covered < 0.1 || !is_impostors_pixel() || abs(aside) > 1.0) {
        discard;
    }
#if !DEPTH_ONLY
    vec3 albedo = texel.rgb / texel.a;
    vec4 surface = textureLod(impostor_normals, place, level) / texel.a;
    vec3 normal = normalize(surface.xyz - 0.4999);
    // A flat impostor cannot shadow itself, so the side of its crown that faces away from the sun is darkened instead.
    float facing = dot(normal, sunward.xyz);
    float sunlight = clamp(1.75 * surface.w - 0.35, 0.0, 1.0) * clamp(1.25 * facing + 0.25, 0.0, 1.0);
    colour = vec4(shade_foliage(albedo * albedo, facing, normal.y, surface.w, sunward.w, mix(1.0, sunlight, sunward.w)),
                  covered);
#endif
}
