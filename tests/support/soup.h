// A triangle soup: a flat list of world-space triangles, gathered from any number of meshes. Tests use it to check that
// meshes are watertight (vertices at the same position count as one), and as a brute-force reference for ray casts.
#pragma once

#include <loam/loam.h>

typedef struct soup {
    loam_vec3 (*triangles)[3];
    size_t count, capacity;
} soup;

/// Add the triangles of a mesh, or of all a stream's meshes. Both check that every normal has unit length.
void soup_add_mesh(soup *all, const loam_mesh *mesh);
void soup_add_view(soup *all, const loam_voxel_stream *stream);

/// The full-detail meshes of a voxel terrain within `radius` of a point.
soup soup_round(const loam_world *world, loam_terrain land, loam_vec3 eye, double radius);

void soup_free(soup *all);

/// Counts the edges that are not shared by exactly two triangles in opposite directions, plus the triangles that have
/// no area. A watertight mesh gives 0.
size_t soup_flaws(const soup *all);

/// The signed volume of a closed soup, which is positive if its triangles face outwards.
double soup_volume(const soup *all);

/// A hash of the triangles that does not depend on their order.
uint64_t soup_hash(const soup *all);

/// The distance along a unit direction to the first triangle, or infinity.
double soup_cast(const soup *all, loam_vec3 origin, loam_vec3 direction);
