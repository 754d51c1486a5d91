"""haloflow check, and the refusals that it shares with run."""

import math
import re
import unittest

import mixed_case
from foam_case import write_case
from harness import SANITIZED, SystemTest

NO_OUTLET = {"0/U": {"boundaryField": {"outlet": {"type": "noSlip"}}},
             "0/p": {"boundaryField": {"outlet": {"type": "zeroGradient"}}}}
PISO = {"system/fvSchemes": {"ddtSchemes": {"default": "Euler"}}}


class Check(SystemTest):
    def case(self, **options):
        return write_case(self.scratch / "case", **options)

    def test_it_says_what_was_understood_and_writes_nothing(self):
        case = self.case()
        before = sorted(self.scratch.rglob("*"))
        report = self.haloflow_json("check", case)
        self.assertEqual((report["problems"], report["model"], report["iterations"]), ([], "laminar", 200))
        self.assertEqual(report["settings"]["viscosity"], 0.1)
        self.assertEqual(report["patches"][0], {
            "name": "inlet", "type": "patch", "faces": 16,
            "conditions": {"U": {"type": "fixedValue", "value": [1, 0, 0]}, "p": {"type": "zeroGradient"}}})
        text = self.haloflow("check", case).stdout
        for words in ("128 hexahedra", "fixedValue (1 0 0)", "bounded linearUpwind", "Nothing stops a run"):
            self.assertIn(words, text)
        self.assertEqual(sorted(self.scratch.rglob("*")), before)

    def test_sheared_cells_have_the_angle_and_skewness_of_their_shear(self):
        case = self.case(cells=(4, 4, 1), size=(4.0, 4.0, 1.0), two_dimensional=True)
        points = case / "constant/polyMesh/points"
        points.write_text(re.sub(r"\((\S+) (\S+) ", lambda m: f"({float(m[1]) + float(m[2]) / 2} {m[2]} ",
                                 points.read_text()))
        quality = self.haloflow_json("check", case)["quality"]
        for statistic in ("max", "mean"):
            self.assertAlmostEqual(quality["non_orthogonality"][statistic], math.degrees(math.atan(0.5)))
        self.assertAlmostEqual(quality["skewness"]["max"], 0.5)  # at the walls, 0.25 of a half-width of 0.5
        self.assertAlmostEqual(quality["aspect_ratio"]["max"], 1.5)
        self.assertEqual(quality["dimensions"], 2)

    def test_shapes_and_volumes_are_counted(self):
        quality = self.haloflow_json("check", mixed_case.write_mixed_case(self.scratch / "case"))["quality"]
        self.assertEqual(quality["shapes"],
                         {"hexahedra": 1, "prisms": 2, "pyramids": 5, "tetrahedra": 2, "polyhedra": 1})
        for name, volume in (("min", 1 / 12), ("max", 1), ("total", 4)):
            self.assertAlmostEqual(quality["volume"][name], volume)

    @unittest.skipIf(SANITIZED, "AddressSanitizer's own memory would be most of the peak")
    def test_predicted_memory_is_near_what_a_run_takes(self):
        case = ("windtunnel", "--cells", "200k")
        predicted = self.haloflow_json("check", *case)["memory"]["one_rank"]
        taken = self.haloflow_json("run", *case, "--iterations", 2)["ranks"][0]["peak_memory"]
        self.assertAlmostEqual(predicted / taken, 1, delta=0.2)

    def test_inflow_with_no_outlet_stops_check_and_run_alike(self):
        case = self.case(overrides=NO_OUTLET)
        (problem,) = self.haloflow_json("check", case, status=2)["problems"]
        self.assertIn("1 m3/s more flows in than out", problem)
        self.assert_refused(["run", case], problem, ranks=2)

    def test_each_region_with_through_flow_needs_a_fixed_pressure(self):
        self.assertEqual(self.haloflow_json("check", self.case(boxes=3))["mesh"]["regions"], 3)
        case = self.case(boxes=2, overrides={"0/p": NO_OUTLET["0/p"]})
        (problem,) = self.haloflow_json("check", case, status=2)["problems"]
        self.assertIn("2 separate regions, and in 2 of them", problem)
        self.assert_refused(["run", case], problem, ranks=3)

    def test_another_regions_fixed_pressure_does_not_count(self):
        free = {"boundaryField": {"spout": {"type": "zeroGradient"}}}
        case = self.case(boxes=2, overrides={"0/U": free, "0/p": free})
        boundary = case / "constant/polyMesh/boundary"
        text = re.sub(r"(outlet\s*{[^}]*nFaces) 32;\s*startFace (\d+);\s*}", lambda m: (
            f"{m[1]} 16; startFace {m[2]}; }} spout {{ type patch; nFaces 16; startFace {int(m[2]) + 16}; }}"
        ), boundary.read_text())
        boundary.write_text(text.replace("\n4\n(", "\n5\n("))
        self.assert_refused(["run", case], "2 separate regions, and in 1 of them", "patch inlet at (0 2.125")

    def test_closed_regions_need_no_fixed_pressure(self):
        lid = {"0/U": {"boundaryField": {"lid": {"type": "fixedValue", "value": "uniform (1 0 0)"}}}}
        case = self.case(boxes=2, patches=(("walls",) * 2, ("walls", "lid"), ("walls",) * 2), overrides=lid)
        self.haloflow("check", case)

    def test_a_refused_case_still_shows_its_mesh_and_further_problems(self):
        report = self.haloflow_json("check", self.case(overrides={**NO_OUTLET, **PISO}), status=2)
        self.assertEqual(report["quality"]["shapes"]["hexahedra"], 128)
        self.assertIn("Euler", report["problems"][0])
        self.assertIn("more flows in than out", report["problems"][1])
        self.assertFalse(report["runs_with_substitute"])

    def test_substitutions_are_offered_and_listed(self):
        case = self.case(overrides=PISO)
        self.assertIn("With --substitute nothing stops", self.haloflow("check", case, status=2).stderr)
        self.assertIn("Euler", " ".join(self.haloflow_json("check", case, "--substitute")["substitutions"]))

    def test_a_missing_case_gets_one_message(self):
        self.assert_refused(["check", "nowhere"], "nowhere")
