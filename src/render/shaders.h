// The files of shaders/, which the build embeds.
#pragma once

extern const char lm_light_glsl[], lm_clouds_glsl[], lm_terrain_glsl[], lm_water_glsl[], lm_layers_glsl[];
extern const char lm_ground_vert[], lm_ground_frag[], lm_ground_depth_frag[];
extern const char lm_screen_vert[], lm_sky_frag[], lm_sea_frag[], lm_copy_depth_frag[];
