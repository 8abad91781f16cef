"""kjump inside someone else's process. A call with 10^12 trees ends only if it is stopped."""

import _thread
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import kjump

ENDLESS = {"lambda_": 2, "trees": 1e12}


def test_ctrl_c_raises_and_the_next_call_works():
    # A shell's background job starts with Ctrl-C ignored, and this test would never end.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.3, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        kjump.simulate(**ENDLESS)
    assert kjump.critical().status == "certified"


def test_a_timeout_keeps_what_is_certified():
    result = kjump.outcomes(lambda_="1e-6..10:1e-6", timeout=0.5)
    assert result.status == "undecided" and result.rows
    assert result.left[-1]["box"]["lambda"][1] == "10" and "`timeout`" in result.left[-1]["reason"]


def test_two_threads_call_at_once_and_stop_apart():
    class Enough(Exception):
        pass

    has_begun, may_end = threading.Event(), threading.Event()

    def watch(done, total):
        has_begun.set()
        if may_end.is_set():
            raise Enough

    alone = kjump.critical(k=range(1, 6), digits=40).rows
    with ThreadPoolExecutor(3) as pool:
        endless = pool.submit(kjump.simulate, **ENDLESS, threads=1, progress=watch, timeout=300)
        assert has_begun.wait(60)
        others = [pool.submit(kjump.critical, k=range(1, 6), digits=40) for _ in range(2)]
        assert [other.result().rows for other in others] == [alone, alone]
        assert not endless.done()
        may_end.set()
        assert isinstance(endless.exception(), Enough)


def test_progress_is_told_and_shown_on_long_work(capsys):
    seen = []
    kjump.outcomes(lambda_="1..5:1", progress=lambda *counts: seen.append(counts))
    assert seen[-1] == (5, 5)
    kjump.simulate(**ENDLESS, timeout=1.2)
    assert capsys.readouterr().err == ""
    kjump.simulate(**ENDLESS, k=[1, 2], timeout=1.2, progress=True)
    assert "/2, " in capsys.readouterr().err


def test_deep_text_needs_no_stack_of_the_caller(python):
    script = """
import kjump, threading
threading.stack_size(1 << 17)
deep = "sqrt(" * 190 + "2" + ")" * 190
thread = threading.Thread(target=lambda: print(len(kjump.eval(deep).to_latex())))
thread.start()
"""
    assert int(python("-c", script)) > 1000


@pytest.mark.parametrize("order", ["gmpy2, flint, kjump", "kjump, flint, gmpy2"])
def test_other_libraries_keep_their_gmp_and_their_allocator(order, python):
    script = f"""
import ctypes, os, sys
sys.setdlopenflags(os.RTLD_NOW | os.RTLD_GLOBAL)
malloc = lambda: ctypes.cast(ctypes.CDLL(None).malloc, ctypes.c_void_p).value
before = malloc()
import {order}
context = gmpy2.get_context()
context.precision, context.emax, context.emin = 100, 200, -200
state, kept = str(context), (gmpy2.mpz(3) ** 5000, flint.fmpz(3) ** 5000)
[number] = kjump.eval("exp(1000)", digits=300).rows[0]["values"].values()
assert malloc() == before and str(gmpy2.get_context()) == state
assert gmpy2.is_infinite(gmpy2.exp(1000))
assert [int(one * one) for one in kept] == [3**10000] * 2
flint.ctx.prec = 2000
assert number.to_arb().contains(flint.arb(1000).exp())
ours = ctypes.CDLL(kjump._native.__file__)
assert ctypes.cast(ours.malloc, ctypes.c_void_p).value == before
print([name for name in ["__gmpz_mul", "mpfr_exp", "mi_malloc"] if hasattr(ours, name)])
"""
    assert python("-c", script) == "[]\n"


def test_calls_leave_no_memory_and_no_threads_behind(python):
    script = """
import kjump, psutil, time
def use(calls):
    for _ in range(calls):
        kjump.eval("pi + log(2)", digits=20000)
    return psutil.Process().memory_info().rss
before = use(30)
print(use(200) - before)
kjump.plot("c_2", lambda_="1..ncrit_2:0.5").figure.to_bytes("svg")
while psutil.Process().num_threads() > 1:
    time.sleep(0.01)
"""
    assert int(python("-c", script)) < 1_500_000
