"""Copies of the files in tests/samples/, which an earlier release wrote."""

import json
import shutil
import tarfile
from pathlib import Path

from harness import ROOT, SystemTest

SAMPLES = ROOT / "tests" / "samples"
# The command that made the sweep, and so continues it.
SWEEP = ("sweep", "duct", "--ranks", "1,2", "--repeats", 1, "--warmup", 1, "--iterations", 3,
         "--out", "sweep")


def unpack(archive_path, folder):
    with tarfile.open(archive_path) as archive:
        for member in filter(tarfile.TarInfo.isfile, archive):
            path = Path(folder, member.name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(archive.extractfile(member).read())


class SampleTest(SystemTest):
    """self.scratch holds format_1/, with each archive as a folder."""

    def setUp(self):
        super().setUp()
        shutil.copytree(SAMPLES / "format_1", self.scratch, dirs_exist_ok=True)
        for name in ("sweep", "prepared"):
            unpack(self.scratch / f"{name}.tar.xz", self.scratch / name)

    def read(self, name):
        return json.loads((self.scratch / name).read_text())
