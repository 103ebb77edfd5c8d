// Rectangles on the ground plane.
#pragma once

#include "base/maths/maths.h"

static inline loam_vec2 rect_centre(loam_rect rect)
{
    return (loam_vec2){(rect.min.x + rect.max.x) / 2, (rect.min.z + rect.max.z) / 2};
}

static inline loam_rect rect_widened(loam_rect rect, double margin)
{
    return (loam_rect){{rect.min.x - margin, rect.min.z - margin}, {rect.max.x + margin, rect.max.z + margin}};
}

static inline loam_rect rect_joined(loam_rect rect, loam_vec2 point)
{
    return (loam_rect){{MIN(rect.min.x, point.x), MIN(rect.min.z, point.z)},
                       {MAX(rect.max.x, point.x), MAX(rect.max.z, point.z)}};
}

/// Either may be EMPTY_RECT.
static inline loam_rect rect_union(loam_rect a, loam_rect b)
{
    return (loam_rect){{MIN(a.min.x, b.min.x), MIN(a.min.z, b.min.z)}, {MAX(a.max.x, b.max.x), MAX(a.max.z, b.max.z)}};
}

static const loam_rect EVERYWHERE = {{-INFINITY, -INFINITY}, {INFINITY, INFINITY}};

static const loam_rect EMPTY_RECT = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};

/// The intersection. If the rectangles do not meet, its min is above its max.
static inline loam_rect rect_overlap(loam_rect a, loam_rect b)
{
    return (loam_rect){{MAX(a.min.x, b.min.x), MAX(a.min.z, b.min.z)}, {MIN(a.max.x, b.max.x), MIN(a.max.z, b.max.z)}};
}

/// The edges count as inside.
static inline bool rect_has_point(loam_rect rect, loam_vec2 point)
{
    return point.x >= rect.min.x && point.x <= rect.max.x && point.z >= rect.min.z && point.z <= rect.max.z;
}
