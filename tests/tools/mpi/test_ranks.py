import ctypes
import json
import os
import re
import shutil
import signal
from collections import Counter
from pathlib import Path

import pytest
from conftest import PROGRAM

BUILT_IN_MODEL = Path(__file__).parents[3] / "ir" / "model" / "builtin" / "sm"
REWEIGHT = "reweight events.lhe --reweight-card scan.dat"
OWN_CACHE = "export FEYNJIT_CACHE_DIR=$PWD/cache$RANK"


def write_table(here, count=3000):
    rows = here.succeed(f"eval tt.dat --random {count} --columns momenta,alpha_s").stdout
    (here.path / "events.txt").write_bytes(rows)
    return rows


def compilations(result):
    return Counter(re.findall(r"running the compiler for (\S+)", result.stderr))


@pytest.mark.parametrize(
    ("words", "rows"),
    [
        ("eval tt.dat --random 20001 --seed 7 --columns momenta,value,helicity,colour,channel", 20001),
        ("eval tt.dat --events events.txt", 3000),
        ("eval events.lhe --events events.lhe", 3000),
        (f"{REWEIGHT} -o out.lhe.gz", 3),
    ],
)
def test_ranks_write_the_bytes_of_a_plain_run(here, words, rows):
    write_table(here)
    expected = here.succeed(words).stdout, here.files()
    assert expected[0].count(b"\n") == rows
    for ranks, network in (1, "vader"), (2, "tcp"), (4, "vader"):
        (here.path / "out.lhe.gz").unlink(missing_ok=True)
        assert (here.succeed(words, ranks, network=network).stdout, here.files()) == expected


@pytest.mark.parametrize("count", [0, 1])
def test_there_may_be_fewer_events_than_ranks(here, count):
    words = f"eval tt.dat --random {count}"
    assert here.succeed(f"{words} -o rows.txt", 3).stdout == b""
    assert here.files()["rows.txt"] == here.succeed(words).stdout


def test_only_the_first_rank_needs_the_events(here):
    words = "eval tt.dat --events -"
    table = write_table(here, 500)
    assert here.succeed(words, 3, given=table).stdout == here.succeed(words, given=table).stdout


