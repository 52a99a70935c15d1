"""Holds a lock on the given file until stdin closes. The system frees it when we die, so it is never stale."""

import os
import sys

descriptor = os.open(sys.argv[1], os.O_CREAT | os.O_RDWR, 0o600)
if sys.platform == "win32":
    import errno
    import msvcrt

    while True:
        try:
            msvcrt.locking(descriptor, msvcrt.LK_LOCK, 1)
            break
        except OSError as error:
            # LK_LOCK gives up after ten seconds; the caller has the deadline.
            if error.errno != errno.EDEADLOCK:
                raise
else:
    import fcntl

    fcntl.flock(descriptor, fcntl.LOCK_EX)
print("locked", flush=True)
sys.stdin.read()
