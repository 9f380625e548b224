#include "runtime/cli/explain.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <iostream>
#include <yoke/error.hpp>

#include "kernels/explanation.hpp"
#include "runtime/execution/geometry.hpp"
#include "runtime/programs/analyser.hpp"
#include "runtime/programs/source_file.hpp"
#include "runtime/support/settings.hpp"

namespace yoke::cli {
namespace {

using kernels::Binding;
using kernels::KernelSummary;
using kernels::Parameter;
using kernels::ParameterKind;
using Sizes = std::vector<std::uint64_t>;

constexpr std::int64_t kAssumedElements = std::int64_t{1} << 31;
constexpr std::int64_t kLargestSize = std::int64_t{1} << 40;

struct Question {
  std::string file;
  std::string kernel;
  std::string options;
  Sizes global;
  Sizes local;
  Sizes offset;
  std::vector<std::string> arguments;
  unsigned pieces = 2;
};

/// The text after "name=" of each --arg, by name.
using Arguments = std::map<std::string, std::string>;

std::vector<std::int64_t> integers(const std::string& name, const std::string& text) {
  std::vector<std::int64_t> numbers;
  for (const std::string& word : CLI::detail::split(text, ',')) {
    std::uint64_t large = 0;
    if (CLI::detail::lexical_cast(word, numbers.emplace_back())) continue;
    if (word.starts_with('-') || !CLI::detail::lexical_cast(word, large)) {
      throw ArgumentError(fmt::format("--arg {}: '{}' is not an integer", name, word));
    }
    numbers.back() = static_cast<std::int64_t>(large);
  }
  return numbers;
}

std::vector<std::int64_t> sizes(const std::string& name, const std::string& text,
                                std::size_t most) {
  std::vector<std::int64_t> numbers = integers(name, text);
  std::int64_t room = kLargestSize;
  for (const std::int64_t number : numbers) room = number > 0 ? room / number : 0;
  if (numbers.size() > most || room == 0) {
    throw ArgumentError(fmt::format("--arg {}: '{}' is not a size from 1 to 2^40", name, text));
  }
  numbers.resize(most, 1);
  return numbers;
}

/// A struct is given as its 32-bit words. Floating-point values never shape a footprint.
std::string value_bytes(const Parameter& parameter, const std::string& text) {
  if (parameter.number == kernels::NumberKind::floating) return {};
  if (parameter.kind == ParameterKind::local) return {};
  const std::size_t width =
      parameter.number == kernels::NumberKind::other ? 4 : parameter.number_bytes;
  const std::vector<std::int64_t> numbers = integers(parameter.name, text);
  if (const std::size_t most = (parameter.bytes + width - 1) / width;
      parameter.kind == ParameterKind::value && numbers.size() > most) {
    throw ArgumentError(fmt::format("--arg {}: {} takes {} number{}", parameter.name,
                                    parameter.type, most, most == 1 ? "" : "s"));
  }
  std::string bytes;
  for (const std::int64_t number : numbers) {
    // Both the signed and the unsigned reading of the bits are accepted.
    if (width < 8 && (number >> 8 * width > 0 || number >> (8 * width - 1) < -1)) {
      throw ArgumentError(
          fmt::format("--arg {}: {} does not fit {}", parameter.name, number, parameter.type));
    }
    const auto append = [&](auto narrow) {
      bytes.append(reinterpret_cast<const char*>(&narrow), sizeof narrow);
    };
    width == 1   ? append(static_cast<std::int8_t>(number))
    : width == 2 ? append(static_cast<std::int16_t>(number))
    : width == 4 ? append(static_cast<std::int32_t>(number))
                 : append(number);
  }
  return bytes;
}

/// An image's pixels are taken to have four bytes.
void size_memory(const Parameter& parameter, const std::string* text, Binding& binding) {
  if (text != nullptr && parameter.kind == ParameterKind::image) {
    std::vector<std::int64_t> n = sizes(parameter.name, *text, 3);
    if (parameter.image_array && parameter.image_dimensions == 1) std::swap(n[1], n[2]);
    binding.image = {n[0], n[1], n[2], 4, 4 * n[0], 4 * n[0] * n[1]};
    binding.size = binding.image->slice_pitch * n[2];
  } else {
    const std::int64_t count = text ? sizes(parameter.name, *text, 1).front() : kAssumedElements;
    binding.size = count * std::max<std::int64_t>(parameter.bytes, 1);
  }
}

/// Adds to `missing` the arguments that matter and were not given.
std::vector<Binding> bind(const KernelSummary& kernel, const Arguments& arguments,
                          std::vector<std::string>& missing) {
  const std::vector<Parameter>& parameters = kernel.parameters;
  std::vector<Binding> bindings(parameters.size());
  std::vector<std::pair<std::size_t, std::size_t>> aliases;
  int allocations = 0;
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    const Parameter& parameter = parameters[i];
    const auto given = arguments.find(parameter.name);
    const std::string* text = given == arguments.end() ? nullptr : &given->second;
    if (text == nullptr && (parameter.is_memory() || parameter.shapes_footprints)) {
      missing.push_back(parameter.name);
    }
    if (!parameter.is_memory()) {
      if (text != nullptr) bindings[i].value = value_bytes(parameter, *text);
      continue;
    }
    const auto same =
        text ? std::ranges::find(parameters, *text, &Parameter::name) : parameters.end();
    if (same != parameters.end()) {
      aliases.emplace_back(i, same - parameters.begin());
      continue;
    }
    bindings[i].allocation = allocations++;
    size_memory(parameter, text, bindings[i]);
  }
  for (const auto& [alias, target] : aliases) {
    if (bindings[target].allocation == Binding::kNoAllocation) {
      throw ArgumentError(fmt::format("--arg {}: '{}' is not a buffer with a size of its own",
                                      parameters[alias].name, parameters[target].name));
    }
    bindings[alias] = bindings[target];
  }
  return bindings;
}

scheduler::Grid grid_of(const Question& question, const KernelSummary& kernel) {
  const Sizes global = question.global.empty() ? Sizes{1 << 20} : question.global;
  for (const Sizes* other : {&question.local, &question.offset}) {
    if (!other->empty() && other->size() != global.size()) {
      throw ArgumentError("--local and --offset need as many dimensions as --global");
    }
  }
  scheduler::Grid grid{.dimensions = static_cast<unsigned>(global.size())};
  const std::uint64_t usual = std::array{256, 16, 4}[grid.dimensions - 1];
  for (unsigned d = 0; d < grid.dimensions; ++d) {
    grid.global[d] = global[d];
    grid.offset[d] = question.offset.empty() ? 0 : question.offset[d];
    grid.local[d] = !question.local.empty() ? question.local[d]
                    : kernel.required_local ? (*kernel.required_local)[d]
                                            : std::gcd(global[d], usual);
    if (grid.global[d] % grid.local[d] != 0) {
      throw ArgumentError(fmt::format("the local size {} does not divide the global size {}",
                                      grid.local[d], grid.global[d]));
    }
  }
  core::check_extent(grid);
  return grid;
}

std::vector<const KernelSummary*> chosen_kernels(const kernels::ProgramSummary& program,
                                                 const Question& question) {
  std::vector<const KernelSummary*> chosen;
  std::vector<std::string> names;
  for (const KernelSummary& kernel : program.kernels) {
    names.push_back(kernel.name);
    if (question.kernel.empty() || question.kernel == kernel.name) chosen.push_back(&kernel);
  }
  if (names.empty()) throw ArgumentError(question.file + " has no kernels");
  if (chosen.empty()) {
    throw ArgumentError(fmt::format("{} has no kernel '{}', only {}", question.file,
                                    question.kernel, fmt::join(names, ", ")));
  }
  return chosen;
}

Arguments named_arguments(const Question& question,
                          const std::vector<const KernelSummary*>& chosen) {
  Arguments arguments;
  for (const std::string& argument : question.arguments) {
    const std::size_t equals = argument.find('=');
    if (equals == std::string::npos)
      throw ArgumentError("--arg " + argument + " is not NAME=VALUE");
    const std::string name = argument.substr(0, equals);
    if (std::ranges::none_of(chosen, [&](const KernelSummary* kernel) {
          return std::ranges::count(kernel->parameters, name, &Parameter::name) > 0;
        })) {
      throw ArgumentError(fmt::format("--arg {}: no parameter is called '{}'", argument, name));
    }
    arguments[name] = argument.substr(equals + 1);
  }
  return arguments;
}

void explain(const Question& question) {
  core::check_build_options(question.options);
  const core::DiskCache cache(core::Settings::from({}).cache_dir);
  const kernels::ProgramSummary program = core::Analyser(cache).analyse(
      {core::read_source_file(question.file), question.options, question.file, {}});
  if (!program.failure.empty()) throw Error(program.failure);
  const std::vector<const KernelSummary*> chosen = chosen_kernels(program, question);
  const Arguments arguments = named_arguments(question, chosen);
  for (const KernelSummary* kernel : chosen) {
    std::vector<std::string> missing;
    const kernels::LaunchModel model({kernel}, grid_of(question, *kernel),
                                     bind(*kernel, arguments, missing));
    std::cout << kernels::explanation(*kernel, model, question.pieces);
    if (!missing.empty()) {
      std::cout << fmt::format("  not given, so taken as unknown or very large: {} (use --arg)\n",
                               fmt::join(missing, ", "));
    }
  }
  if (!program.unsettled_macros.empty()) {
    std::cout << fmt::format("A device may define these macros differently: {}\n",
                             fmt::join(program.unsettled_macros, ", "));
  }
}

}  // namespace

