"""Four cells between cyclic patches, in each form that a polyMesh takes."""

import struct

from bundle import collect, save
from decompose import make_cyclic
from foam_case import write_case


def write(folder):
    write_case(folder, (2, 2, 1), two_dimensional=True, patch_types={"inlet": "cyclic", "outlet": "cyclic"})
    make_cyclic(folder, "inlet", "outlet", "matchTolerance 1e-3; inGroups 1(ends);\n")


TEXT = {name.split("/")[-1]: text for name, text in collect(write).items() if "polyMesh" in name}


def rows(name):
    return [[float(word) for word in line.split("(")[-1].rstrip(")").split()]
            for line in TEXT[name].split("\n(\n")[1].splitlines()[:-1]]


def binary(bits, compact):
    def header(kind):
        return b'FoamFile { format binary; class %s; arch "LSB;label=%d;scalar=%d"; }\n' % (kind, bits, bits)

    def labels(values):
        return b"%d(%s)" % (len(values), struct.pack(f"<{len(values)}{'iq'[bits // 64]}", *map(int, values)))

    faces, points = rows("faces"), rows("points")
    coordinates = struct.pack(f"<{3 * len(points)}{'fd'[bits // 64]}", *sum(points, []))
    if compact:
        listed = header(b"faceCompactList") + labels(range(0, 4 * len(faces) + 1, 4)) + labels(sum(faces, []))
    else:
        listed = header(b"faceList") + b"%d(%s)" % (len(faces), b"".join(map(labels, faces)))
    return {
        "boundary": TEXT["boundary"],
        "points": header(b"vectorField") + b"%d(%s)" % (len(points), coordinates),
        "faces": listed,
        **{name: header(b"labelList") + labels(sum(rows(name), [])) for name in ("owner", "neighbour")}}


save("text", TEXT)
save("gzipped", {name + ".gz": text for name, text in TEXT.items()})
save("binary-32-compact", binary(32, True))
save("binary-64", binary(64, False))
save("one-cell", {"boundary": "(all { type wall; nFaces 4; startFace 0; })", "owner": "4{0}",
                  "neighbour": "0()", "points": "((0 0 0) (1 0 0) (0 1 0) (0 0 1))",
                  "faces": "((0 2 1) (0 1 3) (0 3 2) 3(1 2 3))"})
