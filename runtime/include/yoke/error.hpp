#pragma once

#include <stdexcept>
#include <string>
#include <yoke/detail/handle.hpp>

namespace yoke {

/// The base of everything that Yoke throws.
class YOKE_API Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A bad value in Options or the environment.
class YOKE_API SettingError : public Error {
 public:
  using Error::Error;
};

/// A wrong kernel name, argument, range or file. Nothing was submitted.
class YOKE_API ArgumentError : public Error {
 public:
  using Error::Error;
};

/// No usable device, or a driver call that failed.
class YOKE_API DeviceError : public Error {
 public:
  using Error::Error;
};

/// A wait for work that the waiting thread itself holds up.
class YOKE_API DeadlockError : public Error {
 public:
  using Error::Error;
};

/// Work that was cancelled, or that needed its result.
class YOKE_API CancelledError : public Error {
 public:
  using Error::Error;
};

/// Under Options::check, a split launch that differs from the same launch run whole.
class YOKE_API CheckError : public Error {
 public:
  using Error::Error;
};

/// Source that no device compiles.
class YOKE_API BuildError : public Error {
 public:
  BuildError(const std::string& device, const std::string& log)
      : Error("the program does not build on " + device + ":\n" + log),
        device_(device),
        log_(log) {}

  const std::string& device() const { return device_; }
  const std::string& log() const { return log_; }

 private:
  std::string device_;
  std::string log_;
};

}  // namespace yoke
