// The calls that wait for a futex. A lock may share a page with an array, and
// the C library aborts if the kernel cannot read it.
#include "interpose/wrapped_call.hpp"

#include <pthread.h>
#include <semaphore.h>

namespace apollo::runtime {
namespace {

template <class Lock> constexpr auto waits_for = holding<Writes<Lock, 0>>;
constexpr auto waits_for_condition =
    holding<Writes<pthread_cond_t, 0>, Writes<pthread_mutex_t, 1>>;

} // namespace

APOLLO_WRAP_NAME(pthread_mutex_lock, waits_for<pthread_mutex_t>)
APOLLO_WRAP_NAME(pthread_mutex_timedlock, waits_for<pthread_mutex_t>)
APOLLO_WRAP_NAME(pthread_mutex_clocklock, waits_for<pthread_mutex_t>)
APOLLO_WRAP_NAME(pthread_rwlock_rdlock, waits_for<pthread_rwlock_t>)
APOLLO_WRAP_NAME(pthread_rwlock_timedrdlock, waits_for<pthread_rwlock_t>)
APOLLO_WRAP_NAME(pthread_rwlock_clockrdlock, waits_for<pthread_rwlock_t>)
APOLLO_WRAP_NAME(pthread_rwlock_wrlock, waits_for<pthread_rwlock_t>)
APOLLO_WRAP_NAME(pthread_rwlock_timedwrlock, waits_for<pthread_rwlock_t>)
APOLLO_WRAP_NAME(pthread_rwlock_clockwrlock, waits_for<pthread_rwlock_t>)
APOLLO_WRAP_NAME(pthread_barrier_wait, waits_for<pthread_barrier_t>)
APOLLO_WRAP_NAME(pthread_once, waits_for<pthread_once_t>)
APOLLO_WRAP_NAME(sem_wait, waits_for<sem_t>)
APOLLO_WRAP_NAME(sem_timedwait, waits_for<sem_t>)
APOLLO_WRAP_NAME(sem_clockwait, waits_for<sem_t>)

// The versions before this one have another layout.
APOLLO_WRAP(pthread_cond_wait, "2.3.2", waits_for_condition)
APOLLO_WRAP(pthread_cond_timedwait, "2.3.2", waits_for_condition)
APOLLO_WRAP_NAME(pthread_cond_clockwait, waits_for_condition)

} // namespace apollo::runtime
