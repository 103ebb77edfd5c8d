// Rigid bodies, balls and crates, that the user drops to test collision with the ground. Bullet simulates them. They
// are not part of the world, and so are neither saved nor undone.
#pragma once

#include "model/camera/viewer.h"
#include "model/common/messages.h"
#include "model/document/document.h"
#include "model/document/tasks.h"
#include "model/editing/pointer.h"

#include <loam/bullet.h>

enum {
    MOST_BODIES = 200
};

typedef struct dropped_body {
    loam_body handle;
    loam_body_shape shape;
    double size; ///< Metres across.
    loam_transform transform;
} dropped_body;

typedef struct body_list {
    message_log *messages;
    open_document *document;
    task_runner *tasks;
    const viewer *viewer;
    const pointer_state *pointer;

    loam_bullet *physics;            ///< Made at the first drop.
    loam_vec3 origin;                ///< Of Bullet's coordinates: the place of that drop.
    dropped_body items[MOST_BODIES]; ///< Oldest first.
    int32_t count;
    uint64_t drops;   ///< How many have ever been dropped.
    uint64_t version; ///< Rises whenever the bodies need to be drawn again.
} body_list;

/// False in a build without Bullet.
bool bodies_are_available(void);

/// Drops a body on the ground under the pointer, or else in the middle of the view, and turns that terrain's physics
/// on.
void bodies_drop(body_list *bodies, loam_body_shape shape);
void bodies_clear(body_list *bodies);

/// Steps the simulation. Returns whether any body is still moving.
bool bodies_update(body_list *bodies, double seconds);
