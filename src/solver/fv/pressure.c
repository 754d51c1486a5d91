#include "solver/fv/pressure.h"

#include "cases/balance.h"
#include "solver/fv/boundary.h"
#include "solver/fv/method.h"

#include <string.h>

/* The flow through the boundary, summed over all parts. Nothing but doubles. */
typedef struct {
    double net_outflow, gross_flow;
    double free_outflow, free_area; /* where the velocity is not imposed */
    double speed_times_area, fixing_faces;
} BoundaryFlow;

static BoundaryFlow sum_boundary_flow(const Flow *flow) {
    const Grid *grid = &flow->grid;
    BoundaryFlow sum = {0};
    for (LocalIndex face = 0; face < grid->boundary_count; face++) {
        const double flux = flow->boundary_flux[face];
        const double area = grid->boundary[face].area;
        sum.net_outflow += flux;
        sum.gross_flow += fabs(flux);
        sum.speed_times_area += area * vec3_length(vec3_of(&flow->velocity[grid->first_boundary + face]));
        sum.fixing_faces += boundary_sets_level(boundary_kind(flow, FIELD_P, face));
        if (boundary_fixes_flux(flow, face)) continue;
        sum.free_outflow += fmax(flux, 0);
        sum.free_area += area;
    }
    comm_sum(flow->comm, (double *)&sum, sizeof sum / sizeof(double));
    return sum;
}

bool pressure_prepare(Flow *flow, Error *error) {
    for (LocalIndex face = 0; face < flow->grid.boundary_count; face++)
        if (boundary_fixes_flux(flow, face)) flow->boundary_flux[face] = boundary_velocity_flux(flow, face);
    const BoundaryFlow sum = sum_boundary_flow(flow);
    flow->pressure_fixed = sum.fixing_faces > 0;
    flow->balance_outflow = !flow->pressure_fixed && (sum.gross_flow > 0 || sum.free_area > 0);
    return flow->pressure_fixed || sum.free_area > 0 ||
           imposed_flow_check(sum.net_outflow, sum.gross_flow, sum.speed_times_area, error);
}

/* With no fixed pressure there is a solution only if as much leaves as enters. The free outflow takes up the
 * difference; where there is none, what is left is quadrature error, and all faces share it. */
static void balance_outflow(const Flow *flow) {
    const BoundaryFlow sum = sum_boundary_flow(flow);
    const bool flowing = sum.free_outflow > 1e-6 * sum.gross_flow;
    for (LocalIndex face = 0; face < flow->grid.boundary_count; face++) {
        double *flux = &flow->boundary_flux[face];
        if (sum.free_area == 0)
            *flux -= sum.net_outflow * fabs(*flux) / sum.gross_flow;
        else if (!boundary_fixes_flux(flow, face))
            *flux -= sum.net_outflow * (flowing ? fmax(*flux, 0) / sum.free_outflow
                                                : flow->grid.boundary[face].area / sum.free_area);
    }
}

/* Also sets each face's coupling to the pressure's change, rounded as the matrix holds it, so that the
 * corrected fluxes conserve mass exactly. */
static void predict_boundary_flux(const Flow *flow, const Vec4 *predicted, float *coupling) {
    const Grid *grid = &flow->grid;
    for (LocalIndex face = 0; face < grid->boundary_count; face++) {
        const BoundaryFace *shape = &grid->boundary[face];
        const double share = boundary_share(flow, FIELD_P, face);
        double flux = boundary_fixes_flux(flow, face)
                          ? boundary_velocity_flux(flow, face)
                          : shape->area * vec3_dot(shape->normal, vec3_of(&predicted[shape->cell]));
        coupling[face] = 0;
        if (share > 0) {
            const double conductance = shape->area / shape->distance;
            flux -= predicted[shape->cell][3] * conductance *
                    (flow->pressure[grid->first_boundary + face] - flow->pressure[shape->cell]);
            coupling[face] = (float)(share * conductance * flow->pressure_gradient[shape->cell][3]);
        }
        flow->boundary_flux[face] = flux;
    }
}

/* Returns this part's share of the residual's normalisation. */
static double assemble(Flow *flow, const PressureEquation *equation, Vec4 *predicted) {
    const Grid *grid = &flow->grid;
    const HaloField fields[] = {{predicted, sizeof(Vec4), sizeof(Vec4)},
                                {flow->pressure_gradient, sizeof(Vec4), sizeof(Vec4)}};
    method_exchange_begin(flow, fields, 2);
    memset(equation->sums, 0, (size_t)grid->first_boundary * sizeof(Pair));
    memset(flow->matrix.row_sum, 0, (size_t)grid->cell_count * sizeof(float));
    flow->kernels->pressure->faces(equation, grid_inner_faces(grid));
    predict_boundary_flux(flow, predicted, equation->boundary_coupling);
    method_exchange_end(flow);
    flow->kernels->pressure->faces(equation, grid_ghost_faces(grid));
    if (flow->balance_outflow) balance_outflow(flow);

    for (LocalIndex face = 0; face < grid->boundary_count; face++) {
        const LocalIndex cell = grid->boundary[face].cell;
        const float coupling = equation->boundary_coupling[face];
        equation->sums[cell][0] -= flow->boundary_flux[face];
        if (coupling == 0) continue;
        flow->matrix.row_sum[cell] += coupling;
        equation->sums[cell][1] += coupling * (flow->pressure[cell] - flow->history.mean[FIELD_P][0]);
    }
    double scale = 0;
    for (LocalIndex cell = 0; cell < grid->cell_count; cell++)
        scale += fabs(equation->sums[cell][1]) + fabs(equation->sums[cell][1] + equation->sums[cell][0]);
    flow_add_work(flow, (StepBytes){.cell = 140, .slot = 8, .face = 64, .boundary = 200});
    return scale;
}

