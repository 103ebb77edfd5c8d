// The fixture of the tools' tests: a world with one heightfield, a plain array of the same heights, and short ways to
// edit it.
#pragma once

#include "base/maths/maths.h"
#include "support/plain.h"

typedef struct workshop {
    loam_world *world;
    loam_terrain land;
    plain_field field;
} workshop;

/// Takes the field. The world's history starts empty.
workshop workshop_open(plain_field field);
void workshop_close(workshop *shop);

/// Applies a script, which must succeed.
void play(const workshop *shop, const char *json);

/// The error of a script, which must fail and change nothing.
loam_error refusal(const workshop *shop, const char *json);

/// Copies the terrain's heights into the field.
void read_back(workshop *shop);

double height(const workshop *shop, double x, double z);
uint64_t hash_of(const workshop *shop);

/// The greatest difference between neighbouring samples of the field.
double largest_step(const plain_field *field);
