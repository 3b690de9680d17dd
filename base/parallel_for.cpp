#include "base/parallel_for.hpp"

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <system_error>
#include <thread>
#include <utility>
#include <vector>

namespace stampede {
namespace {

/// This is thrown inside a task when an earlier one has failed.
struct TaskCancelled : std::exception {};

class TaskList {
 public:
  TaskList(std::size_t count, const Progress& progress) : count_(count), end_(count), progress_(progress) {}

  /// Throws nothing, not even `std::bad_alloc`, since an exception that leaves a thread aborts the program.
  void work(const std::function<void(std::size_t, const Progress&)>& task) {
    for (std::size_t index = next_++; index < end_; index = next_++) {
      try {
        double reported = 0;
        const Progress report = [&](double done) {
          if (index >= end_) throw TaskCancelled();
          advance(done - std::exchange(reported, done));
        };
        task(index, report);
        report(1);
      } catch (...) {
        fail(index);
      }
    }
  }

  void pass_on_error() const {
    if (error_) std::rethrow_exception(error_);
  }

 private:
  void advance(double tasks) {
    if (!progress_) return;
    const std::scoped_lock lock(mutex_);
    done_ += tasks;
    progress_(done_ / static_cast<double>(count_));
  }

  void fail(std::size_t index) {
    const std::scoped_lock lock(mutex_);
    if (index >= end_) return;
    end_ = index;
    error_ = std::current_exception();
  }

  std::size_t count_;
  std::atomic<std::size_t> next_ = 0;
  /// No task from this index on is run. A failure lowers it to the index of the task that failed.
  std::atomic<std::size_t> end_;
  const Progress& progress_;
  std::mutex mutex_;
  double done_ = 0;
  std::exception_ptr error_;
};

/// Starts as many of the threads as the system allows. Fewer do the same work, only more slowly.
std::vector<std::jthread> start_threads(std::size_t count, const std::function<void()>& work) {
  std::vector<std::jthread> threads;
  try {
    while (threads.size() < count) threads.emplace_back(work);
  } catch (const std::system_error&) {
    return threads;
  }
  return threads;
}

}  // namespace

std::size_t default_jobs() { return std::max(1U, std::thread::hardware_concurrency()); }

void parallel_for(std::size_t count, std::size_t jobs, const Progress& progress,
                  const std::function<void(std::size_t, const Progress&)>& task) {
  TaskList list(count, progress);
  const std::size_t helpers = std::max<std::size_t>(std::min(jobs, count), 1) - 1;
  std::vector<std::jthread> others = start_threads(helpers, [&] { list.work(task); });
  list.work(task);
  others.clear();
  list.pass_on_error();
}

}  // namespace stampede
