"""Confining this process, for good, to a scratch folder and to reading Python and the library.

nono applies Landlock on Linux, and Seatbelt on macOS. docs/teaching.md lists what that prevents.
"""

import ctypes
import errno
import socket
import sys
from collections.abc import Iterable
from importlib.util import find_spec
from pathlib import Path

INSTALLED = "bin", "lib", "lib64", "share", "Frameworks", "Python", "pyvenv.cfg"  # under a prefix
SYSTEM = (
    "/proc", "/sys", "/dev/urandom", "/dev/random", "/dev/zero", "/etc/ld.so.cache",
    "/etc/localtime", "/etc/fonts", "/etc/alternatives", "/etc/mime.types", "/System/Library",
    "/opt/homebrew/Cellar", "/opt/homebrew/opt",
)  # fmt: skip

# Landlock leaves these alone. A socket can reach a local service that is not confined.
REFUSED_CALLS = "socket", "connect", "truncate", "shmget", "setxattr", "lsetxattr", "fsetxattr"
# These succeed and do nothing, since everyday code such as `shutil.copy` makes them. The first two
# keep every process in one group, so that one signal can pause or end them all.
IGNORED_CALLS = (
    "setsid", "setpgid", "chmod", "fchmod", "fchmodat", "fchmodat2", "chown", "fchown", "lchown",
    "fchownat", "utime", "utimes", "utimensat", "futimesat",
)  # fmt: skip
FCHMODAT2 = 452  # its number on every processor. libseccomp knows its name only from 2.5.5
CAP_DAC_OVERRIDE = 1 << 1


def require_confinement(*secret_folders: Path) -> None:
    """Refuse unless code can be confined here, and would then be unable to read those folders."""
    way_out = "Or give --unconfined, to run it with your own permissions"
    if sys.platform == "win32":
        raise OSError(f"Windows cannot confine students' code. Run this in WSL. {way_out}")
    try:
        import nono_py

        if sys.platform == "linux":
            import pyseccomp  # noqa: F401
        if not nono_py.is_supported():
            raise RuntimeError("it needs macOS, or Linux 5.13 or later with Landlock switched on")
    except (ImportError, RuntimeError) as error:
        raise OSError(f"students' code cannot be confined here: {error}. {way_out}") from None
    for folder in secret_folders:
        for path in _readable():
            if folder.resolve().is_relative_to(path.resolve()):
                raise OSError(f"students' code can read all of {path}, so move {folder} out of it")


def confine(scratch: Path, also_readable: Iterable[Path] = ()) -> None:
    """It binds this thread and all that it starts, so call it before there is any other thread."""
    import nono_py

    allowed = nono_py.CapabilitySet()
    allowed.allow_path(str(scratch), nono_py.AccessMode.READ_WRITE)
    allowed.allow_file("/dev/null", nono_py.AccessMode.READ_WRITE)
    for path in [*_readable(), *also_readable]:
        if path.exists():
            allow = allowed.allow_path if path.is_dir() else allowed.allow_file
            allow(str(path), nono_py.AccessMode.READ)
    allowed.block_network()
    if sys.platform == "linux":
        nono_py.apply_seccomp(allowed)  # its plain `apply` lets UDP through
        _filter_system_calls()
        _drop_privileges()
    else:
        nono_py.apply(allowed)


def _readable() -> list[Path]:
    """Not all of `sys.path`, which may hold the repository with its solutions, or a course."""
    prefixes = {sys.prefix, sys.base_prefix, "/", "/usr", "/usr/local"}
    paths = [Path(prefix, part) for prefix in prefixes for part in INSTALLED]
    paths += [Path(each) for each in sys.path if each.endswith(("site-packages", "dist-packages"))]
    packages = filter(None, map(find_spec, ["ttt", "ttt_classroom"]))
    return [*paths, *(Path(str(each.origin)).parent for each in packages), *map(Path, SYSTEM)]


def _filter_system_calls() -> None:
    import pyseccomp as seccomp

    calls, refuse = seccomp.SyscallFilter(seccomp.ALLOW), seccomp.ERRNO(errno.EPERM)
    for name in REFUSED_CALLS:
        calls.add_rule(refuse, name)
    for name in IGNORED_CALLS:
        calls.add_rule(seccomp.ERRNO(0), FCHMODAT2 if name == "fchmodat2" else name)
    # One of a pair of datagram sockets can send to any address. SOCK_RAW makes the same kind.
    for kind in socket.SOCK_DGRAM, socket.SOCK_RAW:
        calls.add_rule(refuse, "socketpair", seccomp.Arg(1, seccomp.MASKED_EQ, 0xF, kind))
    calls.load()


def _drop_privileges() -> None:
    """Root, as in a container, keeps only its power to ignore the modes of the files allowed."""
    header = (ctypes.c_uint32 * 2)(0x20080522, 0)  # as capset(2) has it: version 3, this thread
    for kept in CAP_DAC_OVERRIDE, 0:  # the first fails for any other user
        if ctypes.CDLL(None).capset(header, (ctypes.c_uint32 * 6)(kept, kept)) == 0:
            return
    raise OSError("it could not give up its privileges")
