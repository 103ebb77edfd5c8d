#include "editor/driver.h"

#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
    MOST_POLLS = 12000,
    POLL_NANOSECONDS = 10000000
};

static pid_t server, program;
static long releases_sent;
static char layout[1 << 14];

// Starts a program in the scratch folder. It is ended when the test ends, even by a crash.
static pid_t spawn(const char *const *words)
{
    const test_path folder = scratch_path("");
    const pid_t child = fork();
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGTERM);
        if (chdir(folder.text) == 0) {
            execvp(words[0], (char *const *)words);
        }
        _exit(127);
    }
    require(child > 0);
    return child;
}

bool display_start(void)
{
    int ends[2];
    if (shell("command -v Xvfb && command -v xdotool")->status != 0 || pipe(ends) != 0) {
        return false;
    }
    char descriptor[16], display[16] = ":";
    snprintf(descriptor, sizeof descriptor, "%d", ends[1]);
    server = spawn((const char *[]){"Xvfb", "-displayfd", descriptor, "-screen", "0", "900x700x24", "-nolisten", "tcp",
                                    "-noreset", NULL});
    close(ends[1]);
    FILE *answer = fdopen(ends[0], "r");
    require(answer && fgets(display + 1, sizeof display - 1, answer));
    fclose(answer);
    display[strcspn(display, "\n")] = '\0';
    setenv("DISPLAY", display, 1);
    unsetenv("WAYLAND_DISPLAY");
    setenv("XDG_STATE_HOME", scratch_path("state").text, 1);
    return true;
}

void display_stop(void)
{
    crash();
    kill(server, SIGTERM);
    waitpid(server, NULL, 0);
}

static bool is_settled(void)
{
    FILE *file = fopen(scratch_path("layout").text, "r");
    layout[file ? fread(layout, 1, sizeof layout - 1, file) : 0] = '\0';
    if (file) {
        fclose(file);
    }
    char *state = NULL;
    return strtol(layout, &state, 10) >= releases_sent && strncmp(state, " idle", 5) == 0;
}

// The last line of the layout with this label, which is the topmost widget.
static const char *find(const char *label)
{
    const char *found = NULL;
    for (const char *line = strchr(layout, '\n'); line && line[1]; line = strchr(line + 1, '\n')) {
        int start = 0;
        if (sscanf(line, "%*s %*s %*s%n", &start) == 0 && strncmp(line + start + 1, label, strlen(label)) == 0 &&
            line[(size_t)start + 1 + strlen(label)] == '\n') {
            found = line;
        }
    }
    return found;
}

static const char *await(const char *label)
{
    for (int poll = 0; poll < MOST_POLLS && waitpid(program, NULL, WNOHANG) == 0; poll++) {
        if (is_settled() && find(label)) {
            return find(label);
        }
        nanosleep(&(struct timespec){.tv_nsec = POLL_NANOSECONDS}, NULL);
    }
    check_failed(label, layout, __FILE__, __LINE__);
}

bool await_widget(const char *label)
{
    char state[4] = "";
    return sscanf(await(label), "%*s %*s %3s", state) == 1 && strcmp(state, "on") == 0;
}

void launch(const char *world)
{
    static const char loam[] = BUILD_FOLDER "/loam";
    crash();
    remove(scratch_path("layout").text);
    releases_sent = 0;
    program = spawn((const char *[]){loam, "edit", "--window=800x600", "--scale=1", "--quality=low", "--layout=layout",
                                     world, NULL});
    await("Walk");
    succeeds("xdotool search --sync --onlyvisible --name Loam windowmove --sync 0 0 windowfocus --sync");
}

int await_exit(void)
{
    int status = 0;
    for (int poll = 0; waitpid(program, &status, WNOHANG) == 0; poll++) {
        require(poll < MOST_POLLS);
        nanosleep(&(struct timespec){.tv_nsec = POLL_NANOSECONDS}, NULL);
    }
    program = 0;
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

void crash(void)
{
    if (program > 0 && waitpid(program, NULL, WNOHANG) == 0) {
        kill(program, SIGKILL);
        waitpid(program, NULL, 0);
    }
    program = 0;
}

void perform(int releases, const char *commands)
{
    succeeds("xdotool %s", commands);
    releases_sent += releases;
    await("Walk");
}

void click(const char *label)
{
    char commands[64], *rest = NULL;
    const long x = strtol(await(label), &rest, 10);
    snprintf(commands, sizeof commands, "mousemove %ld %ld click 1", x, strtol(rest, NULL, 10));
    perform(1, commands);
}

void type(const char *text)
{
    char commands[256];
    snprintf(commands, sizeof commands, "type -- '%s'", text);
    perform((int)strlen(text), commands);
}

void fill_in(const char *label, const char *text)
{
    click(label);
    type(text);
    perform(1, "key Return");
}
