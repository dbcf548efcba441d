"""The entries of MadGraph's run card at leading order, each with MadGraph's default."""

from typing import Any

KINDS = "jbal"
"""Jets, heavier quarks, photons and charged leptons, by their letters in the names of cuts."""
PAIRS = ["jj", "bb", "aa", "ll", "bj", "aj", "jl", "ab", "bl", "al"]

RANGES: dict[str, str] = {
    **{f"{what}{kind}": f"{what}{kind}max" for what in ("pt", "e") for kind in KINDS},
    **{f"eta{kind}min": f"eta{kind}" for kind in KINDS},
    **{f"dr{pair}": f"dr{pair}max" for pair in PAIRS},
    **{f"mm{pair}": f"mm{pair}max" for pair in [*PAIRS[:4], "nl"]},
    **{f"pt{kind}{rank}min": f"pt{kind}{rank}max" for kind in "jl" for rank in "1234"},
    **{f"{name}min": f"{name}max" for name in ("ptll", "htj", "iht", "ht2", "ht3", "ht4")},
    "misset": "missetmax",
    "dsqrt_shat": "dsqrt_shatmax",
}
"""For each lower limit of a cut, its upper one, which a negative value turns off."""
BY_CODE = [f"{what}_{end}_pdg" for what in ("pt", "e", "eta") for end in ("min", "max")] + ["mxx_min_pdg"]

NO_CUTS: dict[str, Any] = {
    **dict.fromkeys([*RANGES, "ptheavy", *(f"xpt{kind}" for kind in KINDS)], 0.0),
    **dict.fromkeys(RANGES.values(), -1.0),
    **{name: {} for name in BY_CODE},
}

HONOURED: dict[str, Any] = {
    **NO_CUTS,
    **dict(ptj=20.0, pta=10.0, ptl=10.0, etaj=5.0, etaa=2.5, etal=2.5),
    **dict.fromkeys(["drjj", "drll", "draa", "draj", "drjl", "dral"], 0.4),
    "mxx_only_part_antipart": {"default": False},
    **dict(cut_decays=False, bwcutoff=15.0, small_width_treatment=1e-6, maxjetflavor=4),
    **dict(lpp1=1, lpp2=1, ebeam1=6500.0, ebeam2=6500.0, polbeam1=0.0, polbeam2=0.0),
    **dict(pdlabel="nn23lo1", pdlabel1="", pdlabel2="", lhaid="230000"),
    **dict.fromkeys(["fixed_ren_scale", "fixed_fac_scale", "fixed_fac_scale1", "fixed_fac_scale2"], False),
    **dict.fromkeys(["scale", "dsqrt_q2fact1", "dsqrt_q2fact2"], 91.188),
    **dict(dynamical_scale_choice=-1, scalefact=1.0),
    **dict(nevents=10000, iseed=0, event_norm="average"),
    **dict(use_syst=True, systematics_program="systematics"),
    "systematics_arguments": "['--mur=0.5,1,2', '--muf=0.5,1,2', '--pdf=errorset']",
}

_MERGING = "matching and merging are not supported"
_IONS = "ions are not supported"
_CUT = "this cut is not supported, though you can apply it to the events"

REFUSED: dict[str, tuple[Any, str]] = {
    "ickkw": (0, _MERGING),
    **dict.fromkeys(["xqcut", "ktdurham", "ptlund"], (0.0, _MERGING)),
    **dict.fromkeys(["xetamin", "deltaeta"], (0.0, _CUT)),
    "ptgmin": (0.0, "photon isolation is not supported, but pta and draj are"),
    "cutuse": (0, "an event must pass all the cuts on ordered jets"),
    **dict.fromkeys(["nb_proton1", "nb_proton2"], (1, _IONS)),
    **dict.fromkeys(["nb_neutron1", "nb_neutron2"], (0, _IONS)),
    **dict.fromkeys(["mass_ion1", "mass_ion2"], (-1.0, _IONS)),
    "bias_module": ("None", "events with a bias are not supported"),
    "custom_fcts": ([], "Fortran functions are not supported"),
    "dummy_fct_file": ({}, "Fortran functions are not supported"),
    "gridpack": (False, "--save takes the place of a gridpack"),
    "gridrun": (False, "--save takes the place of a gridpack"),
    "time_of_flight": (-1.0, "lifetimes are not written"),
    "boost_event": ("False", "events are written in the laboratory frame"),
    "me_frame": ([1, 2], "helicities are those of the partonic rest frame"),
    "lhe_version": (3.0, "the file has version 3.0"),
    "fixed_couplings": (True, "only alpha_s runs"),
}
"""The value that turns each off, and why no other will do."""

IDLE = frozenset(
    """
    run_tag python_seed gseed keep_log bypass_check nhel limhel sde_strategy mc_grouped_subproc job_strategy
    hard_survey tmin_for_channel second_refine_treshold survey_splitting survey_nchannel_per_job
    refine_evt_by_job hel_recycling hel_filtering hel_splitamp hel_zeroamp global_flag aloha_flag matrix_flag
    vector_size nb_warp vecsize_memmax cudacpp_backend floating_type

    highestmult ktscheme alpsfact chcluster pdfwgt asrwgtflavor clusinfo auto_ptj_mjj dparameter d xmtcentral
    pdgs_for_merging_cut issgridfile r0gamma xn epsgamma isoem bias_parameters ptonium etaonium
    sys_scalefact sys_alpsfact sys_matchscale sys_pdf sys_scalecorrelation ievo_eva evaorder eva_xcut
    fixed_extra_scale mue_ref_fixed mue_over_ref
    """.split()
)
"""The first steer only MadEvent's own integration and build. The others act only with what is refused."""
