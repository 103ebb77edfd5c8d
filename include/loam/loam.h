// The core of Loam. File formats (formats.h) and drawing (render.h) are libraries of their own.
#ifndef LOAM_LOAM_H
#define LOAM_LOAM_H

#include "appearance.h"
#include "art.h"
#include "assets.h"
#include "base.h"
#include "biomes.h"
#include "collider.h"
#include "colormap.h"
#include "delta.h"
#include "detail.h"
#include "edit.h"
#include "fields.h"
#include "generate.h"
#include "heightfield.h"
#include "history.h"
#include "hooks.h"
#include "layers.h"
#include "mesh.h"
#include "motion.h"
#include "noise.h"
#include "query.h"
#include "scatter.h"
#include "stream.h"
#include "terrain.h"
#include "tiles.h"
#include "tools.h"
#include "voxel.h"
#include "waters.h"
#include "world.h"

#endif
