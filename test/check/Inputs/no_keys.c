// Preloaded, it makes a machine seem to have no memory protection keys.
#include <errno.h>

int pkey_alloc(unsigned flags, unsigned rights) {
  errno = ENOSPC;
  return -1;
}
