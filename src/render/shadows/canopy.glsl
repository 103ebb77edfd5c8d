// Reads the canopy maps: the ambient occlusion and the distant shadows of vegetation.

uniform mediump sampler2DArray canopy_maps;

// Returns the share of the sky's light that vegetation lets through, and the share of sunlight. The second is 1 where
// the cascades draw the shadows.
vec2 canopy_at(vec3 position)
{
    vec2 light = vec2(1.0);
    if (loam_canopy_frames[0].z > 0.0) {
        vec2 away = max(abs(position.x), abs(position.z)) * vec2(loam_canopy_frames[0].z, loam_canopy_frames[1].z);
        vec2 shares = clamp((0.435 - away) * vec2(8.0, 20.0), 0.0, 1.0);
        if (shares.x < 1.0) {
            vec2 place = loam_canopy_frames[1].xy + position.xz * loam_canopy_frames[1].z;
            light = mix(light, textureLod(canopy_maps, vec3(place, 1.0), 0.0).xy, shares.y);
        }
        if (shares.x > 0.0) {
            vec2 place = loam_canopy_frames[0].xy + position.xz * loam_canopy_frames[0].z;
            light = mix(light, textureLod(canopy_maps, vec3(place, 0.0), 0.0).xy, shares.x);
        }
        float beyond = clamp(dot(position, loam_forward.xyz) * loam_canopy_frames[0].w * 5.0 - 3.6, 0.0, 1.0);
        light.y = mix(1.0, light.y, max(beyond, loam_canopy_frames[1].w));
    }
    return light;
}