static void apply_change(Flow *flow, const PressureEquation *equation, const double *change,
                         double relaxation) {
    const Grid *grid = &flow->grid;
    flow->kernels->pressure->correct_flux(equation, change, (Range){0, grid->face_count});
    for (LocalIndex face = 0; face < grid->boundary_count; face++) {
        const float coupling = equation->boundary_coupling[face];
        if (coupling != 0) flow->boundary_flux[face] += coupling * change[grid->boundary[face].cell];
    }
    for (LocalIndex i = 0; i < grid->first_boundary; i++) flow->pressure[i] += relaxation * change[i];
    flow_add_work(flow, (StepBytes){.cell = 32, .slot = 4, .face = 32, .boundary = 64});
}

/* Adds to the fluxes the part of the last change's gradient that the matrix leaves out on skewed faces, and
 * makes the continuity error of that the next right-hand side. */
static void correct_non_orthogonal(Flow *flow, const PressureEquation *equation, double *change) {
    const Grid *grid = &flow->grid;
    const Stencil *stencil = &grid->stencil;
    const size_t mark = flow->workspace.used;
    for (LocalIndex face = 0; face < grid->boundary_count; face++)
        change[grid->first_boundary + face] =
            (1 - boundary_share(flow, FIELD_P, face)) * change[grid->boundary[face].cell];
    Vec4 *gradient = TAKE(&flow->workspace, Vec4, grid->first_boundary);
    memcpy(gradient, flow->pressure_gradient, (size_t)grid->first_boundary * sizeof(Vec4));
    flow->kernels->gradient->of_scalar(flow_stencil(flow, &flow->settings.equations[FIELD_P].gradient), 0,
                                       change, gradient, sell_rows(&stencil->pattern));
    halo_exchange(flow->halo, &(HaloField){gradient, sizeof(Vec4), sizeof(Vec3)}, 1);
    for (LocalIndex face = 0; face < grid->face_count; face++) {
        const FaceShape *shape = &stencil->shapes[face];
        const Vec4 at_face = (double)shape->owner_weight * gradient[stencil->links[face].owner] +
                             (1.0 - shape->owner_weight) * gradient[stencil->links[face].neighbour];
        double correction = vec3_dot(
            vec3_of(&at_face), (Vec3){shape->correction[0], shape->correction[1], shape->correction[2]});
        if (stencil->correction_ratio > 0) {
            const double jump = change[stencil->links[face].neighbour] - change[stencil->links[face].owner];
            correction =
                copysign(fmin(fabs(correction), stencil->correction_ratio * shape->conductance * fabs(jump)),
                         correction);
        }
        flow->flux[face] -= at_face[3] * correction;
    }
    double *outflow = TAKE(&flow->workspace, double, grid->first_boundary);
    flow_net_outflow(flow, outflow);
    for (LocalIndex cell = 0; cell < grid->cell_count; cell++) equation->sums[cell][0] = -outflow[cell];
    flow->workspace.used = mark;
    flow_add_work(flow, (StepBytes){.cell = 240, .slot = 16, .face = 64});
}

SolveResult pressure_project(Flow *flow, Vec4 *predicted, const PressureControls *controls) {
    const Grid *grid = &flow->grid;
    const size_t mark = flow->workspace.used;
    const PressureEquation equation = {.stencil = &grid->stencil,
                                       .predicted = predicted,
                                       .gradient = flow->pressure_gradient,
                                       .pressure = flow->pressure,
                                       .flux = flow->flux,
                                       .coupling = flow->matrix.coupling,
                                       .boundary_coupling =
                                           TAKE(&flow->workspace, float, grid->boundary_count),
                                       .sums = TAKE(&flow->workspace, Pair, grid->first_boundary)};
    double *change = TAKE(&flow->workspace, double, grid->stencil.pattern.size);
    KrylovProblem problem = {.kernels = flow->kernels,
                             .matrix = &flow->matrix,
                             .multigrid = flow->multigrid,
                             .comm = flow->comm,
                             .workspace = &flow->workspace,
                             .history = &flow->history.krylov,
                             .past = controls->repeated ? flow->past_changes : NULL,
                             .controls = controls->linear,
                             .rhs = equation.sums,
                             .scale = assemble(flow, &equation, predicted)};
    multigrid_refresh(flow->multigrid);
    SolveResult result = method_solve_pressure(flow, &problem, change);
    apply_change(flow, &equation, change, controls->relaxation);
    problem.past = NULL;
    for (int corrector = 0; corrector < controls->non_orthogonal_correctors; corrector++) {
        correct_non_orthogonal(flow, &equation, change);
        result.iterations += method_solve_pressure(flow, &problem, change).iterations;
        apply_change(flow, &equation, change, controls->relaxation);
    }
    boundary_update_scalar(flow, FIELD_P);
    flow->workspace.used = mark;
    return result;
}
