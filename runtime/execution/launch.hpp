// A kernel launch as a node of the graph.
#pragma once

#include "runtime/execution/decision.hpp"
#include "runtime/execution/record.hpp"

namespace yoke::core {

class Check;

struct LaunchOptions {
  std::span<const After> after{};
  /// Whether the node's `began` and `ended` are wanted even if the launch is short.
  bool timed = false;
  /// Whether to run a kernel that writes beyond an argument, as OpenCL drivers do.
  bool forgiving = false;
};

/// Checks and submits a launch. Throws ArgumentError, and then nothing was submitted.
std::shared_ptr<Node> submit_launch(Core& core, std::shared_ptr<const KernelChoice> choice,
                                    const NDRange& range,
                                    std::span<const detail::Argument> arguments,
                                    const LaunchOptions& options = {});

/// A launch in one piece is its own flight; any other is handed to a SplitRun.
class Launch : public Node, private Flight {
 public:
  /// The `reference` for a check runs in one piece and is not reported.
  enum class Purpose { ordinary, timed, reference };

  Launch(Request request, Purpose purpose);
  ~Launch() override;

  const Request& request() const { return request_; }
  Record& record() { return record_; }
  using Node::error;
  using Node::obstacle;
  Report report() const override { return make_report(request_, record_); }

  /// Notes a device's failure, so that it is left out of the rest of this launch, and in time of
  /// this kernel. Returns all that have failed.
  Team blame(std::size_t device, const std::exception_ptr& error);
  /// Whether a device other than this one could still run the launch.
  bool has_spare(std::size_t device) const;
  /// The last such failure, with the kernel's and the device's name.
  const std::exception_ptr& failure() const { return failure_; }
  /// Brings home what the caller waits for, or marks the results as lost, and completes the node.
  /// `release` is called in between, to let go of device memory.
  void finish(std::exception_ptr error, const std::function<void()>& release = nullptr);

 private:
  void start() override;
  bool follow(Lane& lane) override;
  bool run(Lane* behind);
  void run_in_pieces();
  void deliver();
  void note_objections();
  void reserve_devices();
  void note_usual_place();
  void drop_user_objects();

  bool run_direct(std::size_t device, bool staged, bool timed);
  bool issue_direct(std::size_t device, bool staged, bool timed);
  void landed() override;
  bool repeatable() const;
  bool retry_elsewhere();

  Request request_;
  Purpose purpose_;
  Record record_;
  std::unique_ptr<Decision> decision_;
  std::unique_ptr<Check> check_;
  bool chained_ = false;
  std::atomic<Team> failed_ = 0;
  std::exception_ptr failure_;
  /// The time that it added to its devices' backlogs.
  Seconds reserved_ = 0;
  Team reserved_on_ = 0;

  /// For a launch in one piece. `issued_` is 0 if other work was ahead of it.
  std::size_t device_ = 0;
  std::optional<Lease> lease_;
  Seconds started_ = 0;
  Seconds issued_ = 0;
};

}  // namespace yoke::core
