#include "base/least_squares.hpp"

#include <unsupported/Eigen/NonLinearOptimization>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace stampede {
namespace {

Eigen::VectorXd as_vector(const Numbers& numbers) {
  return Eigen::VectorXd::Map(numbers.data(), std::ssize(numbers));
}

/// Adapts the problem to Eigen. The unknowns count steps from the start, which puts them on one scale.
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

/// Moves x toward the solution in the taken columns until a part reaches 0, and drops that column.
/// Returns whether it got all the way.
bool step_toward_solution(const Columns& matrix, const Numbers& target, std::vector<std::size_t>& taken,
                          Numbers& x) {
  Columns columns;
  for (const std::size_t i : taken) columns.push_back(matrix[i]);
  const Numbers goal = solve(columns, target);
  double way = 1;
  for (std::size_t k = 0; k < taken.size(); ++k) {
    if (goal[k] < 0) way = std::min(way, x[taken[k]] / (x[taken[k]] - goal[k]));
  }
  for (std::size_t k = 0; k < taken.size(); ++k) {
    double& part = x[taken[k]];
    part = std::lerp(part, goal[k], way);
    if (part < 1e-12) part = 0;
  }
  std::erase_if(taken, [&](std::size_t i) { return x[i] == 0; });
  return way == 1;
}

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
    // Eigen's tolerance is relative.
    search.parameters.xtol = problem.precision / std::max(1.0, steps.norm());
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

/// This is Lawson and Hanson's method. It takes in the column that helps most, and drops any
/// that turns negative.
Numbers solve_non_negative(const Columns& matrix, const Numbers& target) {
  Numbers x(matrix.size());
  std::vector<std::size_t> taken;
  for (std::size_t round = 0; round < 10 * matrix.size(); ++round) {
    Eigen::VectorXd left = as_vector(target);
    for (const std::size_t i : taken) left -= x[i] * as_vector(matrix[i]);
    Numbers gains;
    for (std::size_t i = 0; i < matrix.size(); ++i)
      gains.push_back(x[i] > 0 ? 0 : left.dot(as_vector(matrix[i])));
    const auto best = std::ranges::max_element(gains);
    if (*best < 1e-10) break;
    taken.push_back(best - gains.begin());
    while (!taken.empty() && !step_toward_solution(matrix, target, taken, x)) {
    }
  }
  return x;
}

double dot(const Numbers& a, const Numbers& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

}  // namespace stampede
