//! Saint-Venant's torsion and shear of a polygon, by quadratic finite elements.
//!
//! All three problems are Poisson's equation with a free boundary, so they share one matrix.

use nalgebra::{DVector, Matrix2x6, Matrix6, Vector2, Vector6};
use spade::{
    ConstrainedDelaunayTriangulation, Point2, RefinementParameters, Triangulation,
    mitigate_underflow,
};

/// No triangle has more than this share of the area. The torsion constant of a channel is then
/// right to 0.5 %, and that of a convex section to 0.01 %.
const MAX_AREA: f64 = 1.0 / 200.0;
/// The most vertices that refinement adds, which bounds the time for a very thin wall.
const MAX_NEW_VERTICES: usize = 1500;
/// The residual at which conjugate gradients stop, as a share of the load.
const TOLERANCE: f64 = 1e-9;

/// How a cross-section resists torsion and shear.
#[derive(Clone, Copy, Debug)]
pub(super) struct Shear {
    pub torsion_constant: f64,
    /// The torque over the largest shear stress that it causes.
    pub torsion_modulus: f64,
    /// The effective areas for a force along X and along Y.
    pub areas: Vector2<f64>,
    /// The point through which a shear force causes no twist.
    pub center: Vector2<f64>,
}

struct Triangle {
    /// The unknowns at its corners, then at the middles of the sides opposite them.
    unknowns: [usize; 6],
    corners: [Vector2<f64>; 3],
}

impl Triangle {
    /// The middles of its sides, which integrate a quadratic exactly: each one's unknown, weight,
    /// place, and the gradients of the six shape functions there.
    fn quadrature(&self) -> [(usize, f64, Vector2<f64>, Matrix2x6<f64>); 3] {
        let [a, b, c] = self.corners;
        let twice_area = (b - a).perp(&(c - a));
        let slopes = [c - b, a - c, b - a].map(|side| turned(&side) / twice_area);
        [0, 1, 2].map(|opposite| {
            let share = |corner: usize| if corner == opposite { 0.0 } else { 0.5 };
            let mut gradients = Matrix2x6::zeros();
            for corner in 0..3 {
                let [next, last] = [(corner + 1) % 3, (corner + 2) % 3];
                let of_side = slopes[next] * share(last) + slopes[last] * share(next);
                gradients.set_column(corner, &(slopes[corner] * (4.0 * share(corner) - 1.0)));
                gradients.set_column(3 + corner, &(of_side * 4.0));
            }
            let place = (a + b + c - self.corners[opposite]) / 2.0;
            let unknown = self.unknowns[3 + opposite];
            (unknown, twice_area / 6.0, place, gradients)
        })
    }

    fn gather(&self, field: &DVector<f64>) -> Vector6<f64> {
        self.unknowns.map(|unknown| field[unknown]).into()
    }

    fn scatter(&self, values: &Vector6<f64>, field: &mut DVector<f64>) {
        for (&unknown, value) in self.unknowns.iter().zip(values) {
            field[unknown] += value;
        }
    }
}

/// A quarter turn anticlockwise.
fn turned(vector: &Vector2<f64>) -> Vector2<f64> {
    Vector2::new(-vector.y, vector.x)
}

/// Of a simple polygon about its centroid and on its principal axes, where `second_moments` are
/// `∫x²` and `∫y²`.
pub(super) fn analyze(outline: &[Vector2<f64>], area: f64, second_moments: Vector2<f64>) -> Shear {
    let (triangles, count) = triangulate(outline, area);
    let mut matrices = vec![Matrix6::zeros(); triangles.len()];
    let [mut twist, mut along_x, mut along_y] = [(); 3].map(|()| DVector::zeros(count));
    for (triangle, matrix) in triangles.iter().zip(&mut matrices) {
        for (unknown, weight, place, gradients) in triangle.quadrature() {
            *matrix += gradients.tr_mul(&gradients) * weight;
            triangle.scatter(&(gradients.tr_mul(&turned(&place)) * -weight), &mut twist);
            along_x[unknown] += weight * place.x / second_moments.x;
            along_y[unknown] += weight * place.y / second_moments.y;
        }
    }
    let [warping, by_x, by_y] =
        [&twist, &along_x, &along_y].map(|load| solve(&triangles, &matrices, load));

    // The stress under a unit rate of twist is ∇ω + (−y, x).
    let (mut torsion_constant, mut peak) = (0.0, 0.0_f64);
    for triangle in &triangles {
        for (_, weight, place, gradients) in triangle.quadrature() {
            let stress = (gradients * triangle.gather(&warping) + turned(&place)).norm();
            torsion_constant += weight * stress * stress;
            peak = peak.max(stress);
        }
    }
    Shear {
        torsion_constant,
        torsion_modulus: torsion_constant / peak,
        areas: Vector2::new(1.0 / by_x.dot(&along_x), 1.0 / by_y.dot(&along_y)),
        center: Vector2::new(-by_y.dot(&twist), by_x.dot(&twist)),
    }
}

/// The triangles, and the number of unknowns.
fn triangulate(outline: &[Vector2<f64>], area: f64) -> (Vec<Triangle>, usize) {
    let mut mesh = ConstrainedDelaunayTriangulation::<Point2<f64>>::new();
    let corners = outline.iter().map(|corner| Point2::new(corner.x, corner.y));
    mesh.add_constraint_edges(corners.map(mitigate_underflow), true)
        .expect("an outline's coordinates are of a size that spade takes");
    let parameters = RefinementParameters::<f64>::new()
        .exclude_outer_faces(true)
        .with_max_allowed_area(MAX_AREA * area)
        .with_max_additional_vertices(MAX_NEW_VERTICES);
    let outside = mesh.refine(parameters).excluded_faces;
    let mut is_inside = vec![true; mesh.num_all_faces()];
    for face in outside {
        is_inside[face.index()] = false;
    }
    let vertices = mesh.num_vertices();
    let faces = mesh.inner_faces().filter(|face| is_inside[face.index()]);
    let triangles = faces.map(|face| {
        let sides = face.adjacent_edges();
        let corners = [2, 0, 1].map(|side| sides[side].from());
        let [a, b, c] = corners.map(|corner| corner.index());
        let [d, e, f] = sides.map(|side| vertices + side.as_undirected().index());
        Triangle {
            unknowns: [a, b, c, d, e, f],
            corners: corners.map(|corner| Vector2::new(corner.position().x, corner.position().y)),
        }
    });
    (triangles.collect(), vertices + mesh.num_undirected_edges())
}

/// Conjugate gradients. The matrix leaves a constant open, but no load has a part along that.
fn solve(triangles: &[Triangle], matrices: &[Matrix6<f64>], load: &DVector<f64>) -> DVector<f64> {
    let [mut field, mut response] = [(); 2].map(|()| DVector::zeros(load.len()));
    let (mut residual, mut direction) = (load.clone(), load.clone());
    let mut size = residual.norm_squared();
    let enough = TOLERANCE * TOLERANCE * size;
    for _ in 0..load.len() {
        if size <= enough {
            break;
        }
        response.fill(0.0);
        for (triangle, matrix) in triangles.iter().zip(matrices) {
            triangle.scatter(&(matrix * triangle.gather(&direction)), &mut response);
        }
        let step = size / direction.dot(&response);
        field.axpy(step, &direction, 1.0);
        residual.axpy(-step, &response, 1.0);
        let earlier = std::mem::replace(&mut size, residual.norm_squared());
        direction.axpy(1.0, &residual, size / earlier);
    }
    field
}
