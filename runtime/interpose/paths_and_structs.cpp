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
APOLLO_WRAP(open, "2.2.5", with_paths<0>)
APOLLO_WRAP(open64, "2.2.5", with_paths<0>)
APOLLO_WRAP(__open_2, "2.7", with_paths<0>)
APOLLO_WRAP(__open64_2, "2.7", with_paths<0>)
APOLLO_WRAP(openat, "2.4", with_paths<1>)
APOLLO_WRAP(openat64, "2.4", with_paths<1>)
APOLLO_WRAP(creat, "2.2.5", with_paths<0>)
APOLLO_WRAP(creat64, "2.2.5", with_paths<0>)
APOLLO_WRAP_NAME(fopen, with_paths<0>)
APOLLO_WRAP_NAME(fopen64, with_paths<0>)
APOLLO_WRAP_NAME(freopen, with_paths<0>)
APOLLO_WRAP_NAME(freopen64, with_paths<0>)
APOLLO_WRAP(opendir, "2.2.5", with_paths<0>)
APOLLO_WRAP(access, "2.2.5", with_paths<0>)
APOLLO_WRAP(chdir, "2.2.5", with_paths<0>)
APOLLO_WRAP(chmod, "2.2.5", with_paths<0>)
APOLLO_WRAP(mkdir, "2.2.5", with_paths<0>)
APOLLO_WRAP(rmdir, "2.2.5", with_paths<0>)
APOLLO_WRAP(remove, "2.2.5", with_paths<0>)
APOLLO_WRAP(unlink, "2.2.5", with_paths<0>)
APOLLO_WRAP(truncate, "2.2.5", with_paths<0>)
APOLLO_WRAP(truncate64, "2.2.5", with_paths<0>)
APOLLO_WRAP(rename, "2.2.5", with_paths<0, 1>)
APOLLO_WRAP(link, "2.2.5", with_paths<0, 1>)
APOLLO_WRAP(symlink, "2.2.5", with_paths<0, 1>)
APOLLO_WRAP(system, "2.2.5", with_paths<0>)
APOLLO_WRAP(popen, "2.2.5", with_paths<0>)
APOLLO_WRAP(readlink, "2.2.5", holding<ReadsString<0>, Writes<char, 1, 2>>)
APOLLO_WRAP(getcwd, "2.2.5", holding<Writes<char, 0, 1>>)
APOLLO_WRAP(statfs, "2.2.5", describes_path<0, struct statfs>)
APOLLO_WRAP(statfs64, "2.2.5", describes_path<0, struct statfs64>)

APOLLO_WRAP(stat, "2.33", describes_path<0, struct stat>)
APOLLO_WRAP(stat64, "2.33", describes_path<0, struct stat64>)
APOLLO_WRAP(lstat, "2.33", describes_path<0, struct stat>)
APOLLO_WRAP(lstat64, "2.33", describes_path<0, struct stat64>)
APOLLO_WRAP(fstatat, "2.33", describes_path<1, struct stat>)
APOLLO_WRAP(fstatat64, "2.33", describes_path<1, struct stat64>)
APOLLO_WRAP(fstat, "2.33", holding<Writes<struct stat, 1>>)
APOLLO_WRAP(fstat64, "2.33", holding<Writes<struct stat64, 1>>)
// What was built before glibc 2.33 calls these in their place.
APOLLO_WRAP(__xstat, "2.2.5", describes_path<1, struct stat>)
APOLLO_WRAP(__xstat64, "2.2.5", describes_path<1, struct stat64>)
APOLLO_WRAP(__lxstat, "2.2.5", describes_path<1, struct stat>)
APOLLO_WRAP(__lxstat64, "2.2.5", describes_path<1, struct stat64>)
APOLLO_WRAP(__fxstat, "2.2.5", holding<Writes<struct stat, 2>>)
APOLLO_WRAP(__fxstat64, "2.2.5", holding<Writes<struct stat64, 2>>)

APOLLO_WRAP(getrusage, "2.2.5", holding<Writes<rusage, 1>>)
APOLLO_WRAP(times, "2.2.5", holding<Writes<tms, 0>>)
APOLLO_WRAP(uname, "2.2.5", holding<Writes<utsname, 0>>)
APOLLO_WRAP(nanosleep, "2.2.5",
            holding<Reads<timespec, 0>, Writes<timespec, 1>>)
APOLLO_WRAP(pipe, "2.2.5", holding<Writes<int[2], 0>>)
APOLLO_WRAP(pipe2, "2.9", holding<Writes<int[2], 0>>)
APOLLO_WRAP(wait, "2.2.5", holding<Writes<int, 0>>)
APOLLO_WRAP(waitpid, "2.2.5", holding<Writes<int, 1>>)
APOLLO_WRAP(poll, "2.2.5", holding<Writes<pollfd, 0, 1>>)
APOLLO_WRAP(
    select, "2.2.5",
    holding<Writes<fd_set, 1>, Writes<fd_set, 2>, Writes<fd_set, 3>, Uses<4>>)
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

} // namespace apollo::runtime
