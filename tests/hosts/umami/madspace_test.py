"""Integrates g g > t t~ through the real madspace and our UMAMI library. run-madspace runs it.

Where this Python has PyTorch with CUDA, all is repeated on madspace's CUDA device.
"""

import math
import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import madspace as ms
import numpy as np

try:
    import torch
except ImportError:
    torch = None

ENERGY = 600.0
TOP_MASS = 165.0  # not the model's, so the param card must be read
ALPHA_S = 0.125
PICOBARN = 0.3893793721e9  # times 1 / GeV^2

K = ms.MatrixElement
INPUTS = [
    K.momenta_in,
    K.alpha_s_in,
    K.flavor_in,
    K.random_color_in,
    K.random_helicity_in,
    K.random_diagram_in,
]
OUTPUTS = [
    K.matrix_element_out,
    K.diagram_amp2_out,
    K.color_index_out,
    K.helicity_index_out,
    K.diagram_index_out,
]


def closed_form():
    """The leading-order cross section in pb (Combridge, Nucl. Phys. B151 (1979) 429)."""
    s = ENERGY**2
    rho = 4 * TOP_MASS**2 / s
    beta = math.sqrt(1 - rho)
    shape = (1 + rho + rho**2 / 16) * math.log((1 + beta) / (1 - beta)) - beta * (7 / 4 + 31 / 16 * rho)
    return PICOBARN * math.pi * ALPHA_S**2 / (3 * s) * shape


def mapping(mass, vertices, permutation=(0, 1, 2, 3)):
    diagram = ms.Diagram([0.0, 0.0], [TOP_MASS, TOP_MASS], [ms.Propagator(mass)], vertices)
    return ms.PhaseSpaceMapping(ms.Topology(diagram), ENERGY, leptonic=True, permutations=[permutation])


def channels():
    """A mapping for each diagram, in the order of the numbering below."""
    t_channel = [["i0", "o0", "p0"], ["p0", "i1", "o1"]]
    return [
        mapping(0.0, [["i0", "i1", "p0"], ["o0", "o1", "p0"]]),
        mapping(TOP_MASS, t_channel),
        mapping(TOP_MASS, t_channel, (0, 1, 3, 2)),
    ]


HELICITIES = [(a, b, c, d) for a in (1, -1) for b in (-1, 1) for c in (1, -1) for d in (-1, 1)]
NUMBERING = {
    "helicities.txt": "".join("{} {} {} {}\n".format(*row) for row in HELICITIES),
    "flows.txt": "501,502 502,503 501,0 0,503\n503,502 501,503 501,0 0,502\n",
    "diagrams.txt": "1 3,4:21 | 1 2\n2 2,4:6 | 1\n3 2,3:6 | 2\n",
}