void add_explain_command(CLI::App& app) {
  const auto question = std::make_shared<Question>();
  CLI::App& command =
      *app.add_subcommand("explain", "Show what a kernel touches and whether it splits");
  command.add_option("file", question->file, "An OpenCL C source file")->required();
  command.add_option("kernel", question->kernel, "A kernel in it (default: each of them)");
  const auto add_sizes = [&](const char* flags, Sizes& sizes, std::int64_t least,
                             const char* help) {
    command.add_option(flags, sizes, help)
        ->delimiter(',')
        ->expected(1, 3)
        ->allow_extra_args(false)
        ->type_name("X[,Y[,Z]]")
        ->check(CLI::Range(least, kLargestSize).description(""));
  };
  add_sizes("-g,--global", question->global, 1, "Work-items (default: 1048576)");
  add_sizes("-l,--local", question->local, 1, "Work-items in a work-group");
  add_sizes("--offset", question->offset, 0, "The global offset");
  command
      .add_option("-a,--arg", question->arguments,
                  "A scalar's value (n=1000, size=640,480), a buffer's elements (x=1000),\n"
                  "an image's pixels (in=640,480), or another name for a buffer (y=x)")
      ->allow_extra_args(false)
      ->type_name("NAME=VALUE");
  command.add_option("-o,--options", question->options, "Build options, as in --options='-DN=4'");
  command.add_option("-p,--pieces", question->pieces, "How many pieces to show (default: 2)")
      ->check(CLI::Range(1, 1024).description(""));
  command.callback([question] { explain(*question); });
}

}  // namespace yoke::cli
