"""The text of docs/validation.md."""

from .product import RESIDUAL

INTRODUCTION = """\
# Validation

haloflow's answers beside published ones, for steady laminar flows. Each figure comes from the stated mesh;
none is extrapolated. This page is the output of one command, which needs `gmsh` and `h5dump`:

    bench/validate.py build/haloflow DATA_FOLDER > docs/validation.md

`DATA_FOLDER` holds the [published figures](#sources). The script exits with 1 if a bound is `MISSED` or a
case does not converge. `--only NAME` runs one case, and `--keep DIR` keeps the cases and their results.
"""

METHOD = f"""\
## Method

Each case runs as `haloflow run CASE --fields` on one rank, from rest, until every residual is below
{RESIDUAL:g}. A quantity without a bound is there for information.

| Flow | Case | Mesh | Measured |
|---|---|---|---|
| Cavities | OpenFOAM, `linearUpwind` convection, Gauss gradients | finer towards the walls; half of the \
cube, with a symmetry plane | u along x = 0.5 and v along y = 0.5, by cubic interpolation |
| Step | the same | 30 channel heights long; finer towards the step and the walls | where the wall shear \
changes sign, in channel heights from the step |
| Cylinder | YAML, `linearUpwind`, `gradient: Gauss` | Gmsh: structured blocks, or unstructured triangles | \
Cd and Cl as recorded; the pressure at the front and the back by a quadratic fit to the nearest cells |

- Ghia's values have an error of their own: their least v is about 0.008 short of Botella and Peyret's.
- Faces have no skewness correction, so on triangles the forces improve slowly with the mesh. Lift is only
  0.2% of drag, which makes its relative error large.
- A least-squares pressure gradient does not conserve momentum. Keep `Gauss` where forces matter.
- Turbulence models are not validated here, but [compared with simpleFoam](numerics.md#against-simplefoam).

## Sources

The figures are from public transcriptions of these papers; the papers themselves were not consulted. The
files are not part of haloflow. They are CSV with a header row, and lines that start with `#` are notes. The
lids move in +x.

| Source | File | Columns; rows used |
|---|---|---|
| O. Botella and R. Peyret, Computers & Fluids 27 (1998) 421–433 | `botella1998_extrema.csv` | `re`, \
`quantity`, `value`; `u_min`, `v_max`, `v_min` |
| U. Ghia, K. N. Ghia and C. T. Shin, J. Comput. Phys. 48 (1982) 387–411 | `ghia1982_u.csv`, \
`ghia1982_v.csv` | `y`, `u_re100` and `x`, `v_re100`; all |
| S. Albensoeder and H. C. Kuhlmann, J. Comput. Phys. 206 (2005) 536–558 | `albensoeder2005_extrema.csv` | \
`quantity`, `value`; `u_min`, `v_max`, `v_min` |
| M. Schäfer and S. Turek, Notes Numer. Fluid Mech. 52 (1996) 547–566, with the precise values of G. Nabh \
(1998) as FeatFlow gives them | `schaefer_turek_2d1.csv` | `quantity`, `value`; `cd`, `cl`, `dp` |
| D. K. Gartling, Int. J. Numer. Meth. Fluids 11 (1990) 953–967 | `gartling1990_re800.csv` | `quantity`, \
`x_over_H`; `lower_reattachment`, `upper_separation`, `upper_reattachment` |"""


def section(title, result):
    record = result.record
    return "\n".join([
        f"## {title}\n",
        f"Mesh: {result.mesh} ({record['mesh']['cells']:,} cells). "
        f"Converged in {len(record['iterations']):,} iterations.\n",
        "| Quantity | haloflow | Published | Difference | Bound |",
        "|---|--:|--:|--:|--:|",
        *map(_row, result.comparisons), ""])


def _row(comparison):
    difference_format, bound_format = ("+.4f", "g") if comparison.absolute else ("+.2%", ".1%")
    bound = "" if comparison.bound is None else format(comparison.bound, bound_format)
    return (f"| {comparison.quantity} | {comparison.value:.5g} | {comparison.published:.5g} "
            f"| {comparison.difference:{difference_format}} | {bound}{' MISSED' * comparison.missed} |")
