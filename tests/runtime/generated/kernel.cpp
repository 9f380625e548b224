#include "tests/runtime/generated/kernel.hpp"

#include <fmt/core.h>

#include "tests/runtime/generated/slots.hpp"

namespace generated {

const char* const kPrelude = R"(
typedef struct { int whole; short half_; char first, second; } Record;
#define ID(d) ((int)get_global_id(d))
int id_in_helper(uint d) { return get_global_id(d); }
int id_from_group(uint d) {
  return get_group_id(d) * get_local_size(d) + get_local_id(d) + get_global_offset(d);
}
ulong mix_in(ulong sum, ulong value) { return (sum ^ (sum >> 29)) * 6364136223846793005ul + value; }
)";

namespace {

/// `load` makes a ulong of the element {0}, and `store` assigns to it from the ulong `sum`.
struct ElementType {
  const char* name;
  std::size_t bytes;
  const char* load;
  const char* store;
  bool is_integer = false;
};

constexpr std::array<ElementType, 10> kTypes{{
    {"uchar", 1, "{0}", "{0} = sum ^ (sum >> 32)", true},
    {"short", 2, "{0}", "{0} = sum ^ (sum >> 32)", true},
    {"int", 4, "{0}", "{0} = sum ^ (sum >> 32)", true},
    {"ulong", 8, "{0}", "{0} = sum", true},
    {"float", 4, "as_uint({0})", "{0} = (float)(int)(sum % 65521)"},
    {"uchar4", 4, "as_uint({0})", "{0} = as_uchar4((uint)(sum ^ (sum >> 32)))"},
    {"uint2", 8, "as_ulong({0})", "{0}.y = sum ^ (sum >> 32)"},
    {"int4", 16, "as_ulong({0}.xw)", "{0} = as_int4((ulong2)(sum, ~sum))"},
    {"Record", 8, "({0}.whole ^ {0}.second)", "{0}.half_ = sum ^ (sum >> 32)"},
    {"Record", 8, "{0}.half_", "{0} = (Record){{(int)sum, 1, (char)(sum >> 40), 2}}"},
}};

constexpr std::array<const char*, kBufferCount> kNames{"a", "b", "out", "side"};

class Writer {
 public:
  Writer(Dice& dice, const std::string& name)
      : dice_(dice),
        kernel_{name, "", dice.among({1, 1, 2, 2, 3}), !dice.one_in(3)},
        make_(dice, kernel_.dimensions) {
    for (int role = 0; role < kBufferCount; ++role) {
      types_[role] = role == kSide ? kTypes[2] : dice.among(kTypes);
      kernel_.buffers[role].element_bytes = types_[role].bytes;
    }
  }

  Kernel write() {
    declare_ids();
    const bool has_barrier = kernel_.sees_groups && dice_.one_in(4);
    if (!has_barrier && dice_.one_in(4)) line("if ({}) return;", make_.condition(1));
    line("ulong sum = {};", make_.varying[0].text);
    read(kA, make_.index(dice_.between(0, 2)));
    for (int count = dice_.between(1, 3); count > 0; --count) statement(2);
    if (has_barrier) {
      sum_over_group();
    } else if (dice_.one_in(3)) {
      share_side();
    }
    store_results();

    const char* qualifier = dice_.among({"", "const "});
    kernel_.source = fmt::format(
        "ulong {0}_fetch(global const {2}* from, int i) {{ return {5}; }}\n"
        "kernel void {0}(global {1}{2}* a, global {1}{3}* b, global {4}* out, global int* side,\n"
        "    int a0, int b0, int out0, int side0, int p, int q) {{\n{6}}}\n",
        kernel_.name, qualifier, types_[kA].name, types_[kB].name, types_[kOut].name,
        load(kA, "from[i]"), body_);
    return kernel_;
  }

 private:
  template <class... Values>
  void line(fmt::format_string<Values...> format, Values&&... values) {
    body_ += "  " + fmt::format(format, std::forward<Values>(values)...) + "\n";
  }

  std::string fresh_name() { return "v" + std::to_string(variables_++); }

  Expression declare(const Expression& value) {
    const std::string name = fresh_name();
    line("int {} = {};", name, value.text);
    return value.spelled(name);
  }

