// Cutting out and lighting scatter, for meshes and cards alike.

uniform vec4 settings[10]; // As scatter.glsl has it

in vec3 place;
flat in float dissolving;

bool is_cards_pixel()
{
    return loam_is_cards_pixel(gl_FragCoord.xy, dissolving);
}

// Foliage bears being read sharper than is usual, and looks flat otherwise.
float level_in(vec2 size)
{
    vec2 across = dFdx(place.xy) * size, down = dFdy(place.xy) * size;
    return 0.5 * log2(max(dot(across, across), dot(down, down))) - (PHONE == 1 ? 0.3 : 0.8);
}

// Mipmaps average alpha down, which would strip distant trees bare.
float coverage(float alpha, float level, float thinness)
{
    level = clamp(level, 0.0, 5.0);
    alpha *= 1.0 + thinness * level * level;
    return DEPTH_ONLY == 0 && settings[4].x > 0.0 ? clamp(2.2 * alpha - 0.65, 0.0, 1.0) : step(0.5, alpha);
}

#if !DEPTH_ONLY
in vec3 glow, skylit;
in vec4 sunlit;

out vec4 colour;

// `facing` and `upness` are the normal's parts towards the sun and up.
vec3 shade_foliage(vec3 albedo, float facing, float upness, float openness, float leafiness, float sunlight)
{
    float diffuse = max(facing + 0.3 * leafiness * (1.0 - facing), 0.0);
    vec3 sun = sunlit.rgb * sunlight * (diffuse + sunlit.w * openness * vec3(0.7, 0.75, 0.2));
    vec3 ambient = skylit * (0.22 + 0.78 * openness) * (vec3(0.82, 0.76, 0.62) + upness * vec3(0.18, 0.24, 0.38));
    return loam_develop(albedo * (sun + ambient) + glow).rgb;
}
#endif
