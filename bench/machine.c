// What one core of this machine can do at best. The floors of the other rows are worked out from these rates.
#include "bench.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum {
    CHAINS = 6, ///< Independent chains of each operation: enough to keep the processor's pipelines full.
    STEPS = 1 << 22,
    WORDS = 1 << 25, ///< Far more than the caches hold.
    LOOKS = 1 << 22,
    PAGE_BYTES = 4096
};

typedef float eight_floats __attribute__((vector_size(32)));

typedef struct machine {
    uint64_t *words;
    volatile float one, sink; ///< These stop the compiler from precomputing or dropping the work.
} machine;

static void add_and_multiply(void *context)
{
    machine *work = context;
    const eight_floats one = work->one + (eight_floats){0};
    eight_floats sums[CHAINS], products[CHAINS];
    for (int i = 0; i < CHAINS; i++) {
        sums[i] = products[i] = work->one + (eight_floats){0};
    }
    for (int step = 0; step < STEPS; step++) {
        for (int i = 0; i < CHAINS; i++) {
            sums[i] += one;
            products[i] *= one;
        }
    }
    for (int i = 0; i < CHAINS; i++) {
        work->sink = sums[i][0] + products[i][0];
    }
}

static void read_in_order(void *context)
{
    machine *work = context;
    uint64_t sum = 0;
    for (size_t i = 0; i < WORDS; i++) {
        sum += work->words[i];
    }
    work->sink = (float)sum;
}

static void read_at_random(void *context)
{
    machine *work = context;
    uint64_t sum = 0, seed = 1;
    for (size_t i = 0; i < LOOKS; i++) {
        seed = seed * 0xd1342543de82ef95u + 1;
        sum += work->words[(seed >> 32) % (WORDS / 4)];
    }
    work->sink = (float)sum;
}

static void touch_new_memory(void *context)
{
    (void)context;
    const size_t size = (size_t)WORDS * 2;
    void *pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    bench_require(pages != MAP_FAILED, "out of memory");
    for (size_t i = 0; i < size; i += PAGE_BYTES) {
        ((volatile char *)pages)[i] = 1;
    }
    munmap(pages, size);
}

void bench_machine(bench_report *report)
{
    machine work = {.words = bench_allocate(WORDS, sizeof(uint64_t)), .one = 1};
    memset(work.words, 1, WORDS * sizeof(uint64_t));
    const contender contenders[] = {{"Machine: adding or multiplying 8 floats", add_and_multiply, &work},
                                    {"Machine: reading 64 bytes, in order", read_in_order, &work},
                                    {"Machine: reading them at random from 64 MiB", read_at_random, &work},
                                    {"Machine: getting 64 new bytes from the system", touch_new_memory, &work}};
    const double counts[] = {2.0 * CHAINS * STEPS, WORDS / 8.0, LOOKS, WORDS / 32.0};
    double seconds[4];
    bench_race(contenders, 4, 5, seconds);
    for (int i = 0; i < 4; i++) {
        bench_add(report, (bench_row){.work = contenders[i].name, .unit = "ns", .loam = seconds[i] * 1e9 / counts[i]});
    }
    free(work.words);
}
