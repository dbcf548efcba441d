"""Prints a toy sample of top pairs at 13 TeV as a Les Houches file: make_events.py COUNT MODEL_PATH.

It stands in for a generator's file in docs/smeft.md. Its parton luminosities are simple powers.
"""

import sys

import feynjit
import numpy as np

CARD = "import model top_eft\ndefine p = g u d u~ d~\ngenerate p p > t t~ NP<=1\n"
TOP_MASS, ALPHA_S = 173.0, 0.1

count, process = int(sys.argv[1]), feynjit.load(CARD, model_path=sys.argv[2])
random = np.random.default_rng(1)

# The pair's mass is drawn evenly in its logarithm, which fills the tail.
mass = 2 * TOP_MASS * (3000 / (2 * TOP_MASS)) ** random.random(count)
cosine, velocity = random.uniform(-1, 1, count), np.sqrt(1 - (2 * TOP_MASS / mass) ** 2)
one, zero = np.ones(count), np.zeros(count)
beam = np.stack([zero, zero, one], axis=1)
top = velocity[:, None] * np.stack([np.sqrt(1 - cosine**2), zero, cosine], axis=1)
directions = np.stack([np.column_stack([one, each]) for each in (beam, -beam, top, -top)], axis=1)
momenta = mass[:, None, None] / 2 * directions

beams = [(21, 21), (2, -2), (1, -1)]
kind = random.integers(len(beams), size=count)
indices = np.array([process.find(each, (6, -6))[0].index for each in beams])
luminosity = np.array([4.0, 0.3, 0.2])[kind] * (mass / 350) ** np.array([-2.0, -1.0, -1.2])[kind]
weights = process(momenta, ALPHA_S, subprocess=indices[kind]) * luminosity * velocity / mass**2
weights *= 500 / weights.mean()

print(f"<LesHouchesEvents version='3.0'>\n<header>\n<MG5ProcCard><![CDATA[\n{CARD}]]></MG5ProcCard>")
print(f"<slha>\n{process.param_card}</slha>\n</header>")
print("<init>\n2212 2212 6500 6500 0 0 0 0 -4 1\n500 0 500 1\n</init>")
for event in range(count):
    print(f"<event>\n4 1 {weights[event]:.7e} {mass[event]:.7e} 0.0075 {ALPHA_S}")
    for leg, code in enumerate((*beams[kind[event]], 6, -6)):
        energy, x, y, z = momenta[event, leg]
        history, leg_mass = ("-1 0 0", 0.0) if leg < 2 else ("1 1 2", TOP_MASS)
        print(f"{code} {history} 0 0 {x:.10e} {y:.10e} {z:.10e} {energy:.10e} {leg_mass} 0 9")
    print("</event>")
print("</LesHouchesEvents>")
