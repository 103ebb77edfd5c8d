// Shades the ground, and any water over it. A heightfield's normals and layer weights come from its tiles. With VOXELS
// they come from the mesh's vertices.
#if VOXELS
in vec3 voxel_normal, lattice;
in vec4 first_weights, second_weights;
in vec2 cave_light;
in float buried;
const float morph = 0.0;
#else
centroid in vec2 texel;
flat in ivec2 tile_corners;
in float morph;
#endif
#if DEBUG_VIEW
flat in float level;
#endif
in vec3 local;
// xy: the palette, whose bit 7 says that the coarser tile shares it. z: a bit for each decal
flat in ivec3 patch_looks;
in vec3 glow;
in vec4 clearness;

out vec4 colour;

// Blends a patch's own tile with the next coarser one, so that shading morphs between LOD levels as the geometry does.
vec4 read_tile(mediump sampler2D atlas, vec4 places, float blend)
{
    vec4 own = textureLod(atlas, places.xy, 0.0);
    return blend > 0.0 ? mix(own, textureLod(atlas, places.zw, 0.0), blend) : own;
}

// Beyond the farthest impostors, forest is painted onto the turf. It favours hollows and shady slopes.
void paint_far_forest(inout material ground, float share, vec4 surface, float blur)
{
    vec2 place = local.xz + pattern.xz;
    float patches =
        0.7 * loam_deviation(textureLod(loam_noise, place * far_forest.y, blur + log2(256.0 * far_forest.y))).x +
        0.6 * loam_deviation(textureLod(loam_noise, place.yx / 32768.0, blur - 7.0)).x;
    vec4 crowns = loam_deviation(textureLod(loam_noise, place / 256.0, blur - 1.2));
    float height = (to_world(local).y + loam_pattern.y) * far_forest.w;
    float favour = patches + far_forest.z + 0.25 * crowns.x + 3.0 * surface.w - 1.2 * surface.z;
    share *= smoothstep(-0.3, 0.2, favour - 10.0 * max(height - 0.7, 0.0));
    ground.albedo = mix(ground.albedo, FOREST_COLOUR * max(1.1 + 0.45 * crowns.y, 0.3), share);
    ground.slope += vec3(crowns.z, 0.0, crowns.w) * 0.12 * share;
}

#if COLORMAP
// [0] xy: the eye's texture coordinates in the colormap, zw: their change in a metre. [1] xyz: the same for the grain,
// w: roughness.
uniform vec4 settings[2];

// The colormap and its grain are bound in place of the tiles' weights, so they arrive as `first` and `second`.
material ground_material(vec4 first, vec4 second, footprint at, vec4 surface, float openness)
{
    return material(apply_decals(first.rgb * 2.0 * second.r, to_world(local), patch_looks.z, exp2(at.blur)), vec3(0.0),
                    settings[1].w, 0.0);
}
#else
// `openness` is the share of the sky that the canopy leaves.
material ground_material(vec4 first, vec4 second, footprint at, vec4 surface, float openness)
{
    float blur = exp2(at.blur), range = exp2(at.range), turf = first.x + second.y;
    vec3 mottling = mottle(local.xz, blur);
    material ground = blend_layers(first, second, patch_looks.xy, at, surface.xyz, mottling);
    float in_grass = smoothstep(0.4, 0.9, turf) * smoothstep(0.6, 0.05, range * grass_shade.w) * openness;
    ground.albedo *= mix(vec3(1.0), grass_shade.rgb, in_grass);
    ground.albedo = under_trees(ground.albedo, openness + 0.25 * ground.height + 1.6 * abs(mottling.g), turf,
                                min(range / 700.0, 1.0));
    if (range * far_forest.x > 0.7) {
        paint_far_forest(ground, smoothstep(0.7, 0.95, range * far_forest.x) * smoothstep(0.35, 0.6, turf), surface,
                         at.blur);
    }
    ground.albedo = apply_decals(ground.albedo, to_world(local), patch_looks.z, blur);
    return ground;
}
#endif

#if DEBUG_VIEW
// The debug views, numbered as in loam_view.
const int GREY = 1, NORMALS = 2, LAYERS = 3, LEVELS = 4;

vec3 hue(float index)
{
    return 0.55 + 0.4 * cos(index * 2.4 + vec3(2.1, 0.0, 4.2));
}

float grid_lines()
{
#if VOXELS
    vec3 lines = lattice;
#else
    vec2 cell = texel * (level > 0.0 ? 0.5 : 1.0);
    vec3 lines = vec3(cell, cell.x + cell.y);
#endif
    vec3 pixels = abs(fract(lines + 0.5) - 0.5) / max(fwidth(lines), 1e-6);
    return smoothstep(1.0, 0.3, min(pixels.x, min(pixels.y, pixels.z)));
}

vec4 debug_colour(vec3 position, vec4 surface, vec4 first, vec4 second)
{
    int view = int(loam_choices.y), slot = greatest_weights(first, second).x & 7;
    float lines = grid_lines(), shade = 0.65 + 0.35 * dot(to_world(surface.xyz), loam_sun.xyz);
    if (view == GREY) {
        return loam_tone_map(shade_ground(material(vec3(0.3), vec3(0.0), 1.0, 0.0), position, surface, vec2(1.0)));
    }
    if (view == NORMALS) {
        return vec4(0.5 + 0.5 * to_world(surface.xyz), 1.0);
    }
    if (view == LAYERS) {
        return vec4(hue(float(layer_in(patch_looks.xy, slot))), 1.0);
    }
    return vec4(view == LEVELS ? mix(hue(level), hue(level + 1.0), 0.5 * morph) * shade
                               : vec3(shade * (1.0 - 0.8 * lines)),
                1.0);
}
#endif