def test_every_rank_works_with_its_share_of_the_cores(here):
    log = here.succeed("eval tt.dat --random 1000 -v", 2).stderr
    assert Counter(re.findall(r"rank (\d): .* events done", log)) == {"0": 8, "1": 8}
    alone = json.loads(here.succeed("bench tt.dat --seconds 0.01 --json").stdout)["threads"]
    assert re.findall(r"threads: (\d+)", log) == [str(max(1, alone // 2))] * 2


def test_a_warning_comes_once(here):
    (here.path / "tt.dat").write_text("set unheard_of 1\ngenerate g g > t t~\n")
    assert here.succeed("eval tt.dat --random 1", 3).stderr.count("unheard_of") == 1


def test_bench_adds_the_rates(here):
    report = json.loads(here.succeed("bench tt.dat --seconds 0.05 --json --threads $((RANK + 1))", 3).stdout)
    assert [(row["rank"], row["threads"]) for row in report["ranks"]] == [(0, 1), (1, 2), (2, 3)]
    rates = [row["events_per_second"] for row in report["ranks"]]
    assert min(rates) > 0
    assert report["events_per_second"] == pytest.approx(sum(rates))


@pytest.mark.parametrize("folder", ["cache$RANK", "cache3", "tt.dat/unusable"])
def test_each_kernel_is_compiled_once(here, folder):
    events = (here.path / "events.lhe").read_text()
    (here.path / "no_jets.lhe").write_text(re.sub(r"(?s)<event>\n 5 .*?</event>\n", "", events))
    words = "eval no_jets.lhe --events no_jets.lhe -v"
    result = here.succeed(words, 4, setup=f"export FEYNJIT_CACHE_DIR=$PWD/{folder}")
    assert list(compilations(result).values()) == [1, 1]
    kept = list((here.path / "cache3").glob("*.cpu"))
    assert len(kept) == (0 if "unusable" in folder else 2)


def digest(text):
    class Hash(ctypes.Structure):
        _fields_ = [("low", ctypes.c_uint64), ("high", ctypes.c_uint64)]

    function = ctypes.CDLL("libxxhash.so.0").XXH3_128bits
    function.restype = Hash
    value = function(text.encode(), ctypes.c_size_t(len(text)))
    return f"{value.high:016x}{value.low:016x}"


def test_the_first_ranks_tuning_serves_all(here):
    line = "g g > t t~ g"
    (here.path / "ttg.dat").write_text(f"generate {line}\n")
    subject = f"model sm\nline {line}\nsubprocess {line}\nprecision double\ndevice interpreter"
    name = f"{digest(subject)}.tuning"
    tuning = "feynjit-tuning 1\ndiagrams-per-group 1\n"
    (here.path / "cache0").mkdir(0o700)
    (here.path / "cache0" / name).touch(0o600)
    (here.path / "cache0" / name).write_text(f"feynjit-cache 1 {name} {digest(tuning)}\n{tuning}")
    words = "eval ttg.dat --random 200 --backend interpreter"
    tuned = here.succeed(words, setup="export FEYNJIT_CACHE_DIR=$PWD/cache0").stdout
    assert tuned != here.succeed(words).stdout
    assert here.succeed(words, 3, setup=OWN_CACHE).stdout == tuned


def test_the_first_bad_event_fails_the_job(here):
    rows = write_table(here).splitlines()
    rows[2500] = b"1 2 three"
    (here.path / "events.txt").write_bytes(b"\n".join(rows))
    (here.path / "rows.txt").write_text("from before")
    assert here.run("eval tt.dat --events events.txt").returncode == 2
    for output in "", "-o rows.txt":
        here.fail(f"eval tt.dat --events events.txt {output}", 4, 2, "events.txt:2501: ")


def test_an_event_that_another_rank_refuses_fails_the_job(here):
    events = (here.path / "events.lhe").read_text().split("<event>")
    for number in 200, 260:  # of ranks 3 and 0
        events[number] = events[number].replace(" -6  1 ", " 25  1 ")
    (here.path / "events.lhe").write_text("<event>".join(events))
    alone = here.fail(f"{REWEIGHT} -o out.lhe", None, 2, "event 200: ").stderr.splitlines()[-1]
    result = here.fail(f"{REWEIGHT} -o out.lhe", 4, 2, f"{alone} (rank 3 on ")
    assert "event 260" not in result.stderr


def test_a_rank_that_is_dealt_nothing_can_fail_the_job(here):
    shutil.copytree(BUILT_IN_MODEL, here.path / "models" / "own")
    (here.path / "tt.dat").write_text("import model own\ngenerate g g > t t~\n")
    setup = "[ $RANK = 2 ] || export FEYNJIT_MODEL_PATH=$PWD/models"
    result = here.fail("eval tt.dat --random 1", 3, 2, "(rank 2 on ", setup=setup)
    assert "tt.dat:1: " in result.stderr


@pytest.mark.parametrize(("victim", "output"), [(0, "-o rows.txt"), (2, "-o rows.txt"), (1, "")])
def test_a_killed_rank_fails_the_job(here, victim, output):
    before = here.files()
    job = here.start(f"eval tt.dat --random 1e12 -v {output}", 3, setup='echo "process $RANK is $$" >&2')
    processes = {}
    for line in job.stderr:
        processes.update(re.findall(rb"process (\d) is (\d+)", line))
        done = re.search(rb"(\d+) of \d+ events done", line)
        if done and int(done[1]) > 10000 and len(processes) == 3:
            break
    os.kill(int(processes[b"%d" % victim]), signal.SIGKILL)
    result = here.finish(job)
    assert result.returncode == 128 + signal.SIGKILL
    assert re.search(rf"rank {victim} .* signal 9", result.stderr)
    finished = {name: text for name, text in here.files().items() if not name.startswith("rows.txt.part-")}
    assert (result.stdout, finished) == (b"", before)


def test_ranks_with_different_jobs_are_refused(here):
    here.fail("eval tt.dat --random 9 --seed $RANK", 2, 2, "the command line is not that of rank 0")
    (here.path / "stale").mkdir()
    (here.path / "stale" / "tt.dat").write_text("generate g g > b b~\n")
    message = "tt.dat: this file is not the same as rank 0 has (rank 1 on "
    for words in "eval tt.dat --random 9", "bench tt.dat --seconds 0.01":
        here.fail(words, 2, 2, message, setup="[ $RANK = 0 ] || cd stale")


def test_ranks_with_their_param_cards_swapped_are_refused(here):
    card = re.search(r"(?s)<slha>(.*)</slha>", (here.path / "events.lhe").read_text())[1]
    (here.path / "swapped").mkdir()
    for name, other, width in ("a.dat", "b.dat", "2"), ("b.dat", "a.dat", "20"):
        for file in here.path / name, here.path / "swapped" / other:
            file.write_text(card.replace("1.4915", width))
    words = "reweight events.lhe -o out.lhe --new-param-card a.dat --new-param-card b.dat"
    here.fail(words, 2, 2, "a.dat: this file is not the same", setup="[ $RANK = 0 ] || cd swapped")


def test_the_first_ranks_banner_serves_all(here):
    (here.path / "stale").mkdir()
    (here.path / "stale" / "events.lhe").write_text(
        (here.path / "events.lhe").read_text().replace("1.4915", "20")
    )
    words = "eval events.lhe --events events.lhe"
    assert here.succeed(words, 2, setup="[ $RANK = 0 ] || cd stale").stdout == here.succeed(words).stdout


def test_ranks_with_different_models_are_refused(here):
    standard = Path(__file__).parents[3] / "ir/model/builtin/sm"
    for rank in (0, 1):
        model = shutil.copytree(standard, here.path / f"r{rank}" / "mine")
        (model.parent / "card.dat").write_text("import model mine\ngenerate g g > t t~\n")
    words = "eval card.dat --random 9 --backend interpreter --model-path ."
    here.succeed(words, 2, setup="cd r$RANK")
    with (model / "restrict_default.dat").open("a") as card:
        card.write("# edited\n")
    here.fail(words, 2, 2, "restrict_default.dat: this file is not the same as rank 0 has", setup="cd r$RANK")


def test_no_job_is_done_twice_unless_that_is_asked_for(here):
    here.fail("info tt.dat", 2, 2, "only eval, reweight and bench share their work")
    (here.path / "bin").mkdir()
    bare = shutil.copy(PROGRAM, here.path / "bin")
    words = "eval tt.dat --random 1 --backend interpreter"
    here.fail(words, 2, 1, "needs the plug-in libfeynjit_mpi.so", program=bare)
    row = here.succeed(words, program=bare).stdout
    assert here.succeed(words, 2, program=bare, setup="export FEYNJIT_MPI=off").stdout == 2 * row


def test_a_launcher_that_mpi_does_not_know_is_refused(here):
    setup = "export PMI_SIZE=2 OMPI_MCA_ess_singleton_isolated=1 OMPI_MCA_btl=self OMPI_MCA_pml=ob1"
    here.fail("eval tt.dat --random 1", None, 1, "2 ranks were started, but MPI sees 1", setup=setup)


def test_ranks_share_a_gpu_job(here):
    words = "eval tt.dat --random 100000 --backend cuda -v"
    if not os.path.exists("/dev/nvidiactl"):
        here.fail(words, 2, 1, "CUDA")
        pytest.skip("no CUDA card")
    shared = here.succeed(words, 2, setup=OWN_CACHE)
    assert set(compilations(shared).values()) == {1}
    assert shared.stdout == here.succeed(words).stdout
