"""Opens a page in headless Chromium, and gives the document as its scripts left it."""

import os
import shutil
import subprocess
import tempfile
from html.parser import HTMLParser

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
         "--disable-component-update", "--disable-sync", "--disable-dev-shm-usage", "--enable-logging=stderr"]
VOID_TAGS = {"meta", "img", "br", "hr", "input", "link"}


class Element:
    def __init__(self, tag, attributes):
        self.tag, self.attributes, self.children = tag, dict(attributes), []

    def find(self, tag):
        """Every element of that tag within this one."""
        found = []
        for child in self.children:
            if isinstance(child, Element):
                found += [child] * (child.tag == tag) + child.find(tag)
        return found

    @property
    def text(self):
        return "".join(child.text if isinstance(child, Element) else child for child in self.children)


class Parser(HTMLParser):
    def __init__(self):
        super().__init__()
        self.open = [Element("document", [])]

    def handle_starttag(self, tag, attrs):
        element = Element(tag, attrs)
        self.open[-1].children.append(element)
        if tag not in VOID_TAGS:
            self.open.append(element)

    def handle_endtag(self, tag):
        self.open.pop()

    def handle_data(self, data):
        self.open[-1].children.append(data.replace("\N{NO-BREAK SPACE}", " "))


def command(profile):
    as_root = ["--no-sandbox"] if os.geteuid() == 0 else []
    return [CHROMIUM, *FLAGS, *as_root, f"--user-data-dir={profile}"]


def load(path):
    """Returns the document, and the lines of the page's console, where errors and refused fetches go."""
    with tempfile.TemporaryDirectory(prefix="haloflow-browser-") as profile:
        result = subprocess.run(
            [*command(profile), "--dump-dom", path.resolve().as_uri()],
            stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8", timeout=120, check=True)
    parser = Parser()
    parser.feed(result.stdout)
    return parser.open[0], [line for line in result.stderr.splitlines() if ":CONSOLE" in line]
