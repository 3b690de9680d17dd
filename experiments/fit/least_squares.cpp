#include "experiments/fit/least_squares.hpp"

#include <unsupported/Eigen/NonLinearOptimization>

#include <numeric>

namespace stampede {
namespace {

Eigen::VectorXd as_vector(const Numbers& numbers) {
  return Eigen::VectorXd::Map(numbers.data(), std::ssize(numbers));
}

/// The problem as Eigen asks for it. Its unknowns count steps from the start, which puts them on one scale.
class InSteps {
 public:
  explicit InSteps(const LeastSquares& problem)
      : problem_(problem), at_start_(as_vector(problem.residuals(problem.start))) {}

  Numbers point(const Eigen::VectorXd& steps) const {
    const Eigen::VectorXd point = as_vector(problem_.start) + steps.cwiseProduct(as_vector(problem_.steps));
    return {point.begin(), point.end()};
  }

  Eigen::Index values() const { return at_start_.size(); }

  int operator()(const Eigen::VectorXd& steps, Eigen::VectorXd& residuals) const {
    residuals = at(steps);
    return 0;
  }

  int df(const Eigen::VectorXd& steps, Eigen::MatrixXd& slopes) const {
    for (Eigen::Index i = 0; i < steps.size(); ++i) {
      const Eigen::VectorXd step = Eigen::VectorXd::Unit(steps.size(), i);
      if (problem_.slopes.empty()) {
        slopes.col(i) = (at(steps + step) - at(steps - step)) / 2;
      } else {
        slopes.col(i) = as_vector(problem_.slopes[i]) * problem_.steps[i];
      }
    }
    return 0;
  }

 private:
  Eigen::VectorXd at(const Eigen::VectorXd& steps) const {
    return steps.isZero(0) ? at_start_ : as_vector(problem_.residuals(point(steps)));
  }

  const LeastSquares& problem_;
  Eigen::VectorXd at_start_;
};

}  // namespace

Numbers minimize(const LeastSquares& problem) {
  constexpr int kTriesPerRound = 4;
  InSteps function(problem);
  Eigen::VectorXd steps = Eigen::VectorXd::Zero(std::ssize(problem.start));
  Eigen::LevenbergMarquardt<InSteps> search(function);
  search.useExternalScaling = true;
  search.diag.setOnes(steps.size());
  search.parameters.factor = problem.reach;
  search.parameters.maxfev = Eigen::Index{kTriesPerRound} * problem.most_rounds;
  search.minimizeInit(steps);
  for (int round = 0; round < problem.most_rounds; ++round) {
    const Eigen::VectorXd before = steps;
    search.parameters.xtol = problem.precision / std::max(1.0, steps.norm());  // Eigen's is relative
    if (search.minimizeOneStep(steps) != Eigen::LevenbergMarquardtSpace::Running) break;
    if ((steps - before).norm() < problem.precision) break;
  }
  return function.point(steps);
}

Numbers solve(const Columns& matrix, const Numbers& target) {
  Eigen::MatrixXd columns(target.size(), matrix.size());
  for (Eigen::Index i = 0; i < columns.cols(); ++i) columns.col(i) = as_vector(matrix[i]);
  const Eigen::VectorXd x = columns.colPivHouseholderQr().solve(as_vector(target));
  return {x.begin(), x.end()};
}

double dot(const Numbers& a, const Numbers& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

}  // namespace stampede
