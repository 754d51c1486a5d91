"""A flat and a solid mesh in each of Gmsh's formats."""

from bundle import save
from msh_file import layer, solids, strip

for mesh in (strip, solids):
    for version in ("2.2", "4.1"):
        save(f"{mesh.__name__}-{version}", mesh().encode(version))
        save(f"{mesh.__name__}-{version}-binary", mesh().encode(version, "<" if mesh is strip else ">"))
save("layer", layer(2).encode("2.2"))
