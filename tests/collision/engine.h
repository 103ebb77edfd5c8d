// A stand-in for a physics engine. It keeps its own record of each collider, from the list of changes alone.
#pragma once

#include "support/plain.h"

enum {
    MOST_IDS = 512
};

typedef struct engine {
    loam_world *world;
    loam_terrain land;
    loam_colliders *set;
    uint64_t seen;
    const loam_collider *held[MOST_IDS];
    int events[3]; ///< How many of each loam_collider_event the last update listed.
} engine;

static const loam_interest everything = {{0, 0, 0}, INFINITY};

/// Makes a set of colliders for the world, and turns on the physics of `land`.
engine attach(loam_world *world, loam_terrain land);

/// The same for a new world that holds the field, which is freed.
engine attach_to_field(plain_field field);

/// Destroys the set and its world.
void detach(engine *at);

/// Applies the set's changes to the engine's records, and checks that the two then agree.
void catch_up(engine *at);

/// Updates the set for one interest, and catches up.
void update(engine *at, loam_interest ball);

/// The world height of a grid that is not tilted, by the rule in loam/collider.h. NaN where it has no ground.
double grid_height(const loam_collider *collider, double x, double z, int *layer);

/// The height on whichever of the engine's grids has ground there, or NaN.
double engine_height(const engine *at, double x, double z, int *layer);

void assert_same_height(double height, const engine *at, double x, double z);

/// Compares the engine's grids with height queries, at random points near the sphere's centre.
void assert_one_surface(const engine *at, loam_interest ball, int points, uint64_t *seed);

void raise_ground(const engine *at, double x, double z, double radius);

#define assert_events(at, added, changed, dropped)                                                                     \
    assert_memory_equal((at)->events, ((int[]){added, changed, dropped}), sizeof(at)->events)
