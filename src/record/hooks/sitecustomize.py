"""Lets the py-spy of `spent record` read this process, where Yama allows only its ancestors to."""
import os
import sys

PR_SET_PTRACER = 0x59616D61


def admit_recorder() -> None:
    """The recorder's descendants are admitted with it."""
    try:
        import ctypes

        if os.path.isdir(os.environ["SPENT_SPOOL"]):
            ctypes.CDLL(None).prctl(PR_SET_PTRACER, ctypes.c_ulong(int(os.environ["SPENT_PID"])), 0, 0, 0)
    except (ImportError, KeyError, OSError):
        pass


def import_hidden_namesake() -> None:
    sys.path[:] = [folder for folder in sys.path if folder != os.path.dirname(__file__)]
    this = sys.modules.pop(__name__)
    try:
        __import__(__name__)
    except ImportError:
        sys.modules[__name__] = this


admit_recorder()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=admit_recorder)
import_hidden_namesake()
