// Triangles from any number of meshes, welded by place, for checking that they close and for casting rays the slow way.
#pragma once

#include <loam/loam.h>

typedef struct soup {
    loam_vec3 (*triangles)[3];
    size_t count, capacity;
} soup;

/// These check that every normal has unit length.
void soup_add_mesh(soup *all, const loam_mesh *mesh);
void soup_add_view(soup *all, const loam_voxel_stream *stream);

/// The full-detail meshes of a voxel terrain within `radius` of a point.
soup soup_round(const loam_world *world, loam_terrain land, loam_vec3 eye, double radius);

void soup_free(soup *all);

/// How many directed edges lack exactly one reverse, or occur twice; and triangles that have no area.
size_t soup_flaws(const soup *all);

/// Positive where a closed soup faces outwards.
double soup_volume(const soup *all);

/// Equal for the same triangles in any order.
uint64_t soup_hash(const soup *all);

/// The distance along a unit direction to the first triangle, or infinity.
double soup_cast(const soup *all, loam_vec3 origin, loam_vec3 direction);
