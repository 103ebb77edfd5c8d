// Axis-aligned bounding boxes (AABBs).
#pragma once

#include "base/maths/maths.h"

static const loam_box EMPTY_BOX = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};

static inline loam_box box_joined(loam_box box, loam_vec3 point)
{
    return (loam_box){{MIN(box.min.x, point.x), MIN(box.min.y, point.y), MIN(box.min.z, point.z)},
                      {MAX(box.max.x, point.x), MAX(box.max.y, point.y), MAX(box.max.z, point.z)}};
}

static inline loam_box box_widened(loam_box box, double margin)
{
    const loam_vec3 each_way = {margin, margin, margin};
    return (loam_box){vec3_subtract(box.min, each_way), vec3_add(box.max, each_way)};
}

static inline loam_box box_around(loam_vec3 centre, double radius)
{
    return box_widened((loam_box){centre, centre}, radius);
}

static inline bool boxes_touch(loam_box a, loam_box b)
{
    return a.min.x <= b.max.x && b.min.x <= a.max.x && a.min.y <= b.max.y && b.min.y <= a.max.y && a.min.z <= b.max.z &&
           b.min.z <= a.max.z;
}
