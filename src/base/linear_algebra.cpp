#include "charpipe/base/linear_algebra.hpp"

#include <Eigen/Eigenvalues>
#include <Eigen/SparseCholesky>

namespace charpipe {

PrincipalAxes principal_axes(std::span<const Vec3> points) {
  PrincipalAxes result;
  if (points.empty()) return result;
  for (const Vec3 point : points) result.center += point / size_of(points);
  Eigen::Matrix3d covariance = Eigen::Matrix3d::Zero();
  for (const Vec3 point : points) {
    const Vec3 offset = point - result.center;
    for (int i = 0; i < 9; ++i) covariance(i / 3, i % 3) += offset[i / 3] * offset[i % 3] / size_of(points);
  }
  Eigen::SelfAdjointEigenSolver<Eigen::Matrix3d> solver;
  solver.computeDirect(covariance);
  const auto axis = [&](int i) {
    return Vec3{solver.eigenvectors()(0, i), solver.eigenvectors()(1, i), solver.eigenvectors()(2, i)};
  };
  result.axes = {axis(2), axis(1), axis(0)};
  for (int i = 0; i < 3; ++i) result.spread[i] = std::sqrt(std::max(0.0, solver.eigenvalues()[2 - i]));
  return result;
}

void BandedFit::add(std::span<const Term> terms, double wanted, double weight) {
  for (const Term& column : terms) {
    right_[column.unknown] += weight * column.factor * wanted;
    for (const Term& row : terms) {
      if (row.unknown >= column.unknown)
        band_[column.unknown * width_ + row.unknown - column.unknown] += weight * column.factor * row.factor;
    }
  }
}

std::vector<double> BandedFit::solve() const {
  const int count = size_of(right_);
  std::vector<int> starts{0}, rows;
  std::vector<double> values, solution(count);
  for (int column = 0; column < count; ++column) {
    for (int below = 0; below < width_ && column + below < count; ++below) {
      if (band_[column * width_ + below] == 0) continue;
      rows.push_back(column + below);
      values.push_back(band_[column * width_ + below]);
    }
    starts.push_back(size_of(rows));
  }
  using Sparse = Eigen::SparseMatrix<double>;
  const Sparse normal =
      Eigen::Map<const Sparse>(count, count, size_of(rows), starts.data(), rows.data(), values.data());
  const Eigen::SimplicialLDLT<Sparse, Eigen::Lower, Eigen::NaturalOrdering<int>> solver(normal);
  Eigen::Map<Eigen::VectorXd>(solution.data(), count) =
      solver.solve(Eigen::Map<const Eigen::VectorXd>(right_.data(), count));
  return solution;
}

}  // namespace charpipe
