// Makes version 2 the newest, and so the default, of the generator, the layer rules and scatter.
//
// Each C file of this folder compiles one of the library's field tables again with these numbers. They are linked into
// next_release_test.c, where they take the place of the library's own objects.
#pragma once

#include <loam/loam.h>

#undef LOAM_GENERATOR_VERSION
#undef LOAM_LAYERS_VERSION
#undef LOAM_SCATTER_VERSION
#define LOAM_GENERATOR_VERSION 2
#define LOAM_LAYERS_VERSION 2
#define LOAM_SCATTER_VERSION 2
