// The text of each shader file under src/render, which cmake/embed.cmake turns into these strings.
#pragma once

extern const char lm_light_glsl[], lm_clouds_glsl[], lm_terrain_glsl[], lm_water_glsl[], lm_layers_glsl[];
extern const char lm_patch_vert[], lm_ground_frag[], lm_ground_depth_frag[], lm_voxel_vert[];
extern const char lm_screen_vert[], lm_sky_frag[], lm_sea_frag[], lm_opaque_frag[], lm_copy_depth_frag[];
extern const char lm_clouds_frag[], lm_canopy_glsl[], lm_canopy_vert[], lm_canopy_frag[];
extern const char lm_mottle_and_decals_glsl[], lm_grass_vert[], lm_grass_frag[];
extern const char lm_scatter_glsl[], lm_foliage_glsl[], lm_model_vert[], lm_model_frag[], lm_impostor_vert[],
    lm_impostor_frag[];
extern const char lm_model_vertex_glsl[], lm_impostor_frames_glsl[], lm_impostor_bake_vert[], lm_impostor_bake_frag[];
