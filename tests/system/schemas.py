"""Checks JSON against docs/schemas/, and that they describe its every key.

The schemas allow further keys, so that they go on fitting what later releases add. The tests do not.
"""

import json
import subprocess
import sys
from pathlib import Path

FOLDER = Path(__file__).resolve().parents[2] / "docs" / "schemas"


def faults(documents):
    """What is wrong with pairs of a schema's name, such as "prepared#/$defs/part_outline", and a document."""
    # Debian's package serves Debian's Python, which need not be the one that runs the tests.
    for python in (sys.executable, "/usr/bin/python3"):
        if not Path(python).exists():
            continue
        result = subprocess.run([python, "-B", __file__], input=json.dumps(documents), capture_output=True,
                                text=True)
        if result.returncode == 0:
            return result.stdout.splitlines()
        if "No module named 'jsonschema'" not in result.stderr:
            raise AssertionError(result.stderr)
    raise AssertionError("These tests need Python's jsonschema, version 4: Debian's python3-jsonschema")


def inlined(schema, file):
    """The schema with each reference replaced by its target, which no version of the library can mistake."""
    if isinstance(schema, list):
        return [inlined(item, file) for item in schema]
    if not isinstance(schema, dict):
        return schema
    own = {key: inlined(value, file) for key, value in schema.items() if key not in ("$ref", "$defs")}
    if "$ref" in schema:
        name, _, pointer = schema["$ref"].partition("#")
        target = json.loads((FOLDER / (name or file)).read_text())
        for step in pointer.split("/")[1:]:
            target = target[step]
        own["allOf"] = [inlined(target, name or file)]
    return own


def parts_of(schema):
    yield schema
    for part in schema.get("allOf", []) + schema.get("anyOf", []):
        yield from parts_of(part)


def undescribed(value, schemas, path):
    parts = [part for schema in schemas for part in parts_of(schema)]
    if isinstance(value, list):
        for item in value:
            yield from undescribed(item, [part["items"] for part in parts if "items" in part], path + "[]")
    for key, member in value.items() if isinstance(value, dict) else ():
        named = [part["properties"][key] for part in parts if key in part.get("properties", {})]
        mapped = [part["additionalProperties"] for part in parts if "additionalProperties" in part]
        if any("description" in schema for schema in named) or (mapped and not named):
            yield from undescribed(member, named or mapped, f"{path}.{key}")
        else:
            yield f"{path}.{key} is not described"


def main():
    from jsonschema import Draft202012Validator

    documents, found, validators = json.load(sys.stdin), set(), {}
    for name, document in documents:
        if name not in validators:
            stem, _, pointer = name.partition("#")
            schema = inlined({"$ref": f"{stem}.schema.json#{pointer}"}, None)
            validators[name] = Draft202012Validator(schema)
        for error in validators[name].iter_errors(document):
            place = "".join("[]" if isinstance(step, int) else f".{step}" for step in error.absolute_path)
            found.add(f"{name}{place}: {error.message[-200:]}")
        found.update(undescribed(document, [validators[name].schema], name))
    for line in sorted(found):
        print(line)


if __name__ == "__main__":
    main()
