// Prints failures, notes and the progress bar on standard error, and handles Ctrl-C.
#include "cli.h"

#include <errno.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum {
    BAR_WIDTH = 30
};

// These are global because a process has one terminal and one set of signals.
static atomic_bool bar_is_shown;
static volatile sig_atomic_t interrupted;

void cli_clear_progress(void)
{
    if (atomic_exchange(&bar_is_shown, false)) {
        fputs("\r\033[K", stderr);
    }
}

static void print_line(const char *label, const char *format, va_list values)
{
    char message[2048];
    vsnprintf(message, sizeof message, format, values);
    cli_clear_progress();
    fprintf(stderr, "loam: %s%s\n", label, cli_escaped(message).text);
}

int cli_failure(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    print_line("", format, values);
    va_end(values);
    return CLI_FAILURE;
}

int cli_wrong_usage(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    print_line("", format, values);
    va_end(values);
    return CLI_WRONG_USAGE;
}

cli_line cli_escaped(const char *text)
{
    cli_line shown;
    loam_text_escape(text, shown.text, sizeof shown.text);
    return shown;
}

int cli_fail(const loam_error *error)
{
    cli_failure("%s", error->message);
    return error->code == LOAM_ERROR_ARGUMENT ? CLI_WRONG_USAGE : CLI_FAILURE;
}

int cli_unknown_name(const char *what, const char *word, const char *const *names)
{
    const char *nearest = loam_nearest_name(word, names);
    if (nearest) {
        return cli_wrong_usage("there is no %s '%s'; did you mean '%s'?", what, word, nearest);
    }
    char list[1024] = "";
    for (; *names; names++) {
        const size_t length = strlen(list);
        snprintf(list + length, sizeof list - length, "%s%s", length ? ", " : "", *names);
    }
    return cli_wrong_usage("there is no %s '%s'; choose from %s", what, word, list);
}

void cli_note(const cli_arguments *arguments, const char *format, ...)
{
    if (!arguments->common.quiet) {
        va_list values;
        va_start(values, format);
        print_line("note: ", format, values);
        va_end(values);
    }
}

static void write_log(void *context, loam_log_level level, const char *message)
{
    if (level == LOAM_LOG_NOTE) {
        cli_note(context, "%s", message);
    } else {
        cli_failure("%s%s", level == LOAM_LOG_WARNING ? "warning: " : "", message);
    }
}

static double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static bool report_progress(void *context, const char *task, double done)
{
    static double next_drawing;
    const cli_arguments *arguments = context;
    const double now = seconds_now();
    if (next_drawing == 0) {
        next_drawing = now + 1;
    }
    if (done >= 1) {
        cli_clear_progress();
    } else if (now >= next_drawing) {
        next_drawing = now + 0.1;
        if (!arguments->common.quiet && isatty(STDERR_FILENO)) {
            char bar[BAR_WIDTH + 1] = "";
            for (int i = 0; i < BAR_WIDTH; i++) {
                bar[i] = i < (int)(done * BAR_WIDTH) ? '#' : '.';
            }
            fprintf(stderr, "\r%s [%s] %3.0f%%\033[K", task, bar, done * 100);
            bar_is_shown = true;
        }
    }
    return !interrupted;
}

loam_world_desc cli_world_desc(const cli_arguments *arguments)
{
    // The hooks only read the arguments.
    void *context = (void *)arguments;
    loam_world_desc desc = loam_world_defaults();
    desc.threads = arguments->common.threads;
    desc.memory_budget = (uint64_t)arguments->common.memory << 20;
    desc.log = (loam_log){.write = write_log, .context = context};
    desc.progress = (loam_progress){.report = report_progress, .context = context};
    return desc;
}

static void note_interrupt(int number)
{
    interrupted = 1;
    signal(number, SIG_DFL);
}

void cli_cancel_on_interrupt(void)
{
    signal(SIGINT, note_interrupt);
    signal(SIGTERM, note_interrupt);
}

int cli_finish(int status)
{
    cli_clear_progress();
    if (fflush(stdout) != 0 || ferror(stdout)) {
        return cli_failure("cannot write the results: %s", strerror(errno));
    }
    return status;
}

// No program of Loam's calls setlocale, so these are the C locale's digits.
cli_text cli_number(double value)
{
    cli_text number;
    for (int digits = 15; digits <= 17; digits++) {
        snprintf(number.text, sizeof number.text, "%.*g", digits, value == 0 ? 0 : value);
        if (strtod(number.text, NULL) == value) {
            break;
        }
    }
    return number;
}
