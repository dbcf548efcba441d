"""The run card of `generate`, which is read without madspace."""

from pathlib import Path

import feynjit
import pytest
from feynjit._generate.card import Statement
from feynjit._generate.launch import apply_launch
from feynjit._generate.run_card import RunCard, read_text

CARD = """# Größe
  tag_1 = run_tag ! a = b
  10k\t= nevents
  6.5d3/2 = EBEAM1 # half
  .true. = fixed_fac_scale
  'lhapdf' = pdlabel
  {6: 100, -25: 5e1} = pt_min_pdg
  {'default': False, 6: True} = mxx_only_part_antipart
  ['--mur=0.5,1,2', '--pdf=errorset'] = systematics_arguments
  None = bias_module
  -1.0 = ktdurham
  1, 2 = me_frame
"""


def parsed(text: str) -> RunCard:
    run = RunCard()
    run.parse(text, "run.dat")
    run.check()
    return run


def launched(*lines: str) -> RunCard:
    run = RunCard()
    apply_launch(
        run, [Statement(f"card:{k}", line, False) for k, line in enumerate(["launch", *lines])], Path()
    )
    return run


def test_values_and_defaults() -> None:
    run = parsed(CARD)
    assert [run[name] for name in ("nevents", "ebeam1", "pdlabel", "ptj")] == [10000, 3250, "lhapdf", 20]
    assert run["fixed_fac_scale2"] is True and run["pt_min_pdg"] == {6: 100, 25: 50}
    assert run["mxx_only_part_antipart"] == {"default": False, 6: True}
    assert parsed(run.text()).text() == run.text()


@pytest.mark.parametrize(("encoding", "end"), [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("latin-1", "\r")])
def test_a_card_as_people_save_it(tmp_path: Path, encoding: str, end: str) -> None:
    (tmp_path / "run.dat").write_bytes(CARD.replace("\n", end).encode(encoding))
    assert parsed(read_text(tmp_path / "run.dat")).text() == parsed(CARD).text()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("1 = ickkw", "ickkw = 1: matching and merging are not supported; set it to 0"),
        ("30 = xqcut", "xqcut = 30.0: matching"),
        ("ptj_bias = bias_module", "bias_module = ptj_bias: .* set it to None"),
        ("0 = time_of_flight", "lifetimes"),
        ("[3, 4] = me_frame", "me_frame"),
        ("10 = ptgmin", "photon isolation"),
        ("['cuts.f'] = custom_fcts", "Fortran functions"),
        ("20 = ptjj", "'ptjj' is not supported; did you mean ptj"),
        ("ptj = 20", "expected 'VALUE = NAME'"),
        ("20 ptj", "expected 'VALUE = NAME'"),
        ("2,5 = etal", "etal must be a number, not '2,5'"),
        ("nan = etal", "etal must be a number"),
        ("1.5 = lpp1", "a whole number"),
        ("maybe = cut_decays", "True or False"),
        ("-5 = ebeam2", "must be positive"),
        ("bias = event_norm", "average, sum or unity"),
    ],
)
def test_a_refusal_names_the_line(line: str, message: str) -> None:
    with pytest.raises(feynjit.InputError, match=f"^run.dat:2: .*{message}"):
        parsed(f"0 = iseed\n{line}\n")


def test_lines_after_launch() -> None:
    run = launched("madspin=OFF", "set lhc 14", "set run_card nocut T", "set run_card ptl = 7", "done")
    assert [run[name] for name in ("ebeam2", "ptj", "etaj", "ptl")] == [7000, 0, -1, 7]
    with pytest.warns(feynjit.InputWarning, match="shower=Pythia8' is skipped"):
        launched("shower=Pythia8")
    for line, message in [("madspin=ON", "MadSpin"), ("launch", "one run"), ("set nevent 5", "nevents")]:
        with pytest.raises(feynjit.InputError, match=f"card:1: .*{message}"):
            launched(line)
