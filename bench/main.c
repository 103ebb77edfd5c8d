// Usage: loam-bench [--json FILE] [SUITE]
#include "bench.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static const struct {
    const char *name;
    void (*run)(bench_report *report);
} suites[] = {
    {"noise", bench_noise},     {"generate", bench_generate},   {"rays", bench_rays},
    {"heights", bench_heights}, {"physics", bench_physics},     {"edits", bench_edits},
    {"storage", bench_storage}, {"streaming", bench_streaming}, {"simplify", bench_simplify},
    {"editor", bench_editor},   {"voxels", bench_voxels},       {"growth", bench_growth},
    {"machine", bench_machine},
};

struct bench_report {
    FILE *json;
    int rows;
};

double bench_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

void bench_race(const contender *contenders, int count, int rounds, double *seconds)
{
    for (int round = 0; round < rounds; round++) {
        for (int i = 0; i < count; i++) {
            const double start = bench_seconds();
            contenders[i].run(contenders[i].context);
            const double taken = bench_seconds() - start;
            seconds[i] = round == 0 ? taken : fmin(seconds[i], taken);
        }
    }
}

static void print_row(bench_row row)
{
    char work[128];
    snprintf(work, sizeof work, "%s (%s)", row.work, row.unit);
    printf("%-52s %9.4g", work, row.loam);
    if (row.peer_name) {
        printf(" %9.4g  %-22s %7.2fx", row.peer, row.peer_name, row.peer / row.loam);
    }
    if (row.target > 0) {
        printf(" %7.2fx%s", row.target, row.peer / row.loam < row.target ? "  missed" : "");
    }
    printf("\n");
    fflush(stdout);
}

static void write_row(FILE *json, bench_row row)
{
    fprintf(json, "\n  {\"work\": \"%s\", \"unit\": \"%s\", \"loam\": %g", row.work, row.unit, row.loam);
    if (row.peer_name) {
        fprintf(json, ", \"peer\": %g, \"peer_name\": \"%s\", \"ratio\": %g, \"target\": %g", row.peer, row.peer_name,
                row.peer / row.loam, row.target);
    }
    fputs("}", json);
}

void bench_add(bench_report *report, bench_row row)
{
    if (report->rows == 0) {
        printf("%-52s %9s %9s  %-22s %8s %8s\n", "Work", "Loam", "Peer", "", "Ratio", "Target");
    }
    print_row(row);
    if (report->json) {
        fputs(report->rows ? "," : "", report->json);
        write_row(report->json, row);
    }
    report->rows++;
}

void bench_require(bool condition, const char *complaint)
{
    if (!condition) {
        fprintf(stderr, "loam-bench: %s\n", complaint);
        exit(1);
    }
}

void bench_ask(const char *command, double numbers[2])
{
    FILE *peer = popen(command, "r");
    char line[100] = "";
    bench_require(peer && fgets(line, sizeof line, peer) && pclose(peer) == 0,
                  "a peer failed; ./run bench installs them");
    char *rest = NULL;
    numbers[0] = strtod(line, &rest);
    numbers[1] = strtod(rest, NULL);
}

void *bench_allocate(size_t count, size_t item_size)
{
    void *block = calloc(count, item_size);
    bench_require(block != NULL, "out of memory");
    return block;
}

double bench_random(uint64_t *seed, double low, double high)
{
    *seed = *seed * 0xd1342543de82ef95u + 1;
    return low + (high - low) * (double)(*seed >> 11) * 0x1p-53;
}

loam_world *bench_world(int32_t threads)
{
    loam_world_desc desc = loam_world_defaults();
    desc.threads = threads;
    desc.memory_budget = (uint64_t)1 << 30;
    loam_error error = {0};
    loam_world *world = loam_world_create(&desc, &error);
    bench_require(world != NULL, error.message);
    return world;
}

int main(int argc, char **argv)
{
    bench_report report = {0};
    int next = 1;
    if (argc > 2 && strcmp(argv[1], "--json") == 0) {
        report.json = fopen(argv[2], "w");
        bench_require(report.json != NULL, "cannot write the JSON file");
        fputs("[", report.json);
        next = 3;
    }
    const size_t count = sizeof suites / sizeof suites[0];
    for (size_t i = 0; i < count; i++) {
        if (next == argc || strcmp(argv[next], suites[i].name) == 0) {
            suites[i].run(&report);
        }
    }
    if (report.json) {
        fputs("\n]\n", report.json);
        fclose(report.json);
    }
    if (report.rows == 0) {
        fputs("loam-bench: the suites are", stderr);
        for (size_t i = 0; i < count; i++) {
            fprintf(stderr, " %s", suites[i].name);
        }
        fputs("\n", stderr);
        return 2;
    }
    return 0;
}
