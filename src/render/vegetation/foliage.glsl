// Alpha testing and lighting of vegetation, shared by the fragment shaders of meshes and impostors.

uniform vec4 settings[10]; // Described in scatter.glsl

in vec3 place;
flat in float cross_fade;

// The dithered cross-fade between a mesh and its impostor: each pixel belongs to exactly one of them.
bool is_impostors_pixel()
{
    return loam_is_cards_pixel(gl_FragCoord.xy, cross_fade);
}

// The mipmap level, biased towards sharper levels. Foliage looks flat without the bias, and hides the aliasing.
float level_in(vec2 size)
{
    vec2 across = dFdx(place.xy) * size, down = dFdy(place.xy) * size;
    return 0.5 * log2(max(dot(across, across), dot(down, down))) - (PHONE == 1 ? 0.3 : 0.8);
}

// Turns alpha into coverage. Mipmaps average alpha down, which would strip distant trees bare, so it is scaled back up.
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

// `facing` and `upness` are the normal's components towards the sun and upwards. `openness` is the ambient occlusion,
// with 1 for none.
vec3 shade_foliage(vec3 albedo, float facing, float upness, float openness, float leafiness, float sunlight)
{
    float diffuse = max(facing + 0.3 * leafiness * (1.0 - facing), 0.0);
    vec3 sun = sunlit.rgb * sunlight * (diffuse + sunlit.w * openness * vec3(0.7, 0.75, 0.2));
    vec3 ambient = skylit * (0.22 + 0.78 * openness) * (vec3(0.82, 0.76, 0.62) + upness * vec3(0.18, 0.24, 0.38));
    return loam_tone_map(albedo * (sun + ambient) + glow).rgb;
}
#endif
