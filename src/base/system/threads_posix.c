// The threads, locks and clock of system.h, on POSIX.
#include "base/system.h"

#ifndef _WIN32

#include <sched.h>
#include <time.h>
#include <unistd.h>

void lm_mutex_init(system_mutex *mutex)
{
    pthread_mutex_init(mutex, NULL);
}

void lm_mutex_destroy(system_mutex *mutex)
{
    pthread_mutex_destroy(mutex);
}

void lm_mutex_lock(system_mutex *mutex)
{
    pthread_mutex_lock(mutex);
}

bool lm_mutex_try(system_mutex *mutex)
{
    return pthread_mutex_trylock(mutex) == 0;
}

void lm_mutex_unlock(system_mutex *mutex)
{
    pthread_mutex_unlock(mutex);
}

void lm_signal_init(system_signal *signal)
{
    pthread_cond_init(signal, NULL);
}

void lm_signal_destroy(system_signal *signal)
{
    pthread_cond_destroy(signal);
}

void lm_signal_wait(system_signal *signal, system_mutex *mutex)
{
    pthread_cond_wait(signal, mutex);
}

void lm_signal_wake_all(system_signal *signal)
{
    pthread_cond_broadcast(signal);
}

bool lm_thread_start(system_thread *thread, void *(*function)(void *), void *argument)
{
    return pthread_create(thread, NULL, function, argument) == 0;
}

void lm_thread_join(system_thread thread)
{
    pthread_join(thread, NULL);
}

void lm_thread_yield_priority(void)
{
#if defined(__linux__)
    // A batch thread gets its fair share, but does not take the core from the thread that wakes it.
    sched_setscheduler(0, SCHED_BATCH, &(struct sched_param){0});
#endif
}

bool lm_thread_pause(void)
{
#ifdef __EMSCRIPTEN__
    return false;
#else
    nanosleep(&(struct timespec){.tv_nsec = 500000}, NULL);
    return true;
#endif
}

double lm_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

int32_t lm_core_count(void)
{
#if defined(__linux__)
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
        return CPU_COUNT(&allowed);
    }
#endif
    const long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (int32_t)online : 1;
}

#endif
