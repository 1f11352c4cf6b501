#pragma once

#include <pthread.h>

#include <functional>
#include <thread>
#include <vector>

namespace harness {

/// The threads of one block. They are kept between launches, since starting hundreds takes longer than most tests.
/// The barriers are POSIX ones, which sleep at once, where std::barrier would spin on two cores.
class BlockThreads {
 public:
  explicit BlockThreads(unsigned size) {
    pthread_barrier_init(&with_caller_, nullptr, size + 1);
    pthread_barrier_init(&among_threads_, nullptr, size);
    for (unsigned number = 0; number < size; ++number) threads_.emplace_back([this, number] { serve(number); });
  }
  BlockThreads(const BlockThreads&) = delete;
  BlockThreads& operator=(const BlockThreads&) = delete;

  ~BlockThreads() {
    work_ = nullptr;
    pthread_barrier_wait(&with_caller_);
    threads_.clear();
    pthread_barrier_destroy(&with_caller_);
    pthread_barrier_destroy(&among_threads_);
  }

  [[nodiscard]] std::size_t size() const { return threads_.size(); }

  /// Calls `work(number)` on each, and waits for all.
  void run(const std::function<void(unsigned)>& work) {
    work_ = &work;
    pthread_barrier_wait(&with_caller_);
    pthread_barrier_wait(&with_caller_);
  }

  void meet() { pthread_barrier_wait(&among_threads_); }

 private:
  void serve(unsigned number) {
    while (true) {
      pthread_barrier_wait(&with_caller_);
      if (work_ == nullptr) return;
      (*work_)(number);
      pthread_barrier_wait(&with_caller_);
    }
  }

  pthread_barrier_t with_caller_{};
  pthread_barrier_t among_threads_{};
  const std::function<void(unsigned)>* work_ = nullptr;
  std::vector<std::jthread> threads_;
};

}  // namespace harness
