// The calls that take a path or fill in a struct. Either may be a member of an
// object that also has an array, and share a page with that.
#include "interpose/wrapped_call.hpp"

#include <poll.h>
#include <sys/resource.h>
#include <sys/select.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <sys/times.h>
#include <sys/utsname.h>

#include <ctime>

namespace apollo::runtime {
namespace {

template <int... Paths>
constexpr auto with_paths = holding<ReadsString<Paths>...>;
template <int Path, class Result>
constexpr auto describes_path =
    holding<ReadsString<Path>, Writes<Result, Path + 1>>;

} // namespace

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
APOLLO_WRAP(open, with_paths<0>)
APOLLO_WRAP(open64, with_paths<0>)
APOLLO_WRAP(__open_2, with_paths<0>)
APOLLO_WRAP(__open64_2, with_paths<0>)
APOLLO_WRAP(openat, with_paths<1>)
APOLLO_WRAP(openat64, with_paths<1>)
APOLLO_WRAP(creat, with_paths<0>)
APOLLO_WRAP(creat64, with_paths<0>)
APOLLO_WRAP(fopen, with_paths<0>)
APOLLO_WRAP(fopen64, with_paths<0>)
APOLLO_WRAP(freopen, with_paths<0>)
APOLLO_WRAP(freopen64, with_paths<0>)
APOLLO_WRAP(opendir, with_paths<0>)
APOLLO_WRAP(access, with_paths<0>)
APOLLO_WRAP(chdir, with_paths<0>)
APOLLO_WRAP(chmod, with_paths<0>)
APOLLO_WRAP(mkdir, with_paths<0>)
APOLLO_WRAP(rmdir, with_paths<0>)
APOLLO_WRAP(remove, with_paths<0>)
APOLLO_WRAP(unlink, with_paths<0>)
APOLLO_WRAP(truncate, with_paths<0>)
APOLLO_WRAP(truncate64, with_paths<0>)
APOLLO_WRAP(rename, with_paths<0, 1>)
APOLLO_WRAP(link, with_paths<0, 1>)
APOLLO_WRAP(symlink, with_paths<0, 1>)
APOLLO_WRAP(system, with_paths<0>)
APOLLO_WRAP(popen, with_paths<0>)
APOLLO_WRAP(readlink, holding<ReadsString<0>, Writes<char, 1, 2>>)
APOLLO_WRAP(getcwd, holding<Writes<char, 0, 1>>)
APOLLO_WRAP(statfs, describes_path<0, struct statfs>)
APOLLO_WRAP(statfs64, describes_path<0, struct statfs64>)

// Before, these were not in the shared library.
#if __GLIBC_PREREQ(2, 33)
APOLLO_WRAP(stat, describes_path<0, struct stat>)
APOLLO_WRAP(stat64, describes_path<0, struct stat64>)
APOLLO_WRAP(lstat, describes_path<0, struct stat>)
APOLLO_WRAP(lstat64, describes_path<0, struct stat64>)
APOLLO_WRAP(fstatat, describes_path<1, struct stat>)
APOLLO_WRAP(fstatat64, describes_path<1, struct stat64>)
APOLLO_WRAP(fstat, holding<Writes<struct stat, 1>>)
APOLLO_WRAP(fstat64, holding<Writes<struct stat64, 1>>)
#endif

APOLLO_WRAP(getrusage, holding<Writes<rusage, 1>>)
APOLLO_WRAP(times, holding<Writes<tms, 0>>)
APOLLO_WRAP(uname, holding<Writes<utsname, 0>>)
APOLLO_WRAP(nanosleep, holding<Reads<timespec, 0>, Writes<timespec, 1>>)
APOLLO_WRAP(pipe, holding<Writes<int[2], 0>>)
APOLLO_WRAP(pipe2, holding<Writes<int[2], 0>>)
APOLLO_WRAP(wait, holding<Writes<int, 0>>)
APOLLO_WRAP(waitpid, holding<Writes<int, 1>>)
APOLLO_WRAP(poll, holding<Writes<pollfd, 0, 1>>)
APOLLO_WRAP(select,
            holding<Writes<fd_set, 1>, Writes<fd_set, 2>, Writes<fd_set, 3>>)
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

} // namespace apollo::runtime
