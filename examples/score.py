"""Scores algorithms, and a tree that is written in Python, through libfanout and ctypes.

Try it: python3 examples/score.py build/lib/libfanout.so binomial examples/mytree.c
"""
import sys
from ctypes import CDLL, CFUNCTYPE, Structure, byref, sizeof
from ctypes import c_char, c_char_p, c_double, c_int, c_size_t, c_void_p

FO_BCAST = 1
TreeFunction = CFUNCTYPE(None, c_void_p, c_void_p, c_void_p)


class Error(Structure):
    _fields_ = [("status", c_int), ("text", c_char * 2044)]


class Request(Structure):
    _fields_ = [("size", c_size_t), ("collective", c_int), ("root", c_int), ("bytes", c_size_t),
                ("set", c_char_p), ("type", c_char_p), ("op", c_char_p), ("shares", c_char_p),
                ("skew", c_char_p)]


fanout = CDLL(sys.argv[1])


def call(function: str, *arguments: object) -> None:
    error = Error()
    if fanout[function](*arguments, byref(error)):
        sys.exit(error.text.decode(errors="replace"))


def score(name: str, recording: c_void_p) -> None:
    time_us = c_double()
    call("fo_simulate", recording, byref(time_us))
    fanout.fo_recording_free(recording)
    print(f"{name}: {time_us.value:g} us (modelled)")


def rows_then_columns(tree: int, _call: int, _data: int) -> None:
    for pe in range(1, 16):
        fanout.fo_edge(c_void_p(tree), pe - 1 if pe < 4 else pe - 4, pe)


def main() -> None:
    machine, recording = c_void_p(), c_void_p()
    call("fo_topology_open", b"mesh:4x4", None, byref(machine))
    bcast = byref(Request(sizeof(Request), FO_BCAST, bytes=8192))
    for spec in sys.argv[2:]:
        call("fo_record", machine, bcast, spec.encode(), byref(recording))
        score(spec, recording)
    edges = TreeFunction(rows_then_columns)
    call("fo_record_tree", machine, bcast, edges, None, None, byref(recording))
    score("rows, then columns", recording)
    fanout.fo_topology_close(machine)


main()
