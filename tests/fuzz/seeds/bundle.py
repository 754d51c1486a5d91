"""For the scripts that write seeds. Importing it makes the system tests' generators importable too."""

import sys
import tempfile
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[2] / "system"))


def save(name, content):
    """`content` is bytes, or maps file names to text or bytes, which are joined as fuzz_unpack expects."""
    if isinstance(content, dict):
        content = b"\n".join(b"==> %s\n%s" % (file.encode(), text.encode() if isinstance(text, str) else text)
                             for file, text in content.items())
    Path(sys.argv[1], name).write_bytes(content)


def collect(write):
    """The files that `write` puts into the folder that it is given."""
    with tempfile.TemporaryDirectory() as folder:
        write(folder)
        return {str(path.relative_to(folder)): path.read_text()
                for path in sorted(Path(folder).rglob("*")) if path.is_file()}