#if WATER
// The sea or the lake over this ground, whichever is higher. Its depth is negative where there is neither.
water water_over(vec3 position, vec4 places, float blend)
{
    float sea_depth = sea.x - position.y;
    float lake_depth = VOXELS == 0 && sea.w > 0.0 ? read_tile(tile_depths, places, blend).r : -1e30;
    if (lake_depth > max(sea_depth, 0.0) + 0.02 * step(0.0, sea_depth)) {
        float back = min(lake_depth / max(-position.y, 0.02 * length(position)), 0.99);
        vec2 current = read_tile(tile_currents, places, blend).xy;
        return water(position * (1.0 - back), lake_depth, to_world(vec3(current.x, 0.0, current.y)).xz, 0.15);
    }
    vec2 inside = min(local.xz - edges.xy, edges.zw - local.xz);
    float sunk = sea.z > 0.0 ? pow(max(1.0 - min(inside.x, inside.y) * sea.z, 0.0), 2.0) : 0.0;
    float depth = sea_depth + clamp(sea_depth, 0.0, 1.0) * sunk * 3.0 / pattern.w;
    return water(position * clamp(sea.x / position.y, 1e-3, 1.0),
                 sea_depth > 0.0 ? depth : max(sea_depth, lake_depth * 3.0 - 0.1), vec2(0.0), 1.0);
}
#endif

// Caves take only the daylight that reaches them, and that of the headlamp.
vec3 light_ground(material ground, vec3 position, vec4 surface, vec2 exposure)
{
#if VOXELS
    float day = clamp(cave_light.x, 0.0, 1.0);
    vec3 radiance = shade_ground(ground, position, surface, exposure) * mix(0.003, 1.0, day * sqrt(day));
    vec3 normal = to_world(normalize(surface.xyz - ground.slope + surface.xyz * dot(ground.slope, surface.xyz)));
    vec3 view = normalize(position);
    float beam = 0.25 + smoothstep(0.72, 0.97, dot(view, loam_forward.xyz));
    float lamp = cave_light.y * beam * (0.15 + max(-dot(normal, view), 0.0)) * 110.0 / (50.0 + dot(position, position));
    return radiance + ground.albedo * vec3(1.0, 0.9, 0.74) * lamp * (1.0 - day) / loam_sun_colour.w;
#else
    return shade_ground(ground, position, surface, exposure);
#endif
}

void main()
{
    vec3 position = to_world(local);
#if VOXELS
    vec4 surface = vec4(normalize(voxel_normal), 0.0), first = first_weights, second = second_weights,
         places = vec4(0.0);
    float blend = 0.0;
#else
    vec2 within = within_patch(texel, tile_corners.x, 0.0);
    vec4 places = vec4(first_texel(tile_corners.x), first_texel(tile_corners.y)) + vec4(within, 0.5 * within);
    places = (places + 0.5) / vec2(textureSize(tile_surface, 0)).xyxy;
    float blend = clamp(morph, 0.0, 1.0);
#if DEBUG_VIEW
    blend *= float(level > 0.0);
#endif
    vec4 surface = decode_surface(read_tile(tile_surface, places, blend));
#if COLORMAP
    vec4 first = texture(tile_first_weights, settings[0].xy + local.xz * settings[0].zw);
    vec4 second = texture(tile_second_weights, settings[1].xy + local.xz * settings[1].z);
#else
    vec4 first = read_tile(tile_first_weights, places, (patch_looks.x & 128) != 0 ? blend : 0.0);
    vec4 second = read_tile(tile_second_weights, places, (patch_looks.x & 128) != 0 ? blend : 0.0);
#endif
#endif

#if DEBUG_VIEW
    colour = debug_colour(position, surface, first, second);
#else
    footprint at = footprint_of(local);
    vec3 radiance = vec3(0.0);
    vec2 canopy = canopy_at(position), exposure = canopy * vec2(1.0, clearness.w);
    loam_air air = loam_air(glow, clearness.rgb);
#if WATER
    water over = water_over(position, places, blend);
    if (over.depth <= 0.0 || bed_share(over) > 0.015 || is_under_sea()) {
        material ground = ground_material(first, second, at, surface, canopy.x);
        float wetness = smoothstep(-0.45, -0.08, over.depth + 0.1 * ground.height);
        ground.albedo *= 1.0 - 0.45 * wetness;
        ground.roughness = mix(ground.roughness, 0.45, over.depth < 0.0 ? wetness : 0.0);
        radiance = light_ground(ground, position, surface, exposure);
    }
    if (is_under_sea()) {
        radiance = through_sea(radiance * exp(-0.5 * absorption.rgb * max(over.depth, 0.0)),
                               length(position) + 1e3 * step(over.depth, 0.0));
        position = normalize(position);
        air = loam_air(vec3(0.0), vec3(1.0));
    } else if (over.depth > 0.0) {
        radiance = shade_water(over, radiance);
        position = over.position;
        air = loam_haze_to(position);
    }
#else
    radiance = light_ground(ground_material(first, second, at, surface, canopy.x), position, surface, exposure);
#endif
    air = loam_fog_over(air, position);
    colour = loam_tone_map(radiance * air.clearness + air.glow);
#endif

#if HOLES && VOXELS
    if (is_closed_mouth(local, buried)) {
        discard;
    }
#elif HOLES
    if (is_hole(cell_in(tile_corners.x, texel), length(local))) {
        discard;
    }
#endif
}
