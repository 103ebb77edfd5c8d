// Colouring that the ground and its grass blades share: broad colour variation, forest floor and decals.

uniform mediump sampler2DArray layer_albedos;

// Broad patches, lusher and drier, in which brightness and hue go together. `blur` is the metres that a pixel covers.
vec3 mottle(vec2 place, float blur)
{
    place += pattern.xz;
    float level = log2(max(blur, 1e-3));
    vec2 broad = loam_deviation(textureLod(loam_noise, place / 1024.0, level - 2.0)).xy;
    vec2 fine = PHONE == 1 ? vec2(0.0) : loam_deviation(textureLod(loam_noise, place.yx / 128.0, level + 1.0)).xy;
    return (0.7 * broad.x + 0.5 * fine.x) * vec3(0.15, 0.075, 0.06) + (broad.y + 0.6 * fine.y) * vec3(0.06, 0.07, 0.07);
}

const vec3 FOREST_COLOUR = vec3(0.023, 0.033, 0.012);

// Turf gives way to fallen needles and leaves where the canopy hides most of the sky. From afar it takes the colour of
// the trees.
vec3 under_trees(vec3 albedo, float openness, float turf, float farness)
{
    return mix(albedo, mix(albedo.g * vec3(1.3, 1.0, 0.42), FOREST_COLOUR, farness),
               smoothstep(0.55, 0.05, openness) * 0.85 * turf);
}

// `chosen` has a bit for each decal that may reach here.
vec3 apply_decals(vec3 albedo, vec3 position, int chosen, float blur)
{
    for (uint bits = uint(chosen), i = 0u; bits != 0u; bits >>= 1, i++) {
        decal mark = decals[i];
        vec3 offset = position - mark.centre.xyz;
        vec2 place = mat2(mark.axes) * offset.xz, pixel = blur * vec2(length(mark.axes.xz), length(mark.axes.yw));
        vec2 inside = clamp((1.0 - abs(place)) / pixel + 0.5, 0.0, 1.0);
        vec4 paint = vec4(mark.colour.rgb, mark.colour.a * inside.x * inside.y * float(bits & 1u));
        paint.a *= smoothstep(1.0, 0.8, abs(offset.y) * mark.centre.w);
        if (paint.a > 0.0) {
            if (mark.kind.x == 0.0) {
                float ragged = loam_deviation(textureLod(loam_noise, place * 0.15 + mark.kind.z, 0.0)).y;
                paint.a *= smoothstep(1.0, 0.35, length(place) * (1.15 + 0.1 * clamp(ragged, -1.5, 3.0)));
            }
            if (mark.kind.y >= 0.0) {
                vec4 texel = textureLod(layer_albedos, vec3(clamp(0.5 + 0.5 * place, 0.001, 0.999), mark.kind.y),
                                        log2(256.0 * max(pixel.x, pixel.y)));
                paint *= vec4(pow(texel.rgb, vec3(2.2)), texel.a);
            }
            albedo = mix(albedo, paint.rgb, paint.a);
        }
    }
    return albedo;
}
