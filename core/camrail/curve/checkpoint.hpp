#pragma once

#include <cstddef>

namespace camrail {

/// Watches over the long work of the thread that made it, for as long as it lives. Without one, checkpoints
/// do nothing.
class Supervisor {
 public:
  Supervisor(const Supervisor&) = delete;
  Supervisor& operator=(const Supervisor&) = delete;

  /// Null if this thread has none.
  static Supervisor* current() noexcept;

  /// The most that the work may hold now, by what it has declared.
  std::size_t declared_bytes() const noexcept { return declared_bytes_; }

 protected:
  Supervisor() noexcept;
  virtual ~Supervisor();

  /// At each checkpoint. It throws to end the work.
  virtual void check() = 0;

 private:
  friend void checkpoint(std::size_t more_bytes);
  friend class Scratch;

  Supervisor* outer_;
  std::size_t declared_bytes_ = 0;
};

/// Long work calls this often, and before it takes up to `more_bytes` of memory. It throws
/// whatever the supervisor does.
void checkpoint(std::size_t more_bytes = 0);

/// While it lives, this thread has no supervisor.
class Unsupervised {
 public:
  Unsupervised() noexcept;
  ~Unsupervised();

  Unsupervised(const Unsupervised&) = delete;
  Unsupervised& operator=(const Unsupervised&) = delete;

 private:
  Supervisor* outer_;
};

/// What is declared while it lives is freed, or accounted for elsewhere, by its end.
class Scratch {
 public:
  Scratch() noexcept;
  ~Scratch();

  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

 private:
  std::size_t before_bytes_;
};

}  // namespace camrail
