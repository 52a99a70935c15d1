"""The real `loopx`, with its imports done once. They are most of a call's time, and read no setting but HOME.

The first call leaves a process behind that has imported LoopX, and later calls run in a fork of that, with their own
arguments, environment, folder and streams. Like LoopX's own helper it keeps its first caller's sandbox, is found
through the temp folder, and leaves when it is idle. So a call from the model's shell still runs in the sandbox.
"""

import gc
import marshal
import os
import socket
import sys
import zlib
from contextlib import suppress

IDLE_SECONDS = int(os.environ["LOOPX_EFFECT_RUNTIME_IDLE_MS"]) / 1000
ADDRESS = f"{os.environ.get('TMPDIR', '/tmp')}/loopx-{zlib.crc32(os.environb[b'HOME']):x}"
STREAMS = [0, 1, 2]
BEGUN = b"+"


def run_here() -> int:
    from loopx.entrypoint import main

    try:
        return main()
    finally:
        # Python would search all that LoopX imported for garbage as it exits.
        gc.freeze()


def run_in_fork() -> int | None:
    """The call's exit code, or None if no process took the call up."""
    with socket.socket(socket.AF_UNIX) as server:
        try:
            server.connect(ADDRESS)
            socket.send_fds(server, [BEGUN], STREAMS)
            server.sendall(marshal.dumps((sys.argv, dict(os.environ), os.getcwd())))  # noqa: PTH109
            if server.recv(1) != BEGUN:
                return None
        except OSError:
            return None
        return server.recv(1)[0]


def become_call(caller: socket.socket) -> None:
    """Returns in a fork that has the caller's circumstances. This process stays to report how that one ends."""
    import threading

    streams = socket.recv_fds(caller, 1, len(STREAMS))[1]
    with caller.makefile("rb") as request:
        sys.argv, environment, folder = marshal.load(request)
    caller.sendall(BEGUN)
    call = os.fork()
    if call == 0:
        caller.close()
        for number, stream in zip(STREAMS, streams, strict=True):
            os.dup2(stream, number)
            os.close(stream)
        os.environ.clear()
        os.environ.update(environment)
        os.chdir(folder)
        return
    # A caller that is killed takes its call with it.
    threading.Thread(target=lambda: caller.recv(1) or os.kill(call, 9), daemon=True).start()
    code = os.waitstatus_to_exitcode(os.waitpid(call, 0)[1])
    with suppress(OSError):
        caller.sendall(bytes([code if code >= 0 else 128 - code]))
    os._exit(0)


def serve(listener: socket.socket) -> None:
    """Returns only in a fork, as the call that it has to run."""
    listener.settimeout(IDLE_SECONDS)
    while True:
        try:
            caller = listener.accept()[0]
        except TimeoutError:
            with suppress(OSError):
                os.unlink(ADDRESS)  # noqa: PTH108
            os._exit(0)
        if os.fork() == 0:
            listener.close()
            return become_call(caller)
        caller.close()
        with suppress(ChildProcessError):
            while os.waitpid(-1, os.WNOHANG)[0]:
                pass


def preload() -> None:
    """Imports LoopX and leaves a server behind. Calls that come meanwhile wait in its queue."""
    listener = socket.socket(socket.AF_UNIX)
    # A server that was killed has left its address behind.
    with suppress(OSError):
        os.unlink(ADDRESS)  # noqa: PTH108
    listener.bind(ADDRESS)
    listener.listen()

    import argparse
    import functools

    import loopx.cli  # noqa: F401

    # Each of LoopX's several hundred parsers would look on the disk for translations of the same three words.
    argparse._ = functools.cache(argparse._)
    gc.freeze()
    if (child := os.fork()) != 0:
        listener.close()
        os.waitpid(child, 0)
        return
    # Out of reach of whoever ends this call with its descendants, or waits for its pipes.
    os.setsid()
    if os.fork() != 0:
        os._exit(0)
    nowhere = os.open(os.devnull, os.O_RDWR)
    for number in STREAMS:
        os.dup2(nowhere, number)
    os.closerange(len(STREAMS), listener.fileno())
    os.closerange(listener.fileno() + 1, 256)
    serve(listener)


def main() -> int:
    # As python/launcher.py does for the plugin's own LoopX.
    gc.set_threshold(200_000)
    if sys.argv[1:] == ["--version"]:
        return run_here()
    if (code := run_in_fork()) is not None:
        return code
    # Another call may have won the address, and a sandbox may allow none.
    with suppress(OSError):
        preload()
    return run_here()


sys.exit(main())
