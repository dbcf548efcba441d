"""The verb: its cards, its files, its seeds and its failures."""

import gzip
import json
import os
import pty
import re
import resource
import signal
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import feynjit
import numpy as np
import pytest
import toy
from toy import command, run

TOPS = ("generate", "e+ e- > t t~", "--energy", 500, "--nevents", 500)


def events(name):
    return [event.text for event in ElementTree.parse(name).iter("event")]


def test_a_seed_gives_one_file_on_any_number_of_threads():
    card = ("generate", "e+ e- > mu+ mu- a", "--nevents", 3000)
    for name, seed, threads in [("a.lhe", 5, 1), ("b.lhe.gz", 5, 3), ("c.lhe", 6, 3)]:
        run(*card, "--seed", seed, "--threads", threads, "-o", name)
    assert Path("a.lhe").read_bytes() == gzip.decompress(Path("b.lhe.gz").read_bytes())
    assert len(events("a.lhe")) == 3000 and not set(events("a.lhe")) & set(events("c.lhe"))


def test_so_it_does_where_many_groups_are_completed_side_by_side():
    given = {"settings": {"pdlabel": toy.NAME}, "nevents": 300}
    for threads in (1, 3):
        feynjit.generate("p p > e+ ve j", output=f"{threads}.lhe", threads=threads, **given)
    assert Path("1.lhe").read_bytes() == Path("3.lhe").read_bytes()


def test_jobs_make_independent_events_from_a_saved_integration():
    run(*TOPS, "--set", "MT=160", "--seed", 1, "--save", "saved", "-o", "0.lhe")
    for name, seed in [("1.lhe", 1), ("2.lhe", 2), ("again.lhe", 2)]:
        run("generate", "saved", "--seed", seed, "-o", name)
    assert Path("2.lhe").read_bytes() == Path("again.lhe").read_bytes()
    joined = [event for job in "012" for event in events(f"{job}.lhe")]
    assert len(set(joined)) > 1490 and len({event.split()[2] for event in joined}) == 1
    assert all("1.6000000000e+02" in event for event in joined)

    assert "a seed of its own" in run("generate", "saved", "-o", "x.lhe", status=2).stderr
    assert (
        "own cards" in run("generate", "saved", "--seed", 1, "--energy", 400, "-o", "x.lhe", status=2).stderr
    )
    stored = Path("saved/integration.json")
    for text, message in [(json.dumps({"format": 2}), "format 2"), (stored.read_text()[:-9], "damaged")]:
        stored.write_text(text)
        assert message in run("generate", "saved", "--seed", 1, "-o", "x.lhe", status=2).stderr


def test_the_lines_after_launch_win_over_the_run_card_and_reweight_reads_the_banner():
    Path("run.dat").write_text("100 = ebeam1\n100 = ebeam2\n4 = dynamical_scale_choice\n7 = nevents\n")
    Path("proc.dat").write_text(
        "generate e+ e- > t t~ QED<=2 # <init> & ]]>\nlaunch\nshower=OFF\nset lep 400\nset mt 150\n0\n"
    )
    done = run("generate", "proc.dat", "--run-card", "run.dat", "-o", "a.lhe", "--report", "a.html")
    assert not done.stderr and len(events("a.lhe")) == 7
    assert all(re.search(r"4\.0+e\+02 .*1\.50+e\+02", event, re.S) for event in events("a.lhe"))
    page = Path("a.html").read_text()
    assert "&lt;init&gt; &amp;" in page and "rapidity of t~" in page and "e+ e- &gt; z(" in page
    table = run("reweight", "a.lhe", "-o", "b.lhe", "--set", "WZ=2.441404").stdout
    assert float(table.split()[-2]) == pytest.approx(1)


def test_a_width_that_is_set_to_auto_follows_the_last_mass():
    settings = [word for each in ("WT=Auto", "MT=150", "mt=170", "MT=160") for word in ("--set", each)]
    run(*TOPS, *settings, "-o", "a.lhe")
    feynjit.generate(TOPS[1], settings={"WT": "auto", "MT": np.int64(160)}, nevents=1, output="b.lhe")
    expected = feynjit.load(TOPS[1], parameters={"MT": 160}).widths("t")[6].width
    for name in ("a.lhe", "b.lhe"):
        width = re.search(r"DECAY +6 (\S+)", Path(name).read_text())[1]
        assert float(width) == pytest.approx(expected, rel=1e-12)
    assert "ptj must be a number" in run(*TOPS, "--set", "ptj=Auto", "-o", "a.lhe", status=2).stderr


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_leaves_the_old_file(stop, request):
    # A shell's background job ignores SIGINT, and the child would inherit that.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, before))
    Path("a.lhe").write_text("old")
    Path("scratch").mkdir()
    terminal, its_end = pty.openpty()
    words = command(*TOPS, "--nevents", "1e8", "-o", "a.lhe", "--save", "saved")
    with subprocess.Popen(words, stderr=its_end, env=os.environ | {"TMPDIR": "scratch"}) as child:
        os.close(its_end)
        shown = b""
        while not re.search(rb"0\.5\d+ \+- [\d.]+ pb", shown):
            shown += os.read(terminal, 1000)
        child.send_signal(stop)
        assert child.wait(60) == -stop
    assert sorted(map(str, Path().rglob("*"))) == ["a.lhe", "scratch"] and Path("a.lhe").read_text() == "old"


@pytest.mark.parametrize("room", [200_000, 1_500_000])
def test_a_full_disk_leaves_no_file(room):
    """The first has no room for madspace's events, and the second none for ours."""
    run(*TOPS, "--nevents", 1, "-o", "/dev/null")
    limit = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))}
    done = run(*TOPS, "--nevents", 4000, "-o", "a.lhe", status=1, **limit)
    assert ("TMPDIR" if room < 1e6 else "a.lhe: cannot write it") in done.stderr
    assert not done.stdout and not os.listdir()


def test_faults_in_the_command():
    Path("run.dat").write_text("1 = ickkw\n")
    for words, message in [
        ((), "needs -o FILE"),
        (("-o", "none/a.lhe"), "none/a.lhe: cannot write it"),
        (("-o", "a.lhe", "--run-card", "none.dat"), "none.dat: No such file"),
        (("-o", "a.lhe", "--run-card", "run.dat"), "run.dat:1: ickkw = 1"),
        (("-o", "run.dat", "--run-card", "run.dat"), "reads or writes this file already"),
        (("-o", "a.lhe", "--set", "ptjj=3"), "ptjj"),
    ]:
        assert message in run(*TOPS, *words, status=2).stderr
    assert os.listdir() == ["run.dat"]


def test_without_python_the_verb_says_what_to_install():
    done = run(*TOPS, "-o", "a.lhe", status=1, env=os.environ | {"FEYNJIT_PYTHON": "./absent"})
    assert "pip install 'feynjit[generate]'" in done.stderr
