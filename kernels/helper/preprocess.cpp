#include "kernels/helper/preprocess.hpp"

#include <clang/Lex/Preprocessor.h>

#include <filesystem>

#include "kernels/digest.hpp"
#include "kernels/helper/compiler.hpp"
#include "kernels/helper/macro_names.hpp"

namespace yoke::kernels::helper {
namespace {

using clang::MacroDefinition;
using clang::SourceLocation;
using clang::Token;

/// Whether a place is in the user's files or options, as opposed to Clang's or the device's macros.
bool is_users(const clang::SourceManager& sources, SourceLocation location) {
  const clang::PresumedLoc place = sources.getPresumedLoc(location);
  if (place.isInvalid()) return false;
  const std::string_view file = place.getFilename();
  return file != kBaseHeaderName && file != "<built-in>";
}

/// Writes tokens on the lines that they came from. Clang's own printer leaves the macros of
/// `#pragma unroll` unexpanded, which loses their values.
class Printer {
 public:
  explicit Printer(clang::Preprocessor& preprocessor) : preprocessor_(preprocessor) {}

  void print(const Token& token) {
    if (token.isAnnotation() || !is_users(sources(), token.getLocation())) return;
    const clang::PresumedLoc place = sources().getPresumedLoc(token.getLocation());
    if (move_to(place)) {
      text_.append(std::min(place.getColumn(), kMaxIndent) - 1, ' ');
    } else if (token.getLocation().isMacroID() || token.getLocation() != previous_end_) {
      text_ += ' ';
    }
    text_ += preprocessor_.getSpelling(token);
    previous_end_ = token.getEndLoc();
  }

  void print_pragma(SourceLocation location, const std::string& words) {
    if (!is_users(sources(), location)) return;
    const clang::PresumedLoc place = sources().getPresumedLoc(location);
    if (!move_to(place)) text_ += '\n';
    text_ += "#pragma" + words;
    file_.clear();
  }

  std::string finish() { return std::move(text_) + '\n'; }

 private:
  static constexpr unsigned kMaxIndent = 100;
  static constexpr unsigned kMaxBlankLines = 50;

  const clang::SourceManager& sources() const { return preprocessor_.getSourceManager(); }

  /// Returns whether that began a line.
  bool move_to(const clang::PresumedLoc& place) {
    const unsigned previous = std::exchange(line_, place.getLine());
    if (file_ == place.getFilename() && line_ >= previous && line_ - previous <= kMaxBlankLines) {
      text_.append(line_ - previous, '\n');
      return line_ != previous;
    }
    file_ = place.getFilename();
    llvm::raw_string_ostream out(text_);
    out << "\n#line " << line_ << " \"";
    out.write_escaped(file_) << "\"\n";
    return true;
  }

  clang::Preprocessor& preprocessor_;
  std::string text_;
  std::string file_;
  unsigned line_ = 0;
  SourceLocation previous_end_;
};

/// Passes on the pragmas that are not the preprocessor's own.
class PragmaCopier : public clang::PragmaHandler {
 public:
  PragmaCopier(Printer& printer, std::string family)
      : printer_(printer), family_(std::move(family)) {}

  void HandlePragma(clang::Preprocessor& preprocessor, clang::PragmaIntroducer introducer,
                    Token& token) override {
    std::string words = family_.empty() ? "" : " " + family_;
    // Extension names are macros too, and must stay names.
    const bool expand = token.isNot(clang::tok::eod) && preprocessor.getSpelling(token) != "OPENCL";
    while (token.isNot(clang::tok::eod)) {
      words += " " + preprocessor.getSpelling(token);
      expand ? preprocessor.Lex(token) : preprocessor.LexUnexpandedToken(token);
    }
    printer_.print_pragma(introducer.Loc, words);
  }

 private:
  Printer& printer_;
  std::string family_;
};

/// Notes the files and the drivers' macros that the user's source depends on.
class Observer : public clang::PPCallbacks {
 public:
  Observer(clang::Preprocessor& preprocessor, const Request& request, ProgramSummary& summary)
      : preprocessor_(preprocessor), request_(request), summary_(summary) {}

  void FileChanged(SourceLocation location, FileChangeReason reason,
                   clang::SrcMgr::CharacteristicKind, clang::FileID) override {
    const clang::FileID file = sources().getFileID(location);
    const auto entry = sources().getFileEntryRefForID(file);
    if (reason != EnterFile || !entry || file == sources().getMainFileID() ||
        entry->getName() == kBaseHeaderName) {
      return;
    }
    const std::string name = entry->getName().str();
    if (sources().isFileOverridden(&entry->getFileEntry()) ||
        std::ranges::count(summary_.includes, name, &IncludedFile::name) > 0) {
      return;
    }
    std::error_code ignored;
    summary_.includes.push_back(
        {std::filesystem::absolute(name, ignored), digest(sources().getBufferData(file)), name});
  }

