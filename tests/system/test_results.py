"""Reading results back, through `haloflow report`: what is damaged or too new is refused by name."""

import json

from harness import SystemTest

RUN = "study/ranks1_threads1_cells1000_repeat1/run.json"


class Damage(SystemTest):
    def setUp(self):
        super().setUp()
        self.haloflow("sweep", "cavity", "--cells", "1000", "--warmup", "1", "--iterations", "2",
                      "--ranks", "1", "--repeats", "1", "--no-probe", "--out", "study")

    def assert_edit_refused(self, name, edit, *words):
        path = self.scratch / name
        before = path.read_text()
        record = json.loads(before)
        edit(record)
        path.write_text(json.dumps(record))
        self.assert_refused(["report", "study"], name, *words)
        path.write_text(before)

    def test_a_newer_format(self):
        for name in ("study/sweep.json", RUN):
            self.assert_edit_refused(name, lambda record: record.update(format=2), "format 2")

    def test_a_byte_order_mark_is_no_damage(self):
        for name in ("study/sweep.json", RUN):
            path = self.scratch / name
            path.write_text(path.read_text(), encoding="utf-8-sig")
        self.haloflow("report", "study", "--out", "page.html")
        self.assertIn("cavity", (self.scratch / "page.html").read_text())

    def test_missing_parts(self):
        self.assert_edit_refused(RUN, lambda record: record.pop("layout"), "layout")
        self.assert_edit_refused(RUN, lambda record: record.update(ranks=[]), "ranks[]")
        self.assert_edit_refused("study/sweep.json", lambda record: record.update(points=[]), "points[]")

    def test_runs_outside_the_folder(self):
        self.assert_edit_refused("study/sweep.json", lambda record: record["points"][0].update(runs=["../a"]),
                                 "beside it")

    def test_a_file_cut_short_or_gone(self):
        path = self.scratch / RUN
        path.write_text(path.read_text()[:500])
        self.assert_refused(["report", "study"], RUN, "damaged")
        path.unlink()
        self.assert_refused(["report", "study"], RUN, "No such file")
        self.assert_refused(["report", "."], "holds no")
