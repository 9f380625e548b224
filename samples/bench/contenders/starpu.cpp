#include "samples/bench/contenders/starpu.hpp"

#include <fmt/core.h>
#include <starpu.h>

#include <cstdlib>
#include <deque>

namespace samples::bench {

struct StarpuSession::State {
  State(const Job& whole, const StarpuSetup& setup)
      : job(whole), name(fmt::format("{}-{}", job.kernel, job.bytes())) {
    starpu_conf configuration{};
    starpu_conf_init(&configuration);
    configuration.sched_policy_name = setup.scheduler;
    if (!setup.uses_cpu) configuration.ncpus = 0;
    configuration.catch_signals = 0;
    if (starpu_init(&configuration) != 0) throw std::runtime_error("StarPU did not start");
  }
  ~State() {
    kernels.clear();
    starpu_shutdown();
  }

  const Job& job;
  std::string name;
  /// StarPU reads these until it has shut down.
  starpu_perfmodel model{};
  starpu_codelet codelet{};
  /// By OpenCL device.
  std::vector<PlainKernel> kernels;
};

namespace {

void check_starpu(int status, const char* call) {
  if (status != 0) throw std::runtime_error(fmt::format("{} failed with status {}", call, status));
}

using Handle = std::shared_ptr<std::remove_pointer_t<starpu_data_handle_t>>;

Handle register_bytes(Bytes bytes) {
  starpu_data_handle_t handle = nullptr;
  starpu_vector_data_register(&handle, STARPU_MAIN_RAM,
                              reinterpret_cast<std::uintptr_t>(bytes.data()), bytes.size(), 1);
  return {handle, starpu_data_unregister};
}

void visit(const Handle& handle, starpu_data_access_mode mode) {
  check_starpu(starpu_data_acquire(handle.get(), mode), "starpu_data_acquire");
  starpu_data_release(handle.get());
}

struct Task {
  const StarpuSession::State* session;
  Part units;
  std::vector<Handle> handles{};
};

void run_on_cpu(void** buffers, void* argument) {
  const Task& task = *static_cast<const Task*>(argument);
  Data data;
  for (std::size_t i = 0; i < task.handles.size(); ++i) {
    data.arrays.emplace_back(reinterpret_cast<std::byte*>(STARPU_VECTOR_GET_PTR(buffers[i])),
                             STARPU_VECTOR_GET_NX(buffers[i]));
  }
  task.session->job.on_cpu(data, task.units);
}

void run_on_opencl(void** buffers, void* argument) {
  const Task& task = *static_cast<const Task*>(argument);
  const Job& job = task.session->job;
  std::vector<cl_mem> arrays(task.handles.size());
  for (std::size_t i = 0; i < arrays.size(); ++i) {
    arrays[i] = reinterpret_cast<cl_mem>(STARPU_VECTOR_GET_DEV_HANDLE(buffers[i]));
  }
  const auto& launch = job.part_kernel ? job.part_kernel->launch : job.launch.plain;
  const PlainKernel& kernel =
      task.session->kernels[starpu_worker_get_devid(starpu_worker_get_id())];
  launch(kernel, arrays, {task.units});
}

class StarpuContender : public Contender {
 public:
  StarpuContender(StarpuSession::State& session, const HostArrays& host, std::size_t count)
      : session_(session), job_(session.job), host_(host) {
    const std::size_t units = divide_up(job_.units, count);
    for (std::size_t begin = 0; begin < job_.units; begin += units) {
      tasks_.push_back({&session, {begin, std::min(begin + units, job_.units)}});
    }
    for (std::size_t i = 0; i < job_.arrays.size(); ++i) share_out(i);
    calibrate();
  }

  void reset() override {
    forget_inputs();
    host_.reset();
  }
  bool verify() override { return job_.verify(host_.data()); }
  bool learns() const override { return true; }
  std::string note() const override {
    return fmt::format("tasks: {}, CPU workers: {}, OpenCL workers: {}", tasks_.size(),
                       starpu_cpu_worker_get_count(), starpu_opencl_worker_get_count());
  }

 private:
  /// Counts of one task's own, since tasks that write the same data run one after another.
  struct PrivateCounters {
    std::size_t array;
    std::vector<unsigned> counts;
  };

  void share_out(std::size_t index) {
    const Array& array = job_.arrays[index];
    const Bytes bytes = host_[index];
    const Handle whole = array.elements_of || array.is_written() ? nullptr : register_bytes(bytes);
    for (Task& task : tasks_) {
      if (array.use == Array::Use::counters) {
        counters_.push_back({index, std::vector<unsigned>(array.count)});
        task.handles.push_back(
            register_bytes(std::as_writable_bytes(std::span(counters_.back().counts))));
      } else if (array.elements_of) {
        const Part part = array.elements_of(task.units);
        task.handles.push_back(register_bytes(
            bytes.subspan(part.begin * array.element_bytes, part.size() * array.element_bytes)));
      } else {
        task.handles.push_back(whole);
      }
    }
  }

