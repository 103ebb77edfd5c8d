// A blade of grass: two vertices at the root, two halfway up, and the tip. It is lit here, vertex by vertex.

layout(location = 0) in ivec4 bunch; // The tile's first texel; the plot's seed; the number of the first blade
layout(location = 1) in vec4 plot;   // Its corner, in the tile's cells and as a local position
layout(location = 2) in ivec4 limit; // Cells in the tile; decals

uniform mat4 clip_from_eye;
// A plot's sides, its blades and the radius; the root's colour over the ground's, and height; the tip's, and wind
uniform vec4 settings[3];

// A blade is thinner than a pixel, whose centre may be far off it.
centroid out vec4 blade_colour;

const int GRASS = 0, DRY_GRASS = 5;

vec4 chances(uint seed)
{
    seed = (seed ^ seed >> 16) * 0x7a3d9c4bu;
    seed = (seed ^ seed >> 15) * 0x94d1b3e7u;
    return vec4((uvec4(seed ^ seed >> 16) >> uvec4(0, 8, 16, 24)) & 255u) / 255.0;
}

void main()
{
    int number = bunch.w + gl_VertexID / 5, corner = gl_VertexID % 5;
    vec4 luck = chances(uint(bunch.z + number * 2)), traits = chances(uint(bunch.z + number * 2 + 1));
    // Any first few points of this series are evenly spread.
    vec2 within =
        fract(float(number) * vec2(0.7548777, 0.5698403) + chances(uint(bunch.z)).xy + 0.04 * luck.xy) * settings[0].xy;
    vec2 cell = plot.xy + within / vec2(x_axis.w, z_axis.w);
    ivec2 texel = bunch.xy + min(ivec2(cell), 63);
    vec3 root = vec3(plot.z + within.x, height_between(texel, texel + 1, cell - vec2(texel - bunch.xy)) + anchor.y,
                     plot.w + within.y);
    float range = length(root);

    vec2 place = (vec2(bunch.xy) + cell + 0.5) / vec2(textureSize(tile_surface, 0));
    float green = textureLod(tile_first_weights, place, 0.0).x, dry = textureLod(tile_second_weights, place, 0.0).y;
    float kept = pow(1.0 + range * range / 49.0, -0.85);
    float growth =
        smoothstep(1.0, 0.7, float(number) / (settings[0].z * kept)) * smoothstep(1.0, 0.65, range / settings[0].w);
    growth *= smoothstep(0.0, 0.25, green + dry - 0.4 - 0.4 * luck.z);
    bool is_wet = to_world(root).y < sea.x || textureLod(tile_depths, place, 0.0).r > 0.0;
    if (growth <= 0.0 || is_wet || is_hole(texel) || any(greaterThan(cell, vec2(limit.xy)))) {
        blade_colour = vec4(0.0);
        gl_Position = vec4(2.0, 2.0, 2.0, 1.0);
        return;
    }

    // Tufts are taller and darker, and their blades lean together. A few stalks stand over the rest.
    vec2 ground = root.xz + pattern.xz;
    vec4 tuft = loam_deviation(textureLod(loam_noise, ground / 16.0, 0.0));
    float gust = loam_deviation(textureLod(loam_noise, ground / 128.0 - vec2(fract(loam_sun.w / 32.0), 0.0), 1.0)).x;
    float is_stalk = step(0.975, luck.w), dryness = dry / (green + dry);
    float height = settings[1].w * clamp(0.9 + 0.2 * tuft.x + 0.2 * tuft.y, 0.3, 1.4) *
                   (0.45 + 0.7 * traits.x + 0.6 * is_stalk) * growth;
    vec2 heading = vec2(cos(6.283 * traits.y), sin(6.283 * traits.y));
    vec2 lean = heading * (0.15 + 0.65 * traits.z) * (1.0 - 0.7 * is_stalk) + 0.12 * tuft.zw;
    lean.x += settings[2].w * (0.45 + 0.3 * gust + 0.12 * sin(loam_sun.w * 6.283 + 6.283 * traits.w));
    lean /= max(length(lean), 1.0);

    float along = corner == 4 ? 1.0 : corner >= 2 ? 0.55 : 0.0;
    vec2 square = normalize(vec2(root.z, -root.x) + 1e-5), turned = vec2(heading.y, -heading.x);
    vec2 across = normalize(square + 0.9 * turned * sign(dot(square, turned)) * kept);
    float width = 0.006 * pow(kept, -0.56) * (0.7 + 0.6 * luck.y) * (1.0 - 0.4 * is_stalk) * (PHONE == 1 ? 1.7 : 1.0) *
                  sqrt(growth);
    vec2 aside = across * width * (corner == 4 ? 0.0 : float(corner & 1) * 2.0 - 1.0) * (1.0 - 0.3 * along);
    vec2 bend = lean * along * along * height;
    vec3 position = to_world(
        root + vec3(bend.x + aside.x, along * height * (1.0 - 0.4 * along * dot(lean, lean)), bend.y + aside.y));

    // Towards the radius a blade takes on the colour and the light of the ground that it stands on.
    float own = smoothstep(0.9, 0.1, range / settings[0].w);
    vec3 mottling = mottle(root.xz, 0.0);
    vec3 albedo = mix(layers[GRASS].colour.rgb, layers[DRY_GRASS].colour.rgb, dryness) *
                  max(1.0 + mottling * (1.0 - 0.3 * dryness), 0.3);
    vec3 straw = mix(vec3(1.0), vec3(1.9, 1.35, 1.7), max(is_stalk * along, smoothstep(0.85, 1.0, traits.w)));
    albedo *= mix(vec3(1.0),
                  mix(settings[1].rgb, settings[2].rgb, along) * straw * (0.8 + 0.4 * luck.x - 0.05 * tuft.x), own);
    albedo = apply_decals(albedo, to_world(root), limit.z, 0.05);

    vec4 surface = decode_surface(textureLod(tile_surface, place, 0.0)), relief = loam_relief_at(position);
    vec3 up = to_world(surface.xyz), normal = normalize(up + to_world(vec3(heading.x, 0.0, heading.y)) * 0.55 * own);
    float through = 0.35 * own * along * pow(max(dot(normalize(position), loam_sun.xyz), 0.0), 3.0);
    float sun = (max(dot(normal, loam_sun.xyz), 0.0) + through + 0.1 * own * along) * loam_hill_light(relief, 0.0) *
                loam_cascade_light(position, up);
    blade_colour = loam_finish(albedo * (loam_sun_colour.rgb * sun + loam_ambient(up, relief.z)), position);
    gl_Position = clip_from_eye * vec4(position, 1.0);
}
