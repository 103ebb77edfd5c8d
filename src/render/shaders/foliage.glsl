// Cutting out and lighting scatter, for meshes and cards alike.

in vec3 place;
flat in vec2 dissolving;

// A card takes just the pixels that its mesh gives up.
bool is_cards_pixel()
{
    return fract(dot(gl_FragCoord.xy, vec2(0.7548777, 0.5698403))) < dissolving.x;
}

// Mipmaps average alpha down, which would strip distant trees bare.
float coverage(float alpha, float texels)
{
    vec2 across = dFdx(place.xy) * texels, down = dFdy(place.xy) * texels;
    alpha *= 1.0 + 0.035 * clamp(log2(max(dot(across, across), dot(down, down))) - 2.0, 0.0, 9.0);
    return DEPTH_ONLY == 0 && dissolving.y > 0.0 ? clamp(2.2 * alpha - 0.65, 0.0, 1.0) : step(0.5, alpha);
}

#if !DEPTH_ONLY
in vec3 position, glow, clearness;
in vec3 tint;

out vec4 colour;

vec3 shade_foliage(vec3 albedo, vec3 normal, float openness, float leafiness, float sunlight)
{
    float facing = dot(normal, loam_sun.xyz);
    float diffuse = max(mix(facing, 0.62 * facing + 0.38, leafiness), 0.0);
    float through = leafiness * pow(max(dot(normalize(position), loam_sun.xyz), 0.0), 4.0) * openness;
    vec3 sun = loam_sun_colour.rgb * sunlight * (diffuse + through * vec3(0.7, 0.75, 0.2));
    vec3 ambient = loam_ambient(normal, 0.15 + 0.85 * openness) * (1.0 + 0.35 * leafiness);
    return loam_develop(albedo * (sun + ambient) * clearness + glow).rgb;
}
#endif