  /// StarPU wants ten timings on each kind of worker, and spreads tasks evenly until it has them.
  /// A few tasks at a time get them without most of a whole run landing on slow workers.
  void calibrate() {
    const std::size_t stride = divide_up(tasks_.size(), 16);
    for (std::size_t ran = 0; ran < 32; ran += divide_up(tasks_.size(), stride)) {
      forget_inputs();
      run_every(stride);
    }
  }

  void forget_inputs() override {
    for (const Task& task : tasks_) {
      for (const Handle& handle : task.handles) visit(handle, STARPU_RW);
    }
    for (PrivateCounters& own : counters_) std::ranges::fill(own.counts, 0);
  }

  void run() override {
    run_every(1);
    for (const PrivateCounters& own : counters_) {
      const auto total = host_.data().as<unsigned>(own.array);
      std::ranges::transform(total, own.counts, total.begin(), std::plus());
    }
  }

  void run_every(std::size_t stride) {
    std::vector<Handle> results;
    for (std::size_t t = 0; t < tasks_.size(); t += stride) submit(tasks_[t], results);
    check_starpu(starpu_task_wait_for_all(), "starpu_task_wait_for_all");
    for (const Handle& handle : results) visit(handle, STARPU_R);
  }

  void submit(Task& task, std::vector<Handle>& results) {
    starpu_task* submitted = starpu_task_create();
    submitted->cl = &session_.codelet;
    submitted->cl_arg = &task;
    std::ranges::transform(task.handles, submitted->handles, &Handle::get);
    check_starpu(starpu_task_submit(submitted), "starpu_task_submit");
    for (std::size_t i = 0; i < task.handles.size(); ++i) {
      if (!job_.arrays[i].is_written()) continue;
      // Starts the download as soon as the task ends, while later tasks run.
      const auto release = [](void* handle) {
        starpu_data_release(static_cast<starpu_data_handle_t>(handle));
      };
      starpu_data_handle_t handle = results.emplace_back(task.handles[i]).get();
      check_starpu(starpu_data_acquire_cb(handle, STARPU_R, release, handle),
                   "starpu_data_acquire_cb");
    }
  }

  StarpuSession::State& session_;
  const Job& job_;
  const HostArrays& host_;
  std::deque<PrivateCounters> counters_;
  std::vector<Task> tasks_;
};

}  // namespace

std::shared_ptr<void> allocate_starpu(std::size_t bytes) {
  void* memory = nullptr;
  check_starpu(starpu_malloc(&memory, bytes), "starpu_malloc");
  return {memory, starpu_free};
}

StarpuSession::StarpuSession(const Job& job, const StarpuSetup& setup, const std::string& home) {
  setenv("STARPU_HOME", home.c_str(), 0);
  setenv("STARPU_SILENT", "1", 0);
  state_ = std::make_unique<State>(job, setup);

  const std::string source =
      std::string(job.source) + (job.part_kernel ? job.part_kernel->source : "");
  for (unsigned device = 0; device < starpu_opencl_worker_get_count(); ++device) {
    cl_command_queue queue = nullptr;
    starpu_opencl_get_queue(static_cast<int>(device), &queue);
    state_->kernels.emplace_back(PlainQueue(queue), source, job.part_kernel ? "part" : job.kernel);
  }

  state_->model.type = STARPU_HISTORY_BASED;
  state_->model.symbol = state_->name.c_str();
  // Tasks of as many units share their timings, even where their data differs in size.
  state_->model.footprint = [](starpu_task* task) {
    return static_cast<std::uint32_t>(static_cast<const Task*>(task->cl_arg)->units.size());
  };

  starpu_codelet& codelet = state_->codelet;
  codelet.cpu_funcs[0] = run_on_cpu;
  codelet.opencl_funcs[0] = run_on_opencl;
  codelet.opencl_flags[0] = STARPU_OPENCL_ASYNC;
  codelet.model = &state_->model;
  for (const Array& array : job.arrays) {
    codelet.modes[codelet.nbuffers++] = !array.is_written() ? STARPU_R
                                        : array.is_read()   ? STARPU_RW
                                                            : STARPU_W;
  }
}

StarpuSession::~StarpuSession() = default;

std::vector<std::shared_ptr<void>> StarpuSession::page_lock(const HostArrays& host) const {
  std::vector<std::shared_ptr<void>> locks;
  for (const PlainKernel& kernel : state_->kernels) {
    for (const Bytes bytes : host.data().arrays) locks.push_back(kernel.queue().page_lock(bytes));
  }
  return locks;
}

std::unique_ptr<Contender> StarpuSession::contender(const HostArrays& host,
                                                    std::size_t tasks) const {
  return std::make_unique<StarpuContender>(*state_, host, tasks);
}

}  // namespace samples::bench
