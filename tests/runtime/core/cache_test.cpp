// The cache folder, in whatever state, changes no result.
#include <sys/resource.h>
#include <sys/stat.h>

#include <csignal>
#include <fstream>

#include "runtime/programs/disk_cache.hpp"
#include "tests/runtime/core/fixture.hpp"

namespace work {
namespace {

namespace fs = std::filesystem;
using yoke::core::DiskCache;

bool splits_rightly(const fs::path& cache) {
  yoke::Options options = rigs::staged(2).with("even");
  options.cache_dir = cache;
  Fixture f(options);
  const Words in = words(1);
  Words out(kCount);
  return f.kernels.blend.launch(line(), in, out).report().split() && out == blended(in);
}

std::vector<fs::path> files_in(const fs::path& folder) {
  return {fs::directory_iterator(folder), fs::directory_iterator()};
}

/// While this lives, files cannot grow beyond `bytes`, as on a disk that is filling up.
class FileSizeLimit {
 public:
  explicit FileSizeLimit(rlim_t bytes) : handler_(std::signal(SIGXFSZ, SIG_IGN)) {
    getrlimit(RLIMIT_FSIZE, &old_);
    const rlimit limit{bytes, old_.rlim_max};
    setrlimit(RLIMIT_FSIZE, &limit);
  }
  ~FileSizeLimit() {
    setrlimit(RLIMIT_FSIZE, &old_);
    std::signal(SIGXFSZ, handler_);
  }