  void declare_ids() {
    make_.uniform = {up_to("p", &Shape::p), up_to("q", &Shape::q)};
    for (int d = 0; d < kernel_.dimensions; ++d) {
      const Axis axis(d);
      const char* function = kernel_.sees_groups && dice_.one_in(3)
                                 ? "id_from_group"
                                 : dice_.among({"ID", "id_in_helper"});
      make_.varying.push_back(declare(axis.id.spelled(fmt::format("{}({})", function, d))));
      make_.uniform.push_back(axis.size);
      if (!kernel_.sees_groups) continue;
      make_.varying.push_back(dice_.one_in(2) ? axis.group : axis.local_id);
      make_.uniform.push_back(dice_.one_in(2) ? axis.groups : axis.local_size);
    }
  }

  /// Records an access to `width` elements from `index` on, and returns the code of its position.
  std::string position(BufferRole role, const Expression& index, int width = 1) {
    kernel_.buffers[role].indices.push_back(either("", index, index + (width - 1)));
    return fmt::format("{}0 + {}", kNames[role], index.text);
  }

  std::string element(BufferRole role, const Expression& index) {
    return fmt::format("{}[{}]", kNames[role], position(role, index));
  }

  std::string load(BufferRole role, const std::string& element) const {
    return fmt::format(fmt::runtime(types_[role].load), element);
  }

  void mix_in(const std::string& value) { line("sum = mix_in(sum, {});", value); }

  void read(BufferRole role, const Expression& index) {
    if (role == kA && dice_.one_in(5)) {
      mix_in(fmt::format("{}_fetch(a + 2, {} - 2)", kernel_.name, position(kA, index)));
    } else if (types_[role].is_integer && dice_.one_in(6)) {
      mix_in(fmt::format("vload3(1, {} + ({})).z", kNames[role], position(role, index, 6)));
    } else if (dice_.one_in(10)) {
      mix_in(fmt::format("((global const uchar*)&{})[{}]", element(role, index),
                         types_[role].bytes - 1));
    } else {
      mix_in(load(role, element(role, index)));
    }
  }

  void read_something() {
    const BufferRole role = dice_.among({kA, kB});
    read(role, make_.index(dice_.between(0, 3)));
  }

  /// Ends a block that may have a variable of its own.
  void block(int depth, const std::vector<Expression>& variables = {}) {
    const std::vector<Expression> outside = make_.varying;
    make_.varying.insert(make_.varying.end(), variables.begin(), variables.end());
    statement(depth - 1);
    read_something();
    make_.varying = outside;
    line("}}");
  }

  void statement(int depth) {
    switch (dice_.between(0, depth > 0 ? 9 : 4)) {
      case 0:
        return make_.varying.push_back(declare(make_.index(2)));
      case 1:
        return reassign();
      case 2:
        return dice_.one_in(3) ? gather() : read_something();
      case 3:
        return choose_pointer();
      case 4:
        return read_something();
      case 5:
        return walk_pointer();
      case 6:
      case 7:
        return branch(depth);
      default:
        return loop(depth);
    }
  }

  void reassign() {
    const Expression first = declare(make_.index(1)), second = make_.index(1);
    line("if ({}) {} = {};", make_.condition(1), first.text, second.text);
    make_.varying.push_back(either(first.text, first, second));
  }

  void gather() { make_.varying.push_back(declare(either("(int)(sum % 251)", 0, 250))); }

  void choose_pointer() {
    const std::string first = element(kA, make_.index(1)), second = element(kB, make_.index(1));
    mix_in(fmt::format("*({} ? (global const uchar*)&{} : (global const uchar*)&{})",
                       make_.condition(0), first, second));
  }

  void walk_pointer() {
    const Expression start = make_.index(2), trips = dice_.between(1, 5);
    const Expression stride = dice_.one_in(2) ? make_.uniform[0] : dice_.between(-3, 70);
    const std::string pointer = fresh_name();
    line("global const {}* {} = b + ({});", types_[kB].name, pointer, position(kB, start));
    position(kB, start + stride * trips);
    line("for (int left = {0}; left--; {1} += {2}) sum = mix_in(sum, {3});", trips.text, pointer,
         stride.text, load(kB, "(*" + pointer + ")"));
  }

  void branch(int depth) {
    line("if ({}) {{", make_.condition(2));
    block(depth);
    if (dice_.one_in(2)) return;
    line("else {{");
    block(depth);
  }

