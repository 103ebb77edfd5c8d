// The threads, locks and clock of system.h, on Windows.
#include "base/system.h"

#ifdef _WIN32

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

enum {
    THREAD_STACK = 8 << 20
};

_Static_assert(sizeof(system_mutex) == sizeof(SRWLOCK) && sizeof(system_signal) == sizeof(CONDITION_VARIABLE),
               "system.h stands in for these types");

void lm_mutex_init(system_mutex *mutex)
{
    InitializeSRWLock((SRWLOCK *)mutex);
}

void lm_mutex_destroy(system_mutex *mutex)
{
    (void)mutex;
}

void lm_mutex_lock(system_mutex *mutex)
{
    AcquireSRWLockExclusive((SRWLOCK *)mutex);
}

bool lm_mutex_try(system_mutex *mutex)
{
    return TryAcquireSRWLockExclusive((SRWLOCK *)mutex);
}

void lm_mutex_unlock(system_mutex *mutex)
{
    ReleaseSRWLockExclusive((SRWLOCK *)mutex);
}

void lm_signal_init(system_signal *signal)
{
    InitializeConditionVariable((CONDITION_VARIABLE *)signal);
}

void lm_signal_destroy(system_signal *signal)
{
    (void)signal;
}

void lm_signal_wait(system_signal *signal, system_mutex *mutex)
{
    SleepConditionVariableSRW((CONDITION_VARIABLE *)signal, (SRWLOCK *)mutex, INFINITE, 0);
}

void lm_signal_wake_all(system_signal *signal)
{
    WakeAllConditionVariable((CONDITION_VARIABLE *)signal);
}

static DWORD WINAPI run_thread(void *argument)
{
    const system_thread *thread = argument;
    thread->function(thread->argument);
    return 0;
}

bool lm_thread_start(system_thread *thread, void *(*function)(void *), void *argument)
{
    *thread = (system_thread){.function = function, .argument = argument};
    thread->handle = CreateThread(NULL, THREAD_STACK, run_thread, thread, STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    return thread->handle != NULL;
}

void lm_thread_join(system_thread thread)
{
    WaitForSingleObject(thread.handle, INFINITE);
    CloseHandle(thread.handle);
}

void lm_thread_yield_priority(void)
{
    // A lower priority could starve the thread. Without its boost it only waits its turn when it is woken.
    SetThreadPriorityBoost(GetCurrentThread(), TRUE);
}

bool lm_thread_pause(void)
{
    Sleep(1);
    return true;
}

double lm_seconds(void)
{
    LARGE_INTEGER now, frequency;
    QueryPerformanceCounter(&now);
    QueryPerformanceFrequency(&frequency);
    return (double)now.QuadPart / (double)frequency.QuadPart;
}

int32_t lm_core_count(void)
{
    DWORD_PTR allowed = 0, all = 0;
    if (GetProcessAffinityMask(GetCurrentProcess(), &allowed, &all) && allowed != all && allowed != 0) {
        return __builtin_popcountll(allowed);
    }
    const DWORD active = GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
    return active > 0 ? (int32_t)active : 1;
}

#endif