  /// Makes a macro that each driver defines in its own way expand to its own name.
  void MacroDefined(const Token& name, const clang::MacroDirective*) override {
    clang::IdentifierInfo* identifier = name.getIdentifierInfo();
    if (sources().getFilename(name.getLocation()) != kBaseHeaderName ||
        expands_everywhere(identifier->getName())) {
      return;
    }
    clang::MacroInfo* itself = preprocessor_.AllocateMacroInfo(name.getLocation());
    itself->setDefinitionEndLoc(name.getLocation());
    itself->setTokens(name, preprocessor_.getPreprocessorAllocator());
    preprocessor_.appendDefMacroDirective(identifier, itself);
  }

  void MacroExpands(const Token& name, const MacroDefinition&, clang::SourceRange,
                    const clang::MacroArgs*) override {
    // Drivers differ in which of these they define, but not in their values.
    if (!std::string_view(name.getIdentifierInfo()->getName()).starts_with("CL_VERSION_")) {
      consult(name);
    }
  }
  void Defined(const Token& name, const MacroDefinition&, clang::SourceRange) override {
    consult(name);
  }
  void Ifdef(SourceLocation, const Token& name, const MacroDefinition&) override { consult(name); }
  void Ifndef(SourceLocation, const Token& name, const MacroDefinition&) override { consult(name); }
  using PPCallbacks::Elifdef;
  using PPCallbacks::Elifndef;
  void Elifdef(SourceLocation, const Token& name, const MacroDefinition&) override {
    consult(name);
  }
  void Elifndef(SourceLocation, const Token& name, const MacroDefinition&) override {
    consult(name);
  }

  /// An undefined name in an `#if` has no callback.
  void see(const Token& token) {
    if (preprocessor_.isParsingIfOrElifDirective() && token.is(clang::tok::identifier) &&
        !token.getIdentifierInfo()->hasMacroDefinition()) {
      consult(token);
    }
  }

 private:
  const clang::SourceManager& sources() const { return preprocessor_.getSourceManager(); }

  void consult(const Token& token) {
    const clang::IdentifierInfo* identifier = token.getIdentifierInfo();
    if (identifier == nullptr || !varies_by_driver(identifier->getName())) return;
    const std::string name = identifier->getName().str();
    const clang::MacroInfo* macro = preprocessor_.getMacroInfo(identifier);
    const clang::MacroDirective* latest = preprocessor_.getLocalMacroDirectiveHistory(identifier);
    if (!is_users(sources(), token.getLocation()) || request_.macros.contains(name) ||
        (macro != nullptr && macro->isBuiltinMacro()) ||
        (latest != nullptr && is_users(sources(), latest->getLocation())) ||
        std::ranges::count(summary_.unsettled_macros, name) > 0) {
      return;
    }
    summary_.unsettled_macros.push_back(name);
  }

  clang::Preprocessor& preprocessor_;
  const Request& request_;
  ProgramSummary& summary_;
};

std::string device_definitions(const Macros& macros) {
  // Drivers define this one, and Clang does not.
  std::string text = "#define __OPENCL_VERSION__ 300\n";
  for (const auto& [name, replacement] : macros) {
    text += "#undef " + name + "\n";
    if (replacement) text += "#define " + name + " " + *replacement + "\n";
  }
  return text;
}

}  // namespace

std::string preprocess(const Request& request, const BuildOptions& options,
                       ProgramSummary& summary) {
  // On a last line that has no end, Clang scans the whole line for the column of each token.
  Compilation compilation{request.source + '\n', request.file_name, options.language,
                          device_definitions(request.macros), request.files};
  std::ranges::copy(options.preprocessor, std::back_inserter(compilation.arguments));
  // Drivers look in the working directory too.
  compilation.arguments.emplace_back("-I.");
  std::string text;
  const std::set<std::string> absent =
      compilation.preprocess([&](clang::Preprocessor& preprocessor) {
        Printer printer(preprocessor);
        for (const char* family : {"", "clang", "GCC"}) {
          preprocessor.AddPragmaHandler(family, new PragmaCopier(printer, family));
        }
        auto observer = std::make_unique<Observer>(preprocessor, request, summary);
        preprocessor.setPreprocessToken(true);
        preprocessor.setTokenWatcher(
            [watcher = observer.get()](const Token& t) { watcher->see(t); });
        preprocessor.addPPCallbacks(std::move(observer));
        preprocessor.EnterMainSourceFile();
        Token token;
        for (preprocessor.Lex(token); token.isNot(clang::tok::eof); preprocessor.Lex(token)) {
          printer.print(token);
        }
        text = printer.finish();
      });
  summary.absent.assign(absent.begin(), absent.end());
  return text;
}

}  // namespace yoke::kernels::helper
