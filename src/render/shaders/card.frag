// Texels that the model missed are zero, so filtered ones are divided by their alpha.
uniform mediump sampler2D card_colours, card_normals;

#if !DEPTH_ONLY
flat in vec3 facing;
in vec2 light;
#endif

void main()
{
    vec4 texel = texture(card_colours, place.xy, -0.8);
    float covered = coverage(texel.a, 800.0);
#if !DEPTH_ONLY
    vec4 surface = texture(card_normals, place.xy, -0.8);
#endif
    if (covered < 0.1 || !is_cards_pixel()) {
        discard;
    }
#if !DEPTH_ONLY
    vec3 albedo = texel.rgb / texel.a;
    surface /= texel.a;
    vec3 normal = normalize(surface.xyz * 2.0 - 1.0 + 1e-4);
    normal.xz = mat2(facing.y, -facing.x, facing.x, facing.y) * normal.xz;
    // A card cannot shade itself, so the far side of its crown is darkened instead.
    float sunlight =
        light.y *
        mix(1.0, smoothstep(0.2, 0.85, surface.w) * smoothstep(-0.25, 0.65, dot(normal, loam_sun.xyz)), facing.z);
    colour = vec4(shade_foliage(albedo * albedo * tint, normal, surface.w * (0.5 + 0.5 * surface.w) * light.x, facing.z,
                                sunlight),
                  covered);
#endif
}