class Madspace(unittest.TestCase):
    backend = "cpu"
    device = staticmethod(ms.cpu_device)
    default_context = staticmethod(ms.default_context)
    element = K

    @classmethod
    def setUpClass(cls):
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        os.environ["FEYNJIT_CACHE_DIR"] = str(cls.folder / "cache")
        (cls.folder / "tt.dat").write_text("import model sm\ngenerate g g > t t~\n")
        for name, text in NUMBERING.items():
            (cls.folder / name).write_text(text)
        cls.library = cls.make_library(cls.backend)

        # The closed form has no width.
        card = cls.feynjit("info", "tt.dat", "--write-param-card", "-")
        for name, value in {"MT": TOP_MASS, "WT": 0.0}.items():
            card = re.sub(rf"\S+ # {name}$", str(value), card, flags=re.MULTILINE | re.IGNORECASE)
        cls.card = str(cls.folder / "param_card.dat")
        Path(cls.card).write_text(card)

    @classmethod
    def feynjit(cls, *arguments):
        command = [os.environ["FEYNJIT_PROGRAM"], *arguments]
        return subprocess.run(command, cwd=cls.folder, check=True, stdout=subprocess.PIPE, text=True).stdout

    @classmethod
    def make_library(cls, backend):
        report = cls.feynjit("umami", "tt.dat", "--numbering", ".", "--backend", backend)
        return str(cls.folder / report.split()[0])

    def assert_closed_form(self, mean, error, precision):
        print(f"{mean:.4f} +- {error:.4f} pb, closed form {closed_form():.4f} pb")
        self.assertLess(error, precision * mean)
        self.assertLess(abs(mean - closed_form()), 3 * error)

    def test_channels_add_up_to_the_closed_form(self):
        library = self.default_context().load_matrix_element(self.library, self.card)
        self.assertEqual(
            (library.particle_count(), library.diagram_count(), library.helicity_count()), (4, 3, 16)
        )
        element = self.element(library, INPUTS, OUTPUTS)
        random, count = np.random.default_rng(1), 200_000
        mean = variance = 0.0
        for channel, phase_space in enumerate(channels()):
            momenta, _, _, jacobian = phase_space.map_forward(
                [random.random((count, phase_space.random_dim()))]
            )
            value, shares, colour, helicity, diagram = element(
                momenta, np.full(count, ALPHA_S), np.zeros(count, np.int32), *random.random((3, count))
            )
            weights = PICOBARN * value * shares[:, channel] * jacobian / (2 * ENERGY**2)
            mean += weights.mean()
            variance += weights.var() / count

            np.testing.assert_allclose(shares.sum(axis=1), 1, rtol=1e-12)
            np.testing.assert_allclose(np.bincount(diagram) / count, shares.mean(axis=0), atol=0.005)
            self.assertEqual([set(colour[diagram == k]) for k in range(3)], [{0, 1}, {0}, {1}])
            self.assertLessEqual(set(helicity), set(range(16)))
            # The t-channel diagram is the larger one where the top goes the way of the first beam.
            self.assertGreater(np.corrcoef(shares[:, 1] - shares[:, 2], momenta[:, 2, 3])[0, 1], 0.9)
        self.assert_closed_form(mean, math.sqrt(variance), 0.002)

    def test_a_proton_collider_gets_the_outputs_of_the_partonic_frame(self) -> None:
        library = self.default_context().load_matrix_element(self.library, self.card)
        outputs = [K.matrix_element_out, K.diagram_amp2_out, K.helicity_index_out]
        element = self.element(library, [K.momenta_in, K.alpha_s_in, K.random_helicity_in], outputs)
        phase_space = ms.PhaseSpaceMapping([0, 0, TOP_MASS, TOP_MASS], 13000)
        random, count = np.random.default_rng(2), 20_000
        lab, *_ = phase_space.map_forward([random.random((count, phase_space.random_dim()))])
        total = lab[:, :2].sum(axis=1)
        rapidity = np.arctanh(total[:, 3] / total[:, 0])[:, None]
        self.assertGreater(rapidity.std(), 0.3)
        at_rest = lab.copy()
        at_rest[..., 0] = lab[..., 0] * np.cosh(rapidity) - lab[..., 3] * np.sinh(rapidity)
        at_rest[..., 3] = lab[..., 3] * np.cosh(rapidity) - lab[..., 0] * np.sinh(rapidity)
        others = np.full(count, ALPHA_S), random.random(count)
        for found, wanted in zip(element(lab, *others), element(at_rest, *others), strict=True):
            np.testing.assert_allclose(found, wanted, rtol=1e-8, atol=1e-12)

    def test_the_event_generator_finds_the_closed_form(self):
        context = ms.Context(self.device(), thread_count=2)
        library = context.load_matrix_element(self.library, self.card)
        grid_file = self.folder / "fixed.info"
        grid_file.write_text(f"AlphaS_Qs: [1, 10, 100, 1000, 10000]\nAlphaS_Vals: {[ALPHA_S] * 5}\n")
        grid = ms.AlphaSGrid(str(grid_file))
        grid.initialize_globals(context)
        coupling, scale = ms.RunningCoupling(grid), ms.EnergyScale(4, 100.0)
        element = K(library, ms.Integrand.matrix_element_inputs, ms.Integrand.matrix_element_outputs, True)
        cross_section = ms.DifferentialCrossSection(element, ENERGY, None, ms.CachedScale())
        config = ms.GeneratorConfig()
        config.target_count = 50_000
        config.verbosity = "silent"
        generators = []
        for channel, phase_space in enumerate(channels()):
            integrand = ms.Integrand(
                phase_space,
                [cross_section],
                running_coupling=coupling,
                energy_scale=scale,
                channel_indices=[channel],
            )
            files = [str(self.folder / f"{kind}{channel}.npy") for kind in ("events", "weights")]
            generators.append(
                ms.ChannelEventGenerator([context], integrand, *files, config, 0, str(channel), None)
            )
        generator = ms.EventGenerator([context], generators, 1, config=config)
        generator.survey()
        generator.generate()
        self.assert_closed_form(generator.status().mean, generator.status().error, 0.005)


class MadspaceOnGpu(Madspace):
    backend = "cuda"
    device = staticmethod(ms.cuda_device)
    default_context = staticmethod(ms.default_cuda_context)
    torch_device = "cuda"

    @classmethod
    def setUpClass(cls):
        if torch is None or not torch.cuda.is_available():
            print("SKIPPED: madspace's CUDA device, which needs a card and PyTorch with CUDA 12")
            raise unittest.SkipTest("no card")
        super().setUpClass()

    def element(self, *arguments):
        """madspace runs a function on the device that its arrays lie on."""
        function = K(*arguments)

        def call(*arrays):
            results = function(*(torch.tensor(array, device=self.torch_device) for array in arrays))
            return [result.cpu().numpy() for result in results]

        return call

    def test_every_output_is_that_of_the_host(self):
        library = self.default_context().load_matrix_element(self.library, self.card)
        # The interpreter, since a GPU's host need not have LLVM.
        reference = ms.default_context().load_matrix_element(self.make_library("interpreter"), self.card)
        phase_space = ms.PhaseSpaceMapping([0, 0, TOP_MASS, TOP_MASS], 13000)
        random, count = np.random.default_rng(3), 2001
        momenta, *_ = phase_space.map_forward([random.random((count, phase_space.random_dim()))])
        alpha_s = random.uniform(0.08, 0.2, count)
        arrays = momenta, alpha_s, np.zeros(count, np.int32), *random.random((3, count))
        found = self.element(library, INPUTS, OUTPUTS)(*arrays)
        wanted = K(reference, INPUTS, OUTPUTS)(*arrays)
        np.testing.assert_allclose(found[0], wanted[0], rtol=1e-9)
        np.testing.assert_allclose(found[1], wanted[1], atol=1e-9)
        np.testing.assert_array_equal(found[2:], wanted[2:])


if __name__ == "__main__":
    is_right = unittest.main(exit=False).result.wasSuccessful()
    # madspace 0.2.1 crashes in its own exit handler once its default CUDA context has been used.
    sys.stdout.flush()
    os._exit(0 if is_right else 1)
