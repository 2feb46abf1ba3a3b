#include "charpipe/base/linear_algebra.hpp"

#include <Eigen/Eigenvalues>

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

}  // namespace charpipe