 private:
  sighandler_t handler_;
  rlimit old_{};
};

}  // namespace

TEST_CASE("the cache is private, and damage to its entries changes no result") {
  const fs::path cache = rigs::scratch_folder() / "new" / "cache";
  REQUIRE(splits_rightly(cache));
  REQUIRE(splits_rightly(cache));
  REQUIRE(files_in(cache).size() >= 3);
  CHECK(fs::status(cache).permissions() == fs::perms::owner_all);
  for (const fs::path& file : files_in(cache))
    CHECK(fs::status(file).permissions() == (fs::perms::owner_read | fs::perms::owner_write));

  const fs::path spare = rigs::scratch_folder() / "spare";
  const std::pair<const char*, std::function<void(const fs::path&)>> damages[] = {
      {"cut short", [](const fs::path& file) { fs::resize_file(file, fs::file_size(file) - 1); }},
      {"overwritten",
       [](const fs::path& file) { std::fstream(file).seekp(fs::file_size(file) / 2) << "damage"; }},
      {"swapped",
       [&](const fs::path& file) {
         const fs::path other = files_in(file.parent_path()).front();
         if (other != file) fs::copy_file(other, file, fs::copy_options::overwrite_existing);
       }},
      {"a pipe", [](const fs::path& file) { fs::remove(file), mkfifo(file.c_str(), 0600); }},
      {"a link", [&](const fs::path& file) { fs::remove(file), fs::create_symlink(spare, file); }},
      {"a folder", [](const fs::path& file) { fs::remove(file), fs::create_directory(file); }}};
  for (const auto& [name, damage] : damages) {
    INFO("each entry is " << name);
    const fs::path copy = rigs::scratch_folder();
    fs::copy(cache, copy);
    std::ranges::for_each(files_in(copy), damage);
    CHECK(splits_rightly(copy));
  }
  CHECK_FALSE(fs::exists(spare));
}

TEST_CASE("a cache folder that cannot be written changes no result") {
  const fs::path folder = rigs::scratch_folder();
  std::ofstream(folder / "file") << "in the way";
  fs::permissions(folder, fs::perms::owner_read | fs::perms::owner_exec);
  CHECK(splits_rightly(folder));
  // Permissions do not stop root, but this does.
  CHECK(splits_rightly(folder / "file" / "cache"));
  fs::permissions(folder, fs::perms::owner_all);
}

TEST_CASE("on a full disk the old entry stays, and no half of the new one") {
  const fs::path folder = rigs::scratch_folder();
  const DiskCache cache(folder);
  cache.put("entry", "old");
  {
    const FileSizeLimit full(100);
    cache.put("entry", std::string(1000, 'n'));
    cache.put("other", std::string(1000, 'n'));
  }
  CHECK(cache.get("entry") == "old");
  CHECK(files_in(folder).size() == 1);
}

TEST_CASE("a disk that fills up while a runtime runs changes no result") {
  yoke::Options options = rigs::staged(2).with("even");
  options.cache_dir = rigs::scratch_folder();
  auto f = std::make_unique<Fixture>(options);
  REQUIRE(f->works());
  bool works = false;
  {
    const FileSizeLimit full(10);
    works = f->works();
    f.reset();
  }
  CHECK(works);
  CHECK(splits_rightly(options.cache_dir));
}

TEST_CASE("the cache keeps to its limit, drops what was used longest ago, and only its own files") {
  constexpr std::size_t kLimit = 1 << 20;
  const fs::path folder = rigs::scratch_folder();
  std::ofstream(folder / "notes.txt") << "the user's";
  const DiskCache cache(folder, kLimit);
  const std::string entry(kLimit / 32, 'e');
  cache.put("favourite", entry);
  for (int i = 0; i < 100; ++i) {
    // Files' clocks are too coarse to tell these apart.
    for (const fs::path& file : files_in(folder))
      fs::last_write_time(file, fs::last_write_time(file) - std::chrono::seconds(1));
    REQUIRE(cache.get("favourite"));
    cache.put(std::to_string(i), entry);
  }
  std::size_t bytes = 0;
  for (const fs::path& file : files_in(folder)) bytes += fs::file_size(file);
  CHECK(bytes <= kLimit);
  CHECK(cache.get("99"));
  CHECK_FALSE(cache.get("0"));
  CHECK(fs::exists(folder / "notes.txt"));
}

TEST_CASE("writers that share an entry never show a reader a mixture") {
  const fs::path folder = rigs::scratch_folder();
  DiskCache(folder).put("entry", "a");
  std::vector<std::future<int>> users;
  for (const char letter : {'a', 'b', 'c', 'd'}) {
    users.push_back(std::async(std::launch::async, [&, letter] {
      const DiskCache cache(folder);
      int bad = 0;
      for (int i = 1; i <= 100; ++i) {
        cache.put("entry", std::string(100 * i, letter));
        const std::optional<std::string> seen = cache.get("entry");
        bad += !seen || seen->find_first_not_of(seen->front()) != std::string::npos;
      }
      return bad;
    }));
  }
  for (std::future<int>& user : users) CHECK(user.get() == 0);
}

TEST_CASE("a changed include is noticed") {
  Fixture f;
  const fs::path folder = rigs::scratch_folder();
  std::ofstream(folder / "main.cl") << "#include \"value.h\"\n"
                                       "kernel void k(global uint* x) { x[get_global_id(0)] = V; }";
  const auto x = f.zeros();
  for (const unsigned value : {1, 2}) {
    std::ofstream(folder / "value.h") << "#define V " << value << '\n';
    f.runtime.build_file(folder / "main.cl").kernel("k").launch(line(), x);
    CHECK(same(contents(x), Words(kCount, value)));
  }
}

TEST_CASE("a new include that hides another is noticed") {
  Fixture f;
  const fs::path folder = rigs::scratch_folder();
  const std::string options = "-I " + (folder / "1").string() + " -I " + (folder / "2").string();
  const auto x = f.zeros();
  for (const unsigned value : {2, 1}) {
    fs::create_directory(folder / std::to_string(value));
    std::ofstream(folder / std::to_string(value) / "value.h") << "#define V " << value << '\n';
    f.runtime
        .build("#include <value.h>\nkernel void k(global uint* x) { x[get_global_id(0)] = V; }",
               options)
        .kernel("k")
        .launch(line(), x);
    CHECK(same(contents(x), Words(kCount, value)));
  }
}

}  // namespace work