  void loop(int depth) {
    const Expression start = declare(make_.index(dice_.between(0, 1)));
    const Expression length = dice_.one_in(2) ? dice_.between(1, 6) : make_.index(0) % 7;
    const Expression end = start + length;
    const std::string i = fresh_name();
    const int step = dice_.between(1, 3);
    Expression counter = either(i, start, end);
    switch (dice_.between(0, 4)) {
      case 0:
        line("for (int {0} = {1}; {0} >= {2}; {0} -= {3}) {{", i, end.text, start.text, step);
        break;
      case 1:
        line("for (int {0} = 1; {0} <= p; {0} <<= 1) {{", i);
        counter = make_.uniform[0].spelled(i);
        break;
      case 2:
        line("int {0} = {1} - 1;\n  while (++{0} < {2}) {{", i, start.text, end.text);
        break;
      default:
        line("for (int {0} = {1}; {0} {2} {3}; {0} += {4}) {{", i, start.text,
             dice_.one_in(2) ? "<" : "<=", end.text, step);
    }
    if (dice_.one_in(4)) {
      make_.varying.push_back(counter);
      const char* jump = dice_.among({"break", "continue"});
      line("if ({}) {};", make_.condition(0), jump);
      make_.varying.pop_back();
    }
    block(depth, {counter});
  }

  void share_side() {
    const std::string condition = dice_.one_in(2) ? "true" : make_.condition(1);
    const std::string target =
        element(kSide, dice_.one_in(3) ? either("(int)(sum % 61)", 0, 60) : make_.index(2));
    if (dice_.one_in(3)) return line("if ({}) {} = q;", condition, target);
    line("if ({}) atomic_{}(&{}, (int)(sum >> 20));", condition,
         dice_.among({"add", "sub", "min", "max", "and", "or", "xor"}), target);
  }

  void sum_over_group() {
    Expression group = 0;
    for (int d = kernel_.dimensions - 1; d >= 0; --d)
      group = group * Axis(d).groups + Axis(d).group;
    line("local uint total;");
    line("bool leader = get_local_id(0) + get_local_id(1) + get_local_id(2) == 0;");
    line("if (leader) total = 0;\n  barrier(CLK_LOCAL_MEM_FENCE);");
    line("atomic_add(&total, (uint)sum);\n  barrier(CLK_LOCAL_MEM_FENCE);");
    line("if (leader) {} = total;", element(kSide, group));
    mix_in("total");
  }

  void store(const Expression& index) {
    const std::string target = element(kOut, index);
    if (dice_.one_in(5)) mix_in(load(kOut, target));
    const std::string assignment = fmt::format(fmt::runtime(types_[kOut].store), target);
    switch (dice_.between(0, 7)) {
      case 0:
        return line("if (sum % 3) {};", assignment);
      case 1:
      case 2:
        return line("if ({}) {};", make_.condition(1), assignment);
      case 3:
        return line("if ({0}) {1}; else {{ sum = ~sum; {1}; }}", make_.condition(1), assignment);
      default:
        return line("{};", assignment);
    }
  }

  void store_results() {
    const int written = dice_.among({1, 1, 2, 3});
    const bool reads_neighbour = dice_.one_in(5);
    const Slots slots(dice_, kernel_.dimensions, kernel_.sees_groups, written + reads_neighbour);
    // Nobody writes the last slot, so this looks like a race only to an analysis of intervals.
    if (reads_neighbour) mix_in(load(kOut, element(kOut, slots.of_neighbour(dice_, written))));

    const Expression any = either("k", 0, written - 1);
    switch (dice_.between(0, 5)) {
      case 0:
        return store(slots.own(declare(any.spelled(fmt::format("(int)(sum % {})", written)))));
      case 1:
        line("for (int k = 0; k < {}; ++k) {{",
             dice_.one_in(2) ? std::to_string(written)
                             : fmt::format("min({}, {})", written, make_.index(1).text));
        store(slots.own(any));
        return line("}}");
      case 2: {
        const Expression item = declare(slots.own(0)), stride = declare(slots.total());
        line("for (int i = {0}; i < {1} * {2} - p; i += {1}) {{", item.text, stride.text,
             written + 1);
        store(either("i", 0, stride * (written + 1)));
        return line("}}");
      }
      default:
        for (int k = 0; k < written; ++k) store(slots.own(k));
    }
  }

  Dice& dice_;
  Kernel kernel_;
  Expressions make_;
  std::array<ElementType, kBufferCount> types_{};
  std::string body_;
  int variables_ = 0;
};

}  // namespace

Kernel random_kernel(Dice& dice, const std::string& name) { return Writer(dice, name).write(); }

}  // namespace generated
