#include "base/epoch.h"

#include "base/memory.h"

#include <assert.h>

void lm_epoch_init(epoch *domain, void *context)
{
    lm_mutex_init(&domain->mutex);
    domain->context = context;
}

void lm_epoch_destroy(epoch *domain)
{
    lm_epoch_collect(domain);
    assert(!domain->young && !domain->old);
    lm_mutex_destroy(&domain->mutex);
}

void lm_retire(epoch *domain, retiree *object)
{
    assert(object->destroy);
    lm_mutex_lock(&domain->mutex);
    object->next = domain->young;
    domain->young = object;
    lm_mutex_unlock(&domain->mutex);
}

static bool idle_side_is_empty(const epoch *domain)
{
    const uint32_t idle = ~domain->phase & 1;
    for (int32_t i = 0; i < COUNT_OF(domain->stripes); i++) {
        if (domain->stripes[i].readers[idle] != 0) {
            return false;
        }
    }
    return true;
}

// Each time that the side which new readers do not use is empty, the phase flips and retired objects age by one step.
// After two steps both sides have been empty since an object was retired, so no reader can still hold it.
void lm_epoch_collect(epoch *domain)
{
    for (bool advanced = true; advanced;) {
        retiree *expired = NULL;
        lm_mutex_lock(&domain->mutex);
        advanced = (domain->young || domain->old) && idle_side_is_empty(domain);
        if (advanced) {
            expired = domain->old;
            domain->old = domain->young;
            domain->young = NULL;
            domain->phase++;
        }
        lm_mutex_unlock(&domain->mutex);
        while (expired) {
            retiree *next = expired->next;
            expired->destroy(expired, domain->context);
            expired = next;
        }
    }
}
