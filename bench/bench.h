// The benchmark's harness. Each row times Loam and a peer (another library that does the same job) in turn, on one
// thread, and keeps the best time of each.
#pragma once

#include <loam/loam.h>

typedef struct bench_report bench_report;

typedef struct contender {
    const char *name;
    void (*run)(void *context);
    void *context;
} contender;

typedef struct bench_row {
    const char *work;
    const char *unit; ///< The unit of both figures. Less is better.
    double loam, peer;
    const char *peer_name; ///< NULL for a figure that stands alone.
    double target;         ///< The ratio peer / loam that is aimed for, or 0 for none.
} bench_row;

double bench_seconds(void);

/// Runs each contender `rounds` times, interleaved, and writes the best time of each in seconds.
void bench_race(const contender *contenders, int count, int rounds, double *seconds);

void bench_add(bench_report *report, bench_row row);

/// Ends the run where an answer is wrong or a call has failed: a figure for wrong work is worth nothing.
void bench_require(bool condition, const char *complaint);

/// Runs a peer that is a program of its own, and reads the two numbers that it prints.
void bench_ask(const char *command, double numbers[2]);

/// Allocates memory, and ends the run if there is none.
void *bench_allocate(size_t count, size_t item_size);

/// A seeded number from `low` up to `high`.
double bench_random(uint64_t *seed, double low, double high);

/// An empty world that works on `threads` threads, with room for all that the benchmark makes.
loam_world *bench_world(int32_t threads);

#define BENCH_FIELD_SIDE 2049

/// A square of fBm with 250 m of relief, for 1 m cells. The caller frees it.
float *bench_field(void);

// The suites, one a file.
void bench_generate(bench_report *report);
void bench_noise(bench_report *report);
void bench_storage(bench_report *report);
void bench_streaming(bench_report *report);
void bench_rays(bench_report *report);
void bench_heights(bench_report *report);
void bench_physics(bench_report *report);
void bench_edits(bench_report *report);
void bench_editor(bench_report *report);
void bench_voxels(bench_report *report);
void bench_simplify(bench_report *report);
void bench_growth(bench_report *report);
void bench_machine(bench_report *report);
